"""Train one model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import whole_number
from helpers.backend import keras
from helpers.progress import progress
from helpers.training import checks
from helpers.training.loop import Loop
from helpers.training.snapshots import Snapshots, flat_weights
from helpers.training.update import State, read_state, write_state

MOST_SNAPSHOTS = 10_000
MOST_SNAPSHOT_NUMBERS = 4_000_000

# Each model's own stream of shuffles, so that many short calls train as one long call does.
_shufflers: WeakKeyDictionary[keras.Model, np.random.Generator] = WeakKeyDictionary()


@dataclass(repr=False, eq=False)
class Run(Snapshots):
    """One training run, with snapshots from its start (epoch 0) to its end.

    `epochs` says when each snapshot was taken. `loss` has one value for every epoch: as in Keras's
    history, the mean over that epoch's batches, each taken before its update.
    """

    epochs: np.ndarray
    loss: np.ndarray

    def index_at(self, epoch: float) -> int:
        """The index of the last snapshot at or before `epoch`. Its own epoch is `epochs[index]`."""
        if not epoch >= 0:
            raise ValueError(f"epoch must be at least 0, not {epoch}.")
        return int(np.searchsorted(self.epochs, epoch, side="right")) - 1

    def __repr__(self) -> str:
        return f"<Run of {len(self.loss)} epochs, last loss {self.loss[-1]:.3g}>"


def _run(
    model: keras.Model,
    loop: Loop,
    start: tuple[State, np.ndarray],
    epochs: int,
    shuffler: np.random.Generator | None,
    after_each_part: Callable[[State, int], None] = lambda state, done: None,
) -> Run:
    state, first_weights = start
    room = max(1, min(MOST_SNAPSHOTS, MOST_SNAPSHOT_NUMBERS // first_weights.size))
    kept = np.append(np.arange(0, epochs, math.ceil(epochs / room)), epochs)
    snapshots, losses, done = [first_weights[None]], [], 0
    for reached, loss, weights in loop.epochs(state, epochs, shuffler):
        snapshots.append(weights[kept[(kept > done) & (kept <= done + len(loss))] - done - 1])
        losses.append(loss)
        done += len(loss)
        after_each_part(reached, done)
    return Run(model, np.concatenate(snapshots), kept, np.concatenate(losses))


def train(
    model: keras.Model,
    x: ArrayLike,
    y: ArrayLike,
    *,
    epochs: int,
    batch_size: int = 32,
    shuffle: bool = True,
    seed: int | None = None,
) -> Run:
    """Train the model and its optimizer as `model.fit` does, but sooner.

    The shuffles go on from the model's last call, unless a `seed` starts them afresh.
    After an interrupt the model keeps the epochs that were finished.
    """
    epochs = checks.epochs(epochs)
    x, y = checks.examples(model, x, y)
    if seed is not None:
        _shufflers[model] = np.random.default_rng(whole_number("seed", seed, 0))
    shuffler = _shufflers.setdefault(model, np.random.default_rng(0))
    with progress() as report:
        loop = Loop(model, x, y, batch_size, len(x))
        latest = read_state(model)

        def keep(state: State, done: int) -> None:
            nonlocal latest
            latest = state
            if done < epochs:
                report(f"Training: epoch {done} of {epochs}")

        try:
            start = latest, flat_weights(model)
            return _run(model, loop, start, epochs, shuffler if shuffle else None, keep)
        finally:
            write_state(model, latest)


def retrainer(
    model: keras.Model, x: ArrayLike, y: ArrayLike, *, epochs: int, batch_size: int = 32
) -> Callable[[float], Run]:
    """Return a function that trains from the model's present state with a given learning rate.

    Every call starts afresh with the same shuffles, and the model itself is left as it is.
    """
    epochs = checks.epochs(epochs)
    x, y = checks.examples(model, x, y)
    loop = Loop(model, x, y, batch_size, len(x))
    (trainable, frozen, optimizer), weights = read_state(model), flat_weights(model)
    is_rate = [variable is model.optimizer.learning_rate for variable in model.optimizer.variables]
    if not any(is_rate):
        raise ValueError("The optimizer follows a schedule, so its learning rate cannot be set.")

    def retrain(learning_rate: float) -> Run:
        changed = list(optimizer)
        changed[is_rate.index(True)] = np.float32(learning_rate)
        start = (trainable, frozen, changed), weights
        return _run(model, loop, start, epochs, np.random.default_rng(0))

    return retrain


def train_batches(model: keras.Model, x: ArrayLike, y: ArrayLike, batches: ArrayLike) -> np.ndarray:
    """Make one update for each row of example numbers in `batches`, and return their losses."""
    x, y = checks.examples(model, x, y)
    rows = np.asarray(batches)
    if rows.ndim != 2 or not rows.size or rows.min() < 0 or rows.max() >= len(x):
        raise ValueError(f"batches must be rows of example numbers from 0 to {len(x) - 1}.")
    loop = Loop(model, x, y, rows.shape[1], rows.shape[1])
    state, losses = read_state(model), []
    for done in range(0, len(rows), loop.capacity):
        state, loss, _ = loop.run(state, rows[done : done + loop.capacity])
        losses.append(loss)
    write_state(model, state)
    return np.concatenate(losses)
