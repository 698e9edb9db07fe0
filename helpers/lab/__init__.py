"""The live lab: a network that can be changed while it learns."""

import tempfile
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike

from helpers import pictures
from helpers.backend import keras
from helpers.lab import network, picture
from helpers.lab.controls import ALL
from helpers.lab.panel import Panel
from helpers.lab.settings import OWN_DATA, Settings, checked
from helpers.lab.state import State
from helpers.scaling import in_learners_units

__all__ = ["Lab"]


class Lab(State):
    """A network, its training and its panel. Every field of `Settings` is a keyword too.

    `controls` names the controls to show. `speed` is in updates a second, or "full".
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        x_name: str = "x",
        y_name: str = "y",
        x_is_date: bool = False,
        speed: int | str = 100,
        shares: bool = False,
        controls: Iterable[str] = ALL,
        **settings: Any,
    ) -> None:
        self.controls = [controls] if isinstance(controls, str) else list(controls)
        for name in set(self.controls) - set(ALL):
            raise ValueError(f"The lab has no control {name!r}. It has {', '.join(ALL)}.")
        self.x_name, self.y_name, self.x_is_date = str(x_name), str(y_name), bool(x_is_date)
        self.speed, self.shares = checked("speed", speed), checked("shares", shares)
        super().__init__(x, y, **settings)

    @cached_property
    def panel(self) -> Panel:
        return Panel(self)

    def show(self) -> None:
        self.panel.live.show(self.panel.widget)

    _ipython_display_ = show

    def __repr__(self) -> str:
        return f"<{self.call} after {self.updates:,} updates>"

    @property
    def call(self) -> str:
        """The code for a new lab with these settings."""
        start = Settings(target="sine" if self.own is None else OWN_DATA)
        values = self.settings.differences(start.changed(target=self.settings.target))
        if self.settings.target != start.target:
            values = {"target": self.settings.target} | values
        usual: dict[str, Any] = {"x_name": "x", "y_name": "y", "x_is_date": False}
        usual |= {"speed": 100, "shares": False, "controls": ALL}
        values |= {name: vars(self)[name] for name in usual if vars(self)[name] != usual[name]}
        given = [f"{name}={value!r}" for name, value in values.items()]
        return f"Lab({', '.join(['x=x', 'y=y'] * (self.own is not None) + given)})"

    def keras_model(self, from_origin: bool = False) -> keras.Model:
        """An ordinary Keras model that draws the present curve, in the learner's units."""
        with self.lock:
            plain = network.plain_model(self.settings, self.timeline.now.weights)
            scales = self.examples.x_scale, self.examples.y_scale
        return in_learners_units(plain, *scales, from_origin=from_origin)

    def save_model(self, path: str | Path | None = None, from_origin: bool = False) -> Path:
        """Write `keras_model()` to a new file, and return its path."""
        with tempfile.TemporaryDirectory() as folder:
            self.keras_model(from_origin).save(draft := Path(folder, "model.keras"))
            return _write_new(path, ".keras", draft.read_bytes())

    def save_picture(self, path: str | Path | None = None) -> Path:
        """Write the figure to a new PNG file, and return its path."""
        ax = picture.axes(self.x_name, self.y_name)
        with self.lock:
            caption = picture.draw(ax, self, self.shares, self.x_is_date)
        pictures.arrange(figure := pictures.figure_of(ax))
        return _write_new(path, ".png", pictures.png(figure, caption))

    def _changed(self) -> Self:
        if "panel" in vars(self):
            self.panel.refresh()
        return self


def _write_new(path: str | Path | None, suffix: str, content: bytes) -> Path:
    """Without a `path`, take the first free one of lab-1, lab-2, ..."""
    if path is None:
        names = (Path(f"lab-{number}{suffix}") for number in count(1))
        path = next(name for name in names if not name.exists())
    path = Path(path if Path(path).suffix.lower() == suffix else f"{path}{suffix}")
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise FileExistsError(
            f"{path} exists already. Choose another name, or delete it."
        ) from None
    return path
