import gc
import weakref
from functools import partial

import numpy as np
import pytest
from pytest import approx

from helpers import luck, plots, training
from helpers.backend import jax, keras
from helpers.data import mean_squared_error, sigmoid
from helpers.training import compiling, loop, many, one, snapshots, update

Dense, SGD, Adam = keras.layers.Dense, keras.optimizers.SGD, keras.optimizers.Adam
X = np.random.default_rng(0).normal(size=(23, 2))
Y = np.sin(X[:, 0]) + X[:, 1]
CLASSES = np.digitize(Y, [-0.5, 0.5])


class Gain(keras.layers.Layer):
    def build(self, shape):
        self.gain = self.add_weight(shape=(), initializer="ones", constraint="non_neg")

    def call(self, x):
        self.add_loss(0.01 * keras.ops.mean(x**2))
        return self.gain * x


def network(*layers, optimizer=None, loss="mse"):
    model = keras.Sequential([keras.Input((2,)), *(layers or [Dense(3, "tanh"), Dense(1)])])
    model.compile(optimizer or SGD(0.05), loss)
    return model


def seeded(build, seed=0):
    keras.utils.set_random_seed(seed)
    return build()


def assert_same(ours, theirs):
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(np.asarray(a), np.asarray(b), atol=1e-5, rtol=0)


LIKE_FIT = {
    "sgd": (network, Y),
    "momentum": (lambda: network(optimizer=SGD(0.02, momentum=0.9)), Y),
    "adam": (lambda: network(optimizer=Adam(0.01, clipnorm=1.0, weight_decay=0.01)), Y[:, None]),
    "schedule": (
        lambda: network(optimizer=SGD(keras.optimizers.schedules.ExponentialDecay(0.1, 50, 0.5))),
        Y,
    ),
    "frozen": (lambda: network(Dense(3, "tanh", trainable=False), Dense(1)), Y),
    "custom": (lambda: network(Dense(3, "tanh", kernel_regularizer="l2"), Gain(), Dense(1)), Y),
    "stateful": (
        lambda: network(
            Dense(3), keras.layers.BatchNormalization(), keras.layers.Dropout(0.2), Dense(1)
        ),
        Y,
    ),
    "dropout": (lambda: network(Dense(3, "relu"), keras.layers.Dropout(0.2), Dense(1)), Y),
    "summed": (lambda: network(loss=keras.losses.MeanSquaredError("sum"), optimizer=SGD(0.01)), Y),
    "large": (
        lambda: network(Dense(130, "tanh", kernel_regularizer="l2"), Dense(130), Dense(2)),
        X,
    ),
    "binary": (lambda: network(Dense(1, "sigmoid"), loss="binary_crossentropy"), Y > 0),
    "sparse": (
        lambda: network(Dense(3, "softmax"), loss="sparse_categorical_crossentropy"),
        CLASSES,
    ),
    "one-hot": (
        lambda: network(Dense(3, "softmax"), loss="categorical_crossentropy"),
        np.eye(3)[CLASSES],
    ),
}


@pytest.mark.parametrize("case", LIKE_FIT)
def test_it_agrees_with_fit_on_ragged_batches(case):
    build, y = LIKE_FIT[case]
    ours, theirs = seeded(build), seeded(build)
    run = training.train(ours, X, y, epochs=50, batch_size=9, shuffle=False)
    history = theirs.fit(X, y.astype(float), epochs=50, batch_size=9, shuffle=False, verbose=0)
    assert_same(ours.weights, theirs.weights)
    assert_same(ours.optimizer.variables, theirs.optimizer.variables)
    assert run.loss == approx(history.history["loss"], abs=1e-5)
    assert_same(training.predict(ours, X), theirs.predict(X, verbose=0).squeeze())


@pytest.mark.parametrize("extra", [keras.layers.MaxPooling2D, keras.layers.BatchNormalization])
def test_a_convolutional_network_agrees_with_fit(extra, monkeypatch):
    images = np.random.default_rng(0).random((23, 6, 6))

    def build():
        layers = [keras.layers.Conv2D(2, 3), extra(), keras.layers.Flatten(), Dense(3, "softmax")]
        model = keras.Sequential([keras.Input((6, 6, 1)), *layers])
        model.compile(SGD(0.05), "sparse_categorical_crossentropy")
        return model

    ours, theirs = seeded(build), seeded(build)
    plan = {"epochs": 3, "batch_size": 9, "shuffle": False}
    run = training.train(ours, images, CLASSES, **plan)
    history = theirs.fit(images[..., None], CLASSES, verbose=0, **plan)
    assert_same(run.weights_of(3), theirs.weights)
    assert_same(ours.weights, theirs.weights)
    assert run.loss == approx(history.history["loss"], abs=1e-5)
    monkeypatch.setattr(snapshots, "_part_size", lambda x: 12)
    assert_same(run.predict(images)[-1], theirs(images[..., None]))
    runs = training.train_many(build, images, CLASSES, seeds=2, epochs=2, batch_size=9)
    right = runs.predict(images)[:, np.arange(23), CLASSES]
    assert runs.final_loss == approx(-np.log(right).mean(axis=1), rel=1e-5)


def test_only_batches_of_independent_rows_are_padded():
    padded = {case for case, (build, _) in LIKE_FIT.items() if update.can_pad(build())}
    assert set(LIKE_FIT) - padded == {"custom", "stateful", "summed"}
    assert not update.can_pad(network(Dense(1, lambda z: z - z.mean())))
    assert not update.can_pad(network(Dense(1, activity_regularizer="l2")))
    assert not update.can_pad(network(loss=lambda y, answers: abs(y - answers).max()))


def test_fit_and_train_can_take_turns():
    ours, theirs = (seeded(lambda: network(optimizer=Adam(0.01))) for _ in range(2))
    for _ in range(2):
        training.train(ours, X, Y, epochs=2, shuffle=False)
        ours.fit(X, Y, epochs=2, shuffle=False, verbose=0)
    theirs.fit(X, Y, epochs=8, shuffle=False, verbose=0)
    assert_same(ours.weights, theirs.weights)


def test_the_seed_decides_the_shuffles():
    first, again, other = (
        training.train(seeded(network), X, Y, epochs=5, batch_size=9, seed=seed).loss
        for seed in (1, np.int64(1), 2)
    )
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_snapshots_are_thinned_and_run_from_start_to_end():
    model = network()
    start = model.get_weights()
    run = training.train(model, X, Y, epochs=20_001)
    assert run.loss.shape == (20_001,) and len(run.epochs) <= one.MOST_SNAPSHOTS + 1
    assert (run.epochs[0], run.epochs[-1]) == (0, 20_001)
    assert_same(run.weights_of(0), start)
    assert_same(run.weights_of(-1), model.weights)
    # With one batch, an epoch's loss is that of the weights before it.
    assert mean_squared_error(run.predict(X)[40], Y) == approx(run.loss[run.epochs[40]], rel=1e-3)


def test_a_replay_finds_the_snapshot_of_an_epoch(monkeypatch):
    every = training.train(seeded(network), X, Y, epochs=3000)
    assert np.array_equal(every.epochs, np.arange(3001)) and every.index_at(200) == 200
    monkeypatch.setattr(one, "MOST_SNAPSHOTS", 450)
    thinned = training.train(seeded(network), X, Y, epochs=3000)
    found = [thinned.index_at(epoch) for epoch in (0, 6, 7, 200, 3000, 9999)]
    assert list(thinned.epochs[found]) == [0, 0, 7, 196, 3000, 3000]
    assert_same(thinned.weights_of(found[3]), every.weights_of(196))


def change_activation(model):
    model.layers[0].activation = keras.activations.relu


def freeze(model):
    model.layers[0].trainable = False
    model.compile(SGD(0.05), "mse")


@pytest.mark.parametrize(
    "change",
    [
        change_activation,
        freeze,
        lambda model: setattr(model.optimizer, "clipvalue", 0.01),
        lambda model: setattr(model.layers[0].kernel, "constraint", keras.constraints.NonNeg()),
        lambda model: model.compile(model.optimizer, "mae"),
        lambda model: setattr(model.optimizer, "learning_rate", 0.2),
    ],
)
def test_an_edited_model_is_never_stale(change):
    ours, theirs = seeded(network), seeded(network)
    training.train(ours, X, Y, epochs=1, shuffle=False)
    theirs.set_weights(ours.get_weights())
    change(ours), change(theirs)
    training.train(ours, 2 * X, -Y, epochs=3, shuffle=False)
    theirs.fit(2 * X, -Y, epochs=3, shuffle=False, verbose=0)
    assert_same(ours.weights, theirs.weights)


def test_a_constant_inside_an_activation_is_never_stale():
    table = np.ones(5000, "float32")

    def activation(z):
        return z * keras.ops.sum(keras.ops.tanh(z[..., None] * table), axis=-1) / 5000

    losses = []
    for middle in (1, -4000):
        table = table.copy()
        table[1000:4000] = middle
        model = seeded(lambda: network(Dense(1, activation)))
        expected = mean_squared_error(np.asarray(model(X)), Y)
        losses.append(training.train(model, X, Y, epochs=1).loss[0])
        assert losses[-1] == approx(expected, rel=1e-3)
    assert losses[0] != approx(losses[1], rel=0.01)


def test_predict_follows_any_edit_to_a_nested_layer():
    table, inner, scale = np.ones(3, "float32"), Dense(3, "tanh"), keras.layers.Rescaling(1.0)
    model = network(
        keras.Sequential([keras.Sequential([inner, scale]), Dense(3, lambda z: z * table)])
    )
    edits = [
        lambda: None,
        lambda: setattr(inner, "activation", keras.activations.relu),
        lambda: setattr(scale, "scale", [1.0, 2.0, 3.0]),
        lambda: table.fill(2),
    ]
    for edit in edits:
        edit()
        assert_same(training.predict(model, X), model(X))


def test_predict_is_not_in_training_mode():
    class Noisy(keras.layers.Layer):
        def call(self, x, training=True):
            return x + 1 if training else x

    class Bare(keras.Model):
        def call(self, x):
            return 2 * x

    assert_same(training.predict(network(Noisy()), X), X)
    assert_same(training.predict(Bare(), X), 2 * X)


def with_gradient(factor):
    @jax.custom_jvp
    def same(z):
        return z

    same.defjvp(lambda z, change: (z[0], factor * change[0]))
    return network(Dense(1, same))


def test_a_hand_written_gradient_is_never_stale():
    moving, stuck = (training.train(with_gradient(f), X, Y, epochs=2).loss for f in (1.0, 0.0))
    assert moving[1] < 0.99 * moving[0] and stuck[1] == approx(stuck[0])


def test_a_rebuilt_model_is_compiled_once_and_only_its_loss_is_traced_again(monkeypatch):
    def build():
        return network(Dense(3, "relu"), Dense(1), optimizer=Adam())

    training.train(build(), X, Y, epochs=1)
    programs = set(compiling._programs)
    monkeypatch.setattr(Adam, "stateless_apply", None)
    training.train(build(), X, Y, epochs=2)
    assert set(compiling._programs) == programs


@pytest.mark.parametrize(
    "width, examples, batch_size, light",
    [(8, 10_000, 20, True), (256, 200, 200, True), (256, 4096, 256, False), (2000, 500, 1, False)],
)
def test_light_code_is_only_for_work_that_it_keeps_up_with(
    width, examples, batch_size, light, monkeypatch
):
    chosen = []
    monkeypatch.setattr(loop, "compiled", lambda *given, light: chosen.append(light))
    x = np.zeros((examples, 2), "float32")
    loop.Loop(network(Dense(width, "tanh"), Dense(2)), x, x, batch_size, examples)
    assert chosen == [light]


def test_a_trained_model_can_be_freed():
    model = network()
    training.train(model, X, Y, epochs=1).predict(X)
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


class OwnStep(keras.Sequential):
    def train_step(self, state, data):
        return super().train_step(state, data)


def own_step():
    model = OwnStep([keras.Input((2,)), Dense(1)])
    model.compile("sgd", "mse")
    return model


def frozen_without_compile():
    model = network()
    training.train(model, X, Y, epochs=1)
    model.layers[0].trainable = False
    return model


@pytest.mark.parametrize(
    "build, changes, words",
    [
        (lambda: keras.Sequential([Dense(1)]), {}, "not compiled"),
        (own_step, {}, "train_step"),
        (lambda: network(optimizer=SGD(use_ema=True)), {}, "use_ema"),
        (lambda: network(Dense(1, trainable=False)), {}, "frozen"),
        (frozen_without_compile, {}, "compile again"),
        (network, {"x": X.T}, "one row for each example"),
        (network, {"y": Y[1:]}, "23 examples, but y has 22"),
        (network, {"y": X}, "y has shape"),
        (network, {"y": np.where(np.arange(23) == 4, np.nan, Y)}, "NaN.*row 4"),
        (network, {"x": [["a", "b"]]}, "array of real numbers"),
        (network, {"y": np.ma.masked_equal(np.r_[Y[1:], -999], -999)}, "masked.*row 22"),
        (LIKE_FIT["sparse"][0], {"y": CLASSES + 1}, "from 0 to 2, but row .* has 3"),
        (LIKE_FIT["sparse"][0], {"y": np.eye(3)[CLASSES]}, "one class number"),
        (LIKE_FIT["one-hot"][0], {"y": CLASSES}, "one class number"),
        (network, {"epochs": 0}, "at least 1"),
        (network, {"epochs": 10**30}, "epochs can be at most"),
        (LIKE_FIT["binary"][0], {"y": np.sign(Y)}, "from 0 to 1"),
        (network, {"batch_size": 2.5}, "whole number"),
    ],
)
def test_plain_refusals(build, changes, words):
    with pytest.raises(ValueError, match=words):
        training.train(build(), **{"x": X, "y": Y, "epochs": 1} | changes)


def test_an_interrupt_keeps_the_finished_epochs(monkeypatch):
    real_run, calls = loop.Loop.run, []

    def interrupted(self, state, order):
        if calls:
            raise KeyboardInterrupt
        calls.append(len(order))
        return real_run(self, state, order)

    ours, theirs = seeded(network), seeded(network)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop.Loop, "run", interrupted)
        training.train(ours, X, Y, epochs=10**6)
    assert np.isfinite(ours.predict(X, verbose=0)).all()
    training.train(ours, X, Y, epochs=3)
    training.train(theirs, X, Y, epochs=calls[0] + 3)
    assert_same(ours.weights, theirs.weights)


def test_a_retrainer_starts_afresh_and_leaves_the_model_alone():
    model = seeded(network)
    start = model.get_weights()
    retrain = training.retrainer(model, X, Y, epochs=5, batch_size=9)
    retrain(1)
    fresh = seeded(lambda: network(optimizer=SGD(0.1)))
    assert retrain(0.1).loss == approx(training.train(fresh, X, Y, epochs=5, batch_size=9).loss)
    assert_same(model.weights, start)


def test_train_batches_makes_one_update_for_each_row():
    ours, theirs = seeded(network), seeded(network)
    batches = [[0, 5], [7, 7], [22, 1]]
    assert training.train_batches(ours, X, Y, batches).shape == (3,)
    for rows in batches:
        theirs.train_on_batch(X[rows], Y[rows])
    assert_same(ours.weights, theirs.weights)


def test_each_of_many_runs_is_the_single_run_of_its_seed():
    runs = training.train_many(network, X, Y, seeds=6, epochs=600, batch_size=9)
    assert runs.final_loss.shape == (6,) and runs.predict(X[:4]).shape == (6, 4)
    assert len(set(runs.final_loss)) == 6
    model = seeded(network, 4)
    assert_same(runs.start.weights_of(4), model.weights)
    run = training.train(model, X, Y, epochs=600, batch_size=9, seed=4)
    assert runs.loss[4] == approx(run.loss)
    assert runs.final_loss[4] == approx(mean_squared_error(runs.predict(X)[4], Y), rel=1e-4)


def test_a_diverged_seed_is_a_failure_and_spoils_no_other():
    sizes = iter([1, 1e30, 1])

    def build():
        model = network(Dense(3), Dense(1))
        size = next(sizes)
        model.set_weights([weight * size for weight in model.get_weights()])
        return model

    runs = training.train_many(build, X, Y, seeds=3, epochs=50)
    assert list(runs.final_loss < 1) == [True, False, True] and runs.final_loss[1] == np.inf


def with_constant(value):
    x = keras.Input((2,))
    model = keras.Model(x, Dense(1)(x * value))
    model.compile("sgd", "mse")
    return model


class ShiftAfterTraining(keras.layers.Layer):
    def __init__(self, shift):
        super().__init__()
        self.shift = shift

    def call(self, x, training=False):
        return x if training else x + self.shift


@pytest.mark.parametrize(
    "build, words",
    [
        (lambda n: network(optimizer=SGD(0.1 * n)), "learning rate"),
        (lambda n: network(keras.layers.Rescaling([1, n]), Dense(1)), "constant"),
        (lambda n: network(keras.layers.Dropout(0.1 * n), Dense(1)), "constant"),
        (lambda n: network(Dense(1, ["relu", "tanh"][n - 1])), "other layers"),
        (lambda n: network(Dense(1, kernel_regularizer=keras.regularizers.L2(n))), "constant"),
        (lambda n: network(optimizer=Adam(beta_1=0.1 * n)), "optimizer"),
        (
            lambda n: network(optimizer=SGD(keras.optimizers.schedules.CosineDecay(1, n))),
            "optimizer",
        ),
        (lambda n: network(Dense(1, kernel_constraint=keras.constraints.MaxNorm(n))), "constraint"),
        (lambda n: with_gradient(float(n)), "gradient"),
        (lambda n: network(Dense(n), Dense(1)), "layer sizes"),
        (lambda n: network(loss=["mse", "mae"][n - 1]), "another loss"),
        (lambda n: network(Dense(1, lambda z: z * (1 + n * 1e-6))), "constant"),
        (lambda n: network(Dense(1, jax.jit(lambda z: z @ np.full((1, 1), n)))), "constant"),
        (lambda n: with_constant(np.array([1, n], "float32")), "constant"),
        (lambda n: network(Dense(1), ShiftAfterTraining(n)), "constant"),
    ],
)
def test_many_runs_refuse_one_late_model_that_differs(build, words):
    settings = iter([1, 1, 1, 2])
    with pytest.raises(ValueError, match=f"new model each time.*Seed 3 .*{words}"):
        training.train_many(lambda: build(next(settings)), X, Y, seeds=4, epochs=1)


def test_plain_models_are_compared_without_tracing_each_seed(monkeypatch):
    monkeypatch.setattr(many, "design", None)
    assert len(set(training.train_many(network, X, Y, seeds=3, epochs=1).final_loss)) == 3


def test_a_random_constant_kept_as_a_weight_is_each_seeds_own():
    class RandomGain(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.gain = keras.Variable(keras.random.uniform(()), trainable=False)

        def call(self, x):
            return self.gain * x

    def build():
        return network(RandomGain(), Dense(1))

    runs = training.train_many(build, X, Y, seeds=3, epochs=5)
    run = training.train(seeded(build, 2), X, Y, epochs=5, seed=2)
    assert_same(runs.predict(X, 2), run.predict(X, -1))


def test_many_runs_refuse_copies_of_one_start():
    shared, same = keras.initializers.GlorotUniform(), network()
    for build, words in [
        (lambda: seeded(network), "Seeds 0 and 1 .*set_random_seed"),
        (lambda: network(Dense(1, kernel_initializer=shared)), "initializer"),
        (lambda: same, "same model again"),
    ]:
        with pytest.raises(ValueError, match=words):
            training.train_many(build, X, Y, seeds=50, epochs=1)


def test_only_the_shuffles_can_vary_on_purpose():
    runs = training.train_many(network, X, Y, seeds=3, epochs=5, batch_size=9, same_start=True)
    assert (runs.start.flat == runs.start.flat[0]).all() and len(set(runs.final_loss)) == 3
    run = training.train(seeded(network), X, Y, epochs=5, batch_size=9, seed=2)
    assert runs.loss[2] == approx(run.loss)
    with pytest.raises(ValueError, match="batch_size below 23"):
        training.train_many(network, X, Y, seeds=3, epochs=5, same_start=True)


@pytest.mark.parametrize(
    "seeds, epochs, words",
    [(10**12, 1, "seeds can be"), (2, 1e30, "epochs can be"), (10**4, 10**6, "fewer seeds")],
)
def test_absurd_sizes_are_refused(seeds, epochs, words):
    with pytest.raises(ValueError, match=words):
        training.train_many(network, X, Y, seeds=seeds, epochs=epochs)


@pytest.mark.parametrize("draw", [luck.browse, partial(luck.report, goal=0.1)])
def test_pictures_say_what_they_cannot_draw(draw):
    def two_answers():
        model = keras.Sequential([keras.Input((1,)), Dense(2)])
        model.compile("sgd", "mse")
        return model

    runs = training.train_many(network, X, Y, seeds=2, epochs=1)
    for arguments, words in [
        ((runs, X, Y), "x has 2 inputs"),
        ((runs, X, Y[1:]), "y has 22"),
        ((training.train_many(two_answers, Y, X, seeds=2, epochs=1), Y, X), "2 outputs"),
        ((training.train(network(), X, Y, epochs=1), X, Y), "result of train_many"),
    ]:
        with pytest.raises(ValueError, match=words):
            draw(*arguments)


def test_a_spread_of_counts_or_accuracies():
    counts, accuracies = plots.axes(2)
    results = {"quick": [50, 200, 400, np.inf], "stuck": [np.inf, np.nan]}
    luck.spread(counts, results, limits=(100, 3000), failed="unfinished", medians="{:.0f}")
    assert [text.get_text() for text in counts.texts] == ["300\n(1 unfinished)", "(2 unfinished)"]
    assert list(counts.lines[0].get_xdata()) == [100, 200, 400, np.inf]
    for log in True, False:
        luck.spread(plots.axes(), {"none": [np.inf]}, log=log)
    luck.spread(accuracies, {"a": [0, 93]}, label="accuracy (%)", log=False)
    assert (accuracies.get_xscale(), accuracies.get_xlabel()) == ("linear", "accuracy (%)")
    for bad, words in [({"a": [-1, 1]}, "log=False"), ([1, 2], "name"), ({"a": []}, "name")]:
        with pytest.raises(ValueError, match=words):
            luck.spread(counts, bad)


def test_pictures_of_runs_that_all_diverged(panels):
    def build():
        model = keras.Sequential([Dense(1)])
        model.compile(SGD(100.0), "mse")
        return model

    runs = training.train_many(build, Y, Y, seeds=3, epochs=100)
    luck.report(runs, Y, Y, goal=0.01)
    luck.browse(runs, Y, Y)
    assert "diverged" in panels[0].set("rank (1 is best)", 3)


def test_a_single_run_has_a_single_rank(panels):
    def build():
        model = keras.Sequential([Dense(1)])
        model.compile(SGD(), "mse")
        return model

    luck.browse(training.train_many(build, Y, Y, seeds=1, epochs=2), Y, Y)
    assert panels[0].controls["rank (1 is best)"].max == 1
    assert panels[0].live.caption.startswith("Rank 1 of 1 ")


@pytest.mark.parametrize("activation", [np.tanh, sigmoid, lambda z: z if z.sum() else -z])
def test_an_activation_that_keras_cannot_follow_is_named_as_the_cause(activation):
    def build():
        return network(Dense(3, activation), Dense(1))

    with pytest.raises(ValueError, match="name in quotes"):
        training.train_many(build, X, Y, seeds=2, epochs=2)
    with pytest.raises(ValueError, match="name in quotes"):
        training.train(build(), X, Y, epochs=2)


def test_the_success_rate_has_wilsons_interval():
    rate = luck.success_rate(np.arange(100) < 10)
    assert (rate.share, rate.low, rate.high) == approx((0.1, 0.0552, 0.1744), abs=1e-4)
    assert repr(luck.success_rate([False] * 200)) == "0 of 200 (0%; likely 0% to 2%)"


def test_a_loop_of_single_epochs_goes_on_to_new_shuffles():
    whole, in_parts, with_seed = (seeded(network) for _ in range(3))
    training.train(whole, X, Y, epochs=4, batch_size=5)
    training.train(with_seed, X, Y, epochs=4, batch_size=5, seed=0)
    for _ in range(4):
        in_parts.compile(SGD(0.05), "mse")  # As for a rate that changes by hand.
        training.train(in_parts, X, Y, epochs=1, batch_size=5)
    assert_same(in_parts.get_weights(), whole.get_weights())
    assert_same(with_seed.get_weights(), whole.get_weights())


def test_a_seed_starts_the_shuffles_afresh():
    model = seeded(network)
    start = model.get_weights()
    first = training.train(model, X, Y, epochs=2, batch_size=5, seed=3)
    model.set_weights(start)
    assert_same(training.train(model, X, Y, epochs=2, batch_size=5, seed=3).loss, first.loss)


def classifier():
    model = keras.Sequential([keras.Input((2,)), Dense(200, "relu"), Dense(3, "softmax")])
    model.compile(Adam(0.01), "sparse_categorical_crossentropy")
    return model


def test_a_classifier_trains_alone_exactly_as_among_many():
    runs = training.train_many(classifier, X, CLASSES, seeds=2, epochs=30, batch_size=5)
    run = training.train(seeded(classifier, 1), X, CLASSES, epochs=30, batch_size=5, seed=1)
    np.testing.assert_array_equal(run.flat[-1], runs.flat[1])


@pytest.mark.parametrize("batch_size", [5, len(X)])
def test_a_loss_set_on_the_model_itself_is_followed(batch_size):
    def build():
        model = classifier()
        usual = model.compute_loss
        model.compute_loss = lambda x, y, y_pred, sample_weight=None, training=True: (
            usual(x, y, y_pred, sample_weight) + keras.ops.sum(y_pred[:, 0])
        )
        return model

    options = {"epochs": 2, "batch_size": batch_size, "shuffle": batch_size == len(X)}
    history = seeded(build).fit(X, CLASSES, verbose=0, **options).history
    assert training.train(seeded(build), X, CLASSES, **options).loss == approx(
        history["loss"], 1e-4
    )
