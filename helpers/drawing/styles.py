"""What matplotlib's names for colours, dashes and markers mean, for where there is no matplotlib.

Only the usual names are here. tests/test_stand_in.py holds each of them to matplotlib.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from helpers.drawing import svg

_CYCLE = "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f bcbd22 17becf"
COLOURS = {f"C{index}": f"#{code}" for index, code in enumerate(_CYCLE.split())} | {
    "none": "#00000000", "white": "#ffffff", "black": "#000000", "grey": "#808080",
    "gray": "#808080", "red": "#ff0000", "green": "#008000", "blue": "#0000ff",
    "w": "#ffffff", "k": "#000000", "r": "#ff0000", "g": "#008000", "b": "#0000ff",
}  # fmt: skip
# The lengths of dashes and gaps, in widths of the line. "--" is tried before "-" in a format.
DASHES = {"--": (3.7, 1.6), "-.": (6.4, 1.6, 1, 1.6), ":": (1, 1.65), "-": ()}
DASHES |= dict(zip(["dashed", "dashdot", "dotted", "solid"], DASHES.values(), strict=True))
WEIGHTS = {"normal": 400, "bold": 700}


def _ring(corners: int) -> np.ndarray:
    """A regular polygon, anticlockwise from the top."""
    angles = 2 * np.pi * np.arange(corners) / corners
    return np.column_stack([-np.sin(angles), np.cos(angles)]) / 2


def _fourfold(*corners: tuple[float, float]) -> np.ndarray:
    """These corners, and the same after each quarter turn."""
    turned = np.outer([1, 1j, -1, -1j], [complex(*corner) for corner in corners]).ravel()
    return np.column_stack([turned.real, turned.imag])


# For a marker of size 1, with y running up: a diameter, corners, or the ends of two strokes.
DISCS = {"o": 1.0, ".": 0.5}
_POLYGONS = {
    "^": np.array([(0, 0.5), (-0.5, -0.5), (0.5, -0.5)]),
    "v": np.array([(0, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
    "<": np.array([(-0.5, 0), (0.5, -0.5), (0.5, 0.5)]),
    ">": np.array([(0.5, 0), (-0.5, 0.5), (-0.5, -0.5)]),
    "s": _fourfold((-0.5, -0.5)),
    "D": _fourfold((0, -(0.5**0.5))),
    "P": _fourfold((-1 / 6, -0.5), (1 / 6, -0.5), (1 / 6, -1 / 6)),
    "X": _fourfold((-0.25, -0.5), (0, -0.25), (0.25, -0.5)),
    "p": _ring(5),
    "*": _ring(10) * np.resize([1, 0.381966], (10, 1)),
}
_STROKES = {
    "+": np.array([(-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5)]),
    "x": np.array([(-0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (0.5, -0.5)]),
    "|": np.array([(0, -0.5), (0, 0.5)]),
    "_": np.array([(0.5, 0), (-0.5, 0)]),
}
MARKERS = [*DISCS, *_POLYGONS, *_STROKES]


def rgba(colour: Any, alpha: float | None = None) -> tuple[float, ...]:
    if isinstance(colour, str):
        return _named(colour, alpha)
    red, green, blue, own = (*map(float, colour), 1.0)[:4]
    return red, green, blue, own if alpha is None else alpha


@lru_cache(256)
def _named(name: str, alpha: float | None) -> tuple[float, ...]:
    code = name if name.startswith("#") else COLOURS[name]
    return rgba([part / 255 for part in bytes.fromhex(code[1:])], None if name == "none" else alpha)


@lru_cache(256)
def pen(colour: tuple[float, ...], width: float, linestyle: Any, cap: str) -> str:
    """The attributes of a line. `linestyle` is a name, or an offset and lengths."""
    offset, dashes = (0, DASHES[linestyle]) if isinstance(linestyle, str) else linestyle
    cap = "butt" if dashes else cap.replace("projecting", "square")
    return svg.look(colour, width, None, [width * each for each in dashes], width * offset, cap)


@lru_cache(256)
def marker(name: str, size: float, relative: bool) -> tuple[str | float, str]:
    """Its diameter or its outline, as `svg` takes them, and how its lines join."""
    if name in DISCS:
        return size * DISCS[name], "round"
    if name in _STROKES:
        corners, join = _STROKES[name], "round"
        codes = np.resize([svg.MOVE, svg.LINE], len(corners))
        return svg.outline(corners * [size, -size], codes, relative), join
    join = "bevel" if name == "*" else "miter"
    return svg.polygon(_POLYGONS[name] * [size, -size], relative), join


def read_format(letters: str) -> dict[str, Any]:
    """The keywords that a format such as "k--" or "o" stands for."""
    look: dict[str, Any] = {}
    if style := next((each for each in DASHES if each in letters), None):
        look["linestyle"], letters = style, letters.replace(style, "")
    for letter in letters:
        look["marker" if letter in MARKERS else "color"] = letter
    if "marker" in look:
        look.setdefault("linestyle", "")
    return look
