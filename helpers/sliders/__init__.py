"""Bind labelled controls, and the pointer, to the learner's own function."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import plots
from helpers.pictures import AxesOrList
from helpers.sliders import lifetime
from helpers.sliders.controls import Held, control_for, on_a_step, slider
from helpers.sliders.curve import Curve, formula_of, with_numbers
from helpers.sliders.live import Live, descendants
from helpers.sliders.names import kept
from helpers.sliders.pointer import Handler, Handlers, Pointer

__all__ = ["Held", "Pointer", "explore", "panel", "slider", "with_numbers"]
_TRACK_AND_NUMBER = 185  # The least pixels that a slider needs beside its label.


class Binding(NamedTuple):
    """What a panel is made from. Its functions have the notebook's values in their own globals."""

    draw: Callable[..., str | None]
    ax: AxesOrList
    controls: dict[str, ipywidgets.Widget]
    on_drag: Handler | None
    on_hover: Handler | None
    clear: dict[str, Any] | None = None


def panel(
    draw: Callable[..., str | None],
    ax: AxesOrList,
    description: str,
    *,
    columns: int | None = None,
    on_drag: Handler | None = None,
    on_hover: Handler | None = None,
    clear: dict[str, Any] | None = None,
    **controls: Any,
) -> None:
    """Call `draw(ax, **values)` whenever a control moves, and show the caption that it returns.

    What is on `ax` beforehand stays; what `draw` adds lasts for one frame. A control is
    `(low, high)`, `(low, high, start)`, a `slider(...)`, a bool, a list or dict, or any widget.
    `on_drag(pointer, **values)` gets the values as they were at the press, and returns new ones.
    `clear` adds a Clear button, which gives these controls these values.
    """
    widgets = {name: control_for(name, wish, draw) for name, wish in kept(controls).items()}
    _show(
        kept(Binding(draw, ax, widgets, on_drag, on_hover, clear)), description, columns, controls
    )


def explore(
    function: Callable[..., ArrayLike],
    x: ArrayLike,
    *,
    target: ArrayLike | None = None,
    ylim: tuple[float, float] | None = None,
    description: str | None = None,
    on_drag: Handler | None = None,
    on_hover: Handler | None = None,
    grip: Callable[..., Any] | None = None,
    **controls: Any,
) -> None:
    """Plot `function(x, **values)` under controls, with its formula and its error to `target`.

    `grip(**values)` gives the x and y of a ring by which a finger can drag the curve.
    """
    inputs = np.ravel(x).astype(float)
    wanted = None if target is None else np.ravel(target).astype(float)
    if wanted is not None and wanted.size != inputs.size:
        raise ValueError(f"x has {inputs.size} values, but target has {wanted.size}.")
    widgets = {name: control_for(name, wish, function) for name, wish in kept(controls).items()}
    curve = Curve(kept(function), inputs, wanted, formula_of(function, list(widgets)), kept(grip))
    ax: Axes = plots.axes(ylim=ylim or _view(curve, widgets))
    ax.update_datalim([(inputs.min(), 0), (inputs.max(), 0)], updatey=False)
    if wanted is not None:
        plots.target(ax, inputs, wanted)
    described = description or f"The curve y = {curve.formula}, with a control for each setting."
    _show(kept(Binding(curve, ax, widgets, on_drag, on_hover)), described, None, controls)


def _view(curve: Curve, controls: dict[str, ipywidgets.Widget]) -> tuple[float, float]:
    """A y range for the starting curve and the target, or else for each slider at its ends."""
    target = curve.wanted
    start = {name: control.value for name, control in controls.items()}
    trials = [start]
    for name, control in controls.items():
        if target is None and type(control) in (ipywidgets.FloatSlider, ipywidgets.IntSlider):
            trials += [start | {name: control.min}, start | {name: control.max}]
    seen = [np.zeros(0) if target is None else target]
    for values in trials:
        # The panel explains a failure when the learner reaches it.
        with suppress(Exception), np.errstate(all="ignore"):
            seen.append(curve.answers(values))
    y = np.concatenate(seen)
    y = y[np.isfinite(y)] if np.isfinite(y).any() else np.zeros(1)
    margin = (np.ptp(y) or abs(y[0]) or 1) * (0.05 if target is None else 0.3)
    return y.min() - margin, y.max() + margin


def _show(binding: Binding, description: str, columns: int | None, wishes: dict[str, Any]) -> None:
    live, controls = Live(binding.ax, description), binding.controls
    live.binding, setting = binding, False

    def values() -> dict[str, Any]:
        return {name: control.value for name, control in controls.items()}

    starts, handlers = values(), Handlers(binding.on_drag, binding.on_hover)

    def redraw(_: object = None) -> None:
        with live.lock:
            if not setting:
                live.redraw_soon(lambda: _draw_without_pyplot(binding, values()))

    def set_together(new: dict[str, Any]) -> None:
        nonlocal setting
        with live.lock:
            setting = True
            try:
                for name, value in new.items():
                    controls[name].value = value
            finally:
                setting = False
        redraw()

    def point(pointer: Pointer) -> None:
        if new := handlers.ask(pointer, values()):
            set_together({name: on_a_step(controls[name], value) for name, value in new.items()})

    live.listen(binding.on_drag and point, binding.on_hover and point)
    redraw()
    live.caption_lines = max(live.caption_lines, len(live.caption.splitlines()))
    for control in controls.values():
        control.observe(redraw, "value")

    def button(label: str, new: dict[str, Any]) -> ipywidgets.Widget:
        made = ipywidgets.Button(description=label, layout={"width": "70px", "flex": "none"})
        made.on_click(lambda _: set_together(new))
        return made

    shown = [each for each in controls.values() if not isinstance(each, Held)]
    grid, wanted_width = _grid(shown, columns)
    clear = [button("Clear", binding.clear)] if binding.clear else []
    parts = [*clear, grid, button("Reset", starts)]
    row = ipywidgets.HBox(parts, layout={"max_width": f"max({live.width}px, {wanted_width})"})
    whole = ipywidgets.VBox([live.widget, row.add_class("neuron-controls")])

    def free() -> None:
        for control in controls.values():
            control.unobserve(redraw, "value")
        # A widget that the notebook made may serve another panel too.
        lent = [each for each in wishes.values() if isinstance(each, ipywidgets.Widget)]
        lifetime.close({*descendants(whole), *controls.values()} - {*lent})

    lifetime.when_replaced(free)
    live.show(whole)


def _draw_without_pyplot(binding: Binding, values: dict[str, Any]) -> str | None:
    """pyplot would draw on a new figure of its own, which turns up under the next cell."""

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = figures()
    try:
        caption = binding.draw(binding.ax, **values)
    finally:
        strays = figures() - before
        for number in strays:
            sys.modules["matplotlib.pyplot"].close(number)
    if strays:
        raise ValueError("plt draws outside the panel; use ax, as in ax.plot in place of plt.plot")
    return caption


def _grid(controls: list[ipywidgets.Widget], columns: int | None) -> tuple[ipywidgets.Widget, str]:
    """The controls in columns, and the width that those need. With less, all go in one column."""
    labelled = [control for control in controls if control.has_trait("description")]
    label = f"{0.85 * max((len(each.description) for each in labelled), default=0) + 3:.0f}ch"
    for control in labelled:
        if control.style.has_trait("description_width"):
            control.style.description_width = label
    columns = columns or (1 if len(controls) <= 3 else 2)
    needed = f"calc({columns} * ({label} + {_TRACK_AND_NUMBER}px))"
    # The middle value jumps from below the first to above the last as the room runs out.
    width = f"clamp({99 / columns:.1f}%, ({needed} - 100% - 10px) * 999, 100%)"
    template = f"repeat(auto-fill, minmax({width}, 1fr))"
    layout = {"grid_template_columns": template, "flex": f"1 1 {needed}"}
    return ipywidgets.GridBox(controls, layout=layout), needed
