"""The compiled loop: Keras's own loss and optimizer step, repeated without returning to Python."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.backend import jax, keras
from helpers.training import checks
from helpers.training.compiling import compiled

State = tuple[list[Any], list[Any], list[Any]]


def variables(model: keras.Model) -> State:
    return model.trainable_variables, model.non_trainable_variables, model.optimizer.variables


def read_state(model: keras.Model) -> State:
    """NumPy copies of all that training changes (`fit` deletes the arrays it starts from)."""
    return jax.tree.map(lambda variable: np.array(variable.value), variables(model))


def write_state(model: keras.Model, state: State) -> None:
    jax.tree.map(lambda variable, value: variable.assign(value), variables(model), state)


def batch_loss(model: keras.Model, state: State, x: Any, y: Any, training: bool) -> Any:
    """What `fit` differentiates, with the loss that it reports and the new frozen variables."""
    trainable, frozen, optimizer = state
    metrics = [variable.value for variable in model.metrics_variables]
    scaled, (loss, _, frozen, _) = model.compute_loss_and_updates(
        trainable, frozen, metrics, x, y, None, training, optimizer
    )
    return scaled, (loss, frozen)


class Loop:
    """Trains in rounds. A round goes once through `round_size` examples, in batches."""

    def __init__(
        self, model: keras.Model, x: np.ndarray, y: np.ndarray, batch_size: int, round_size: int
    ) -> None:
        checks.build_optimizer(model)
        self.x, self.y = jax.device_put((x, y))
        self.round_size = round_size
        self.batch_size = min(checks.whole_number("batch_size", batch_size), round_size)
        size = model.count_params()
        # One call stays brief and small, so that Python soon notices an interrupt.
        limits = (512, 2**18 // round_size, 2**28 // (round_size * size), 2**20 // size)
        self.capacity = max(1, min(limits))
        state = jax.tree.map(lambda variable: variable.value, variables(model))
        order = np.zeros((self.capacity, round_size), np.int32)
        self._program = compiled(
            model,
            ("train", self.batch_size),
            lambda *arguments: _rounds(model, self.batch_size, *arguments),
            *(state, self.x, self.y, order, np.int32(0)),
        )

    def run(self, state: State, order: np.ndarray) -> tuple[State, np.ndarray, np.ndarray]:
        """Train one round for each row of example numbers, up to `capacity` of them.

        Returns the new state and, for each round, its loss and the weights after it.
        """
        count = len(order)
        padded = np.zeros((self.capacity, self.round_size), np.int32)
        padded[:count] = order
        state, record = self._program.result()(state, self.x, self.y, padded, np.int32(count))
        record = np.asarray(record)[:count]
        return state, record[:, 0].copy(), record[:, 1:]

    def epochs(
        self, state: State, epochs: int, seed: int | None
    ) -> Iterator[tuple[State, np.ndarray, np.ndarray]]:
        """`run` for whole epochs, a few at a time. A seed of None keeps the examples in order."""
        random = np.random.default_rng(seed)
        for done in range(0, epochs, self.capacity):
            order = np.tile(np.arange(self.round_size), (min(self.capacity, epochs - done), 1))
            if seed is not None and self.batch_size < self.round_size:
                random.permuted(order, axis=1, out=order)
            state, losses, weights = self.run(state, order)
            yield state, losses, weights


def _rounds(
    model: keras.Model, batch_size: int, state: State, x: Any, y: Any, order: Any, count: Any
) -> tuple[State, Any]:
    round_size = order.shape[1]
    whole = round_size - round_size % batch_size

    def step(carried: tuple[State, Any], rows: Any) -> tuple[tuple[State, Any], None]:
        (trainable, frozen, optimizer), total = carried
        xs, ys = (data.at[rows].get(mode="clip", wrap_negative_indices=False) for data in (x, y))
        gradients, (loss, frozen) = jax.grad(
            lambda weights: batch_loss(model, (weights, frozen, optimizer), xs, ys, training=True),
            has_aux=True,
        )(trainable)
        trainable, optimizer = model.optimizer.stateless_apply(optimizer, gradients, trainable)
        return ((list(trainable), list(frozen), list(optimizer)), total + loss * len(rows)), None

    def one_round(index: Any, carried: tuple[State, Any]) -> tuple[State, Any]:
        state, record = carried
        rows = jax.lax.dynamic_index_in_dim(order, index, keepdims=False)
        so_far, _ = jax.lax.scan(step, (state, np.float32(0)), rows[:whole].reshape(-1, batch_size))
        state, total = step(so_far, rows[whole:])[0] if whole < round_size else so_far
        value_of = dict(zip(map(id, sum(variables(model), [])), sum(state, []), strict=True))
        parts = [total / round_size, *(value_of[id(weight)] for weight in model.weights)]
        row = jax.numpy.concatenate([part.ravel().astype("float32") for part in parts])
        return state, jax.lax.dynamic_update_index_in_dim(record, row, index, 0)

    record = jax.numpy.zeros((len(order), 1 + model.count_params()), "float32")
    return jax.lax.fori_loop(0, count, one_round, (state, record))
