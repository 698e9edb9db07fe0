"""What surrounds the lab's plots: axes, ticks, grid and legend, made of plain lines and text.

A browser has no matplotlib to do this. Places are in points, with y running up.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from helpers import plots
from helpers.lab.ticks import Axis

LEGEND_ROW = 12
_TICK, _SMALL, _LARGE = 3.5, 9, 10
_LETTER = 0.58 * _SMALL  # The width of a letter, roughly: nothing here can measure text.
_SAMPLE, _GAP = 14, 8  # The width of a legend's line, and the space after its words.
Limits = tuple[tuple[float, float], ...]


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Plot(NamedTuple):
    """A box on the page, and the limits of its two axes."""

    box: Box
    limits: Limits

    def to_page(self, x: Any, y: Any) -> np.ndarray:
        return _moved((x, y), self.limits, (self.box[:2], self.box[2:]))

    def to_data(self, x: float, y: float) -> np.ndarray:
        return _moved((x, y), (self.box[:2], self.box[2:]), self.limits)


def _moved(place: tuple[Any, Any], old: Limits, new: Limits) -> np.ndarray:
    return np.array([
        start + (np.asarray(value) - low) / (high - low) * (end - start)
        for value, (low, high), (start, end) in zip(place, old, new, strict=True)
    ])  # fmt: skip


class Entry(NamedTuple):
    """A legend's words, and how its sample is drawn: by a function of `plots`, with a style."""

    words: str
    draw: Callable[..., None]
    style: dict[str, Any]

    @property
    def sample(self) -> float:
        return _SAMPLE / 2 if self.draw is plots.points else _SAMPLE

    @property
    def width(self) -> float:
        return self.sample + 3 + _LETTER * len(self.words) + _GAP


def draw_axes(page: Any, plot: Plot, across: Axis, up: Axis, grid: bool = True) -> None:
    (left, right, bottom, top), (x_limits, y_limits) = plot
    xs = np.interp(across.ticks, x_limits, (left, right)).tolist()
    ys = np.interp(up.ticks, y_limits, (bottom, top)).tolist()
    if grid:
        lines = [(x, bottom, x, top) for x in xs] + [(left, y, right, y) for y in ys]
        _segments(page, lines, color="#e8e8e8", lw=0.6)
    lines = [(left, bottom, right, bottom), (left, bottom, left, top)]
    lines += [(x, bottom, x, bottom - _TICK) for x in xs] + [(left, y, left - _TICK, y) for y in ys]
    _segments(page, lines, color=plots.INK, lw=0.8)
    for x, label in zip(xs, across.labels, strict=True):
        # The last label may not stick out of the picture.
        middle = min(x, right + 3 - _LETTER * len(label) / 2)
        _write(page, middle, bottom - 11, label)
    for y, label in zip(ys, up.labels, strict=True):
        _write(page, left - 6, y, label, ha="right")
    _write(page, (left + right) / 2, bottom - 22, across.name, size=_LARGE)
    beside = max(7, left - 16 - _LETTER * max(map(len, up.labels)))
    upright: dict[str, Any] = {"rotation": 90, "rotation_mode": "anchor", "size": _LARGE}
    _write(page, beside, (bottom + top) / 2, up.name, **upright)


def in_rows(entries: list[Entry], width: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = [[]]
    for entry in entries:
        if rows[-1] and sum(each.width for each in rows[-1]) + entry.width - _GAP > width:
            rows.append([])
        rows[-1].append(entry)
    return rows


def draw_legend(page: Any, box: Box, rows: list[list[Entry]]) -> None:
    """Above the box."""
    for above, row in enumerate(reversed(rows)):
        x, y = box.left, box.top + 10 + LEGEND_ROW * above
        for entry in row:
            xs = [x + entry.sample / 2] if entry.draw is plots.points else [x, x + entry.sample]
            entry.draw(page, xs, [y] * len(xs), **entry.style)
            _write(page, x + entry.sample + 3, y, entry.words, ha="left")
            x += entry.width


def _segments(page: Any, segments: list[Any], **look: Any) -> None:
    """Each is x and y of its start and of its end. Together they make one line with gaps."""
    rows = np.column_stack([segments, np.full((len(segments), 2), np.nan)])
    page.plot(*rows.reshape(-1, 2).T, **look)


def _write(page: Any, x: float, y: float, words: str, **style: Any) -> None:
    look = {"size": _SMALL, "color": plots.INK, "ha": "center", "va": "center"}
    page.text(x, y, words, parse_math=False, **look | style)
