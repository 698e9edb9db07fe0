"""A panel without its kernel: the notebook's own functions, on stand-ins for the axes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers._checks import in_plain_words
from helpers.drawing import svg
from helpers.drawing.stand_in import StandIn
from helpers.sliders.pointer import Area, Handlers, Pointer, Tracker, nearest_step


@dataclass
class Player:
    """The page names a choice by its number in `options`. It sends all values each time."""

    draw: Any
    handlers: Handlers
    ax: Any
    axes: list[StandIn]
    size: tuple[float, ...]
    description: str
    starts: dict[str, Any]
    options: dict[str, list[Any]]
    ranges: dict[str, tuple[Any, ...]]
    tracker: Tracker = field(default_factory=Tracker)

    def __post_init__(self) -> None:
        self._markup = ""

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """Take `{values, pointer}`, and give the frame and the values that a drag has set."""
        given, moved = message.get("values", {}), dict[str, Any]()
        self.values = self.starts | {name: self._from_page(name, given[name]) for name in given}
        try:
            with np.errstate(all="ignore"):
                for kind, points in message.get("pointer", ()):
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
        return {"html": html, "values": {name: self._for_page(name) for name in moved}}

    def _from_page(self, name: str, value: Any) -> Any:
        if name in self.options:
            return self.options[name][value]
        kind = type(self.starts[name])
        # JSON knows no tuples, and JavaScript writes 2.0 as 2.
        return kind(value) if kind in (tuple, float) and value is not None else value

    def _for_page(self, name: str) -> Any:
        value = self.values[name]
        return self.options[name].index(value) if name in self.options else value

    def _point(self, pointer: Pointer) -> dict[str, Any]:
        new = self.handlers.ask(pointer, self.values)
        for name in new.keys() & self.ranges.keys():
            new[name] = nearest_step(new[name], *self.ranges[name])
        self.values = self.values | new
        return new
