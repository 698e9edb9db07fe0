"""The compiled loop: Keras's own loss and optimizer step, repeated without returning to Python."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers._checks import whole_number
from helpers.backend import jax, keras
from helpers.training import checks
from helpers.training.compiling import compiled, is_small
from helpers.training.update import State, can_pad, design, places_of_weights, present_state, update

Carried = tuple[State, Any]  # With the sum of the round's losses so far.

# One call of the loop stays brief and small, so that Python soon notices an interrupt.
_MOST_ROUNDS = 512
_MOST_EXAMPLES = 2**18
_MOST_MULTIPLICATIONS = 2**28
_MOST_RECORDED_WEIGHTS = 2**20


def _rounds_in_one_call(round_size: int, weights: int) -> int:
    rounds = min(
        _MOST_ROUNDS,
        _MOST_EXAMPLES // round_size,
        _MOST_MULTIPLICATIONS // (round_size * weights),
        _MOST_RECORDED_WEIGHTS // weights,
    )
    return max(1, rounds)


class Loop:
    """Trains in rounds. A round goes once through `round_size` examples, in batches."""

    def __init__(
        self, model: keras.Model, x: np.ndarray, y: np.ndarray, batch_size: int, round_size: int
    ) -> None:
        checks.build_optimizer(model)
        self.round_size = round_size
        self.batch_size = min(whole_number("batch_size", batch_size), round_size)
        self.capacity = _rounds_in_one_call(round_size, model.count_params())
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
        """Train one round for each row of example numbers, up to `capacity` of them.

        Returns the new state and, for each round, its loss and the weights after it.
        """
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

    def epochs(
        self, state: State, epochs: int, shuffler: np.random.Generator | None
    ) -> Iterator[tuple[State, np.ndarray, np.ndarray]]:
        """`run` for whole epochs, a few at a time. With no shuffler, the examples stay in order."""
        for done in range(0, epochs, self.capacity):
            order = np.tile(np.arange(self.round_size), (min(self.capacity, epochs - done), 1))
            if shuffler and self.batch_size < self.round_size:
                shuffler.permuted(order, axis=1, out=order)
            state, losses, weights = self.run(state, order)
            yield state, losses, weights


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
