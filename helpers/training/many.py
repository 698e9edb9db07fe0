"""Train the same network from many seeds."""

import hashlib
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import whole_number
from helpers.backend import keras
from helpers.progress import progress
from helpers.training import checks
from helpers.training.compiling import CORES
from helpers.training.loop import Loop
from helpers.training.snapshots import Snapshots, flat_weights, loss_program
from helpers.training.update import State, design, loss_trace, plain_settings, read_state

MOST_SEEDS = 100_000
MOST_NUMBERS = 250_000_000  # Of losses and weights, which is 1 GB.


@dataclass(repr=False, eq=False)
class Runs(Snapshots):
    """The trained weights from each seed, with seeds on the first axis of everything.

    `final_loss` is each trained network's loss on all the data, and infinite if it diverged.
    `loss` has a row of epoch losses for each seed, and `start` holds the untrained weights.
    """

    final_loss: np.ndarray
    loss: np.ndarray
    start: Snapshots

    def __repr__(self) -> str:
        return f"<{len(self.flat)} runs, median final loss {np.median(self.final_loss):.3g}>"


@contextmanager
def _own_random_state() -> Iterator[None]:
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


class _Starts:
    """Each seed's starting state. It refuses a model that would make the success rate untrue."""

    def __init__(self, first: keras.Model, loop: Loop) -> None:
        self.first, self.loop = first, loop
        self.fresh_optimizer = read_state(first)[2]
        self.rate = np.asarray(first.optimizer.learning_rate)
        self.plain = plain_settings(first)
        testing = loss_trace(first, *loop.batch, training=False)
        self.testing = None if testing == loop.design[0] else testing
        self.seen: dict[bytes, int] = {}

    def state(self, model: keras.Model, seed: int) -> State:
        if seed:
            self._same_design(model, seed)
        twin = self.seen.setdefault(hashlib.sha256(flat_weights(model).tobytes()).digest(), seed)
        # Among thousands of starts, a few can be equal by chance.
        if seed + 1 - len(self.seen) > seed // 100:
            raise ValueError(
                f"Seeds {twin} and {seed} start from exactly the same weights, so these runs would "
                "not be independent. Does build_model call set_random_seed, use an initializer or "
                "a layer that was made outside it or has a fixed seed, or set all weights by "
                "hand? Take that out: train_many sets each seed itself. To keep one start on "
                "purpose and vary only the shuffles, pass same_start=True."
            )
        trainable, frozen, optimizer = read_state(model)
        return trainable, frozen, optimizer if model.optimizer.built else self.fresh_optimizer

    def _same_design(self, model: keras.Model, seed: int) -> None:
        """All seeds share one compiled loop, and one model for their predictions."""
        if model is self.first:
            cause = "It returned the same model again."
        elif [each.shape for each in model.weights] != [each.shape for each in self.first.weights]:
            cause = f"Seed {seed} has other layer sizes than seed 0."
        elif np.asarray(model.optimizer.learning_rate) != self.rate:
            cause = f"Seed {seed} has another learning rate than seed 0."
        elif self.plain and plain_settings(model) == self.plain:
            return
        elif (own := design(model, *self.loop.batch))[0] != self.loop.design[0] or (
            self.testing and self.testing != loss_trace(model, *self.loop.batch, training=False)
        ):
            cause = (
                f"Seed {seed} has other layers, another loss or another constant than seed 0. "
                "Keep a random constant as a weight: keras.Variable(value, trainable=False)."
            )
        elif own != self.loop.design:
            cause = f"Seed {seed} has another optimizer, constraint or gradient than seed 0."
        else:
            return
        raise ValueError(
            "build_model must build a new model each time, and only the starting weights may "
            f"differ. {cause}"
        )


def train_many(
    build_model: Callable[[], keras.Model],
    x: ArrayLike,
    y: ArrayLike,
    *,
    seeds: int = 200,
    epochs: int,
    batch_size: int = 32,
    same_start: bool = False,
) -> Runs:
    """Train a new model from `build_model()` for each of the seeds 0, 1, 2, ...

    Run `s` is what `keras.utils.set_random_seed(s)`, `build_model()` and `train(seed=s)` give.
    With `same_start`, every run starts from seed 0's model, and only the shuffles differ.
    """
    seeds, epochs = whole_number("seeds", seeds, most=MOST_SEEDS), checks.epochs(epochs)
    if isinstance(build_model, keras.Model) or not callable(build_model):
        raise ValueError("Hand over the function that builds the model, without brackets.")
    stop = threading.Event()

    def build(seed: int) -> keras.Model:
        keras.utils.set_random_seed(seed)
        model = build_model()
        checks.trainable_model(model)
        if not model.built:
            checks.inputs(model, x)
        return model

    def train_one(state: State, seed: int) -> None:
        done = 0
        for _, part, weights in loop.epochs(state, epochs, np.random.default_rng(seed)):
            loss[seed, done : done + len(part)], trained[seed] = part, weights[-1]
            done += len(part)
            if stop.is_set():
                return

    # Python builds the next model while other threads compile the loop and run it.
    with _own_random_state(), progress() as report, ThreadPoolExecutor(CORES) as pool:
        first = build(0)
        x, y = checks.examples(first, x, y)
        if seeds * (epochs + 2 * first.count_params()) > MOST_NUMBERS:
            raise ValueError(
                f"{seeds:,} runs of {epochs:,} epochs with {first.count_params():,} weights each "
                "are too much to keep in memory. Use fewer seeds or epochs, or a smaller network."
            )
        loop = Loop(first, x, y, batch_size, len(x))
        if same_start and seeds > 1 and loop.batch_size == len(x):
            raise ValueError(
                "With the same start and all examples in one batch, every run would be the same. "
                f"Choose a batch_size below {len(x)}."
            )
        starts = _Starts(first, loop)
        untrained, trained = np.zeros((2, seeds, first.count_params()), np.float32)
        loss = np.zeros((seeds, epochs), np.float32)
        measure = loss_program(first, trained, x, y)
        jobs: list[Future] = []

        def report_progress() -> None:
            report(f"Training: {sum(job.done() for job in jobs)} of {seeds} runs done")

        try:
            for seed in range(seeds):
                model = first if same_start or not seed else build(seed)
                state = starts.state(model, 0 if same_start else seed)
                untrained[seed] = flat_weights(model)
                jobs.append(pool.submit(train_one, state, seed))
                report_progress()
            while wait(jobs, timeout=0.2).not_done:
                report_progress()
            for job in jobs:
                job.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    final_loss = np.array(measure(trained), float)
    final_loss[~(np.isfinite(final_loss) & np.isfinite(trained).all(axis=1))] = np.inf
    return Runs(first, trained, final_loss, loss, Snapshots(first, untrained))
