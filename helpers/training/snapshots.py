"""Many sets of weights for one model, and what the model answers with each."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.backend import jax, keras
from helpers.training import checks
from helpers.training.compiling import compiled, trace
from helpers.training.update import batch_loss, places_of_weights


def flat_weights(model: keras.Model) -> np.ndarray:
    parts = [np.asarray(weight.value, np.float32).ravel() for weight in model.weights]
    return np.concatenate([np.zeros(0, np.float32), *parts])


def unflatten(model: keras.Model, flat: Any) -> list[Any]:
    """Views of `flat`, in the shapes of the model's weights."""
    weights, start = [], 0
    for weight in model.weights:
        end = start + math.prod(weight.shape)
        shaped = flat[..., start:end].reshape(flat.shape[:-1] + tuple(weight.shape))
        weights.append(shaped.astype(weight.dtype, copy=False))
        start = end
    return weights


def _for_each_row(
    model: keras.Model, function: Callable[..., Any], rows: np.ndarray, *data: np.ndarray
) -> Callable[..., np.ndarray]:
    """Start compiling `function(trainable, frozen, *data)`, for each row of weights in turn."""
    split, places = len(model.trainable_variables), places_of_weights(model)
    listed = [each.value for each in [*model.trainable_variables, *model.non_trainable_variables]]
    traced = trace(
        lambda values, *data: function(values[:split], values[split:], *data), listed, *data
    )
    others = {place: value for place, value in enumerate(listed) if place not in places}

    def of_row(row: Any, others: dict[int, Any], *data: Any) -> Any:
        given = others | dict(zip(places, unflatten(model, row), strict=True))
        values = [given[place] for place in sorted(given)]
        return function(values[:split], values[split:], *data)

    key = traced, places
    if rows.shape[1] > 2**14 or traced.convolves:
        one = compiled(("row", key), of_row, rows[0], others, *data, light=False)
        return lambda rows, *data: np.stack([one.result()(row, others, *data) for row in rows])

    def of_rows(rows: Any, *rest: Any) -> Any:
        return jax.lax.map(lambda row: of_row(row, *rest), rows)

    program = compiled(("rows", key), of_rows, rows, others, *data, light=True)
    return lambda rows, *data: np.asarray(program.result()(rows, others, *data))


def _part_size(x: np.ndarray) -> int:
    """How many examples to take at a time, so that the layers' answers fit into memory."""
    parts = max(math.ceil(x.size / 2**20), math.ceil(len(x) / 2**16))
    return math.ceil(len(x) / parts)


def _answers(model: keras.Model, rows: np.ndarray, x: np.ndarray) -> np.ndarray:
    # As in `model.predict`: a model whose `call` has no such argument would refuse it.
    mode = {"training": False} if "training" in inspect.signature(model.call).parameters else {}

    def answer(trainable: list[Any], frozen: list[Any], x: Any) -> Any:
        return model.stateless_call(trainable, frozen, x, **mode)[0]

    size = _part_size(x)
    program = _for_each_row(model, answer, rows, x[:size])
    for start in range(0, len(x), size):
        at = min(start, len(x) - size)  # The last part overlaps, so that one program serves all.
        part = program(rows, x[at : at + size])
        if not start:
            answers = np.empty((len(rows), len(x), *part.shape[2:]), part.dtype)
        answers[:, at : at + size] = part
    return answers[..., 0] if answers.shape[2:] == (1,) else answers


def predict(model: keras.Model, x: ArrayLike) -> np.ndarray:
    """`model.predict(x)`, quick enough for a slider. One output comes as a flat array."""
    x = checks.inputs(model, x)
    return _answers(model, flat_weights(model)[None], x)[0]


def loss_program(
    model: keras.Model, rows: np.ndarray, x: np.ndarray, y: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Start compiling a function of such rows of weights: each one's loss on all the data."""

    def loss(trainable: list[Any], frozen: list[Any], x: Any, y: Any) -> Any:
        return batch_loss(model, (trainable, frozen, []), x, y, training=False)[0]

    size = len(x) if getattr(model.loss, "reduction", "") == "sum" else _part_size(x)
    parts = [(x[at : at + size], y[at : at + size]) for at in range(0, len(x), size)]
    programs = [_for_each_row(model, loss, rows, *part) for part in parts]
    return lambda rows: np.average(
        [program(rows, *part) for program, part in zip(programs, parts, strict=True)],
        axis=0,
        weights=[len(xs) for xs, _ in parts],
    )


@dataclass(repr=False, eq=False)
class Snapshots:
    """Each row of `flat` holds all the weights of `model` at one moment, or from one seed."""

    model: keras.Model
    flat: np.ndarray

    @property
    def weights(self) -> list[np.ndarray]:
        """Like `model.get_weights()`, with the snapshots on an added first axis."""
        return unflatten(self.model, self.flat.copy())

    def weights_of(self, index: int) -> list[np.ndarray]:
        """One snapshot, ready for `model.set_weights`."""
        return unflatten(self.model, self.flat[index].copy())

    def predict(self, x: ArrayLike, index: int | None = None) -> np.ndarray:
        """The answers for `x`: of every snapshot along the first axis, or of the one at `index`."""
        x = checks.inputs(self.model, x)
        if index is None:
            return _answers(self.model, self.flat, x)
        return _answers(self.model, self.flat[index][None], x)[0]
