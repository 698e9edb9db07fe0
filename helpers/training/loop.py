"""The compiled loop: Keras's own loss and optimizer step, repeated without returning to Python."""

from functools import partial
from typing import Any

import numpy as np

from helpers.backend import jax, keras
from helpers.training.compiling import compiled, is_small
from helpers.training.rounds import Rounds
from helpers.training.update import State, can_pad, design, places_of_weights, present_state, update

Carried = tuple[State, Any]  # With the sum of the round's losses so far.


class Loop(Rounds):
    def __init__(
        self, model: keras.Model, x: np.ndarray, y: np.ndarray, batch_size: int, round_size: int
    ) -> None:
        super().__init__(model, batch_size, round_size)
        self.x, self.y = jax.device_put((x, y))
        # Only its shapes count. The data may have fewer rows than a batch of `train_batches`.
        xs, ys = (np.zeros((self.batch_size, *each.shape[1:]), each.dtype) for each in (x, y))
        self.batch = xs, ys
        self.design = design(model, *self.batch)
        self._places = places_of_weights(model)
        self._by_batch = self.design[0].convolves
        if self._by_batch:
            self.capacity = 1
        # A shorter last batch doubles the compiler's work, so it is filled up where that is safe.
        last = round_size % self.batch_size
        self._padding = self.batch_size - last if last and can_pad(model) else 0

        state, data = present_state(model), (self.x, self.y)
        key = self.design, self.batch_size, self._padding
        light = is_small(self.design[0], model.count_params(), round_size // self.batch_size)
        build = partial(compiled, light=light)
        if self._by_batch:
            self._steps = {
                length: build(
                    ("step", key),
                    partial(_step, model, bool(self._padding)),
                    *(*data, (state, np.float32(0)), np.zeros(length, np.int32)),
                )
                for length in (self.batch_size, 0 if self._padding else last)
                if length
            }
        else:
            self._program = build(
                ("rounds", key),
                partial(_rounds, model, self.batch_size, self._padding),
                *(state, *data, self._padded(np.zeros((0, round_size))), np.int32(0)),
            )

    def _padded(self, order: np.ndarray) -> np.ndarray:
        padded = np.full((self.capacity, self.round_size + self._padding), -1, np.int32)
        padded[: len(order), : self.round_size] = order
        return padded

    def run(self, state: State, order: np.ndarray) -> tuple[State, np.ndarray, np.ndarray]:
        count, padded = len(order), self._padded(order)
        if self._by_batch:
            carried = state, np.float32(0)
            for start in range(0, self.round_size, self.batch_size):
                rows = padded[0, start : start + self.batch_size]
                carried = self._steps[len(rows)].result()(self.x, self.y, carried, rows)
            state, record = carried[0], _record(np, self._places, self.round_size, carried)[None]
        else:
            state, record = self._program.result()(state, self.x, self.y, padded, np.int32(count))
        record = np.asarray(record)[:count]
        return state, record[:, 0].copy(), record[:, 1:]


def _step(model: keras.Model, padded: bool, x: Any, y: Any, carried: Carried, rows: Any) -> Carried:
    """One update from these rows. Row -1 is padding, which counts for nothing."""
    state, total = carried
    count, shares = len(rows), None
    if padded:
        count = (rows >= 0).sum()
        shares = (rows >= 0) * (len(rows) / count)
        rows = jax.numpy.where(rows >= 0, rows, rows[0])
    xs, ys = (data.at[rows].get(mode="clip", wrap_negative_indices=False) for data in (x, y))
    state, loss = update(model, state, xs, ys, shares)
    return state, total + loss * count


def _record(numpy: Any, places: tuple[int, ...], round_size: int, carried: Carried) -> Any:
    """A round's loss and then all the weights, in one row, with NumPy or with JAX's."""
    (trainable, frozen, _), total = carried
    values = [*trainable, *frozen]
    parts = [numpy.asarray(total) / round_size, *(values[place] for place in places)]
    return numpy.concatenate([numpy.asarray(part, "float32").ravel() for part in parts])


def _rounds(
    model: keras.Model,
    batch_size: int,
    padding: int,
    state: State,
    x: Any,
    y: Any,
    order: Any,
    count: Any,
) -> tuple[State, Any]:
    length = order.shape[1]
    whole = length - length % batch_size
    step = partial(_step, model, bool(padding), x, y)

    def one_round(index: Any, so_far: tuple[State, Any]) -> tuple[State, Any]:
        state, record = so_far
        rows = jax.lax.dynamic_index_in_dim(order, index, keepdims=False)
        batches = rows[:whole].reshape(-1, batch_size)
        carried, _ = jax.lax.scan(
            lambda *each: (step(*each), None), (state, np.float32(0)), batches
        )
        if whole < length:
            carried = step(carried, rows[whole:])
        row = _record(jax.numpy, places_of_weights(model), length - padding, carried)
        return carried[0], jax.lax.dynamic_update_index_in_dim(record, row, index, 0)

    record = jax.numpy.zeros((len(order), 1 + model.count_params()), "float32")
    return jax.lax.fori_loop(0, count, one_round, (state, record))
