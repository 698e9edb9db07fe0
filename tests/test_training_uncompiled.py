"""Short runs of dense classifiers, which `train` works out in NumPy."""

import numpy as np
import pytest
from pytest import approx

from helpers import training
from helpers.backend import keras
from helpers.training import loop, uncompiled
from tests.test_training import SGD, Adam, Dense, assert_same, seeded

X = np.random.default_rng(0).normal(size=(45, 300)).astype("float32")
Y = np.arange(45) % 4
SPARSE = "sparse_categorical_crossentropy"


def classifier(*hidden, last=None, optimizer=None, loss=SPARSE, given=None, **options):
    given = keras.Input((300,)) if given is None else given
    model = keras.Sequential([given, *hidden, last or Dense(4, "softmax")])
    model.compile(optimizer or SGD(0.05), loss, **options)
    return model


def fit_as_shuffled(model, x, y, epochs):
    """The losses of `fit`, given the examples in the orders that `train` draws from seed 0."""
    random, losses = np.random.default_rng(0), []
    for _ in range(epochs):
        rows = random.permutation(len(x))
        losses += model.fit(x[rows], y[rows], 10, shuffle=False, verbose=0).history["loss"]
    return losses


@pytest.fixture
def no_compiler(monkeypatch):
    monkeypatch.setattr(loop, "compiled", None)


PLAIN = {
    "softmax alone": classifier,
    "momentum": lambda: classifier(Dense(6, "tanh"), optimizer=SGD(0.02, momentum=0.8)),
    "adam": lambda: classifier(Dense(6, "relu"), optimizer=Adam(0.002)),
    "deep": lambda: classifier(
        Dense(6, "sigmoid"), Dense(5, "relu"), optimizer=Adam(0.01, 0.7, 0.9, epsilon=1e-3)
    ),
    "flattened": lambda: classifier(keras.layers.Flatten(), given=keras.Input((20, 15))),
}


@pytest.mark.parametrize("case", PLAIN)
def test_it_agrees_with_fit_and_takes_turns_with_it(case, no_compiler):
    ours, theirs = seeded(PLAIN[case]), seeded(PLAIN[case])
    x = X.reshape(-1, *ours.input_shape[1:])
    for _ in range(2):
        start = ours.get_weights()
        run = training.train(ours, x, Y[:, None], epochs=4, batch_size=10)
        assert run.loss == approx(fit_as_shuffled(theirs, x, Y, 4), abs=1e-5)
        assert_same(run.weights_of(0), start)
        assert_same(run.weights_of(4), theirs.weights)
        assert_same(ours.optimizer.variables, theirs.optimizer.variables)
        fit_as_shuffled(ours, x, Y, 1), fit_as_shuffled(theirs, x, Y, 1)
        assert_same(ours.weights, theirs.weights)


def test_a_clipped_probability_moves_nothing_as_in_keras(no_compiler):
    ours, theirs = seeded(classifier), seeded(classifier)
    x = X * np.where(np.arange(45) % 2, 1000, 1)[:, None].astype("float32")
    run = training.train(ours, x, Y, epochs=1, batch_size=10)
    assert run.loss == approx(fit_as_shuffled(theirs, x, Y, 1), rel=1e-5)
    assert_same(ours.weights, theirs.weights)


def test_it_has_the_start_and_the_shuffles_of_train_many():
    runs = training.train_many(PLAIN["adam"], X, Y, seeds=3, epochs=4, batch_size=10)
    run = training.train(seeded(PLAIN["adam"], 2), X, Y, epochs=4, batch_size=10, seed=2)
    assert_same(run.weights_of(4), runs.weights_of(2))


def test_parts_join_up_and_a_diverged_run_is_quiet(no_compiler, monkeypatch, recwarn):
    whole = training.train(seeded(PLAIN["adam"]), X, Y, epochs=600, batch_size=20)
    start = uncompiled.UncompiledLoop.__init__
    monkeypatch.setattr(
        uncompiled.UncompiledLoop,
        "__init__",
        lambda self, *given: start(self, *given) or setattr(self, "capacity", 7),
    )
    in_parts = training.train(seeded(PLAIN["adam"]), X, Y, epochs=600, batch_size=20)
    assert np.array_equal(whole.flat, in_parts.flat)
    wild = training.train(classifier(Dense(6, "relu"), optimizer=SGD(1e38)), X, Y, epochs=5)
    assert np.isnan(wild.loss[-1]) and not recwarn.list


def test_without_shuffles_the_arithmetic_is_kerass_own(monkeypatch):
    monkeypatch.setattr(uncompiled, "UncompiledLoop", None)
    ours, theirs = seeded(PLAIN["adam"]), seeded(PLAIN["adam"])
    training.train(ours, X, Y, epochs=50, batch_size=9, shuffle=False)
    theirs.fit(X, Y, epochs=50, batch_size=9, shuffle=False, verbose=0)
    assert_same(ours.weights, theirs.weights)


class Doubled(Dense):
    def call(self, x):
        return 2 * super().call(x)


NOT_PLAIN = {
    "no bias": lambda: classifier(last=Dense(4, "softmax", use_bias=False)),
    "frozen": lambda: classifier(Dense(6, "relu", trainable=False)),
    "regularizer": lambda: classifier(Dense(6, "relu", kernel_regularizer="l2")),
    "activity": lambda: classifier(Dense(6, "relu", activity_regularizer="l2")),
    "constraint": lambda: classifier(Dense(6, "relu", kernel_constraint="non_neg")),
    "low rank": lambda: classifier(Dense(6, "relu", lora_rank=2)),
    "half precision": lambda: classifier(Dense(6, "relu", dtype="mixed_bfloat16")),
    "whole inputs": lambda: classifier(given=keras.Input((300,), dtype="int32")),
    "activation": lambda: classifier(Dense(6, "leaky_relu")),
    "own layer": lambda: classifier(Doubled(6, "relu")),
    "dropout": lambda: classifier(keras.layers.Dropout(0.1)),
    "no softmax": lambda: classifier(last=Dense(4, "sigmoid")),
    "loss": lambda: classifier(loss="categorical_crossentropy"),
    "loss weight": lambda: classifier(loss_weights=2.0),
    "nesterov": lambda: classifier(optimizer=SGD(momentum=0.9, nesterov=True)),
    "amsgrad": lambda: classifier(optimizer=Adam(amsgrad=True)),
    "clipping": lambda: classifier(optimizer=Adam(clipnorm=1.0)),
    "decay": lambda: classifier(optimizer=Adam(weight_decay=0.1)),
    "accumulation": lambda: classifier(optimizer=SGD(gradient_accumulation_steps=2)),
    "rmsprop": lambda: classifier(optimizer="rmsprop"),
    "schedule": lambda: classifier(optimizer=SGD(keras.optimizers.schedules.CosineDecay(1, 9))),
}


@pytest.mark.parametrize("case", NOT_PLAIN)
def test_anything_else_is_left_to_keras(case):
    assert not uncompiled.suits(NOT_PLAIN[case](), X, 10, 4)


@pytest.mark.parametrize(
    "hidden, examples, batch_size, epochs, suits",
    [
        ([], 3500, 500, 40, True),  # Chapter 10's three.
        ([100], 3500, 100, 20, True),
        ([100], 35_000, 100, 10, True),
        ([200], 35_000, 100, 10, False),
        ([], 3500, 1, 2, False),
        ([100], 3500, 3500, 1, False),
        ([1000], 100, 10, 1, False),
        ([2], 100, 10, 1, False),
    ],
)
def test_only_short_runs_do_without_the_compiler(hidden, examples, batch_size, epochs, suits):
    layers = [Dense(size, "relu") for size in hidden]
    model = classifier(*layers, last=Dense(10, "softmax"), given=keras.Input((196,)))
    assert uncompiled.suits(model, np.empty((examples, 196)), batch_size, epochs) == suits
