"""The lab's update as a loop that JAX compiles, and that few changes make stale.

The loop is for a larger network, whose spare weights stay 0. The activation, the rate and the
penalty are its arguments.
"""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from helpers.compiler import COMPILER_OPTIONS, jax
from helpers.lab import network
from helpers.lab.examples import Examples
from helpers.lab.features import FEATURES
from helpers.lab.loop import MOST_ROWS, Job
from helpers.lab.settings import MOST_NEURONS, Settings
from helpers.lab.update import MEANS, Activation, Rule, Shapes, activations, parts, update

WIDTHS = (8, 24, MOST_NEURONS)  # A network trains in the first that has room: several times faster.
_MOST_DONE = 2**30  # JAX counts in 32 bits. Adam's correction is long over by then.
_ACTIVATIONS = activations(jax.numpy)
_compiler = ThreadPoolExecutor(1)


def program(settings: Settings, examples: Examples) -> Future:
    """In time, a function that does a `Job`, and the shapes of the weights that it works on."""
    width = next(width for width in WIDTHS if width >= settings.neurons)
    inputs = examples.inputs if examples.columns <= examples.inputs else len(FEATURES)
    shapes = tuple(network.shapes(inputs, settings.layers, width, examples.outputs))
    return _program(shapes, examples.loss, settings.optimizer, settings.batch_size)


@cache
def _program(shapes: Shapes, loss: str, optimizer: str, batch_size: int) -> Future:
    return _compiler.submit(_compile, shapes, loss, optimizer, batch_size)


def _compile(shapes: Shapes, loss: str, optimizer: str, batch_size: int) -> tuple[Callable, Shapes]:
    answers, slopes = zip(*_ACTIVATIONS.values(), strict=True)

    def loop(state: Any, learns: Any, decay: Any, x: Any, y: Any, rate: Any, whole: Any) -> Any:
        count, done, choice = whole
        activation = Activation(
            lambda z: jax.lax.switch(choice, answers, z),
            lambda z, a: jax.lax.switch(choice, slopes, z, a),
        )
        ones = jax.numpy.ones(batch_size)
        rule = Rule(jax.numpy, activation, loss, optimizer, rate, learns, decay, ones)

        def one_update(index: Any, carried: Any) -> Any:
            flat, means, largest = carried
            batch = [
                jax.lax.dynamic_slice_in_dim(each, index * batch_size, batch_size)
                for each in (x, y)
            ]
            number = (done + index + 1).astype(np.float32)
            step, means, outputs = update(rule, flat, parts(flat, shapes), means, number, *batch)
            return flat - step, means, jax.numpy.maximum(largest, abs(outputs).max())

        start = state[0], tuple(state[1:]), np.float32(0)
        flat, means, largest = jax.lax.fori_loop(0, count, one_update, start)
        return jax.numpy.stack([flat, *means]), largest

    size = sum(map(math.prod, shapes))
    x_room, y_room = (MOST_ROWS, shapes[0][0]), (MOST_ROWS, shapes[-1][0])
    sizes = [(1 + MEANS[optimizer], size), (size,), (size,), x_room, y_room, ()]
    arguments = [jax.ShapeDtypeStruct(each, np.float32) for each in sizes]
    arguments.append(jax.ShapeDtypeStruct((3,), np.int32))
    compiled = jax.jit(loop).lower(*arguments).compile(COMPILER_OPTIONS)

    def run(job: Job) -> tuple[np.ndarray, float]:
        choice = list(_ACTIVATIONS).index(job.settings.activation)
        whole = np.array([len(job.x) // batch_size, min(job.done, _MOST_DONE), choice], np.int32)
        x, y = network.resized(job.x, x_room), network.resized(job.y, y_room)
        rate = np.float32(job.settings.learning_rate)
        state, largest = compiled(job.state, job.learns, job.decay, x, y, rate, whole)
        return np.asarray(state), largest

    return run, shapes
