"""Write shapes, text and images as SVG, with NumPy and the standard library alone.

Places are in points, with y running down. A colour is red, green, blue and opacity, from 0 to 1.
"""

import base64
import html
import re
import struct
import zlib
from collections.abc import Sequence

import numpy as np

Colour = Sequence[float]
Box = Sequence[float]  # Left, top, width and height.
_FAR = 4000  # A browser stalls on a dashed line that runs much further outside the picture.
MOVE, LINE, CLOSE = 1, 2, 79  # Of matplotlib's path codes.
_COMMANDS = np.array(["", "M", "L", "Q", "C", *[""] * 74, "Z"])  # By matplotlib's path codes.
_GAP = re.compile(r"L(?:nan [^L]*|\S* nan)")
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_DROPS = {"top": 0.76, "center": 0.26, "center_baseline": 0.38, "baseline": 0, "bottom": -0.24}


def _numbers(pattern: str, xy: np.ndarray) -> str:
    return pattern % tuple(xy.ravel().tolist())


def _paint(kind: str, colour: Colour | None) -> str:
    if colour is None or not colour[3]:
        return f'{kind}="none"'
    code = bytes(round(255 * part) for part in colour[:3]).hex()
    return f'{kind}="#{code}"' + (f' {kind}-opacity="{colour[3]:.3g}"' if colour[3] < 1 else "")


def look(
    edge: Colour | None,
    width: float = 1,
    face: Colour | None = None,
    dashes: Sequence[float] = (),
    dash_offset: float = 0,
    cap: str = "butt",
    join: str = "round",
) -> str:
    """The attributes of an outline and its filling. `dashes` are lengths, in points."""
    parts = [_paint("fill", face), _paint("stroke", edge), f'stroke-width="{width:.3g}"']
    parts.append(f'stroke-linecap="{cap}" stroke-linejoin="{join}"')
    if len(dashes):
        lengths = " ".join(f"{length:.3g}" for length in dashes)
        parts.append(f'stroke-dasharray="{lengths}" stroke-dashoffset="{dash_offset:.3g}"')
    return " ".join(parts)


def _cut_off(xy: np.ndarray) -> np.ndarray:
    """The same line, with each segment shortened to its part near the picture."""
    begin, end = xy[:-1], xy[1:]
    with np.errstate(all="ignore"):
        # Measured from the nearer end, since a huge number would swallow the other's digits.
        swapped = (abs(begin).max(axis=1) > abs(end).max(axis=1))[:, None]
        near, way = np.where(swapped, end, begin), np.where(swapped, begin - end, end - begin)
        crossings = np.array([-_FAR - near, _FAR - near]) / way
        enter = crossings.min(axis=0).max(axis=1, keepdims=True).clip(min=0)
        leave = crossings.max(axis=0).min(axis=1, keepdims=True).clip(max=1)
        ends = near + np.where(enter <= leave, [enter, leave], np.nan) * way
    ends = np.where(swapped, ends[::-1], ends)
    cut = np.stack([*ends, np.full(begin.shape, np.nan)], axis=1)
    goes_on = np.max(abs(end), axis=1) <= _FAR
    goes_on[-1:] = False
    return cut[np.column_stack([np.ones(len(cut), bool), ~goes_on, ~goes_on])]


def line(xy: np.ndarray, attributes: str) -> str:
    """Straight lines from point to point. A point that is not finite leaves a gap."""
    if (abs(xy) > _FAR).any():
        xy = _cut_off(xy)
    path = _numbers("L%.1f %.1f" * len(xy), xy)
    pieces = _GAP.split(path) if "nan" in path else [path]
    return shape("".join(f"M{piece[1:]}" for piece in pieces if piece), attributes)


def outline(xy: np.ndarray, codes: np.ndarray, relative: bool = False) -> str:
    """Path data for finite points, each with its matplotlib code: move, line, curve or close.

    A `relative` one, of straight lines, starts from wherever the pen is.
    """
    if relative:
        return outline(np.diff(xy.round(1), axis=0, prepend=0), codes).lower()
    letters = _COMMANDS[codes]
    repeated = np.append(False, letters[1:] == letters[:-1]) & (letters != "M")
    pattern = np.where(letters == "Z", "Z", np.where(repeated, " ", letters) + "%.1f %.1f")
    return _numbers("".join(pattern[codes > 0].tolist()), xy[(codes > 0) & (letters != "Z")])


def polygon(corners: np.ndarray, relative: bool = False) -> str:
    codes = np.array([MOVE, *[LINE] * (len(corners) - 1), CLOSE])
    return outline(np.vstack([corners, [0, 0]]), codes, relative)


def shape(path: str, attributes: str) -> str:
    return f'<path d="{path}" {attributes}/>'


def markers(
    centres: np.ndarray,
    marker: str | float,
    edge: Colour,
    width: float,
    face: Colour | None,
    join: str = "round",
) -> str:
    """One marker at each centre: an outline around (0, 0), or the diameter of a circle."""
    centres = centres[(abs(centres) < _FAR).all(axis=1)]
    attributes = look(edge, width, face, join=join)
    if isinstance(marker, str):
        each = f'<path transform="translate(%.1f %.1f)" d="{marker}"/>'
    elif face is not None and tuple(face) == tuple(edge) and face[3] == 1:
        # A line of no length with round ends is a disc, and one path is quicker than many.
        discs = _numbers("M%.1f %.1fh0" * len(centres), centres)
        return shape(discs, look(face, marker + width, cap="round"))
    else:
        each = f'<circle cx="%.1f" cy="%.1f" r="{marker / 2:.3g}"/>'
    return f"<g {attributes}>{_numbers(each * len(centres), centres)}</g>"


def merged_markers(
    centres: np.ndarray, marker: str | float, edge: Colour, width: float, face: Colour, join: str
) -> str:
    """Like `markers`, but as one path, which is far less work. An outline must be relative."""
    centres = centres[(abs(centres) < _FAR).all(axis=1)]
    if not isinstance(marker, str):
        marker = f"m{-marker / 2:g} 0a1 1 0 0 0 {marker:g} 0a1 1 0 0 0 {-marker:g} 0"
    if min(edge[:3]) == 1:  # A white rim would cover the neighbours, so it goes behind them all.
        attributes = look(edge, 3 * width, face, join=join) + ' paint-order="stroke"'
    else:
        attributes = look(edge, width, face, join=join)
    return shape(_numbers(f"M%.1f %.1f{marker}" * len(centres), centres), attributes)


def grips(centres: np.ndarray) -> str:
    """Invisible discs, as wide as a fingertip, from which a finger drags instead of scrolling."""
    return f'<g class="neuron-grip">{markers(centres, 44.0, (0, 0, 0, 0), 0, None)}</g>'


def text(
    x: float,
    y: float,
    words: str,
    colour: Colour,
    size: float,
    ha: str = "left",
    va: str = "baseline",
    weight: str | int = "normal",
    style: str = "normal",
    rim: tuple[Colour, float] | None = None,
) -> str:
    """One line of text. `rim` is the colour and the width of a stroke behind it."""
    if not abs(x) + abs(y) < _FAR:
        return ""
    behind = f' {_paint("stroke", rim[0])} stroke-width="{rim[1]:g}"' if rim else ""
    return (
        f'<text x="{x:.1f}" y="{y + _DROPS[va] * size:.1f}" {_paint("fill", colour)}{behind} '
        f'font-size="{size:g}" font-weight="{weight}" font-style="{style}" '
        f'text-anchor="{_ANCHORS[ha]}">{html.escape(words)}</text>'
    )


def image(rgba: np.ndarray, box: Box, smooth: bool) -> str:
    """Rows of pixels, four bytes each, stretched over `box`. A negative size mirrors them."""
    left, top, width, height = box
    rgba = rgba[:: 1 if height > 0 else -1, :: 1 if width > 0 else -1]
    rows = np.insert(rgba.reshape(len(rgba), -1), 0, 0, axis=1)  # Each names its filter: none.
    png = b"\x89PNG\r\n\x1a\n"
    header = struct.pack(">2I5B", rgba.shape[1], len(rgba), 8, 6, 0, 0, 0)
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND"):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return (
        f'<image x="{left + min(width, 0):.1f}" y="{top + min(height, 0):.1f}" '
        f'width="{abs(width):.1f}" height="{abs(height):.1f}" preserveAspectRatio="none" '
        f'style="image-rendering:{"auto" if smooth else "pixelated"}" '
        f'href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
    )


def clip(box: Box) -> str:
    """Up to a </svg>, hide what is outside `box`. A clip path would need a page-wide id."""
    numbers = [f"{number:.1f}" for number in box]
    place = 'x="{}" y="{}" width="{}" height="{}"'.format(*numbers)
    return f'<svg {place} viewBox="{" ".join(numbers)}">'


def clipped(markup: str, box: Box) -> str:
    return f"{clip(box)}{markup}</svg>"


def frame(markup: str, size: Sequence[float], description: str, caption: str, failed: bool) -> str:
    """A panel's moving parts and its caption, as HTML to lay over the background."""
    state = " neuron-failed" if failed else ""
    return (
        f'<svg class="neuron-frame{state}" viewBox="0 0 {size[0]:g} {size[1]:g}" role="img" '
        f'aria-label="{html.escape(description)}">{markup}</svg>'
        f'<div class="neuron-caption{state}">{html.escape(caption)}</div>'
    )
