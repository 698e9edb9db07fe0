"""A square of buttons on which the learner draws a small picture."""

import ipywidgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike


class PixelGrid(ipywidgets.GridBox):
    """A control for `panel`. Its `value` holds a 0 or a 1 for each pixel, row by row.

    A click switches a pixel; so do Tab and the space bar.
    """

    value = traitlets.Tuple()

    def __init__(self, start: ArrayLike) -> None:
        picture = np.asarray(start)
        if picture.ndim != 2 or not picture.size:
            raise ValueError(f"A picture needs rows and columns, but its shape is {picture.shape}.")
        size = {"width": "44px", "height": "44px", "margin": "0", "border": "1px solid #767676"}
        buttons = [
            ipywidgets.ToggleButton(tooltip=f"row {row + 1}, column {column + 1}", layout=size)
            for row, column in np.ndindex(picture.shape)
        ]
        columns = f"repeat({picture.shape[1]}, 44px)"
        # The padding leaves room for the keyboard's focus ring.
        layout = {"grid_template_columns": columns, "grid_gap": "4px", "padding": "4px"}
        super().__init__(buttons, layout=layout | {"justify_content": "center"})
        self._showing = False
        self.value = tuple(picture.ravel().tolist())
        for button in buttons:
            button.observe(self._read_buttons, "value")

    @traitlets.validate("value")
    def _check(self, proposal: traitlets.Bunch) -> tuple[int, ...]:
        pixels = proposal.value
        if len(pixels) != len(self.children) or not set(pixels) <= {0, 1}:
            raise ValueError(f"Give {len(self.children)} pixels, each 0 or 1, not {pixels}.")
        return tuple(map(int, pixels))

    @traitlets.observe("value")
    def _show(self, _: object) -> None:
        self._showing = True  # Otherwise each button would report a half-changed picture.
        for button, inked in zip(self.children, self.value, strict=True):
            button.value = bool(inked)
            button.icon, button.button_style = ("square", "primary") if inked else ("", "")
        self._showing = False

    def _read_buttons(self, _: object) -> None:
        if not self._showing:
            self.value = tuple(button.value for button in self.children)
