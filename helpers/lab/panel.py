"""The lab in JupyterLab: widgets that show a `Console`, and pass on what the learner does."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import ipywidgets

from helpers import plots
from helpers.lab import loop, still
from helpers.lab.console import Console
from helpers.lab.controls import Control
from helpers.lab.picture import DESCRIPTIONS
from helpers.lab.player import FRAME_SECONDS, Player
from helpers.sliders import lifetime, slider
from helpers.sliders.live import Live, descendants
from helpers.sliders.pointer import Pointer

if TYPE_CHECKING:
    from helpers.lab import Lab

_ACCENTS = {"plain": "transparent", "done": plots.GREEN, "refused": plots.RED}
_AFTER_A_RELOAD = (
    "This is a saved picture. If the kernel still runs, it still holds this lab: in a new cell, "
    "run the lab's name followed by `.show()`. Running this cell again makes a new lab."
)
_TRAINING_SHARE = 0.3  # Of a frame's time. The browser and the server need theirs of two cores.
_SLOWEST_FRAME = 0.04  # Where frames are slow anyway, training may take longer too, up to here.


class Panel:
    """`widgets` has each control's widget, under the control's name."""

    def __init__(self, lab: "Lab") -> None:
        self.lab, self.console = lab, Console(lab, saves_files=True)
        page = still.blank_page(self.console.picture)
        self.live = Live(page, DESCRIPTIONS[lab.inputs], caption_lines=3)
        self.live.binding, self.live.lock, self.live.saved_note = lab, lab.lock, _AFTER_A_RELOAD
        self.live.listen(on_drag=self._dragged, on_hover=self._hovered)
        self.player = Player(self.console, self.live, self._frame, self.refresh)
        self._busy, self._outputs = False, 0

        top, *middle, bottom = rows = self.console.controls()
        self.widgets = {each.name: self._widget_for(each) for row in rows for each in row}
        self.message = ipywidgets.HTML(layout={"flex": "1 1 300px", "min_width": "0"})
        parts = [self._row(top), self.live.widget, *map(self._row, middle)]
        parts.append(self._row(bottom, self.message))
        self.widget = ipywidgets.VBox(parts, layout={"max_width": f"{self.live.width}px"})
        self.widget.add_class("neuron-lab")
        self.refresh()

    def show(self) -> None:
        with self.lab.lock, still.drawn_on(self.live.figure, self.console.picture):
            self.live.show(self.widget)
        self._outputs += 1
        lifetime.when_replaced(self._lose_an_output)
        loop.prepare(self.lab.settings, self.lab.examples)  # While the learner reads.

    def refresh(self) -> None:
        """Bring the page in step with the lab, unless an action is under way that will."""
        self._act(lambda: None)

    def _lose_an_output(self) -> None:
        """After the last, the lab lives on without a panel, and makes a new one when shown."""
        self._outputs -= 1
        if not self._outputs:
            self.console.pause()
            del self.lab.panel
            lifetime.close(descendants(self.widget))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Ignore the echoes of our own doing: from the widgets, and from the lab."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _act(self, action: Callable[[], None]) -> None:
        with self.lab.lock:
            if self._busy:
                return
            with self._alone():
                action()
                self.player.follow()
                for row in self.console.controls():
                    for control in row:
                        _show(self.widgets[control.name], control)
                self.message.value = _as_html(*self.console.message)
            if not self.console.running:  # Otherwise the next frame is about to draw it.
                self._draw()

    def _frame(self, seconds: float) -> None:
        budget = _TRAINING_SHARE * min(max(seconds, FRAME_SECONDS), _SLOWEST_FRAME)
        with self.lab.lock:
            with self._alone():
                self.console.tick(seconds, budget)
            self._draw()

    def _draw(self) -> None:
        def draw() -> str:
            frame = self.console.frame()
            self.live.add(frame.markup)
            return frame.caption

        self.live.redraw(draw)

    def _hovered(self, pointer: Pointer) -> None:
        with self.lab.lock:
            self.console.point(pointer.kind, pointer.x, pointer.y)
            if not self.console.running:
                self._draw()

    def _dragged(self, pointer: Pointer) -> None:
        if pointer.kind != "drag":
            self._act(lambda: self.console.point(pointer.kind, pointer.x, pointer.y))

    def _press(self, name: str) -> None:
        if name == "save_model":
            self.message.value = _as_html("Saving. The first time, Keras has to load…", "done")
        self.console.press(name)

    def _widget_for(self, control: Control) -> ipywidgets.Widget:
        widget, name = _new_widget(control), control.name
        if control.kind == "button":
            widget.on_click(lambda _: self._act(lambda: self._press(name)))
        else:
            widget.observe(lambda to: self._act(lambda: self.console.set(name, to.new)), "value")
        return widget

    def _row(self, controls: list[Control], *first: ipywidgets.Widget) -> ipywidgets.Widget:
        widgets = [*first, *(self.widgets[control.name] for control in controls)]
        box = ipywidgets.HBox(widgets, layout={"grid_gap": "0 8px", "overflow": "visible"})
        return box.add_class("neuron-controls")


def _new_widget(control: Control) -> Any:
    if control.kind == "button":
        layout = {"width": "auto", "min_width": f"{control.width}px", "flex": "none"}
        return ipywidgets.Button(tooltip=control.tip, layout=layout | {"margin": "2px 0"})
    if control.kind == "slider":
        widget = slider(control.low, control.high, step=control.step, log=control.log)
        widget.readout = control.name != "timeline"
    elif control.kind == "menu":
        widget = ipywidgets.Dropdown()
    elif control.kind == "checkbox":
        widget = ipywidgets.Checkbox(indent=False, tooltip=control.tip)
    elif control.kind == "number":
        widget = ipywidgets.FloatText()
    else:
        widget = ipywidgets.Text(placeholder=control.tip, tooltip=control.name)
        widget.continuous_update = False
    # It starts a new line when it would get less than its width.
    pixels = f"{control.width}px"
    if control.kind in ("slider", "text"):
        room = {"flex": f"1 1 {pixels}", "max_width": "100%"}
    else:
        room = {"flex": f"0 1 {pixels}", "max_width": pixels}
    widget.layout = {"width": "auto", "min_width": "0"} | room
    widget.style.description_width = "initial"
    return widget


def _show(widget: Any, control: Control) -> None:
    widget.description, widget.disabled = control.label, not control.enabled
    if control.kind == "button":
        widget.layout.display = None if control.visible else "none"
        return
    widget.layout.visibility = "visible" if control.visible else "hidden"  # It keeps its place.
    if control.kind == "menu" and widget.options != control.options:
        widget.options = control.options
    widget.value = control.value


def _as_html(text: str, tone: str) -> str:
    return (
        '<pre class="neuron-message" role="status" style="margin:0;padding:0 6px;'
        "min-height:28px;max-height:140px;overflow-y:auto;word-break:normal;font-size:12px;"
        f'line-height:14px;white-space:pre-wrap;border-left:4px solid {_ACCENTS[tone]}">'
        f"{html.escape(text)}</pre>"
    )
