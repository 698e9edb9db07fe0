"""The live lab: a network that can be changed while it learns.

Importing it needs only NumPy, so that it runs in a browser too. Widgets, matplotlib, JAX and
Keras are each imported by the one module that needs them: `panel`, `still`, `compiled`, `export`.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from helpers._saving import numbered, write_new
from helpers.lab import diagnosis
from helpers.lab.controls import ALL
from helpers.lab.picture import Picture
from helpers.lab.settings import EMPTY_PLANE, OWN_DATA, UNUSED, USUAL_SPEED
from helpers.lab.state import State

if TYPE_CHECKING:
    from helpers.backend import keras
    from helpers.lab.panel import Panel

__all__ = ["Lab"]
_MADE_UP = {"x_range", "points", "noise", "label_noise"}  # They shape the lab's own examples.
_AXIS_NAMES = {1: ("x", "y"), 2: ("x₁", "x₂")}


class Lab(State):
    """A network, its training and its panel. Every field of `Settings` is a keyword too.

    `controls` names the controls to show. `speed` is in updates a second, or "full".
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        x_name: str | None = None,
        y_name: str | None = None,
        x_is_date: bool = False,
        controls: Iterable[str] = ALL,
        **settings: Any,
    ) -> None:
        self.controls = [controls] if isinstance(controls, str) else list(controls)
        if unknown := [name for name in self.controls if name not in ALL]:
            raise ValueError(f"The lab has no control {unknown[0]!r:.60}. It has {', '.join(ALL)}.")
        super().__init__(x, y, **settings)
        self.x_name = _AXIS_NAMES[self.inputs][0] if x_name is None else str(x_name)
        self.y_name = _AXIS_NAMES[self.inputs][1] if y_name is None else str(y_name)
        self.x_is_date = bool(x_is_date)

    @cached_property
    def panel(self) -> "Panel":
        from helpers.lab.panel import Panel

        return Panel(self)

    def show(self) -> None:
        self.panel.show()

    _ipython_display_ = show

    def __repr__(self) -> str:
        return f"<{self.call} after {self.updates:,} updates>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no panel, and makes its examples anew."""
        kept = {name: value for name, value in vars(self).items() if name not in ("panel", "lock")}
        return kept | {"_made": (None, None)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=threading.RLock())

    @property
    def usable_controls(self) -> list[str]:
        """Those of `controls` that have a meaning for the present target."""
        given = self.settings.target in (OWN_DATA, EMPTY_PLANE)
        idle = UNUSED[self.inputs] | (_MADE_UP if given else set())
        return [name for name in self.controls if name not in idle]

    @property
    def diagnosis(self) -> list[str]:
        """What is wrong, in words. Its advice keeps to this lab's controls."""
        return diagnosis.messages(self.findings, self.usable_controls)

    @property
    def keywords(self) -> dict[str, Any]:
        """What a new lab with these settings must be given, besides any `x` and `y`."""
        target, (x_name, y_name) = self.settings.target, _AXIS_NAMES[self.inputs]
        values = {} if target == (OWN_DATA if self.own else "sine") else {"target": target}
        values |= self.settings.differences(self.usual.changed(target=target))
        usual: dict[str, Any] = {"x_name": x_name, "y_name": y_name, "x_is_date": False}
        usual |= {"speed": USUAL_SPEED[self.inputs], "shares": False, "controls": ALL}
        own = {name: getattr(self, name) for name in usual}
        return values | {name: value for name, value in own.items() if value != usual[name]}

    @property
    def clicks(self) -> dict[str, list[Any]]:
        """The arguments of `remove` and of `add` that would give a new lab these examples."""
        removed, added = sorted(self.examples.removed), self.timeline.now.edits.added
        calls: dict[str, list[Any]]
        if self.inputs == 1:
            calls = {
                "remove": [[x for x, _ in removed], [y for _, y in removed]],
                "add": [[x for x, _ in added], [y for _, y in added]],
            }
        else:
            labels = [self.examples.labels[int(number)] for *_, number in added]
            calls = {
                "remove": [list(map(list, removed))],
                "add": [[place for *place, _ in added], labels],
            }
        return {method: arguments for method, arguments in calls.items() if arguments[0]}

    @property
    def call(self) -> str:
        """The code for a new lab with these settings and examples."""
        given = ["x=x", "y=y"] if self.own else []
        given += [f"{name}={value!r}" for name, value in self.keywords.items()]
        code = f"Lab({', '.join(given)})"
        for method, arguments in self.clicks.items():
            code += f".{method}({', '.join(map(repr, arguments))})"
        return code

    def keras_model(self, from_origin: bool = False) -> "keras.Model":
        """An ordinary Keras model that answers as `predict` does, in the learner's units."""
        from helpers.lab import export

        with self.lock:
            now = self.timeline.now
            return export.keras_model(now.settings, now.weights, self.examples, from_origin)

    def how_to_use(self, path: str | Path) -> str:
        """Python that loads a model saved under `path`, and says what its answers mean."""
        from helpers.lab import export

        return export.how_to_use(Path(path), self.examples)

    def save_model(self, path: str | Path | None = None, from_origin: bool = False) -> Path:
        """Write `keras_model()` to a new file, with `how_to_use` beside it. Return its path."""
        with self.lock, tempfile.TemporaryDirectory() as folder:
            self.keras_model(from_origin).save(draft := Path(folder, "model.keras"))
            saved = write_new(_names(path, ".keras"), draft.read_bytes())
            note = f"{self.how_to_use(saved)}\n".encode()
            write_new(numbered(saved.with_suffix(""), ".txt"), note)
            return saved

    def save_picture(self, path: str | Path | None = None) -> Path:
        """Write the figure to a new PNG file, and return its path."""
        from helpers.lab import still

        with self.lock:
            return write_new(_names(path, ".png"), still.png(Picture(self)))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self.lock:
                yield
        finally:
            if "panel" in vars(self):
                self.panel.refresh()


def _names(path: str | Path | None, suffix: str) -> Iterable[Path]:
    if path is None:
        return numbered(Path("lab"), suffix, from_one=True)
    return [Path(path if Path(path).suffix.lower() == suffix else f"{path}{suffix}")]
