"""Train the same network from many seeds."""

import os
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.backend import keras
from helpers.progress import progress
from helpers.training import checks
from helpers.training.compiling import settings
from helpers.training.loop import Loop, State, read_state
from helpers.training.snapshots import Snapshots, flat_weights, loss_program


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


def _design(model: keras.Model) -> Any:
    """What has to be the same in every model, because they all share one compiled loop."""
    return (
        [(weight.shape, weight.trainable) for weight in model.weights],
        [(name, getattr(value, "__code__", value)) for name, value in settings(model)],
        (type(model.optimizer), float(np.asarray(model.optimizer.learning_rate))),
    )


def train_many(
    build_model: Callable[[], keras.Model],
    x: ArrayLike,
    y: ArrayLike,
    *,
    seeds: int = 200,
    epochs: int,
    batch_size: int = 32,
) -> Runs:
    """Train a new model from `build_model()` for each of the seeds 0, 1, 2, ...

    Run `s` is what `keras.utils.set_random_seed(s)`, `build_model()` and `train(seed=s)` give.
    """
    seeds, epochs = checks.whole_number("seeds", seeds), checks.whole_number("epochs", epochs)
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
        for _, part, weights in loop.epochs(state, epochs, seed):
            loss[seed, done : done + len(part)], trained[seed] = part, weights[-1]
            done += len(part)
            if stop.is_set():
                return

    # Python builds the next model while other threads compile the loop and run it.
    with _own_random_state(), progress() as report, ThreadPoolExecutor(os.cpu_count()) as pool:
        first = build(0)
        x, y = checks.examples(first, x, y)
        design = _design(first)
        loop = Loop(first, x, y, batch_size, len(x))
        fresh_optimizer = read_state(first)[2]
        untrained, trained = np.zeros((2, seeds, first.count_params()), np.float32)
        loss = np.zeros((seeds, epochs), np.float32)
        measure = loss_program(first, trained, x, y)
        jobs: list[Future] = []

        def report_progress() -> None:
            report(f"Training: {sum(job.done() for job in jobs)} of {seeds} runs done")

        try:
            for seed in range(seeds):
                model = build(seed) if seed else first
                if seed and (model is first or _design(model) != design):
                    raise ValueError(
                        "build_model must build a new model each time, with the same layers and "
                        "optimizer settings. Only the starting weights may differ."
                    )
                untrained[seed] = flat_weights(model)
                trainable, frozen, optimizer = read_state(model)
                state = trainable, frozen, optimizer if model.optimizer.built else fresh_optimizer
                jobs.append(pool.submit(train_one, state, seed))
                report_progress()
            while wait(jobs, timeout=0.2).not_done:
                report_progress()
            for job in jobs:
                job.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    final_loss = np.array(measure.result()(trained, x, y), float)
    final_loss[~(np.isfinite(final_loss) & np.isfinite(trained).all(axis=1))] = np.inf
    return Runs(first, trained, final_loss, loss, Snapshots(first, untrained))
