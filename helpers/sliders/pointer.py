"""What the mouse, a pen or a finger does on a picture, in the coordinates of its data."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np


class Pointer(NamedTuple):
    """`kind` is press, drag or release; or else hover or leave.

    `axes` counts the figure's axes from 0. `path` has a row of x and y for each place since the
    press, and a drag stays with the axes that it began on.
    """

    kind: str
    axes: int
    path: np.ndarray

    @property
    def x(self) -> float:
        return float(self.path[-1, 0])

    @property
    def y(self) -> float:
        return float(self.path[-1, 1])

    @property
    def start(self) -> np.ndarray:
        return self.path[0]

    @property
    def moved(self) -> np.ndarray:
        return self.path[-1] - self.path[0]


Handler = Callable[..., dict[str, Any] | None]


class Handlers:
    """A panel's answers to the pointer. A whole drag gets the values that stood at its press."""

    def __init__(self, on_drag: Handler | None, on_hover: Handler | None) -> None:
        self._on_drag, self._on_hover = on_drag, on_hover
        self._at_press: dict[str, Any] = {}

    def ask(self, pointer: Pointer, values: dict[str, Any]) -> dict[str, Any]:
        """The values to change, if any."""
        if pointer.kind not in ("drag", "release"):
            self._at_press = values
        handler = self._on_hover if pointer.kind in ("hover", "leave") else self._on_drag
        with np.errstate(all="ignore"):
            return dict(handler and handler(pointer, **self._at_press) or {})


class Area(NamedTuple):
    """An axes: its left, top, width and height in points, and the way from points to its data."""

    box: Sequence[float]
    to_data: Callable[[np.ndarray], np.ndarray]

    def holds(self, x: float, y: float) -> bool:
        left, top, width, height = self.box
        return left <= x <= left + width and top <= y <= top + height


class Tracker:
    """Turns the reports of pointer.js into Pointers."""

    def __init__(self) -> None:
        self._last: Pointer | None = None

    def follow(self, kind: str, points: Any, areas: Sequence[Area]) -> Pointer | None:
        """None for what happens beside the axes, unless a hover has just left them."""
        last, places = self._last, np.array(points, float).reshape(-1, 2)
        under = [index for index, area in enumerate(areas) if area.holds(*places[-1])]
        now = None
        if kind in ("drag", "release"):
            if last and last.kind in ("press", "drag"):
                path = np.vstack([last.path, areas[last.axes].to_data(places)])
                now = Pointer(kind, last.axes, path)
        elif under and kind != "leave":
            now = Pointer(kind, under[0], areas[under[0]].to_data(places[-1:]))
        elif last and last.kind != "leave":
            now = last._replace(kind="leave")
        self._last = now
        return now


def nearest_step(value: float, low: float, high: float, step: float, log: bool = False) -> float:
    """Where a slider goes when a handler asks for `value`. A log slider keeps three digits."""
    value = float(np.clip(value, low, high))
    if log:
        return float(f"{value:.3g}")
    return min(high, round(low + round((value - low) / step) * step, 12)) + 0
