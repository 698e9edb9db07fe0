"""A lab as a learner meets it: what each control does, and what there is to see.

It needs only NumPy. JupyterLab's panel and the website's are thin views of it.
"""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from helpers.formula import parse
from helpers.lab import controls
from helpers.lab.controls import Control
from helpers.lab.features import FEATURES
from helpers.lab.picture import DESCRIPTIONS, Picture
from helpers.lab.settings import OWN_DATA, RANGES, checked

if TYPE_CHECKING:
    from helpers.lab import Lab

TIMELINE_STEPS = 200
_READING_SECONDS = 0.4  # While it trains, a diagnosis stays at least this long.
_LONGEST_TICK = 0.2  # After a longer gap, the missed updates are not made up for.
_CLICK_POINTS = 5  # A pointer that moves further between press and release does not click.
_FIRST_FORMULA = "x sin(3x)"
_RESTARTS = "Other layers need new weights: training restarts. The timeline keeps the old."


class Frame(NamedTuple):
    """`markup` holds SVG elements, for a picture of this `size` in points."""

    markup: str
    size: tuple[float, float]
    description: str
    caption: str


class Message(NamedTuple):
    """`tone` is plain, for the lab's call; or else done, or refused."""

    text: str
    tone: str


class Console:
    """No action raises an error: its outcome becomes the `message`."""

    def __init__(self, lab: "Lab", saves_files: bool = False) -> None:
        self.lab, self.saves_files, self.picture = lab, saves_files, Picture(lab)
        self.running = False
        self._narrow = False
        self._owed = 0.0  # Updates that are due, a fraction of one between ticks.
        self._brush = 0  # The number of the class that a click adds.
        self._pressed: tuple[float, float] | None = None
        self._scrubbed: tuple[Any, int] = None, 0  # A moment, and the step that led to it.
        self._last_named = OWN_DATA if lab.own else "sine"  # An emptied formula goes back to it.
        self._diagnosis: tuple[float, list[str]] = 0, []
        self._notice: Message | None = None
        self._refusal = ""
        self._waiting: dict[str, Any] = {}  # What was typed, and may yet suit what is typed next.
        self._settings = lab.settings  # Those that the notice and the refusal are about.

    @property
    def narrow(self) -> bool:
        return self._narrow

    @narrow.setter
    def narrow(self, narrow: bool) -> None:
        self._narrow, self.picture = narrow, Picture(self.lab, narrow)

    def controls(self) -> list[list[Control]]:
        """The row above the picture, those under it, and last the row beside the message."""
        self._follow_the_lab()
        lab = self.lab
        top = [
            _button("play", "Pause" if self.running else "Start", "Start or pause the training"),
            _button("step", "Step", "Make one update"),
            _button("reset", "Reset", "Go back to the same start"),
            _button("new_start", "New start", "Go back, with other weights"),
        ]
        if lab.inputs == 2:
            options = tuple((name, index) for index, name in enumerate(lab.examples.class_names))
            top.append(Control("brush", "menu", "a click adds", self._brush, options, width=185))
        if "speed" in lab.controls:
            top.append(controls.speed_menu(lab.speed))
        if "timeline" in lab.controls:
            top.append(self._timeline())
        clicked = any(lab.timeline.now.edits)
        bottom = [
            _button("cancel", "Cancel", "Forget what was typed", visible=bool(self._waiting)),
            _button("undo", "Undo click", "Take back the last click on the plot", visible=clicked),
        ]
        if self.saves_files and "save" in lab.controls:
            bottom.append(_button("save_model", "Save model", "Write a Keras file"))
            bottom.append(_button("save_picture", "Save picture", "Write a PNG file"))
        return [top, *controls.setting_rows(lab), bottom]

    @property
    def message(self) -> Message:
        self._follow_the_lab()
        if self._refusal:
            notice = [self._notice.text] if self._notice else []
            return Message("\n".join([*notice, self._refusal]), "refused")
        return self._notice or Message(self.lab.call, "plain")

    def frame(self) -> Frame:
        lab, picture, now = self.lab, self.picture, time.monotonic()
        with lab.lock, np.errstate(all="ignore"):
            if not self.running or now > self._diagnosis[0]:
                self._diagnosis = now + _READING_SECONDS, lab.diagnosis
            caption = picture.caption(self._diagnosis[1])
            return Frame(picture.markup(), picture.size, DESCRIPTIONS[lab.inputs], caption)

    def set(self, name: str, value: Any) -> None:
        self._act(lambda: self._set(name, value))

    def press(self, name: str) -> None:
        self._act(lambda: self._press(name))

    def point(self, kind: str, x: float, y: float) -> None:
        """A hover, leave, press, drag or release, in the picture's points with y running down."""
        place = x, self.picture.size[1] - y
        if kind in ("hover", "leave"):
            self.picture.pointer = place if kind == "hover" else None
        elif kind == "press":
            self._pressed = place
        elif kind == "release" and (start := self._pressed):
            self._pressed = None
            if math.dist(start, place) <= _CLICK_POINTS and self.picture.main.box.holds(*start):
                self._act(lambda: self._click(*start))

    def tick(self, seconds: float, budget: float) -> None:
        """Make the updates that are due after `seconds`, or as many as fit in `budget` seconds."""
        lab = self.lab
        with lab.lock:
            if not len(lab.examples.x):
                self.running = False
            if not self.running:
                return
            due: float = lab.updates_within(budget)
            if lab.speed != "full":
                due = min(due, self._owed + lab.speed * min(seconds, _LONGEST_TICK))
            count, self._owed = divmod(due, 1)
            if count and lab.train(int(count), 1, wait=False).diverged:
                self.running = False

    def pause(self, why: str = "") -> None:
        self.running = False
        if why:
            self._notice = Message(why, "done")

    def _follow_the_lab(self) -> None:
        """Code can change the lab too, and then the last words no longer apply."""
        lab = self.lab
        if lab.settings != self._settings:
            self._settings, self._notice = lab.settings, None
            self._refusal, self._waiting = "", {}
        if lab.settings.target in (*RANGES, OWN_DATA):
            self._last_named = lab.settings.target
        if self._brush >= len(lab.examples.labels):
            self._brush = 0

    def _act(self, action: Callable[[], str | None]) -> None:
        with self.lab.lock:
            self._follow_the_lab()
            try:
                outcome = action()
                notice = Message(outcome, "done") if outcome else None
            except Exception as error:  # Raised in a handler, it would show nowhere.
                notice = Message(str(error) or type(error).__name__, "refused")
            self._follow_the_lab()
            self._notice, self._diagnosis = notice, (0, [])

    def _press(self, name: str) -> str | None:
        lab = self.lab
        if name == "play" and not self.running:
            lab.need_examples()
            self.running, self._owed = True, 1.0
        elif name == "play":
            self.pause()
        elif name == "step":
            self.pause()
            lab.train(1, wait=False)
        elif name in ("reset", "new_start"):
            self.pause()
            lab.reset(lab.settings.seed + 1 if name == "new_start" else None)
        elif name == "undo":
            lab.undo()
        elif name == "cancel":
            self._refusal, self._waiting = "", {}
        elif name == "save_model":
            path = lab.save_model(from_origin=True)
            return f"Saved {path}. To use it:\n{lab.how_to_use(path)}"
        elif name == "save_picture":
            return f"Saved {lab.save_picture()}"
        return None

    def _set(self, name: str, value: Any) -> str | None:
        lab = self.lab
        if name == "brush":
            self._brush = value
        elif name == "timeline":
            self.pause()
            lab.rewind(lab.timeline.moments[-1].updates * value / TIMELINE_STEPS)
            self._scrubbed = lab.timeline.now, value
        elif name in FEATURES:
            others = [each for each in lab.settings.features if each != name]
            lab.change(features=[*others, name] if value else others)
        elif name == "formula" and not value.strip():
            lab.change(target=self._last_named)
        elif name in ("formula", "low", "high"):
            self._type(name, value)
        elif name == "target" and value == controls.TYPED:
            self._type("formula", _FIRST_FORMULA)
        else:
            lab.change(**{name: value})
        return _RESTARTS if name == "layers" and name in lab.timeline.now.changed else None

    def _type(self, name: str, value: Any) -> None:
        """A formula and a range may each suit only the other, so what is refused waits, and is
        tried again with whatever is typed next. Until that works, nothing changes."""
        settings, typed = self.lab.settings, self._waiting | {name: value}
        target = checked("target", typed.get("formula", settings.target))
        x_range = typed.get("low", settings.x_range[0]), typed.get("high", settings.x_range[1])
        try:
            if target not in (*RANGES, OWN_DATA):
                parse(target)  # No range can mend a formula that makes no sense, so it never waits.
            self._waiting = typed
            self.lab.change(target=target, x_range=x_range)
            self._refusal, self._waiting = "", {}
        except ValueError as error:
            self._refusal = f"Not changed. {error}"

    def _click(self, x: float, y: float) -> None:
        lab, near = self.lab, self.picture.example_near(x, y)
        # No more digits than a click can mean, since they go into the lab's call.
        digits = [2 - math.floor(math.log10((high - low) / 2)) for low, high in lab.examples.view]
        place = list(map(round, self.picture.main.to_data(x, y).tolist(), digits))
        if near is not None and lab.inputs == 1:
            lab.remove(*near)
        elif near is not None:
            lab.remove(near)
        elif lab.inputs == 1:
            lab.add(*place)
        else:
            lab.add(place, [lab.examples.labels[self._brush]])

    def _timeline(self) -> Control:
        lab, last = self.lab, self.lab.timeline.moments[-1].updates
        if self.running or not last:
            step = TIMELINE_STEPS
        elif self._scrubbed[0] is lab.timeline.now:  # Never pull the handle from under the mouse.
            step = self._scrubbed[1]
        else:
            step = round(TIMELINE_STEPS * lab.updates / last)
        slider = Control("timeline", "slider", "timeline", step, high=TIMELINE_STEPS, step=1)
        return slider._replace(enabled=self.running or last > 0, width=170)


def _button(name: str, label: str, tip: str, visible: bool = True) -> Control:
    return Control(name, "button", label, tip=tip, visible=visible, width=62)
