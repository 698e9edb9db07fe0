import os
import subprocess
import sys

import numpy as np
import pytest

from helpers.backend import keras
from helpers.scaling import Scale, how_to_call, in_learners_units
from helpers.training import predict

SHAPE = np.linspace(-1, 1, 61)
AN_HOUR = 1.7e9 + 1800 * SHAPE


@pytest.fixture(scope="module")
def network():
    keras.utils.set_random_seed(0)
    layers = [keras.layers.Dense(4, activation="tanh"), keras.layers.Dense(1)]
    return keras.Sequential([keras.Input((1,)), *layers])


@pytest.mark.parametrize(
    "values", [SHAPE, AN_HOUR, 1e-9 * SHAPE, 1e-300 * (SHAPE + 3), 1.7e308 * SHAPE**2 - 1e308]
)
def test_any_units_give_mean_zero_and_spread_one_and_come_back(values):
    scale = Scale.of(values)
    unit = scale.to_unit(values)
    assert (unit.mean(), unit.std()) == pytest.approx((0, 1), abs=1e-9)
    assert np.abs(scale.from_unit(unit) - values).max() <= 1e-12 * scale.spread


@pytest.mark.parametrize("value", [0, 0.1, -7e-12, 1e308])
def test_a_constant_becomes_zero(value):
    scale = Scale.of([value] * 3)
    assert scale.spread > 0
    assert (scale.to_unit(value), scale.from_unit(0)) == (0, value)


def test_without_centring_zero_stays_zero():
    scale = Scale.of([300, 400], centre=False)
    assert scale.to_unit(0) == 0
    assert np.mean(scale.to_unit([300, 400]) ** 2) == pytest.approx(1)
    assert Scale.of([-5, -5], centre=False).to_unit(-5) == -1


@pytest.mark.parametrize("values", [[], [1, np.nan], [np.inf]])
def test_gaps_are_refused(values):
    with pytest.raises(ValueError, match="missing or infinite"):
        Scale.of(values)


@pytest.mark.parametrize(
    ("x", "y", "plain"),
    [
        (1920 + 50 * SHAPE, 900 + 200 * SHAPE, True),
        (1.7e9 + 1.5e7 * SHAPE, 1e-9 * SHAPE, True),
        (AN_HOUR, SHAPE, False),
        (-AN_HOUR, 9192631770 + SHAPE, False),
    ],
)
def test_the_copy_agrees_with_the_network_or_is_refused(network, x, y, plain):
    scales = x_scale, y_scale = Scale.of(x), Scale.of(y)
    call = how_to_call(*scales)
    assert (call == "model.predict(x)") == plain
    if not plain:
        with pytest.raises(ValueError, match="7 digits.*from_origin=True"):
            in_learners_units(network, *scales)
    model = in_learners_units(network, *scales, from_origin=not plain)
    expected = y_scale.from_unit(predict(network, x_scale.to_unit(x)))
    answer = eval(call, {"model": model, "x": x})
    assert np.abs(answer[:, 0] - expected).max() < 1e-4 * y_scale.spread


@pytest.mark.parametrize(("size", "word"), [(1e200, "large"), (1e-200, "small")])
def test_values_beyond_float32_are_refused(network, size, word):
    with pytest.raises(ValueError, match=f"y values are too {word}"):
        in_learners_units(network, Scale.of(SHAPE), Scale.of(size * SHAPE), from_origin=True)


def test_the_copy_has_its_own_weights(network):
    model = in_learners_units(network, Scale(0, 1), Scale(0, 1))
    model.set_weights([0 * weight for weight in model.get_weights()])
    assert network.get_weights()[0].any()


def test_a_saved_copy_loads_without_the_helpers(network, tmp_path):
    model = in_learners_units(network, Scale(1920.3, 29), Scale(900, 170))
    model.save(tmp_path / "m.keras")
    code = (
        "import sys; sys.modules['helpers'] = None; import keras, numpy;"
        "print(float(keras.saving.load_model('m.keras')(numpy.array([[1900.0]]))[0, 0]))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"KERAS_BACKEND": "jax"}
    )
    assert float(printed) == pytest.approx(predict(model, [1900])[0])
