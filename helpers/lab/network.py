"""Run the lab's weights in a wide Keras model, so that changing the network compiles nothing.

The spare neurons have zero weights and a mask, and the activation is chosen by a frozen weight.
"""

import threading
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from helpers import training
from helpers.backend import jax, keras
from helpers.lab.settings import MOST_NEURONS, Settings

Arrays = list[np.ndarray]  # Weights come as kernel, bias, kernel, bias, ...
ROWS = 32_768  # Examples in one call of `train`. A fixed number, because each shape is compiled.
_NARROW = 24  # Deep networks that fit this width train several times faster in it.
_FUNCTIONS = {
    "none": keras.activations.linear,
    "relu": keras.activations.relu,
    "leaky relu": keras.activations.leaky_relu,
    "sigmoid": keras.activations.sigmoid,
    "tanh": keras.activations.tanh,
    "sine": keras.ops.sin,
}
_lock = threading.RLock()  # All labs share the models, and load their own weights for each call.


def shapes(layers: int, width: int) -> list[tuple[int, ...]]:
    return [shape for pair in pairwise([1, *[width] * layers, 1]) for shape in (pair, pair[1:])]


class _Switchable(keras.Model):
    """With `inside`, it answers with every hidden neuron's output after its own."""

    def __init__(self, layers: int, width: int, inside: bool) -> None:
        super().__init__()
        self.inside = inside
        self.parts = [self.add_weight(shape, "zeros") for shape in shapes(layers, width)]
        self.switches = self.add_weight((3,), "zeros", trainable=False)
        self.built = True

    def call(self, x: Any) -> Any:
        choice, neurons, biased = self.switches.value
        *hidden, (kernel, bias) = zip(self.parts[::2], self.parts[1::2], strict=True)
        seen = []
        for w, b in hidden:
            z = x @ w.value + biased * b.value
            x = jax.lax.switch(choice.astype(int), list(_FUNCTIONS.values()), z)
            x = x * (np.arange(z.shape[1]) < neurons)
            seen.append(x)
        y = x @ kernel.value + biased * bias.value
        return keras.ops.concatenate([y, *seen], axis=1) if self.inside else y


def new_optimizer(name: str, rate: float = 0.01) -> keras.Optimizer:
    if name == "adam":
        return keras.optimizers.Adam(rate)
    return keras.optimizers.SGD(rate, momentum=0.9 if name == "momentum" else 0.0)


@cache
def _model(layers: int, width: int, optimizer: str | None) -> _Switchable:
    model = _Switchable(layers, width, inside=optimizer is None)
    if optimizer:
        model.compile(new_optimizer(optimizer), "mean_squared_error")
        model.optimizer.build(model.trainable_variables)
    return model


def resized(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A copy that is cut, or filled with zeros, to `shape`."""
    result = np.zeros(shape, array.dtype)
    shared = tuple(map(slice, map(min, array.shape, shape)))
    result[shared] = array[shared]
    return result


def _load(model: _Switchable, settings: Settings, weights: Arrays) -> None:
    for variable, value in zip(model.parts, weights, strict=True):
        variable.assign(resized(value, variable.shape))
    choice = list(_FUNCTIONS).index(settings.activation)
    model.switches.assign(np.array([choice, settings.neurons, settings.bias], np.float32))


def train(
    settings: Settings, weights: Arrays, memory: Arrays, x: np.ndarray, y: np.ndarray
) -> tuple[Arrays, Arrays, np.ndarray]:
    """Update once for each batch in `x` and `y`. `memory` is the optimizer's, or empty if new.

    Returns the new weights, the new memory, and each batch's loss before its update.
    """
    width = _NARROW if settings.layers > 1 and settings.neurons <= _NARROW else MOST_NEURONS
    with _lock:
        model = _model(settings.layers, width, settings.optimizer)
        _load(model, settings, weights)
        slots = model.optimizer.variables
        for index, slot in enumerate(slots):
            slot.assign(resized(memory[index], slot.shape) if memory else np.zeros(slot.shape))
        model.optimizer.learning_rate = settings.learning_rate
        batches = np.arange(len(x)).reshape(-1, settings.batch_size)
        losses = training.train_batches(model, resized(x, (ROWS,)), resized(y, (ROWS,)), batches)

        def used(variable: keras.Variable) -> np.ndarray:
            return np.array(np.asarray(variable.value)[(slice(settings.neurons),) * variable.ndim])

        return list(map(used, model.parts)), list(map(used, slots)), losses


@cache
def prepare(layers: int, optimizer: str, batch_size: int) -> None:
    """Compile both widths now, so that no later change of the neuron count has to wait."""
    batch = np.zeros(batch_size)
    for neurons in (1, MOST_NEURONS):
        settings = Settings(
            layers=layers, neurons=neurons, optimizer=optimizer, batch_size=batch_size
        )
        train(settings, [np.zeros(shape) for shape in shapes(layers, 1)], [], batch, batch)


def answers(settings: Settings, weights: Arrays, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The network's answers, and its hidden neurons' outputs by example, layer and neuron."""
    with _lock:
        model = _model(settings.layers, MOST_NEURONS, None)
        _load(model, settings, weights)
        seen = training.predict(model, x)
    return seen[:, 0], seen[:, 1:].reshape(len(x), settings.layers, -1)[..., : settings.neurons]


def plain_model(settings: Settings, weights: Arrays) -> keras.Model:
    """The same network from ordinary `Dense` layers."""
    function, bias = _FUNCTIONS[settings.activation], settings.bias
    hidden = [keras.layers.Dense(settings.neurons, function, bias) for _ in range(settings.layers)]
    model = keras.Sequential([keras.Input((1,)), *hidden, keras.layers.Dense(1, use_bias=bias)])
    model.set_weights(weights if bias else weights[::2])
    return model
