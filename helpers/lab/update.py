"""One update of the lab's network, with its gradient written out, for NumPy's arrays or JAX's.

The tests hold it to Keras's. All the weights are one vector, which the optimizer moves in one go:
on arrays this small, time goes by the number of calls. `dot` is quicker than `@` for that reason.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

Shapes = Sequence[tuple[int, ...]]
# Keras's defaults. As arrays, since NumPy takes longer to convert a plain number than to use it.
_ONE, _HALF, _LEAK, _EPSILON = (np.array(each, np.float32) for each in (1, 0.5, 0.2, 1e-7))
_MOMENTUM, _BETA_1, _BETA_2 = 0.9, 0.9, 0.999
_NEW_1, _NEW_2 = (np.array(1 - beta, np.float32) for beta in (_BETA_1, _BETA_2))
MEANS = {"sgd": 0, "momentum": 1, "adam": 2}  # How many running means each optimizer keeps.


class Activation(NamedTuple):
    """A neuron's answer to its weighted sum z, and the slope there, given z and that answer."""

    answer: Callable[[Any], Any]
    slope: Callable[[Any, Any], Any]


@cache
def activations(xp: Any) -> dict[str, Activation]:
    """`xp` is `numpy` or `jax.numpy`."""
    return {
        "none": Activation(lambda z: z, lambda z, a: xp.ones_like(z)),
        "relu": Activation(lambda z: xp.maximum(z, 0), lambda z, a: xp.sign(a)),
        "leaky relu": Activation(
            lambda z: xp.maximum(z, _LEAK * z), lambda z, a: xp.where(z >= 0, _ONE, _LEAK)
        ),
        "sigmoid": Activation(lambda z: _sigmoid(xp, z), lambda z, a: a - a * a),
        "tanh": Activation(xp.tanh, lambda z, a: _ONE - a * a),
        "sine": Activation(xp.sin, lambda z, a: xp.cos(z)),
    }


def _sigmoid(xp: Any, z: Any) -> Any:
    return _HALF + _HALF * xp.tanh(_HALF * z)


class Rule(NamedTuple):
    """How to update. `learns` and `decay` have a number for each weight."""

    xp: Any
    activation: Activation
    loss: str  # "squared", or the cross-entropy of a "sigmoid" or a "softmax".
    optimizer: str
    rate: Any
    learns: Any  # 1 / batch size; or 0 for a weight that is not in use, which then stays 0.
    decay: Any  # The slope of the penalty, for a weight of 1.
    ones: Any  # One for each example of a batch.


def forward(weights: list[Any], x: Any, answer: Callable[[Any], Any]) -> tuple[list, list]:
    """What each layer is given, and its weighted sums. The last sums are the outputs."""
    given, sums = [x], [x.dot(weights[0]) + weights[1]]
    for place in range(2, len(weights), 2):
        given.append(answer(sums[-1]))
        sums.append(given[-1].dot(weights[place]) + weights[place + 1])
    return given, sums


def update(
    rule: Rule, flat: Any, weights: list[Any], means: Any, number: Any, x: Any, y: Any
) -> tuple[Any, Any, Any]:
    """What to subtract from `flat`, the optimizer's new means, and the outputs for this batch.

    `weights` are the `parts` of `flat`, and `number` counts the optimizer's updates from 1.
    """
    given, sums = forward(weights, x, rule.activation.answer)
    blame = _loss_slope(rule, sums[-1], y)  # The loss's slope by each of a layer's sums.
    slopes: list[Any] = []
    for layer in reversed(range(len(sums))):
        slopes[:0] = given[layer].T.dot(blame).ravel(), rule.ones.dot(blame)
        if layer:
            passed_back = blame.dot(weights[2 * layer].T)
            blame = passed_back * rule.activation.slope(sums[layer - 1], given[layer])
    gradient = rule.learns * rule.xp.concatenate(slopes) + rule.decay * flat
    step, means = _optimize(rule, gradient, means, number)
    return step, means, sums[-1]


def _loss_slope(rule: Rule, outputs: Any, y: Any) -> Any:
    """For a softmax, `y` has a column for each class, with 1 for the right one."""
    if rule.loss == "squared":
        return 2 * (outputs - y)
    if rule.loss == "sigmoid":
        return _sigmoid(rule.xp, outputs) - y
    powers = rule.xp.exp(outputs - outputs.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True) - y


def _optimize(rule: Rule, gradient: Any, means: Any, number: Any) -> tuple[Any, Any]:
    if rule.optimizer == "sgd":
        return rule.rate * gradient, ()
    if rule.optimizer == "momentum":
        velocity = _MOMENTUM * means[0] + rule.rate * gradient
        return velocity, (velocity,)
    mean, square = means
    mean = mean + _NEW_1 * (gradient - mean)
    square = square + _NEW_2 * (gradient * gradient - square)
    rate = rule.rate * (1 - _BETA_2**number) ** 0.5 / (1 - _BETA_1**number)
    return rate * mean / (rule.xp.sqrt(square) + _EPSILON), (mean, square)


def parts(flat: Any, shapes: Shapes) -> list[Any]:
    """The kernels and biases in one vector. For NumPy they are views, which follow its changes."""
    found, start = [], 0
    for shape in shapes:
        end = start + math.prod(shape)
        found.append(flat[start:end].reshape(shape))
        start = end
    return found
