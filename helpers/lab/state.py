"""A training that can be changed, rewound and read at any moment. It needs no widgets."""

import threading
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.data import mean_squared_error
from helpers.lab import diagnosis, network, weights
from helpers.lab.examples import GRID, MEASURED, Examples, own_data
from helpers.lab.settings import OWN_DATA, Settings
from helpers.lab.timeline import Moment, Timeline
from helpers.training.checks import whole_number

RESTARTS = {"layers", "seed"}
_DATA = {"target", "x_range", "points", "noise", "bias"}
_WILD, _LOST = 100, 1e8  # Losses on scaled data, where a flat line scores 1.


class State:
    """`curve` is the network at `examples.grid`, where `neuron_shares` has a column a neuron."""

    def __init__(
        self, x: ArrayLike | None = None, y: ArrayLike | None = None, **wishes: Any
    ) -> None:
        self.lock = threading.RLock()  # With subshells, handlers run on several threads.
        self.own = None if x is None and y is None else own_data(x, y)
        settings = Settings(target="sine" if self.own is None else OWN_DATA).changed(**wishes)
        self.examples = Examples(settings, self.own)
        self._begin(settings)

    @property
    def settings(self) -> Settings:
        return self.timeline.now.settings

    @property
    def updates(self) -> int:
        return self.timeline.now.updates

    @property
    def loss(self) -> float:
        """The mean squared error of the present curve, in the learner's units."""
        return self.timeline.now.loss

    @property
    def held_out_loss(self) -> float:
        return self.timeline.now.held_out_loss

    @property
    def diagnosis(self) -> list[str]:
        with self.lock:
            found = diagnosis.diagnose(self.timeline, self.examples, self._hidden)
            return [diagnosis.DIVERGED] * self.diverged + found

    def predict(self, x: ArrayLike) -> np.ndarray:
        with self.lock:
            scaled, size = self.examples.x_scale.to_unit(np.ravel(x)), len(self.examples.probe)
            parts = [
                network.answers(self.settings, self.timeline.now.weights, np.resize(part, size))[0]
                for part in np.split(scaled, range(size, len(scaled), size))
            ]
            return self.examples.y_scale.from_unit(np.concatenate(parts)[: len(scaled)])

    def train(self, updates: int, records: int = 20) -> Self:
        """Make `updates` updates, or stop short if they diverge. The timeline gets `records`."""
        updates, records = whole_number("updates", updates), whole_number("records", records)
        with self.lock:
            self.diverged = False
            for count in np.diff(np.linspace(0, updates, min(records, updates) + 1).round()):
                reached = self._trained(self.timeline.now, int(count))
                if reached.updates > self.updates:
                    measured = self._look(reached)
                    if np.isfinite(measured.loss):
                        self.timeline.add(measured)
                    else:
                        self.diverged = True
                        self._look(self.timeline.now)
                if self.diverged:
                    break
        return self._changed()

    def change(self, **wishes: Any) -> Self:
        """Change settings and keep what was learnt. Only `layers` and `seed` bring new weights."""
        with self.lock:
            timeline, settings = self.timeline, self.settings.changed(**wishes)
            if settings == self.settings:
                return self
            examples = self._examples_for(settings)
            # Changes with no update between them count as one, so a slip of a slider loses nothing.
            amends = (
                timeline.place > 0 and timeline.moments[timeline.place - 1].updates == self.updates
            )
            base = timeline.moments[timeline.place - amends]
            changed = settings.differences(base.settings)
            kept = base.weights if base.updates and not RESTARTS & {*changed} else []
            memory = base.memory if kept and not {"optimizer", "bias"} & {*changed} else []
            if kept and changed.get("bias") is False:
                kept = weights.without_biases(kept)
            elif kept and changed.get("bias") and _DATA & {*changed} == {"bias"}:
                kept = weights.centred(kept, self._examples_for(base.settings), examples)
            moment = replace(
                base,
                settings=settings,
                weights=weights.resized(settings, examples, kept, base.updates),
                memory=memory,
                changed=tuple(changed) if base.updates else (),
            )
            self.examples, self.diverged = examples, False
            timeline.add(self._look(moment), in_place_of_now=amends or not base.updates)
        return self._changed()

    def reset(self, seed: int | None = None) -> Self:
        """Forget the training and keep the settings. Another `seed` gives another start."""
        with self.lock:
            self._begin(self.settings if seed is None else self.settings.changed(seed=seed))
        return self._changed()

    def rewind(self, updates: float) -> Self:
        """Go to the kept moment nearest to `updates`, with the settings that it had."""
        with self.lock:
            before = self.settings
            self.timeline.go_to(updates)
            if _DATA & {*self.settings.differences(before)}:
                self.examples = Examples(self.settings, self.own)
            self.diverged = False
            self._look(self.timeline.now)
        return self._changed()

    def _changed(self) -> Self:
        return self

    def _begin(self, settings: Settings) -> None:
        start = Moment(settings, weights.resized(settings, self.examples, []), [])
        self.timeline, self.diverged = Timeline(self._look(start)), False

    def _examples_for(self, settings: Settings) -> Examples:
        differs = _DATA & {*settings.differences(self.settings)}
        return Examples(settings, self.own) if differs else self.examples

    def _trained(self, moment: Moment, updates: int) -> Moment:
        settings = moment.settings
        while updates:
            count = min(updates, network.ROWS // settings.batch_size)
            x, y = self.examples.stream(
                settings.seed, moment.examples_seen, count * settings.batch_size
            )
            reached, memory, losses = network.train(settings, moment.weights, moment.memory, x, y)
            if not (losses.max() < _LOST and all(abs(part).max() < _LOST for part in reached)):
                # Repeat the updates that came before the loss ran wild.
                self.diverged, tame = True, int(np.argmin(losses < _WILD)) - 1
                return self._trained(moment, max(0, tame))
            updates -= count
            seen = moment.examples_seen + len(x)
            moment = Moment(settings, reached, memory, moment.updates + count, seen)
        return moment

    def _look(self, moment: Moment) -> Moment:
        """Work out the curve and the shares of `moment`, and return it with its losses."""
        examples = self.examples
        scaled, hidden = network.answers(moment.settings, moment.weights, examples.probe)
        self.curve, *answers = np.split(examples.y_scale.from_unit(scaled), [GRID, GRID + MEASURED])
        self.neuron_shares = (
            hidden[:GRID, -1] * moment.weights[-2].T.astype(float) * examples.y_scale.spread
        )
        self._hidden = hidden[GRID : GRID + examples.measured.shape[1]]
        loss, held_out = (
            mean_squared_error(given[: len(y)], y) if len(y) else np.nan
            for given, (_, y) in zip(answers, (examples.measured, examples.held_out), strict=True)
        )
        return replace(moment, loss=loss, held_out_loss=held_out, variance=examples.variance)
