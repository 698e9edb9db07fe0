"""Starting weights, and how learnt weights carry over a change of settings."""

import numpy as np

from helpers.lab import network
from helpers.lab.examples import GRID, Examples
from helpers.lab.network import Arrays
from helpers.lab.settings import Settings


def resized(settings: Settings, examples: Examples, old: Arrays, updates: int = 0) -> Arrays:
    """Weights for `settings.neurons`, keeping those in `old`, which may be empty.

    A new neuron listens with random weights, so it can learn, but the old ones and the output
    hear it with weight zero, so the curve does not move.
    """
    random = np.random.default_rng([settings.seed, updates, 1])
    shapes = network.shapes(settings.layers, settings.neurons)
    before = old or [np.zeros((0,) * len(shape), np.float32) for shape in shapes]
    weights = list(map(network.resized, before, shapes))
    inner = GRID + np.argsort(examples.measured[0])[1:-1] if len(examples.x) > 2 else [GRID // 2]
    for layer, (kernel, bias) in enumerate(zip(weights[::2], weights[1::2], strict=True)):
        new = np.arange(len(before[2 * layer + 1]), len(bias))
        if layer:
            limit = np.sqrt(6 / sum(kernel.shape))  # As Keras does.
            limit *= 0.3 if layer == settings.layers else 1  # The curve starts in the picture.
            kernel[:, new] = random.uniform(-limit, limit, (len(kernel), len(new)))
        else:
            kernel[:, new] = random.uniform(0.5, 2, len(new)) * random.choice([-1, 1], len(new))
        if settings.bias and layer < settings.layers and len(new):
            # Each bends at one of the examples, so that none starts dead or saturated.
            heard = examples.probe[:, None]
            if layer:
                heard = network.answers(settings, weights, examples.probe)[1][:, layer - 1]
            bias[new] = -np.sum(heard[random.choice(inner, len(new))] * kernel.T[new], axis=1)
    return weights


def without_biases(weights: Arrays) -> Arrays:
    return [part if part.ndim == 2 else np.zeros_like(part) for part in weights]


def centred(weights: Arrays, old: Examples, new: Examples) -> Arrays:
    """A network without biases, rewritten to draw the same curve on centred data."""
    first, _, *middle, last, _ = weights
    x, y = new.x_scale, new.y_scale
    parts = [
        *(first * (x.spread / old.x_scale.spread), first[0] * (x.centre / old.x_scale.spread)),
        *middle,
        *(last * (old.y_scale.spread / y.spread), np.array([-y.centre / y.spread])),
    ]
    return [part.astype(np.float32) for part in parts]
