"""Put a lab's Console into the terms of lab.js, and share each frame's time out."""

import math
import time
from typing import Any

from helpers.drawing import svg
from helpers.lab import Lab
from helpers.lab.console import Console, Message
from helpers.lab.controls import Control
from tools.website.in_browser import address

_FRAME_SECONDS = 0.011  # Of the screen's 0.017. The rest is for messages and for painting.
_MOST_TRAINING_SECONDS = 0.05  # Even after a very slow frame, a control gets its answer soon.
# Where drawing alone fills most of a frame, training still gets this share of the drawing's time.
_LEAST_TRAINING = 0.7


class LabPlayer:
    def __init__(self, lab: Lab) -> None:
        self.console = Console(lab)
        self._ticked = time.perf_counter()
        self._drawing_seconds = _FRAME_SECONDS / 2
        self._bad_address = ""
        self._told: bool | None = None  # Whether it was running when the page last got its state.

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """Take `{actions, narrow, tick}`. Give the frame, and the state if that may be new."""
        for kind, *details in message["actions"]:
            self._act(kind, *details)
        console, now = self.console, time.perf_counter()
        if console.narrow != message["narrow"]:
            console.narrow = message["narrow"]
        if message["tick"]:
            drawing = self._drawing_seconds
            budget = max(_FRAME_SECONDS - drawing, _LEAST_TRAINING * drawing)
            console.tick(now - self._ticked, min(budget, _MOST_TRAINING_SECONDS))
        self._ticked, begun = now, time.perf_counter()
        reply: dict[str, Any] = {"html": self.frame(), "running": console.running}
        self._drawing_seconds = time.perf_counter() - begun
        if self._told != console.running:
            reply["state"], self._told = self.state(), console.running
        return reply

    def frame(self) -> str:
        markup, size, description, caption = self.console.frame()
        return svg.frame(markup, size, description, caption, False)

    def state(self) -> dict[str, Any]:
        """An address cannot hold a table, so a lab with its own data has none."""
        console, lab = self.console, self.console.lab
        message = Message(self._bad_address, "refused") if self._bad_address else console.message
        return {
            "rows": [list(map(_for_the_page, row)) for row in console.controls()],
            "message": message._asdict(),
            "call": lab.call if "save" in lab.controls else "",
            "address": None if lab.own or self._bad_address else address.of(lab),
        }

    def _act(self, kind: str, name: str, *values: Any) -> None:
        if kind == "point":
            self.console.point(name, *values)
            if name != "release":
                return
        self._told, self._bad_address = None, ""
        if kind == "press":
            self.console.press(name)
        elif kind == "set":
            self._set(name, *values)
        elif kind == "open":
            self._open(name)

    def _set(self, name: str, value: Any) -> None:
        controls = {each.name: each for row in self.console.controls() for each in row}
        if not (control := controls.get(name)):  # It belonged to the lab before a new address.
            return
        if control.kind == "menu":
            value = control.options[value][1]
        elif control.kind == "number":
            value = _number(value)
        self.console.set(name, value)

    def _open(self, text: str) -> None:
        try:
            self.console = Console(address.lab_at(text))
        except ValueError as error:
            self._bad_address = f"The settings in the address were not used. {error}"


def _number(text: str) -> float | str:
    """What is no number stays as it is, for the lab to refuse."""
    try:
        return float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return text


def _for_the_page(control: Control) -> dict[str, Any]:
    """As controls.js takes it."""
    shared = ["name", "kind", "label", "value", "tip", "visible", "enabled", "width"]
    about = {key: getattr(control, key) for key in shared}
    if control.kind == "menu":
        names, values = zip(*control.options, strict=True)
        return about | {"names": names, "value": values.index(control.value)}
    if control.kind == "checkbox":
        return about | {"kind": "tick"}
    if control.kind == "text":
        return about | {"kind": "entry"}
    if control.kind == "number":
        return about | {"kind": "entry", "isNumber": True, "value": f"{control.value:.12g}"}
    if control.kind == "slider":
        return about | _slider(control)
    return about


def _slider(control: Control) -> dict[str, Any]:
    whole = isinstance(control.step, int)
    limits = {"min": control.low, "max": control.high, "step": control.step, "whole": whole}
    if control.log:
        limits |= {"min": math.log10(control.low), "max": math.log10(control.high), "base": 10}
    kind = "track" if control.name == "timeline" else "slider"
    return {"kind": kind, "range": limits, "format": ".0f" if whole else ".3g"}
