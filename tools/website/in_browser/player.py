"""A panel without its kernel: the notebook's own functions, on stand-ins for the axes."""

import json
import pickle
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers._checks import in_plain_words
from helpers.drawing import svg
from helpers.drawing.stand_in import StandIn
from helpers.sliders.pointer import Area, Handlers, Pointer, Tracker, nearest_step


@dataclass
class Player:
    """The page names a choice by its number in `options`, and never sees a held value."""

    draw: Any
    handlers: Handlers
    ax: Any
    axes: list[StandIn]
    size: tuple[float, ...]
    description: str
    starts: dict[str, Any]
    options: dict[str, list[Any]]
    ranges: dict[str, tuple[Any, ...]]
    cleared: dict[str, Any]
    held: list[str]
    tracker: Tracker = field(default_factory=Tracker)

    def __post_init__(self) -> None:
        self.values = self.starts
        self._markup = ""

    def answer(self, message: str) -> str:
        """Take `{reset, clear, values, pointer}`, and give the frame and what a drag has set."""
        wish, moved = json.loads(message), dict[str, Any]()
        if wish.get("reset"):
            self.values = self.starts
        if wish.get("clear"):
            self.values = self.values | self.cleared
        self.values = self.values | {
            name: self._from_page(name, value) for name, value in wish.get("values", {}).items()
        }
        try:
            with np.errstate(all="ignore"):
                for kind, points in wish.get("pointer", ()):
                    areas = [Area(ax.box, ax.to_data) for ax in self.axes]
                    if pointer := self.tracker.follow(kind, points, areas):
                        moved |= self._point(pointer)
                for ax in self.axes:
                    ax.next_frame()
                caption, failed = str(self.draw(self.ax, **self.values) or ""), False
            self._markup = "".join(ax.markup() for ax in self.axes)
        except Exception as error:
            caption, failed = in_plain_words(error), True
        html = svg.frame(self._markup, self.size, self.description, caption, failed)
        shown = {name: self._for_page(name) for name in moved if name not in self.held}
        return json.dumps({"html": html, "values": shown}, default=lambda array: array.tolist())

    def _from_page(self, name: str, value: Any) -> Any:
        if name in self.options:
            return self.options[name][value]
        return type(self.starts[name])(value)  # JSON knows no tuples, and writes 2.0 as 2.

    def _for_page(self, name: str) -> Any:
        value = self.values[name]
        return self.options[name].index(value) if name in self.options else value

    def _point(self, pointer: Pointer) -> dict[str, Any]:
        new = self.handlers.ask(pointer, self.values)
        for name in new.keys() & self.ranges.keys():
            new[name] = nearest_step(new[name], *self.ranges[name])
        self.values = self.values | new
        return new


def load(parcel: bytes) -> Player:
    return pickle.loads(parcel)
