"""Many sets of weights for one model, and what the model answers with each."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.backend import jax, keras
from helpers.training import checks
from helpers.training.compiling import compiled
from helpers.training.loop import batch_loss


def flat_weights(model: keras.Model) -> np.ndarray:
    return np.concatenate(
        [np.asarray(weight.value, np.float32).ravel() for weight in model.weights]
    )


def _unflatten(model: keras.Model, flat: Any) -> list[Any]:
    weights, start = [], 0
    for weight in model.weights:
        end = start + int(np.prod(weight.shape))
        shaped = flat[..., start:end].reshape(flat.shape[:-1] + tuple(weight.shape))
        weights.append(shaped.astype(weight.dtype))
        start = end
    return weights


def _values(model: keras.Model, flat: Any) -> tuple[list[Any], list[Any]]:
    given = dict(zip(map(id, model.weights), _unflatten(model, flat), strict=True))
    groups = model.trainable_variables, model.non_trainable_variables
    return jax.tree.map(lambda variable: given.get(id(variable), variable.value), groups)


def _answers(model: keras.Model, rows: np.ndarray, x: ArrayLike) -> np.ndarray:
    def answers(rows: Any, x: Any) -> Any:
        return jax.lax.map(lambda row: model.stateless_call(*_values(model, row), x)[0], rows)

    x = checks.inputs(model, x)
    answer = np.array(compiled(model, "predict", answers, rows, x).result()(rows, x))
    return answer[..., 0] if answer.shape[2:] == (1,) else answer


def predict(model: keras.Model, x: ArrayLike) -> np.ndarray:
    """`model.predict(x)`, quick enough for a slider. One output comes as a flat array."""
    x = checks.inputs(model, x)
    return _answers(model, flat_weights(model)[None], x)[0]


def loss_program(model: keras.Model, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> Future:
    """Compile a function of (rows, x, y) that gives each row of weights' loss on all the data."""

    def losses(rows: Any, x: Any, y: Any) -> Any:
        return jax.lax.map(
            lambda row: batch_loss(model, (*_values(model, row), []), x, y, training=False)[0], rows
        )

    return compiled(model, "loss", losses, rows, x, y)


@dataclass(repr=False, eq=False)
class Snapshots:
    """Each row of `flat` holds all the weights of `model` at one moment, or from one seed."""

    model: keras.Model
    flat: np.ndarray

    @property
    def weights(self) -> list[np.ndarray]:
        """Like `model.get_weights()`, with the snapshots on an added first axis."""
        return _unflatten(self.model, self.flat)

    def weights_of(self, index: int) -> list[np.ndarray]:
        """One snapshot, ready for `model.set_weights`."""
        return _unflatten(self.model, self.flat[index])

    def predict(self, x: ArrayLike, index: int | None = None) -> np.ndarray:
        """The answers for `x`: of every snapshot along the first axis, or of the one at `index`."""
        if index is None:
            return _answers(self.model, self.flat, x)
        return _answers(self.model, self.flat[index][None], x)[0]
