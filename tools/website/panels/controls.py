"""Describe a panel's widgets for the page."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import ipywidgets
import numpy as np

from helpers.pixels import PixelGrid
from helpers.sliders import Held
from helpers.sliders.live import SLIDERS
from helpers.sliders.pointer import nearest_step


class NotLive(Exception):
    """Why a panel cannot go live in this way."""


@dataclass(frozen=True)
class Control:
    """With `options`, the page knows a value by its number among them; otherwise as it is."""

    name: str
    kind: str  # slider, menu, tick, text, pixels or held
    label: str
    start: Any
    options: list[Any] | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def steps(self) -> tuple[Any, ...]:
        """A slider's arguments for `nearest_step`."""
        low, high, step, base = (self.details["range"][k] for k in ("min", "max", "step", "base"))
        return (base**low, base**high, step, True) if base else (low, high, step, False)

    @property
    def count(self) -> float:
        if self.options is not None:
            return len(self.options)
        if self.kind == "slider":
            low, high, step = (self.details["range"][key] for key in ("min", "max", "step"))
            return math.ceil((high - low) / step - 1e-6) + 1
        if self.kind == "pixels":
            return 2 ** len(self.start)
        return {"tick": 2, "held": 1, "text": math.inf}[self.kind]

    def nth(self, index: int) -> Any:
        if self.options is not None:
            return self.options[index]
        if self.kind == "slider":
            low, step, base = (self.details["range"][key] for key in ("min", "step", "base"))
            position = low + index * step
            return nearest_step(base**position if base else position, *self.steps)
        if self.kind == "pixels":
            return tuple(index >> place & 1 for place in range(len(self.start)))
        return bool(index) if self.kind == "tick" else self.start

    def listed(self, stride: int = 1) -> "Control":
        """For a recording: a slider with its stops spelt out, of which it keeps each `stride`th."""
        if self.kind != "slider" or self.options is not None:
            return self
        last = int(self.count) - 1
        stops = sorted({self.start, *map(self.nth, [*range(0, last, stride), last])})
        return replace(self, options=stops, details=self.details | {"stops": stops})

    def for_page(self, value: Any) -> Any:
        if self.options is None:
            return value
        return next(i for i, each in enumerate(self.options) if np.array_equal(each, value))

    def describe(self) -> dict[str, Any]:
        about = {"name": self.name, "kind": self.kind, "label": self.label}
        return about | {"start": self.for_page(self.start)} | self.details


def _is_plain(value: Any) -> bool:
    """Whether the page can hold it, and put it into an address."""
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | int | float)


def control_of(name: str, widget: Any) -> Control:
    label = getattr(widget, "description", "") or name.replace("_", " ")
    options, details = None, dict[str, Any]()
    if isinstance(widget, SLIDERS):
        kind, limits = "slider", {key: getattr(widget, key) for key in ("min", "max", "step")}
        limits |= {"base": getattr(widget, "base", None), "whole": isinstance(widget.value, int)}
        details = {"range": limits, "format": widget.readout_format}
    elif isinstance(widget, ipywidgets.Combobox):  # Only its suggestions, so it can be recorded.
        kind, options = "menu", list(dict.fromkeys([*widget.options, widget.value]))
        details = {"names": options}
    elif hasattr(widget, "options") and not isinstance(widget.index, tuple):
        kind = "slider" if isinstance(widget, ipywidgets.SelectionSlider) else "menu"
        options, details = list(widget._options_values), {"names": list(widget._options_labels)}
    elif isinstance(widget, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        kind = "tick"
    elif isinstance(widget, ipywidgets.Text):
        kind = "text"
    elif isinstance(widget, PixelGrid):
        kind, details = "pixels", {"names": [button.tooltip for button in widget.children]}
        details["columns"] = sum(name.startswith("row 1,") for name in details["names"])
    elif isinstance(widget, Held):
        kind = "held"
        if not _is_plain(widget.value):
            raise NotLive(f"{name} holds more than lists, numbers and words")
    else:
        raise NotLive(f"the website has no control like {type(widget).__name__}")
    return Control(name, kind, label, widget.value, options, details)
