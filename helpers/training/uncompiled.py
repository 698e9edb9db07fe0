"""A dense classifier's updates in NumPy, for runs too short to repay the compiler.

This is the one place that restates Keras's arithmetic, so it takes only the plainest models, and
the tests hold it to `fit`.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from helpers._checks import whole_number
from helpers.backend import keras
from helpers.training.rounds import Rounds
from helpers.training.snapshots import unflatten
from helpers.training.update import State, plain_settings

# Outside these limits the compiled loop is quick enough to repay the compiler.
_WEIGHTS = range(1000, 2**17)
_MOST_UPDATES = 2**12
_MOST_BATCH_NUMBERS = 2**17  # Inputs and answers of all layers. More would outgrow the cache.
_MOST_WORK = 15 * 10**9  # About half a second.

Formula = Callable[[np.ndarray], Any]
# Each activation, and its slope as a function of its answer.
_ACTIVATIONS: dict[Any, tuple[Formula, Formula]] = {
    keras.activations.relu: (lambda z: np.maximum(z, 0, out=z), lambda a: a > 0),
    keras.activations.tanh: (np.tanh, lambda a: 1 - a * a),
    keras.activations.sigmoid: (lambda z: 1 / (1 + np.exp(-z)), lambda a: a * (1 - a)),
}
# Any other option of the optimizer must be switched off.
_OPTIONS = {"name", "learning_rate", "ema_momentum", "momentum", "beta_1", "beta_2", "epsilon"}
_libraries = cache(ThreadpoolController)  # It searches the loaded libraries, so only when needed.


def suits(model: keras.Model, x: np.ndarray, batch_size: int, epochs: int) -> bool:
    """Never ask the clock or the cache here: the same call must always round in the same way."""
    weights = model.count_params()
    if weights not in _WEIGHTS or not _is_plain_classifier(model):
        return False
    batch_size = min(whole_number("batch_size", batch_size), len(x))
    updates = epochs * math.ceil(len(x) / batch_size)
    numbers = batch_size * (x[0].size + sum(each.units for each in _after_flatten(model)))
    # In products. The optimizer costs about as much as 50 more examples.
    work = updates * (weights * (batch_size + 50) + 32 * numbers)
    return updates <= _MOST_UPDATES and numbers <= _MOST_BATCH_NUMBERS and work <= _MOST_WORK


def _is_plain_classifier(model: keras.Model) -> bool:
    if not plain_settings(model):
        return False
    layers, optimizer = _after_flatten(model), model.optimizer
    return (
        all(type(each) is keras.layers.Dense for each in layers)
        and all(len(each.weights) == len(each.trainable_weights) == 2 for each in layers)
        and all(each.activation in _ACTIVATIONS for each in layers[:-1])
        and layers[-1].activation is keras.activations.softmax
        and {each.dtype_policy.name for each in [model, *model.layers]} == {"float32"}
        and model.inputs[0].dtype == "float32"
        and model.loss == "sparse_categorical_crossentropy"
        and model._compile_loss._user_loss_weights is None
        and type(optimizer) in (keras.optimizers.SGD, keras.optimizers.Adam)
        and isinstance(optimizer._learning_rate, keras.Variable)
        and all(name in _OPTIONS or not value for name, value in optimizer.get_config().items())
    )


def _after_flatten(model: keras.Model) -> list[keras.Layer]:
    first = model.layers[0]
    flattens = type(first) is keras.layers.Flatten and first.data_format == "channels_last"
    return model.layers[flattens:]


class UncompiledLoop(Rounds):
    """All weights lie in one array, so that the optimizer needs only a few calls for an update."""

    def __init__(self, model: keras.Model, x: np.ndarray, y: np.ndarray, batch_size: int) -> None:
        super().__init__(model, batch_size, len(x))
        self._model, self._optimizer = model, model.optimizer
        self._x = np.ascontiguousarray(x).reshape(len(x), -1)
        self._labels = y.ravel().astype(int)
        self._hidden = [_ACTIVATIONS[each.activation] for each in _after_flatten(model)[:-1]]
        self._flat, self._flat_gradient = np.empty((2, model.count_params()), np.float32)
        self._weights = unflatten(model, self._flat)
        self._gradients = unflatten(model, self._flat_gradient)

    def run(self, state: State, order: np.ndarray) -> tuple[State, np.ndarray, np.ndarray]:
        weights, frozen, (count, rate, *slots) = state
        kinds = len(slots) // len(weights)  # Adam lists a weight's two averages side by side.
        averages = [np.concatenate(slots[kind::kinds], axis=None) for kind in range(kinds)]
        np.concatenate(weights, axis=None, out=self._flat)
        updates, losses = int(count), np.zeros(len(order))
        record = np.empty((len(order), self._flat.size), np.float32)
        # Products of this size are slower on several threads, above all on a busy machine.
        with _libraries().limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
            for index, rows in enumerate(order):
                for start in range(0, self.round_size, self.batch_size):
                    losses[index] += self._backpropagate(rows[start : start + self.batch_size])
                    updates += 1
                    self._update(float(rate), updates, *averages)
                record[index] = self._flat
                for average in averages[:1]:  # A dead neuron's would fade into slow subnormals.
                    average[abs(average) < 1e-20] = 0
        split = [unflatten(self._model, each) for each in averages]
        slots = [slot for of_one_weight in zip(*split, strict=True) for slot in of_one_weight]
        state = unflatten(self._model, record[-1].copy()), frozen, [np.int32(updates), rate, *slots]
        return state, (losses / self.round_size).astype(np.float32), record

    def _backpropagate(self, rows: np.ndarray) -> float:
        """Set the gradients for this batch, and return the sum of its losses."""
        kernels, biases = self._weights[::2], self._weights[1::2]
        answers = [self._x.take(rows, axis=0)]
        for (activation, _), kernel, bias in zip(self._hidden, kernels, biases, strict=False):
            sums = answers[-1] @ kernel
            sums += bias
            answers.append(activation(sums))
        # A row for each class, since NumPy is slow to add up many short rows.
        scores = np.add((answers[-1] @ kernels[-1]).T, biases[-1][:, None], order="C")
        shares = np.exp(scores - scores.max(axis=0))
        shares /= shares.sum(axis=0)
        true_class = self._labels[rows], np.arange(len(rows))
        right, least = shares[true_class], keras.config.epsilon()
        clipped = right.clip(least, 1 - least)
        shares[true_class] = right - 1
        shares *= (right == clipped) / np.float32(len(rows))  # Keras's clip passes no gradient.
        slopes = shares.T
        for layer in reversed(range(len(kernels))):
            np.matmul(answers[layer].T, slopes, out=self._gradients[2 * layer])
            slopes.sum(axis=0, out=self._gradients[2 * layer + 1])
            if layer:
                slopes = slopes @ kernels[layer].T
                slopes *= self._hidden[layer - 1][1](answers[layer])
        return -float(np.log(clipped).sum())

    def _update(self, rate: float, number: int, *averages: np.ndarray) -> None:
        """SGD keeps no average, momentum one and Adam two. The gradient's array is used up."""
        optimizer, step = self._optimizer, self._flat_gradient
        if len(averages) == 2:
            mean, square = averages
            mean *= optimizer.beta_1
            mean += step * (1 - optimizer.beta_1)
            step *= step
            step -= square
            step *= 1 - optimizer.beta_2
            square += step
            np.sqrt(square, out=step)
            step += optimizer.epsilon
            np.divide(mean, step, out=step)
            beta_1, beta_2 = np.float32(optimizer.beta_1), np.float32(optimizer.beta_2)
            step *= -rate * math.sqrt(1 - beta_2**number) / (1 - beta_1**number)
        else:
            step *= -rate
            for velocity in averages:
                velocity *= optimizer.momentum
                velocity += step
                step = velocity
        self._flat += step
