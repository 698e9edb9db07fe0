"""A training that can be changed, rewound and read at any moment. It needs no widgets."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import real_numbers, whole_number, x_and_y
from helpers.lab import diagnosis, features, loop, network
from helpers.lab.examples import Curve, Edits, Examples, Plane, own_data, places
from helpers.lab.settings import (
    DATA,
    OWN_DATA,
    PLANES,
    RESTARTS,
    UNUSED,
    USUAL,
    USUAL_SPEED,
    Settings,
    checked,
)
from helpers.lab.timeline import MOST_MOMENTS, Moment, Timeline

_LOST = 1e8  # As a weight, or as a loss on scaled data, where a constant answer scores about 1.
_LOST_OUTPUT = {1: _LOST**0.5, 2: _LOST}  # An output that costs such a loss, by number of inputs.
_UNTIMED_UPDATES = 8  # So few that even the largest network makes them in a moment.
_TICK = 0.001  # Seconds. Some browsers' clocks are no finer.
_ROWS_AT_ONCE = 16_384
_SHAPE_THE_EXAMPLES = (*DATA, "bias", "features")


class History(NamedTuple):
    """One value for each kept moment, up to the present."""

    updates: np.ndarray
    loss: np.ndarray
    held_out_loss: np.ndarray
    accuracy: np.ndarray
    held_out_accuracy: np.ndarray


class State:
    """With one input it fits a curve, and with two it sorts points into classes."""

    def __init__(
        self, x: ArrayLike | None = None, y: ArrayLike | None = None, **wishes: Any
    ) -> None:
        self.lock = threading.RLock()  # With subshells, handlers run on several threads.
        self.own = None if x is None and y is None else own_data(x, y)
        if self.own is None:
            self.inputs = 2 if checked("target", wishes.get("target", "")) in PLANES else 1
            self.usual = USUAL[self.inputs]
        else:
            self.inputs = self.own.x.ndim
            self.usual = replace(USUAL[self.inputs], target=OWN_DATA)
        self.speed: Any = USUAL_SPEED[self.inputs]
        self.shares = False
        self._edits: dict[Any, list[Edits]] = {}  # By target. Going back in time undoes none.
        self._made: tuple[Any, Any] = None, None
        self._timed: tuple[Any, float] = None, 0  # The `_workload`, and the seconds of an update.
        self._diverged_at: float | None = None  # The rate.
        settings, view = self._wished(self.usual, wishes)
        vars(self).update(view)
        self._begin(settings)

    @property
    def settings(self) -> Settings:
        return self.timeline.now.settings

    @property
    def examples(self) -> Any:
        """A `Curve` or a `Plane`."""
        with self.lock:
            return self._examples_for(self.settings)

    @property
    def updates(self) -> int:
        return self.timeline.now.updates

    @property
    def loss(self) -> float:
        """The present mean squared error in the learner's units, or the cross-entropy."""
        return self.timeline.now.loss

    @property
    def held_out_loss(self) -> float:
        return self.timeline.now.held_out_loss

    @property
    def accuracy(self) -> float:
        return self.timeline.now.accuracy

    @property
    def held_out_accuracy(self) -> float:
        return self.timeline.now.held_out_accuracy

    @property
    def diverged(self) -> bool:
        """True from then until it trains on, goes back or starts anew, or the rate is lowered."""
        return self._diverged_at is not None

    @property
    def classes(self) -> list[Any]:
        """The label of each column of `predict`."""
        return list(self.examples.classes)

    @property
    def history(self) -> History:
        past = self.timeline.past
        return History(*(np.array([getattr(m, name) for m in past]) for name in History._fields))

    @property
    def findings(self) -> list[diagnosis.Finding]:
        with self.lock:
            return diagnosis.diagnose(self.timeline, self.examples, self._diverged_at)

    @property
    def curve(self) -> np.ndarray:
        """The network at `examples.grid`."""
        return self.predict(self.examples.grid)

    @property
    def neuron_shares(self) -> np.ndarray:
        """What each neuron of the last hidden layer adds to `curve`, in a column of its own."""
        with self.lock:
            answers, examples = self.neuron_answers(self.examples.grid)[:, -1], self.examples
            return answers * self.timeline.now.weights[-2].T.astype(float) * examples.y_scale.spread

    def predict(self, x: ArrayLike) -> np.ndarray:
        """A value for each x; or for each point, a row with each class's probability."""
        with self.lock:
            return self.examples.answers(np.concatenate([each[-1] for each in self._layers(x)]))

    def neuron_answers(self, x: ArrayLike) -> np.ndarray:
        """What the hidden neurons answer, by example, layer and neuron."""
        with self.lock:
            return np.concatenate([np.stack(each[:-1], axis=1) for each in self._layers(x)])

    def train(self, updates: int, records: int = 20, *, wait: bool = True) -> Self:
        """Make `updates` updates, of which the timeline gets `records`. Go back if they diverge.

        Without `wait`, it starts at once and more slowly, while the training is being compiled.
        """
        updates = whole_number("updates", updates)
        records = min(whole_number("records", records), updates, 5 * MOST_MOMENTS)
        with self._changing():
            self.need_examples()
            self._diverged_at, start = None, self.updates
            for record in range(1, records + 1):
                if not self._train_until(start + round(updates * record / records), wait):
                    self._back_to_safety()
                    break
        return self

    def updates_within(self, seconds: float) -> int:
        """How many updates would take this long, going by the last ones."""
        workload, each = self._timed
        return max(1, int(seconds / each)) if workload == self._workload else _UNTIMED_UPDATES

    def change(self, **wishes: Any) -> Self:
        """Change settings and keep what was learnt. Only `layers` and `seed` bring new weights."""
        with self._changing():
            settings, view = self._wished(self.settings, wishes)
            if settings != self.settings:
                self._draft(settings)
            if self._diverged_at and settings.learning_rate < self._diverged_at:
                self._diverged_at = None
            vars(self).update(view)
        return self

    def add(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Add training examples to the present target. With two inputs, `y` holds their labels."""
        with self._changing():
            if labels := self.examples.labels:
                given = np.ravel(np.asarray(y, dtype=object)).tolist()
                if other := [label for label in given if label not in labels]:
                    raise ValueError(f"y must hold labels out of {labels}, not {other[0]!r:.60}.")
                y = [labels.index(label) for label in given]
            x, y = x_and_y(self._rows(x), real_numbers("y", y).ravel())
            added, removed = self.timeline.now.edits
            self._edit(Edits(added + tuple(map(tuple, np.column_stack([x, y]).tolist())), removed))
        return self

    def remove(self, x: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Remove the examples, held out or not, exactly at `x`; on a curve, also at `y`."""
        with self._changing():
            examples, (added, removed) = self.examples, self.timeline.now.edits
            there = np.vstack([places(examples.x, examples.y), places(*examples.held_out)])
            wanted = self._rows(x) if y is None else places(*x_and_y(self._rows(x), np.ravel(y)))
            for wish in wanted:
                found = there[(there[:, : len(wish)] == wish).all(axis=1)]
                if not len(found):
                    raise ValueError(f"There is no example at {', '.join(map(str, wish))}.")
                for place in set(map(tuple, found.tolist())):
                    others = tuple(row for row in added if row[:2] != place)
                    if others == added:  # It is not one of those added by hand.
                        removed += (place,)
                    added = others
            self._edit(Edits(added, removed))
        return self

    def undo(self) -> Self:
        """Take back the last `add` or `remove` for the present target."""
        with self._changing():
            if edits := self._edits.get((self.settings.target, self.settings.x_range)):
                edits.pop()
                self._draft(self.settings)
        return self

    def need_examples(self) -> None:
        if not len(self.examples.x):
            raise ValueError("There is nothing to learn from yet. Place some examples first.")

    def reset(self, seed: int | None = None) -> Self:
        """Forget the training and keep the settings. Another `seed` gives another start."""
        with self._changing():
            self._begin(self.settings if seed is None else self.settings.changed(seed=seed))
        return self

    def rewind(self, updates: float) -> Self:
        """Go to the kept moment nearest to `updates`, with the settings that it had."""
        with self._changing():
            self.timeline.go_to(self.timeline.nearest(updates))
            self._diverged_at = None
            if self.timeline.now.edits != self._edits_for(self.settings):
                self._draft(self.settings)
        return self

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock:
            yield

    @property
    def _workload(self) -> tuple[Any, ...]:
        """What the time of an update depends on."""
        now = self.timeline.now
        return [part.shape for part in now.weights], now.settings.optimizer, now.settings.batch_size

    def _wished(self, start: Settings, wishes: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
        """The new settings, and apart from them those that only concern the view."""
        view = {name: checked(name, wishes.pop(name)) for name in {"speed", "shares"} & {*wishes}}
        settings = start.changed(**wishes)
        asked = {*settings.differences(start), *(name for name in view if view[name])}
        if unused := UNUSED[self.inputs] & asked:
            kind = "one input" if self.inputs == 1 else "two inputs"
            raise ValueError(f"{min(unused)} has no meaning in a lab with {kind}.")
        return settings, view

    def _rows(self, x: ArrayLike) -> np.ndarray:
        array = real_numbers("x", x)
        if self.inputs == 2 and array.shape[-1:] != (2,):
            raise ValueError(f"x needs two numbers for each point, but its shape is {array.shape}.")
        return array.reshape(-1, self.inputs)

    def _layers(self, x: ArrayLike) -> Iterator[network.Arrays]:
        scaled, now = self.examples.scaled(self._rows(x)), self.timeline.now
        for part in np.split(scaled, range(_ROWS_AT_ONCE, len(scaled), _ROWS_AT_ONCE)):
            yield network.answers(now.settings, now.weights, part)

    def _edits_for(self, settings: Settings) -> Edits:
        return (self._edits.get((settings.target, settings.x_range)) or [Edits()])[-1]

    def _edit(self, edits: Edits) -> None:
        self._examples_for(self.settings, edits)  # If it refuses them, nothing has changed.
        self._edits.setdefault((self.settings.target, self.settings.x_range), []).append(edits)
        self._draft(self.settings)

    def _examples_for(self, settings: Settings, edits: Edits | None = None) -> Examples:
        edits = edits or self._edits_for(settings)
        key = [getattr(settings, name) for name in _SHAPE_THE_EXAMPLES], edits
        if key != self._made[0]:
            self._made = key, (Curve if self.inputs == 1 else Plane)(settings, self.own, edits)
        return self._made[1]

    def _begin(self, settings: Settings) -> None:
        weights = network.weights_for(settings, self._examples_for(settings), [])
        start = Moment(settings, weights, edits=self._edits_for(settings))
        self.timeline, self._diverged_at = Timeline(self._measured(start)), None

    def _draft(self, settings: Settings) -> None:
        """Changes with no update between them count as one: a slip of a slider loses nothing."""
        base, edits = self.timeline.moments[self.timeline.place], self._edits_for(settings)
        marks = list(settings.differences(base.settings))
        if edits != base.edits and not DATA.intersection(marks):
            marks.append("examples")
        if not marks:
            self.timeline.draft(base)
            return
        examples = self._examples_for(settings)
        if base.updates and not RESTARTS.intersection(marks):
            kept, memory = self._carried_over(base, settings, examples)
        else:  # Before any update, new settings give the start that a new lab would have.
            kept, memory = [], loop.Memory()
        moment = replace(
            base,
            settings=settings,
            weights=network.weights_for(settings, examples, kept, base.updates),
            memory=memory,
            edits=edits,
            changed=tuple(marks) if base.updates else (),
        )
        self.timeline.draft(self._measured(moment))

    def _carried_over(
        self, base: Moment, settings: Settings, examples: Examples
    ) -> tuple[network.Arrays, loop.Memory]:
        """The weights and the optimizer's memory, as far as they suit the new settings."""
        changed, names = settings.differences(base.settings), settings.features
        weights, *means = (
            features.carried_over(each, base.settings.features, names)
            for each in (base.weights, *base.memory.means)
        )
        if changed.get("bias") is False:
            weights = network.without_biases(weights)
        elif changed.get("bias") and not DATA.intersection(changed):
            uncentred = self._examples_for(replace(settings, bias=False))
            weights = network.centred(weights, uncentred, examples)
        if "optimizer" in changed or "bias" in changed or len(weights[-1]) != examples.outputs:
            return weights, loop.Memory()
        return weights, loop.Memory(base.memory.updates, tuple(means))

    def _train_until(self, updates: int, wait: bool) -> bool:
        """Add one moment to the timeline, even if interrupted. False if the training diverged."""
        moment, examples, settings = self.timeline.now, self.examples, self.settings
        try:
            while count := min(updates - moment.updates, loop.most_updates(settings)):
                seen, begun = moment.examples_seen, time.perf_counter()
                weights, memory, largest = loop.train(
                    settings, examples, moment.weights, moment.memory, seen, count, wait
                )
                self._timed = self._workload, max(time.perf_counter() - begun, _TICK) / count
                heaviest = abs(np.concatenate(weights, axis=None)).max()
                if not (largest < _LOST_OUTPUT[self.inputs] and heaviest < _LOST):
                    return False
                progress = moment.updates + count, seen + count * settings.batch_size
                moment = Moment(settings, weights, memory, moment.edits, *progress)
        finally:
            if moment.updates > self.updates:
                self.timeline.add(self._measured(moment))
        return self.loss < _LOST * self.examples.y_scale.spread**2

    def _back_to_safety(self) -> None:
        """The controls stay as they are, and what ran wild stays on the timeline, ahead."""
        timeline, settings = self.timeline, self.settings
        if (sound := timeline.last_sound()) in timeline.moments:
            timeline.go_to(timeline.moments.index(sound))
        self._draft(settings)
        self._diverged_at = settings.learning_rate

    def _measured(self, moment: Moment) -> Moment:
        examples = self._examples_for(moment.settings)

        def score(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
            outputs = network.answers(moment.settings, moment.weights, examples.scaled(x))[-1]
            with np.errstate(all="ignore"):
                return examples.score(outputs, y) if len(y) else (np.nan, np.nan)

        loss, accuracy = score(*examples.measured)
        held_out_loss, held_out_accuracy = score(*examples.held_out)
        return replace(
            moment,
            loss=loss,
            held_out_loss=held_out_loss,
            accuracy=accuracy,
            held_out_accuracy=held_out_accuracy,
            baseline=examples.baseline,
        )
