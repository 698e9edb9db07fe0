"""Many updates in a row: compiled by JAX where there is one, or else in a Python loop."""

from concurrent.futures import Future
from functools import lru_cache
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from helpers.lab.examples import Examples
from helpers.lab.network import Arrays, resized
from helpers.lab.settings import Settings
from helpers.lab.update import MEANS, Rule, Shapes, activations, parts, update

MOST_ROWS = 16_384  # Examples in one call. A fixed number, because each shape is compiled.
HAS_JAX = find_spec("jax") is not None  # A browser has none.


class Memory(NamedTuple):
    """An optimizer's count of updates, and its running means, each shaped like the weights."""

    updates: int = 0
    means: tuple[Arrays, ...] = ()


class Job(NamedTuple):
    """What a loop is given. `state` has the weights, then each running mean, as rows."""

    settings: Settings
    loss: str
    shapes: Shapes
    state: np.ndarray
    learns: np.ndarray
    decay: np.ndarray
    done: int
    x: np.ndarray
    y: np.ndarray


def most_updates(settings: Settings) -> int:
    return MOST_ROWS // settings.batch_size


def prepare(settings: Settings, examples: Examples) -> Future | None:
    """Have the loop for these settings compiled on another thread, if there is a compiler."""
    if not HAS_JAX:
        return None
    from helpers.lab import compiled

    return compiled.program(settings, examples)


def train(
    settings: Settings,
    examples: Examples,
    weights: Arrays,
    memory: Memory,
    seen: int,
    count: int,
    wait: bool = True,
) -> tuple[Arrays, Memory, float]:
    """Make `count` updates, up to `most_updates`, with the examples after the first `seen`.

    Returns the new weights, the new memory, and the largest output on the way. Without `wait`,
    the Python loop stands in until the compiler is done.
    """
    shapes = tuple(part.shape for part in weights)
    run, room = _in_python, shapes
    if (program := prepare(settings, examples)) and (wait or program.done()):
        run, room = program.result()
    in_use, is_kernel = _masks(shapes, room, settings.bias)
    state = np.zeros((1 + MEANS[settings.optimizer], len(in_use)), np.float32)
    for row, arrays in zip(state, [weights, *memory.means], strict=False):
        row[:] = _flat(arrays, room)
    learns, decay = in_use / settings.batch_size, 2 * settings.penalty * is_kernel
    x, y = examples.stream(settings.seed, seen, count * settings.batch_size)
    job = Job(settings, examples.loss, room, state, learns, decay, memory.updates, x, y)
    state, largest = run(job)
    reached, *means = (list(map(resized, parts(row, room), shapes)) for row in state)
    return reached, Memory(memory.updates + count, tuple(means)), float(largest)


def _flat(arrays: Arrays, room: Shapes) -> np.ndarray:
    return np.concatenate(list(map(resized, arrays, room)), axis=None)


@lru_cache(16)
def _masks(shapes: Shapes, room: Shapes, bias: bool) -> tuple[np.ndarray, np.ndarray]:
    """1 for each weight that is in use, and 1 for each that is no bias."""
    is_kernel = [np.full(shape, len(shape) == 2, np.float32) for shape in shapes]
    in_use = list(map(np.ones_like, is_kernel)) if bias else is_kernel
    return _flat(in_use, room), _flat(is_kernel, room)


def _in_python(job: Job) -> tuple[np.ndarray, float]:
    settings, size = job.settings, job.settings.batch_size
    rule = Rule(
        np,
        activations(np)[settings.activation],
        job.loss,
        settings.optimizer,
        settings.learning_rate,
        job.learns,
        job.decay,
        np.ones(size, np.float32),
    )
    flat, *means = job.state
    weights, all_outputs = parts(flat, job.shapes), []
    xs, ys = (rows.reshape(-1, size, rows.shape[1]) for rows in (job.x, job.y))
    with np.errstate(all="ignore"):
        for number, (x, y) in enumerate(zip(xs, ys, strict=True), job.done + 1):
            step, means, outputs = update(rule, flat, weights, means, number, x, y)
            flat -= step
            all_outputs.append(outputs)
    return np.array([flat, *means]), abs(np.concatenate(all_outputs)).max()
