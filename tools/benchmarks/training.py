"""`train` and `train_many` beside Keras's `fit` and scikit-learn, each set-up in a new process.

Arguments choose the set-ups whose names contain them: `python -m tools.benchmarks.training digits`.
"""

import math
import multiprocessing
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPRegressor

from helpers import training
from helpers.backend import keras
from helpers.training import compiling


class SetUp(NamedTuple):
    sizes: tuple[int, ...]
    activation: str
    points: int
    batch_size: int
    epochs: int


SET_UPS = {
    "chapter 1": SetUp((1, 1), "sigmoid", 60, 5, 200),
    "chapter 2": SetUp((1, 3), "sigmoid", 500, 5, 300),
    "chapter 3": SetUp((2, 2, 1), "relu", 4, 4, 1000),
    "chapter 4": SetUp((1, 20), "tanh", 200, 20, 300),
    "chapter 4, two layers": SetUp((1, 10, 10), "tanh", 200, 20, 300),
    "chapter 6": SetUp((4,), "relu", 150, 150, 200),
    "chapter 6, multiples of 3": SetUp((4, 32, 32), "relu", 150, 150, 500),
    "chapter 8": SetUp((1, 1), "sigmoid", 100, 20, 600),
    "other, ragged": SetUp((3, 12, 6), "relu", 333, 16, 150),
    "other, wide": SetUp((8, 64, 64), "tanh", 2000, 64, 40),
    "chapter 4, 10 times the points": SetUp((1, 20), "tanh", 2000, 20, 300),
}


class Classifier(NamedTuple):
    """Ten classes, with sparse cross-entropy."""

    shape: tuple[int, ...]
    hidden: Callable[[], list[keras.Layer]]
    points: int
    epochs: int
    batch_size: int = 64
    optimizer: str = "adam"


def dense(*sizes: int) -> Callable[[], list[keras.Layer]]:
    return lambda: [keras.layers.Dense(size, "relu") for size in sizes]


def convolutions(first: int, second: int) -> Callable[[], list[keras.Layer]]:
    return lambda: [
        keras.layers.Conv2D(first, 3, activation="relu"),
        keras.layers.MaxPooling2D(),
        keras.layers.Conv2D(second, 3, activation="relu"),
        keras.layers.Flatten(),
    ]


def normalised() -> list[keras.Layer]:
    return [keras.layers.Dense(256, "gelu"), keras.layers.BatchNormalization()]


CLASSIFIERS = {
    "chapter 10, ten neurons": Classifier((196,), dense(), 3500, 40, 500, "sgd"),
    "chapter 10, hidden layer": Classifier((196,), dense(100), 3500, 20, 100),
    "chapter 10, with copies": Classifier((196,), dense(100), 35_000, 10, 100),
    "digits, softmax": Classifier((196,), dense(), 4000, 15),
    "digits, 64 ReLU": Classifier((196,), dense(64), 4000, 15),
    "digits, 64 ReLU, 20,000 rows": Classifier((196,), dense(64), 20_000, 8),
    "digits, 784 inputs, softmax": Classifier((784,), dense(), 4000, 15),
    "digits, 784 inputs, 64 ReLU": Classifier((784,), dense(64), 4000, 15),
    "digits, two convolutions": Classifier((14, 14, 1), convolutions(8, 16), 20_000, 4),
    "other, 64 ReLU, no short batch": Classifier((196,), dense(64), 4096, 15),
    "larger, 784-512-256-10": Classifier((784,), dense(512, 256), 10_000, 5),
    "larger, batch normalisation": Classifier((784,), normalised, 10_000, 5),
    "larger, convolutions": Classifier((28, 28, 1), convolutions(32, 64), 4000, 2),
    "larger, LSTM": Classifier((28, 28), lambda: [keras.layers.LSTM(32)], 4000, 5),
}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(name: str) -> list[float]:
    sizes, activation, points, batch_size, epochs = SET_UPS[name]
    x = np.random.default_rng(0).uniform(-2, 2, (points, sizes[0]))
    y = np.sin(2 * x).sum(axis=1)
    plan = {"epochs": epochs, "batch_size": batch_size}

    def build(steps: int = 1) -> keras.Model:
        hidden = [keras.layers.Dense(size, activation) for size in sizes[1:]]
        model = keras.Sequential([keras.Input(sizes[:1]), *hidden, keras.layers.Dense(1)])
        model.compile(keras.optimizers.Adam(0.01), "mse", steps_per_execution=steps)
        return model

    def fit(model: keras.Model) -> float:
        return seconds(lambda: model.fit(x, y, verbose=0, **plan))

    def train(model: keras.Model) -> float:
        return seconds(lambda: training.train(model, x, y, epochs=epochs, batch_size=batch_size))

    def one_round() -> list[float]:
        peer = MLPRegressor(
            hidden_layer_sizes=sizes[1:],
            activation=activation.replace("sigmoid", "logistic"),
            batch_size=batch_size,
            learning_rate_init=0.01,
            max_iter=epochs,
            n_iter_no_change=epochs,
        )
        grouped, ours = build(math.ceil(points / batch_size)), build()
        compiling._programs.clear()
        times = [fit(grouped), fit(grouped), seconds(lambda: peer.fit(x, y))]
        return [*times, train(ours), train(ours)]

    warnings.simplefilter("ignore")
    build().fit(x, y, verbose=0)  # Neither side pays for JAX's first start.
    one = [statistics.median(each) for each in zip(*(one_round() for _ in range(3)), strict=True)]
    compiling._programs.clear()
    many = seconds(lambda: training.train_many(build, x, y, epochs=epochs, batch_size=batch_size))
    return [*one, fit(build()), many]


def measure_classifier(name: str) -> list[float]:
    shape, hidden, points, epochs, batch, optimizer = CLASSIFIERS[name]
    random = np.random.default_rng(0)
    x, y = random.random((points, *shape), np.float32), random.integers(0, 10, points)

    def build(steps: int = 1) -> keras.Model:
        model = keras.Sequential([keras.Input(shape), *hidden(), keras.layers.Dense(10, "softmax")])
        model.compile(optimizer, "sparse_categorical_crossentropy", steps_per_execution=steps)
        return model

    def fit(model: keras.Model) -> float:
        return seconds(lambda: model.fit(x, y, epochs=epochs, batch_size=batch, verbose=0))

    def train(model: keras.Model) -> float:
        return seconds(lambda: training.train(model, x, y, epochs=epochs, batch_size=batch))

    def one_round() -> list[float]:
        grouped, ours = build(math.ceil(points / batch)), build()
        compiling._programs.clear()
        return [fit(build()), fit(grouped), fit(grouped), train(ours), train(ours)]

    build().fit(x[:8], y[:8], verbose=0)  # Neither side pays for JAX's first start.
    return [statistics.median(each) for each in zip(*(one_round() for _ in range(3)), strict=True)]


def table(names: list[str], work: Callable[[str], list[float]], columns: list[str]) -> None:
    if names:
        print(f"\n| Seconds | {' | '.join(columns)} |\n" + "|---" * (1 + len(columns)) + "|")
    for name in names:
        with multiprocessing.get_context("spawn").Pool(1) as process:
            times = " | ".join(f"{each:.3g}" for each in process.apply(work, [name]))
        print(f"| {name} | {times} |", flush=True)


def main(*wanted: str) -> None:
    small, large = (
        [name for name in names if any(part in name for part in wanted or [""])]
        for names in (SET_UPS, CLASSIFIERS)
    )
    if not small and not large:
        sys.exit(f"No such set-up. There are: {'; '.join([*SET_UPS, *CLASSIFIERS])}.")
    plain, grouped, ours = "plain `fit`", ["grouped `fit`", "again"], ["`train`", "again"]
    table(small, measure, [*grouped, "scikit-learn", *ours, plain, "200 seeds"])
    table(large, measure_classifier, [plain, *grouped, *ours])


if __name__ == "__main__":
    main(*sys.argv[1:])
