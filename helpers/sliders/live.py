"""A matplotlib figure on the page, whose moving parts redraw in place.

The axes are one picture, sent once. Each frame is a small SVG of the moving parts, laid over it.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets
import numpy as np

from helpers import pictures, plots
from helpers._checks import in_plain_words
from helpers.drawing import svg
from helpers.sliders.page import Overlay
from helpers.sliders.pointer import Area, Pointer, Tracker
from helpers.sliders.scene import Scene
from neuron_lessons.server import PANEL_MARK, WIDGET_VIEW

Draw = Callable[[], str | None]
Handler = Callable[[Pointer], Any]
SLIDERS = (ipywidgets.FloatSlider, ipywidgets.IntSlider, ipywidgets.FloatLogSlider)
_GATHER_SECONDS = 0.002  # Time enough for a message that waited behind a slow frame to come in.


def descendants(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


class Live:
    """`caption_lines` is the room kept under the figure, so that nothing jumps.

    With subshells, handlers run on several threads, so all of them hold `lock`. An owner with a
    lock of its own should put that in its place: two locks could wait for each other.
    """

    def __init__(self, ax: pictures.AxesOrList, description: str, caption_lines: int = 2) -> None:
        self.figure = pictures.figure_of(ax)
        self.description, self.caption_lines = description, caption_lines
        self.caption = self.error = self.frame = ""
        self.width = round(self.figure.get_figwidth() * pictures.PIXELS_PER_INCH)
        self.saved_note = ""  # What a saved notebook says under the picture, if not the usual.
        self.binding: Any = None  # What `panel` made it from, for tests and the website.
        self.background, self.overlay = ipywidgets.Image(format="svg+xml"), Overlay()
        self.widget = ipywidgets.Box(
            [self.background, self.overlay], layout={"max_width": f"{self.width}px"}
        ).add_class("neuron-picture")
        self.overlay.on_msg(lambda _, message, __: self.receive(message))
        self.scene, self._tracker = Scene(self.figure), Tracker()
        self.lock = threading.RLock()
        self._handlers: dict[str, Handler | None] = {}
        self._sliders: dict[str, ipywidgets.Widget] = {}
        self._added: list[str] = []
        self._sent_background = b""
        self._answered: dict[str, int] = {}
        self._receiving, self._count, self._seen = False, 0, 0
        self._due: Draw | None = None

    def redraw(self, draw: Draw) -> None:
        """Replace the last frame by the artists that `draw` adds; it may return a caption.

        The first frame fixes the axis limits. Changing limits, titles or legend labels later
        works, but slowly. If `draw` fails, the last picture stays and the caption says why.
        """
        with self.lock, np.errstate(all="ignore"):
            self._due, self._added = None, []
            try:
                with self.scene.next_frame():
                    self.caption, self.error = str(draw() or ""), ""
                self.frame = self.scene.frame() + "".join(self._added)
            except Exception as error:
                self.caption = self.error = in_plain_words(error)
            self._count += bool(self._count)
            self._send()

    def redraw_soon(self, draw: Draw) -> None:
        """Like `redraw`, but of several moves that arrive together only the newest is drawn."""
        with self.lock:
            if self._receiving:
                self._due = draw
            else:
                self.redraw(draw)

    def add(self, markup: str) -> None:
        """From within `draw`: lay elements from `svg` over this frame's artists."""
        self._added.append(markup)

    def listen(self, on_drag: Handler | None = None, on_hover: Handler | None = None) -> None:
        """Hand each press, drag and release, or each hover and leave, to a function."""
        self._handlers = {"drag": on_drag, "hover": on_hover}
        self._send()

    def receipts(self) -> None:
        """From now on, have each view that someone can see report the frames that it shows."""
        self._count = self._count or 1

    @property
    def unseen(self) -> int:
        """The frames since the last receipt. A view sends one at least every fourth frame."""
        return self._count - self._seen

    def areas(self) -> list[Area]:
        """Where each axes is in the frame."""
        height = self.figure.bbox.height

        def area(ax: Any) -> Area:
            left, bottom, *size = ax.bbox.bounds
            to_data = ax.transData.inverted().transform
            # A new layout alters the last digits, and a changed box would end a drag on the page.
            box = [round(each, 2) for each in (left, height - bottom - size[1], *size)]
            return Area(box, lambda points: to_data(points * [1, -1] + [0, height]))

        return list(map(area, self.figure.axes))

    def show(self, panel: ipywidgets.Widget) -> None:
        """Display `panel`, which holds `self.widget`, with a picture for when no kernel runs."""
        self.adopt(panel)
        view = {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": panel.model_id}}
        with self.lock:
            if not self.scene.background:
                self.scene.frame()
            self._send()
            marks = {PANEL_MARK: self.saved_note or True}
            if self.error:
                marks["panel_error"] = self.error
            pictures.publish(self.figure, self.description, self.caption, view, marks)

    def adopt(self, panel: ipywidgets.Widget) -> None:
        """Have the panel's sliders report through the overlay; see numbers.js."""
        panel.add_class("neuron-panel")
        self._sliders = {w.model_id: w for w in descendants(panel) if isinstance(w, SLIDERS)}
        for name, slider in self._sliders.items():
            slider.add_class(f"neuron-slider-{name}")
            vars(slider).setdefault("reports_drags", slider.continuous_update)
            slider.continuous_update = False  # Otherwise its view rounds each value to a step.
            slider._value_metadata = {"echo_update": False}  # A late echo would pull it back.
        self.overlay.sliders = {name: each.reports_drags for name, each in self._sliders.items()}

    def receive(self, message: dict[str, Any]) -> None:
        """Act on a message from the page at once, and answer it when no other is waiting."""
        with self.lock:
            if "seen" in message:
                self._seen = max(self._seen, message["seen"])
                return
            self._act_on(message)
            answered = self._answered = self._answered | {message["view"]: message["number"]}
        try:
            asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._answer, answered)
        except RuntimeError:
            self._answer(answered)

    def _act_on(self, message: dict[str, Any]) -> None:
        self._receiving = True
        try:
            for name, value in message.get("values", {}).items():
                self._sliders[name].set_state({"value": value})
            for kind, points in message.get("pointer", ()):
                if pointer := self._tracker.follow(kind, points, self.areas()):
                    hovers = pointer.kind in ("hover", "leave")
                    if handler := self._handlers.get("hover" if hovers else "drag"):
                        handler(pointer)
        except Exception as error:
            self._due, self.caption = None, in_plain_words(error)
            self.error = self.caption
        finally:
            self._receiving = False

    def _answer(self, answered: dict[str, int]) -> None:
        with self.lock:
            if answered is not self._answered:  # A newer message has come, and will be answered.
                return
            if self._due:
                self.redraw(self._due)
            else:
                self._send()

    def _send(self) -> None:
        """One message takes the frame, the values behind it and the answers to the page."""
        overlay, size = self.overlay, self.figure.bbox.size
        with self.lock, overlay.hold_sync():
            if self._receiving:
                return
            if self._sent_background is not self.scene.background:
                self.background.value = self._sent_background = self.scene.background
            overlay.value = svg.frame(
                self.frame, size, self.description, self.caption, bool(self.error)
            )
            overlay.values = {name: slider.value for name, slider in self._sliders.items()}
            overlay.caption_lines, overlay.count = self.caption_lines, self._count
            overlay.answered = self._answered
            if any(self._handlers.values()):
                pads = [
                    {"name": ax.get_label(), "box": self.areas()[index].box, "pen": plots.PEN}
                    for index, ax in enumerate(self.figure.axes)
                    if ax.get_gid() == plots.PAD
                ]
                wanted = {kind: bool(handler) for kind, handler in self._handlers.items()}
                overlay.touch = wanted | {"size": list(map(float, size)), "pads": pads}
