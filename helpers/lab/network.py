"""The lab's network: its answers, its first weights, and how weights carry over a change."""

from itertools import pairwise

import numpy as np

from helpers.lab.examples import Examples, one_for_each_class
from helpers.lab.settings import Settings
from helpers.lab.update import activations, forward

Arrays = list[np.ndarray]  # Weights come as kernel, bias, kernel, bias, ...
_QUIET_OUTPUT = 0.3  # Smaller output weights than Keras's, so that a curve starts in the picture.


def shapes(inputs: int, layers: int, neurons: int, outputs: int) -> list[tuple[int, ...]]:
    sizes = [inputs, *[neurons] * layers, outputs]
    return [shape for pair in pairwise(sizes) for shape in (pair, pair[1:])]


def answers(settings: Settings, weights: Arrays, x: np.ndarray) -> Arrays:
    """What each hidden layer answers, and then the outputs."""
    with np.errstate(all="ignore"):
        given, sums = forward(weights, x, activations(np)[settings.activation].answer)
    return [*given[1:], sums[-1]]


def resized(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A copy that is cut, or filled with zeros, to `shape`."""
    if array.shape == shape:
        return array.copy()
    result = np.zeros(shape, array.dtype)
    shared = tuple(map(slice, map(min, array.shape, shape)))
    result[shared] = array[shared]
    return result


def weights_for(settings: Settings, examples: Examples, old: Arrays, updates: int = 0) -> Arrays:
    """Weights for these settings and examples, keeping those in `old`, which may be empty.

    A new neuron listens with random weights, so it can learn, but the old ones and the output
    hear it with weight zero, so the answers do not move.
    """
    random = np.random.default_rng([settings.seed, updates, 1])
    wanted = shapes(examples.columns, settings.layers, settings.neurons, examples.outputs)
    if old:
        before = [*old[:-2], *(_for_outputs(part, examples.outputs) for part in old[-2:])]
    else:
        before = [np.zeros((0,) * len(shape), np.float32) for shape in wanted]
    weights = list(map(resized, before, wanted))
    places = _places_to_bend(examples)
    for layer, (kernel, bias) in enumerate(zip(weights[::2], weights[1::2], strict=True)):
        new = np.arange(len(before[2 * layer + 1]), len(bias))
        if layer:
            limit = np.sqrt(6 / sum(kernel.shape))  # As Keras does.
            if layer == settings.layers:
                limit *= _QUIET_OUTPUT
            kernel[:, new] = random.uniform(-limit, limit, (len(kernel), len(new)))
        else:
            # Any features after the first two start at 0, as they do when switched on later.
            kernel[:2, new] = random.uniform(0.5, 2, len(new)) * random.choice([-1, 1], len(new))
            if len(kernel) > 1:
                angles = random.uniform(0, np.pi, len(new))
                kernel[:2, new] *= [np.cos(angles), np.sin(angles)]
        if settings.bias and layer < settings.layers and len(new):
            heard = answers(settings, weights, places)[layer - 1] if layer else places
            bias[new] = -np.sum(heard[random.choice(len(heard), len(new))] * kernel.T[new], axis=1)
    return weights


def _for_outputs(part: np.ndarray, outputs: int) -> np.ndarray:
    """A last layer's kernel or bias, as a softmax needs it or as a single output does."""
    if outputs > 1:
        return one_for_each_class(part)
    return part if part.shape[-1] == 1 else np.diff(part[..., :2])


def _places_to_bend(examples: Examples) -> np.ndarray:
    """A neuron that bends among the examples starts neither dead nor saturated."""
    x = examples.scaled(examples.unedited_x)  # So a click does not change the start.
    if len(x) > 2:
        return x[np.argsort(x[:, 0])[1:-1]]
    return examples.scaled(_middle_of(examples))


def _middle_of(examples: Examples) -> np.ndarray:
    """An even grid over the middle half of the picture."""
    middles = [np.linspace(low, high, 9)[2:-2] for low, high in examples.view[: examples.inputs]]
    return np.stack(np.meshgrid(*middles), axis=-1)


def without_biases(weights: Arrays) -> Arrays:
    return [part if part.ndim == 2 else np.zeros_like(part) for part in weights]


def centred(weights: Arrays, old: Examples, new: Examples) -> Arrays:
    """A network without biases, rewritten to give the same answers on centred data.

    The first layer is fitted to its old sums. That is exact unless a feature, such as a sine,
    becomes another function when its input is centred.
    """
    first, _, *middle, last, _ = weights
    places, y = _middle_of(new), new.y_scale
    given = new.scaled(places).astype(float)
    with_ones = np.column_stack([given, np.ones(len(given))])
    fitted = np.linalg.lstsq(with_ones, old.scaled(places).astype(float) @ first, rcond=None)[0]
    last = last * (old.y_scale.spread / y.spread)
    last_bias = np.full(len(last.T), -y.centre / y.spread)
    return [part.astype(np.float32) for part in (fitted[:-1], fitted[-1], *middle, last, last_bias)]
