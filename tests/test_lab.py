"""The lab without its widgets: training, changes, the timeline, diagnosis and export."""

import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from helpers.backend import keras
from helpers.lab import Lab, network, timeline
from helpers.lab.settings import CHOICES
from helpers.training import compiling

PLAIN = {"optimizer": "SGD", "batch_size": 1}
NOISY = {"points": 20, "noise": 0.4, "neurons": 64}


def unexplained(lab):
    return lab.loss / lab.examples.variance


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "adam", "activation": "tanh"},
        {"optimizer": "sgd", "activation": "relu", "bias": False},
        {"optimizer": "momentum", "activation": "sine", "layers": 2},
    ],
)
def test_it_trains_as_fit_trains_the_plain_network(settings):
    lab = Lab(**settings)
    model = network.plain_model(lab.settings, lab.timeline.now.weights)
    model.compile(network.new_optimizer(lab.settings.optimizer), "mse")
    model.fit(*lab.examples.stream(0, 0, 30 * 16), batch_size=16, shuffle=False, verbose=0)
    ours = network.plain_model(lab.settings, lab.train(30, 7).timeline.now.weights)
    for mine, theirs in zip(ours.get_weights(), model.get_weights(), strict=True):
        assert mine == approx(theirs, abs=1e-4)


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
    assert (np.sort(epochs) == examples.x_scale.to_unit(examples.x)).all()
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
    + [{"target": "exp"}, {"x_range": (0, 9)}, {"noise": 0.1}, {"points": 9}],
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
    network.prepare(2, "adam", 1)
    with mock.patch.object(compiling.jax, "jit", side_effect=AssertionError):
        for activation, neurons in zip(CHOICES["activation"], [1, 64, 24, 25, 7, 40], strict=True):
            lab.change(activation=activation, neurons=neurons, learning_rate=0.01 / neurons)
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
    assert "sample of the 1,000,000 points" in live.caption and len(live.frame) < 30_000


def test_going_back_restores_all_and_keeps_the_abandoned_curve():
    lab = Lab().train(200, 2).change(target="exp", neurons=5).train(200, 2)
    lab.rewind(100)
    assert lab.settings == Lab().settings and lab.curve == approx(Lab().train(100).curve)
    assert lab.rewind(400).settings.target == "exp" and not lab.timeline.abandoned
    assert lab.rewind(100).train(200).curve == approx(Lab().train(300).curve, abs=1e-6)
    assert lab.timeline.abandoned[0][0, [0, -1]].tolist() == [100, 400]


def test_the_timeline_is_bounded_and_stays_evenly_spread():
    settings = Lab().settings
    line = timeline.Timeline(timeline.Moment(settings, [], []))
    for update in range(1, 20_001):
        line.add(timeline.Moment(settings, [], [], update, changed=("bias",) * (update == 777)))
    kept = [moment.updates for moment in line.moments]
    assert len(kept) == timeline.MOST_MOMENTS and {0, 777, 20_000} <= {*kept}
    assert np.diff(kept).max() < 400
    for update in range(20_001, 21_000):
        line.go_to(update - 2)
        for _ in range(2):
            line.add(timeline.Moment(settings, [], [], update, changed=("bias",)))
    assert len(line.moments) <= timeline.MOST_MOMENTS
    assert len(line.abandoned) == timeline.MOST_ABANDONED


@pytest.mark.parametrize("rate", [0.5, 10])
def test_after_diverging_it_can_go_on(rate):
    lab = Lab(activation="relu", **PLAIN).train(500).change(learning_rate=rate).train(5000)
    assert lab.diverged and lab.updates < 5500 and np.isfinite(lab.curve).all()
    lab.change(learning_rate=0.003).train(5000)
    assert not lab.diverged and unexplained(lab) < 0.6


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


def test_more_noise_is_not_mistaken_for_fitting_it():
    assert not Lab(noise=0.05).train(2000).change(noise=0.5).train(100).diagnosis


def test_exported_models_predict_the_same_without_helpers(tmp_path):
    x, expected = np.array([-80.0, 3, 55]), []
    for index, activation in enumerate(CHOICES["activation"]):
        lab = Lab(target="x^2 + 9x", x_range=(-100, 60), activation=activation, bias=index != 1)
        lab.change(layers=1 + index % 2).train(50, 1).save_model(tmp_path / str(index))
        expected.append(lab.predict(x))
    script = (
        "import sys; sys.modules['helpers'] = None; import keras, numpy as np\n"
        f"x = np.array({x.tolist()})[:, None]\n"
        "np.save('y', [keras.saving.load_model(f'{i}.keras')(x)[:, 0] for i in range(6)])"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert np.load(tmp_path / "y.npy") == approx(np.array(expected), abs=0.1)


def test_unix_times_are_exported_only_from_an_origin():
    lab = Lab(x=1.7e9 + np.arange(50), y=np.arange(50))
    with pytest.raises(ValueError, match="from_origin=True"):
        lab.keras_model()
    assert isinstance(lab.keras_model(from_origin=True), keras.Model)


def test_nothing_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab()
    assert [lab.save_picture().name for _ in range(2)] == ["lab-1.png", "lab-2.png"]
    assert Image.open("lab-1.png").width > 1000
    (tmp_path / "mine.keras").write_text("precious")
    with pytest.raises(FileExistsError, match="exists already"):
        lab.save_model("mine")
    assert (tmp_path / "mine.keras").read_text() == "precious"


def test_the_call_recreates_the_settings():
    x = y = np.arange(9)
    for lab in [
        Lab(),
        Lab(speed="full", controls=["bias"], shares=True).change(target="wiggly", layers=2),
        Lab(target="exp").change(target="2x", learning_rate=1, seed=np.int64(4)),
        Lab(x=x, y=y, x_name='it\'s "x"\n', activation="Leaky_ReLU"),
        Lab(x=x, y=y).change(target="sine"),
    ]:
        twin = eval(lab.call, {"Lab": Lab, "x": x, "y": y})
        assert (twin.settings, twin.call, twin.x_name) == (lab.settings, lab.call, lab.x_name)
        assert twin.curve == approx(lab.curve)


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
        ({"x": [1, 2], "y": [1, 2, 3]}, "x has 2 values, but y has 3"),
        ({"x": [1, 2], "y": [1, np.nan]}, r"y\[1\] is missing"),
        ({"x": ["a", "b"], "y": [1, 2]}, "array of numbers"),
        ({"x": np.eye(2), "y": [1, 2]}, "shape"),
        ({"x": [1, 1], "y": [1, 2]}, "Every x is the same"),
    ],
)
def test_bad_input_is_named(settings, words):
    with pytest.raises(ValueError, match=words):
        Lab(**settings)
