"""The lab without its widgets: training, changes, the timeline, diagnosis and export."""

import os
import pickle
import re
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from helpers import planes
from helpers.backend import keras
from helpers.lab import Lab, compiled, export, loop, timeline
from helpers.lab.features import FEATURES
from helpers.lab.settings import CHOICES

PLAIN = {"optimizer": "SGD", "batch_size": 1}
NOISY = {"points": 20, "noise": 0.4, "neurons": 64}


def unexplained(lab):
    return lab.loss / lab.examples.baseline


def assert_it_trains_as_fit_does(settings):
    lab = Lab(**settings)
    chosen, size = lab.settings, lab.settings.batch_size
    for kernel in lab.timeline.now.weights[::2]:
        kernel *= 1.01  # Each kink starts on an example, where rounding would decide the slope.
    plain = export.plain_model(chosen, lab.timeline.now.weights)
    for layer in plain.layers:
        layer.kernel.regularizer = keras.regularizers.L2(chosen.penalty)
    loss = {
        0: "mse",
        2: keras.losses.BinaryCrossentropy(from_logits=True),
        3: keras.losses.CategoricalCrossentropy(from_logits=True),
    }
    optimizer = {
        "sgd": keras.optimizers.SGD(0.01),
        "momentum": keras.optimizers.SGD(0.01, momentum=0.9),
        "adam": keras.optimizers.Adam(0.01),
    }
    plain.compile(optimizer[chosen.optimizer], loss[len(lab.classes)])
    plain.fit(*lab.examples.stream(0, 0, 30 * size), batch_size=size, shuffle=False, verbose=0)
    for has_jax in True, False:
        with mock.patch.object(loop, "HAS_JAX", has_jax):
            reached = lab.rewind(0).train(30, 7).timeline.now.weights
        ours = export.plain_model(chosen, reached).get_weights()
        for mine, theirs in zip(ours, plain.get_weights(), strict=True):
            assert mine == approx(theirs, abs=1e-4)


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "adam", "activation": "tanh"},
        {"optimizer": "sgd", "activation": "relu", "bias": False},
        {"optimizer": "momentum", "activation": "sine", "layers": 2},
        {"activation": "sigmoid", "penalty": 0.05, "neurons": 30},
        {"target": "spiral", "activation": "leaky relu", "neurons": 5},
        {"target": "three arms", "penalty": 0.01},
        {"target": "circle", "activation": "none", "features": ["x2", "x1^2", "sin x2"]},
    ],
)
def test_both_loops_train_as_fit_trains_the_plain_network(settings):
    assert_it_trains_as_fit_does(settings)


@pytest.mark.thorough
@pytest.mark.parametrize("target", ["sine", "spiral", "three arms"])
@pytest.mark.parametrize("optimizer", CHOICES["optimizer"])
@pytest.mark.parametrize("activation", CHOICES["activation"])
def test_every_activation_loss_and_optimizer_is_kerass(activation, optimizer, target):
    settings = {"activation": activation, "optimizer": optimizer, "target": target}
    assert_it_trains_as_fit_does(settings | {"layers": 2, "neurons": 5, "penalty": 0.001})


def test_it_needs_only_numpy():
    script = """
import pickle, sys
for name in ["jax", "keras", "matplotlib", "ipywidgets", "anywidget", "IPython", "PIL"]:
    sys.modules[name] = None
from helpers.lab.console import Console
console = Console(pickle.loads(sys.stdin.buffer.read()))
console.press("play")
console.tick(1, 1)
console.set("activation", "none")
console.point("hover", 380, 100)
assert console.lab.updates > 100 and "Only a line" in console.frame().caption
"""
    lab = Lab(target="circle").train(100)
    assert lab.panel
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(lab), check=True)


def test_a_copy_trains_on_as_the_lab_does_and_leaves_it_alone():
    lab = Lab(points=9).add(0.5, 2).train(200)
    twin = pickle.loads(pickle.dumps(lab)).train(100)
    assert lab.updates == 200 and twin.call == lab.call
    assert twin.curve == approx(lab.train(100).curve)


def test_a_run_depends_on_its_seed_alone():
    alone, other = Lab().train(900, 1), Lab(activation="relu", neurons=30, learning_rate=0.1)
    mixed = Lab()
    for _ in range(9):
        mixed.train(100, 3)
        other.train(10, 1)
    assert mixed.curve == approx(alone.curve, abs=1e-6)
    assert mixed.reset().train(900).curve == approx(alone.curve, abs=1e-6)
    assert mixed.reset(seed=1).curve != approx(Lab().curve, abs=0.01)


def test_each_epoch_uses_each_example_once():
    examples = Lab(points=37).examples
    epochs = examples.stream(0, 0, 37 * 500)[0].reshape(500, 37)
    assert (np.sort(epochs) == examples.scaled(examples.x).T).all()
    assert len(np.unique(epochs, axis=0)) == 500


def test_the_losses_are_those_of_the_curve_in_the_learners_units():
    lab = Lab(target="100 x", noise=0.2).train(50)
    x, y = lab.examples.held_out
    assert not set(x) & set(lab.examples.x)
    assert lab.held_out_loss == approx(np.mean((lab.predict(x) - y) ** 2))
    assert lab.loss == approx(np.mean((lab.predict(lab.examples.x) - lab.examples.y) ** 2))
    assert np.ptp(lab.curve - lab.neuron_shares.sum(axis=1)) < 0.01  # Only the bias is left.


@pytest.mark.parametrize("layers", [1, 2, 3])
@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_new_neurons_leave_the_curve_alone_and_then_learn(layers, activation):
    lab = Lab(activation=activation, neurons=6, layers=layers).train(300, 1)
    before = lab.curve
    assert lab.change(neurons=12).curve == approx(before, abs=1e-5)
    born = lab.timeline.now.weights
    grown = lab.train(100, 1).timeline.now.weights
    for old, new in zip(born[:-2:2], grown[:-2:2], strict=True):
        assert (old != new)[:, 6:].any(axis=0).all()
    assert grown[-2][6:].all()


@pytest.mark.parametrize(
    "wish",
    [{"activation": "sine"}, {"learning_rate": 1}, {"optimizer": "SGD"}, {"batch_size": 3}]
    + [{"target": "exp"}, {"x_range": (0, 9)}, {"noise": 0.1}, {"points": 9}, {"penalty": 1}],
)
def test_a_change_keeps_the_weights_and_leaves_a_mark(wish):
    lab = Lab().train(100, 1)
    before = lab.timeline.now.weights
    now = lab.change(**wish).timeline.now
    assert all(map(np.array_equal, before, now.weights)) and {*wish} <= {*now.changed}


def test_changes_with_no_update_between_them_can_be_undone():
    lab = Lab().train(500, 1)
    before = lab.curve
    assert lab.change(neurons=2).change(layers=2).loss > 0.1
    assert lab.change(neurons=10, layers=1).curve == approx(before)
    assert not lab.timeline.now.changed


def test_without_a_bias_nothing_is_centred_and_switching_it_on_keeps_the_curve():
    lab = Lab(target="exp", x_range=(1, 3)).train(200, 1).change(bias=False).train(200, 1)
    assert lab.predict([0]) == [0]
    before = lab.curve
    assert lab.change(bias=True).curve == approx(before, abs=1e-3)
    assert unexplained(lab.train(3000, 1)) < 0.01


def test_activation_rate_and_neuron_count_compile_nothing():
    lab = Lab(layers=2, batch_size=1)
    for width in compiled.WIDTHS:
        lab.change(neurons=width).train(1).reset()
    with mock.patch.object(compiled.jax, "jit", side_effect=AssertionError):
        for activation, neurons in zip(CHOICES["activation"], [1, 64, 24, 25, 7, 40], strict=True):
            lab.change(activation=activation, neurons=neurons, learning_rate=0.01 / neurons)
            lab.change(penalty=0.001 / neurons)
            lab.train(neurons, 1)
    assert lab.updates == 161


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "x^2", "x_range": (-100, 100)},
        {"x": np.arange(200), "y": 2 * np.arange(200)[:, None]},
        {"x": 1.7e9 + 60 * np.arange(60), "y": 1e-9 * np.sin(np.arange(60) / 10)},
        {"x": [1, 2], "y": [5, 3]},
        {"target": "3"},
    ],
)
def test_the_defaults_fit_data_of_any_size(settings):
    assert unexplained(Lab(**settings).train(1500, 1)) < 0.01


def test_a_million_sorted_points_are_sampled_fairly(panels):
    x = np.linspace(0, 6, 1_000_000)
    lab = Lab(x=x, y=np.sin(x), x_name="$<b>", y_name="$a_$").train(1500, 1)
    assert lab.predict([1, 5]) == approx(np.sin([1, 5]), abs=0.1)
    lab.show()
    live = panels[0].live
    assert "sample of the 1,000,000 points" in live.caption and len(live.frame) < 50_000


def test_going_back_restores_all_and_keeps_the_abandoned_curve():
    lab = Lab().train(200, 2).change(target="exp", neurons=5).train(200, 2)
    lab.rewind(100)
    assert lab.settings == Lab().settings and lab.curve == approx(Lab().train(100).curve)
    assert lab.rewind(400).settings.target == "exp" and not lab.timeline.abandoned
    assert lab.rewind(100).train(200).curve == approx(Lab().train(300).curve, abs=1e-6)
    assert lab.timeline.abandoned[0][0, [0, -1]].tolist() == [100, 400]


def test_the_timeline_is_bounded_and_stays_evenly_spread():
    settings = Lab().settings
    line = timeline.Timeline(timeline.Moment(settings, []))
    for update in range(1, 20_001):
        line.add(timeline.Moment(settings, [], updates=update, changed=("bias",) * (update == 777)))
    kept = [moment.updates for moment in line.moments]
    assert len(kept) == timeline.MOST_MOMENTS and {0, 777, 20_000} <= {*kept}
    assert np.diff(kept).max() < 400
    for update in range(20_001, 21_000):
        line.go_to(line.nearest(update - 2))
        for _ in range(2):
            line.add(timeline.Moment(settings, [], updates=update, changed=("bias",)))
    assert len(line.moments) <= timeline.MOST_MOMENTS
    assert len(line.abandoned) == timeline.MOST_ABANDONED


def test_nothing_is_given_up_before_the_first_update_of_a_branch():
    lab = Lab().train(400, 4)
    end = lab.curve
    lab.rewind(100).change(neurons=11).change(neurons=10).change(activation="none")
    assert lab.rewind(400).curve == approx(end) and not lab.timeline.abandoned
    lab.rewind(0).change(layers=2).add(0, 1).remove(0)
    assert lab.rewind(400).curve == approx(end)
    assert lab.change(neurons=2).rewind(100).rewind(400).settings.neurons == 2
    assert lab.change(neurons=10).curve == approx(end)
    assert lab.rewind(100).change(neurons=11).train(1).rewind(400).updates == 101


@pytest.mark.parametrize("at_once", [2, 3000], ids=["as in the panel", "in one go"])
@pytest.mark.parametrize("rate", [0.5, 1, 2, 10])
@pytest.mark.parametrize("learnt", [0, 1000])
def test_after_diverging_a_lower_rate_cures_it(learnt, rate, at_once):
    lab = Lab(activation="relu", neurons=15, **PLAIN)
    before = (lab.train(learnt) if learnt else lab).loss
    lab.change(learning_rate=rate)
    while not lab.diverged and lab.updates < 3000:
        lab.train(at_once, 1)
    assert lab.diverged and lab.loss <= before and lab.settings.learning_rate == rate
    lab.change(learning_rate=0.01).train(5000)
    assert not lab.diverged and unexplained(lab) < 0.05


def test_after_a_slow_rise_it_goes_back_to_before_the_neurons_died():
    lab = Lab(activation="relu", neurons=15, **PLAIN).train(1000)
    for rate in [*np.geomspace(0.01, 0.6, 18), 2]:
        if lab.change(learning_rate=rate).train(300, 10).diverged:
            break
    assert lab.diverged and unexplained(lab.change(learning_rate=0.01).train(5000)) < 0.05


def test_an_interrupted_training_keeps_what_it_has_done():
    lab, train, calls = Lab(), loop.train, iter(range(3))

    def interrupted(*arguments):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return train(*arguments)

    with mock.patch.object(loop, "train", interrupted), pytest.raises(KeyboardInterrupt):
        lab.train(10**12)
    assert lab.updates == 2048 and lab.curve == approx(Lab().train(2048).curve, abs=1e-5)


def test_speed_and_shares_change_in_code_and_a_refusal_changes_nothing():
    lab = Lab().change(speed="full", shares=True)
    with pytest.raises(ValueError, match="undefined"):
        lab.change(speed=10, target="ln x")
    assert lab.call == "Lab(speed='full', shares=True)"


def test_an_added_example_pulls_the_curve_and_outlives_going_back():
    lab = Lab(points=5).train(1000)
    before = lab.curve
    assert lab.add(0.8, -1).curve == approx(before)
    assert lab.train(5000).predict(0.8) == approx(-1, abs=0.1)
    assert len(lab.rewind(500).examples.x) == len(lab.reset().examples.x) == 6
    assert lab.curve == approx(Lab(points=5).curve)
    assert len(lab.change(target="exp").examples.x) == 5
    assert len(lab.change(target="sine").remove([0.8, 0]).examples.x) == 4
    with pytest.raises(ValueError, match="no example at 0.8"):
        lab.remove(0.8)


def test_a_penalty_smooths_an_overfitted_curve():
    lab = Lab(**NOISY).train(20_000)
    before = lab.held_out_loss
    assert lab.change(penalty=0.001).train(3000).held_out_loss < 0.75 * before


@pytest.mark.parametrize("target", planes.NAMES)
def test_the_defaults_sort_each_plane(target):
    lab = Lab(target=target).train(12_000)
    assert lab.held_out_accuracy > 0.95 and not lab.diagnosis
    x, y = lab.examples.held_out
    chances = lab.predict(x)
    assert chances.sum(axis=1) == approx(1)
    assert lab.held_out_accuracy == np.mean(chances.argmax(axis=1) == y)
    assert lab.held_out_loss == approx(-np.mean(np.log(chances[np.arange(len(y)), y])))
    assert lab.neuron_answers(x).shape == (len(x), 2, 8)


def test_own_points_keep_their_units_and_labels():
    x, y = planes.points("three arms")
    x, names = x * [1e-2, 500] + [7, -9000], np.array(["oak", "ash", "elm"])[y]
    lab = Lab(x=x, y=names).train(6000)
    assert lab.classes == ["ash", "elm", "oak"] and lab.held_out_accuracy > 0.9
    assert np.mean(np.take(lab.classes, lab.predict(x).argmax(axis=1)) == names) > 0.95
    assert lab.keras_model()(x) == approx(lab.predict(x), abs=0.02)
    lab.change(bias=False).train(50)
    before = lab.predict(x)
    assert lab.change(bias=True).predict(x) == approx(before, abs=1e-3)


def test_an_empty_plane_learns_placed_points_and_grows_an_output_for_a_new_class():
    lab, corners = Lab(target="empty plane"), [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    with pytest.raises(ValueError, match="Place some examples"):
        lab.train(1)
    before = lab.add(corners[:2], [0, 1]).train(300).predict(corners)
    after = lab.add(corners[2:], [2, 3]).predict(corners)[:, :2]
    assert after / after.sum(axis=1, keepdims=True) == approx(before, abs=1e-5)
    assert lab.train(500).predict(corners).argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert lab.rewind(150).train(300).accuracy == 1
    assert lab.remove(corners[2:]).train(10).predict(corners).shape == (4, 2)


def test_a_new_feature_starts_at_0_and_then_learns_the_circle_with_no_bend():
    lab = Lab(target="circle", activation="none", layers=1, neurons=1).train(1000)
    x = lab.examples.held_out[0]
    before = lab.predict(x)
    assert lab.held_out_accuracy < 0.7 and "more input features" in lab.diagnosis[0]
    lab.change(features=["x2^2", "x1", "X_1 ** 2", "x₂"])
    assert lab.settings.features == ("x₁", "x₂", "x₁²", "x₂²")
    assert lab.predict(x) == approx(before) and not lab.timeline.now.weights[0][2:].any()
    assert "line" not in str(lab.diagnosis)
    assert lab.train(1000).held_out_accuracy == 1
    squares = lab.timeline.now.weights[0][2:]
    assert (lab.change(features=["x1^2", "x2^2"]).timeline.now.weights[0] == squares).all()
    assert lab.train(100).held_out_accuracy == 1 and lab.rewind(500).examples.columns == 2


def test_each_feature_is_what_its_name_says():
    a, b = 0.5, -1.5
    given = Lab(target="circle", features=FEATURES).examples.scaled(np.array([a, b]))
    assert given[0] == approx([a, b, a * a, b * b, a * b, np.sin(a), np.sin(b)])


@pytest.mark.parametrize("features", [["x1^2", "x2^2"], ["x1*x2"]])
def test_it_learns_without_the_plain_inputs(features):
    target = "circle" if len(features) == 2 else "quadrants"
    lab = Lab(target=target, features=features, activation="relu").train(1000)
    assert lab.held_out_accuracy > 0.98


def test_a_missed_rare_class_is_named():
    random = np.random.default_rng(0)
    x, rare = random.normal(size=(10_000, 2)), np.arange(10_000) < 20
    lab = Lab(x=x, y=np.where(rare, "ill", "well")).train(3000)
    assert lab.accuracy > 0.99 and re.search(
        "finds 0 of 1. in “ill”.* 0.19%", str(lab.diagnosis[:2])
    )
    x[rare] += 8
    assert not Lab(x=x, y=np.where(rare, "ill", "well")).train(5000).diagnosis


MISLABELLED = {"target": "circle", "points": 100, "label_noise": 0.2}
ONE_SIDED = {"activation": "relu", "bias": False, "x_range": (0, 3)}


@pytest.mark.parametrize(
    "words, true, false",
    [
        ("Diverged", {"activation": "relu", "learning_rate": 10, **PLAIN}, PLAIN),
        ("Only a line", {"activation": "none"}, {"activation": "relu"}),
        ("Only a line", ONE_SIDED, ONE_SIDED | {"x_range": (-3, 3)}),
        (
            "Dead",
            {"activation": "relu", "learning_rate": 3},
            {"activation": "relu", "learning_rate": 1e-4},
        ),
        (
            "Dead",
            {"activation": "relu", "learning_rate": 3},
            {"activation": "leaky relu", "learning_rate": 3},
        ),
        ("Saturated", {"learning_rate": 10, "neurons": 30}, {}),
        ("between the examples", {"target": "1/x"}, {"target": "staircase"}),
        ("between the examples", {"target": "sin(100x)"}, {"target": "sin(3x)"}),
        ("Only a line", {"target": "circle", "activation": "none"}, {"target": "circle"}),
        ("plateau", {"target": "circle", "layers": 1, "neurons": 2}, {"target": "spiral"}),
        ("Fitting the noise", MISLABELLED, MISLABELLED | {"penalty": 0.01}),
        (
            "Saturated",
            {"learning_rate": 10, "neurons": 30, "activation": "sigmoid"},
            {"activation": "sigmoid"},
        ),
        ("plateau", {"neurons": 1}, {}),
        ("plateau", {"target": "x²", "bias": False}, {"noise": 0.3}),
        ("plateau", {"neurons": 1}, {"learning_rate": 0.0001}),
        ("Jumping", {"learning_rate": 0.3, "batch_size": 1}, {"neurons": 1}),
        ("Fitting the noise", NOISY, NOISY | {"points": 400}),
        ("Fitting the noise", NOISY, NOISY | {"noise": 0}),
    ],
)
def test_each_message_comes_when_it_is_true_and_not_otherwise(words, true, false):
    assert words in str(Lab(**true).train(8000).diagnosis)
    assert words not in str(Lab(**false).train(8000).diagnosis)


def test_advice_keeps_to_the_controls_and_only_the_first_message_has_any():
    stuck = {"activation": "relu", "learning_rate": 3, "neurons": 64}
    first, *others = Lab(**stuck, controls=["neurons"]).train(8000).diagnosis
    assert others and not re.search("Try|rate|leaky|more neurons", " ".join([first, *others]))
    first, *others = Lab(**stuck).train(8000).diagnosis
    assert "Try" in first and "Try" not in str(others)
    assert "Try" not in Lab(neurons=1, controls=[]).train(8000).diagnosis[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"activation": "relu", "neurons": 40, "learning_rate": 0.03},
        {"activation": "none", "target": "2x + 1"},
        {"activation": "none", "target": "clusters"},
    ],
)
def test_it_keeps_quiet_over_a_good_fit(settings):
    assert not Lab(**settings).train(5000).diagnosis


def test_more_noise_is_not_mistaken_for_fitting_it():
    assert not Lab(noise=0.05).train(2000).change(noise=0.5).train(100).diagnosis


def test_exported_models_predict_the_same_without_helpers(tmp_path):
    x, expected = np.array([-80.0, 3, 55]), []
    for index, activation in enumerate(CHOICES["activation"]):
        lab = Lab(target="x^2 + 9x", x_range=(-100, 60), activation=activation, bias=index != 1)
        lab.change(layers=1 + index % 2).train(50, 1).save_model(tmp_path / str(index))
        expected.append(lab.predict(x))
    points, labels = planes.points("three arms")
    sizes = np.take(["small", "medium", "large/ü'"], labels)
    plane = Lab(x=3 * points + 1, y=sizes, features=FEATURES).train(500)
    plane.save_model(tmp_path / "plane")
    assert plane.keras_model().layers[-1].name == "columns_large-_medium_small"
    script = (
        "import sys; sys.modules['helpers'] = None; import numpy as np\n"
        f"{(tmp_path / 'plane.txt').read_text('utf-8')}\n"
        f"assert classes == {sorted(set(sizes.tolist()))}\n"
        f"x = np.array({x.tolist()})[:, None]\n"
        "np.save('y', [keras.saving.load_model(f'{i}.keras')(x)[:, 0] for i in range(6)])\n"
        "np.save('p', model.predict(np.eye(2), verbose=0))"
    )
    (tmp_path / "use.py").write_text(script, "utf-8")
    fresh = os.environ | {"KERAS_BACKEND": "tensorflow"}  # Keras's own default.
    subprocess.run([sys.executable, "use.py"], cwd=tmp_path, env=fresh, check=True)
    assert np.load(tmp_path / "y.npy") == approx(np.array(expected), abs=0.1)
    assert np.load(tmp_path / "p.npy") == approx(plane.predict(np.eye(2)), abs=1e-4)


def test_unix_times_are_exported_only_from_an_origin():
    lab = Lab(x=1.7e9 + np.arange(50), y=np.arange(50))
    with pytest.raises(ValueError, match="from_origin=True"):
        lab.keras_model()
    assert isinstance(lab.keras_model(from_origin=True), keras.Model)
    x = np.column_stack([1.7e9 + np.arange(50), np.arange(50) % 7])
    lab = Lab(x=x, y=np.arange(50) > 20).train(100)
    with pytest.raises(ValueError, match=r"model.predict\(x - \[1700000000.0, 0.0\]\)"):
        lab.keras_model()
    assert lab.keras_model(True)(x - [1.7e9, 0]) == approx(lab.predict(x), abs=1e-4)


def test_nothing_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab()
    assert [lab.save_picture().name for _ in range(2)] == ["lab-1.png", "lab-2.png"]
    assert Image.open("lab-1.png").width > 1000
    (tmp_path / "mine.keras").write_text("precious")
    with pytest.raises(FileExistsError, match="exists already"):
        lab.save_model("mine")
    assert (tmp_path / "mine.keras").read_text() == "precious"
    (tmp_path / "other.txt").write_text("precious")
    lab.save_model("other")
    assert (tmp_path / "other.txt").read_text() == "precious"
    assert "other.keras" in (tmp_path / "other-2.txt").read_text()


def test_the_call_recreates_the_settings():
    x = y = np.arange(9)
    for lab in [
        Lab(),
        Lab(speed="full", controls=["bias"], shares=True).change(target="wiggly", layers=2),
        Lab(target="exp").change(target="2x", learning_rate=1, seed=np.int64(4)),
        Lab(x=x, y=y, x_name='it\'s "x"\n', activation="Leaky_ReLU"),
        Lab(x=x, y=y).change(target="sine"),
        Lab(points=5, penalty=0.1).remove(0).add([0, 1.5], [2, 3]),
        Lab(target="circle", layers=1, speed=100).change(target="spiral", label_noise=0.1),
        Lab(points=5).remove([0, 3.14]).change(points=6),
        Lab(target="circle").remove(planes.points("circle")[0][:2]).add([0, 0], 1),
        Lab(target="circle").change(features=["sin x1", "x2"]),
        Lab(target="empty plane").add([[0, 1], [1, 0]], [0, 2]),
    ]:
        twin = eval(lab.call, {"Lab": Lab, "x": x, "y": y})
        assert (twin.settings, twin.call, twin.x_name) == (lab.settings, lab.call, lab.x_name)
        assert twin.loss == approx(lab.loss)


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"neurons": 65}, "whole number from 1 to 64"),
        ({"neurons": 2.5}, "whole number"),
        ({"learning_rate": np.nan}, "learning_rate must be"),
        ({"activation": "swish"}, "one of none, ReLU"),
        ({"nuerons": 3}, "no setting 'nuerons'"),
        ({"controls": ["rate"]}, "no control 'rate'"),
        ({"speed": 0}, "speed must be"),
        ({"x_range": (3, 3)}, "smaller first"),
        ({"x_range": 3}, "two numbers"),
        ({"target": np.sin}, "formula in quotes"),
        ({"target": "ln x"}, "undefined"),
        ({"target": "exp", "x_range": (0, 900)}, "Change the range"),
        ({"x": [1, 2]}, "both x and y"),
        ({"x": [1, 2], "y": [1, 2, 3]}, "x has 2 examples, but y has 3"),
        ({"x": [1, 2], "y": [1, np.nan]}, "missing .* in row 1"),
        ({"x": ["a", "b"], "y": [1, 2]}, "array of real numbers"),
        ({"x": np.eye(3), "y": [1, 2, 3]}, "one column or two"),
        ({"x": [1, 2, 3], "y": np.ma.masked_equal([1, -999, 3], -999)}, "masked"),
        ({"x": np.array(["2020-01", "NaT"], "datetime64[M]"), "y": [1, 2]}, "datetime64"),
        ({"x": np.eye(40, 2), "y": np.arange(40) / 7}, "2 to 10 different labels, not 40"),
        ({"x": np.eye(3, 2), "y": ["a", None, "b"]}, "no label in row 1"),
        ({"x": np.eye(3, 2), "y": np.ma.masked_equal([1, 0, -9], -9)}, "no label in row 2"),
        ({"x": np.eye(2), "y": [0, 1], "target": "sine"}, "With two inputs, target must be"),
        ({"x": [0, 1], "y": [0, 1], "target": "spiral"}, "make a new one"),
        ({"target": "spiral", "x_range": (0, 1)}, "no meaning"),
        ({"label_noise": 0.1}, "no meaning"),
        ({"features": ["x1^2"]}, "no meaning"),
        ({"target": "spiral", "features": []}, "at least one"),
        ({"target": "spiral", "features": ["x1", "x3"]}, "'x3' is none of those"),
        ({"x": [1, 1], "y": [1, 2]}, "Every x is the same"),
    ],
)
def test_bad_input_is_named(settings, words):
    with pytest.raises(ValueError, match=words):
        Lab(**settings)
