"""What chapter 4's prose claims, and how its exercises answer."""

import numpy as np
import pytest
from pytest import approx

from helpers import data, plots, training
from helpers.exercises.activation_functions import (
    awkward_units,
    own_leaky_relu,
    parameter_count,
    tent,
)
from tests.chapter_run import EveryChapter

RELU, TANH, WIDE, DEEP = "10 ReLU", "10 tanh", "20 tanh", "10 ReLU + 10 tanh"
SPREAD, SCALED, RAW = "Scaled and spread", "Scaled only", "Neither"


class TestChapter(EveryChapter):
    least_exercises = 4


def caption_with(panel, **values):
    """The caption with these controls moved; they are then put back."""
    starts = {label: panel.controls[label].value for label in values}
    caption = [panel.set(label, value) for label, value in values.items()][-1]
    for label, value in starts.items():
        panel.set(label, value)
    return caption


@pytest.mark.parametrize(
    "name, values, slopes",
    [
        ("none", (-1000, 1000), (1, 1)),
        ("switch", (0, 1), (0, 0)),
        ("sigmoid", (0, 1), (0, 0.25)),
        ("tanh", (-1, 1), (0, 1)),
        ("ReLU", (0, 1000), (0, 1)),
        ("leaky ReLU", (-200, 1000), (0.2, 1)),
        ("softplus", (0, 1000), (0, 1)),
        ("sine", (-1, 1), (-1, 1)),
    ],
)
def test_the_table_of_ranges_and_slopes(chapter, name, values, slopes):
    answers = chapter.activations[name](np.linspace(-1000, 1000, 9999))
    assert (answers.min(), answers.max()) == approx(values, abs=0.001)
    drawn = chapter.slope(chapter.activations[name], chapter.z_values)
    assert (drawn.min(), drawn.max()) == approx(slopes, abs=0.02)


def test_only_layers_without_an_activation_collapse_to_a_line(chapter):
    assert chapter.two_in_a_row(chapter.x) == approx(-6 * chapter.x + 1)
    random = chapter.find_panel("random weights")
    for layers in range(1, 7):
        for name in ["none", "ReLU", "tanh"]:
            caption = caption_with(random, **{"hidden layers": layers, "activation": name})
            assert ("not a straight" in caption) == (name != "none")


@pytest.mark.parametrize("layers", [4, 6])
def test_the_bend_of_a_deep_sigmoid_network_can_be_seen(chapter, layers):
    ax = plots.axes()
    assert "not a straight line" in chapter.draw_random(ax, "sigmoid", layers, seed=0)
    assert np.ptp(ax.lines[0].get_ydata()) > 0.7


@pytest.mark.parametrize(
    "values, kinks",
    [
        ({"s1": 0}, ": x = 1.00"),
        ({"w2": 0}, ": x = -4.00"),
        ({"b1": -1}, ": x = 1.00"),
        ({"b1": -1, "s1": -0.1}, ": none"),
    ],
)
def test_a_kink_is_marked_only_where_the_curve_has_one(chapter, values, kinks):
    caption = caption_with(chapter.find_panel("four stages"), **values)
    assert caption.splitlines()[0].endswith(kinks)


def test_the_range_limits_only_the_output(chapter):
    ranges = chapter.find_panel("output activation")
    assert caption_with(ranges, **{"output weight s_level": 3}).endswith("error 0")
    walled = {"output weight s_level": 10, "output activation": "tanh"}
    assert "from -1.00 to 1.00" in caption_with(ranges, **walled)


@pytest.mark.parametrize("w, kinks", [(2, "x = 0.50"), (-1, "x = -1.00"), (0, "none")])
def test_the_weight_moves_the_kink(chapter, w, kinks):
    assert caption_with(chapter.find_panel("One ReLU"), **{"weight w": w}).endswith(kinks)


def test_two_relus_make_a_valley(chapter):
    caption = caption_with(chapter.find_panel("their sum"), w1=-1, b1=-1, w2=1, b2=-1)
    assert caption.endswith("x = -1.00, x = 1.00")


def test_the_logistic_curve_can_be_matched_by_hand(chapter):
    stages = chapter.find_panel("four stages")
    assert float(stages.live.caption.split()[-1]) > 0.01
    kinks, error = caption_with(stages, b1=2.5, b2=-2.5, s1=0.2, s2=-0.2).splitlines()
    assert kinks.endswith("x = -2.50, x = 2.50")
    assert float(error.split()[-1]) == 0.00085
    assert chapter.relu_runs["2 ReLUs"].final_loss.min() < 0.00085 / 2


def test_fit_with_five_relus_beats_the_two_set_by_hand(chapter):
    assert data.mean_squared_error(training.predict(chapter.model, chapter.x), chapter.y) < 0.0006


def test_kinks_start_at_zero_and_fan_out(chapter):
    two, *more = chapter.kink_paths.values()
    for paths in [two, *more]:
        assert not paths[0].any() and np.ptp(paths[-1]) > 3
    assert np.sort(two[-1]) == approx([-2.5, 2.5], abs=0.7)
    assert all(np.sum(abs(paths[-1]) < 1.2) >= 2 for paths in more)


def test_spare_relus_fit_closer_and_fail_less(chapter):
    two, five, ten = (runs.final_loss for runs in chapter.relu_runs.values())
    assert np.median(two) > np.median(five) > np.median(ten)
    assert 0 < np.mean(two < 0.001) < 0.5
    assert min(np.mean(five < 0.001), np.mean(ten < 0.001)) > 0.8


def test_the_target_and_the_contestants(chapter):
    assert data.mean_squared_error(0, chapter.y_scaled) == approx(1)
    assert np.count_nonzero(np.diff(np.sign(np.diff(chapter.y_raw)))) == 12
    assert [run.model.count_params() for run in chapter.fits.values()] == [31, 31, 61, 141]


def test_the_first_contest(chapter):
    errors = chapter.fit_errors
    assert errors[WIDE] < min(errors[TANH], errors[DEEP]) / 2
    assert errors[RELU] > 2 * max(errors[TANH], errors[DEEP])
    assert 1 / 3 < errors[TANH] / errors[DEEP] < 3
    w, b = chapter.fits[RELU].weights_of(-1)[:2]
    assert np.diff(np.sort(-b / w[0])).min() < 0.15


def test_the_ranking_depends_on_the_set_up(chapter):
    errors = chapter.relative_errors
    assert sum(map(len, errors.values())) == 600
    spread, scaled, raw = (
        {name: np.median(errors[setup, name]) for name in chapter.designs}
        for setup in (SPREAD, SCALED, RAW)
    )
    assert sorted(spread, key=spread.get) == [WIDE, DEEP, TANH, RELU]
    assert errors[SPREAD, WIDE].min() < errors[SPREAD, WIDE].max() / 10
    assert min(scaled, key=scaled.get) == min(raw, key=raw.get) == DEEP
    assert scaled[WIDE] > 10 * spread[WIDE] and scaled[WIDE] == approx(scaled[TANH], rel=0.2)
    assert [raw[TANH], raw[WIDE]] == approx([1 / 3, 1 / 3], abs=0.08)
    assert raw[RELU] < 1.1 * raw[TANH] and errors[RAW, RELU].min() < errors[RAW, TANH].min() / 1.5
    gaps = [max(each.values()) / min(each.values()) for each in (spread, scaled, raw)]
    assert raw[WIDE] / spread[WIDE] > max(100, *gaps)


def test_raw_inputs_use_only_the_straight_middle_of_tanh(chapter):
    w, b = chapter.contest[RAW, WIDE].start.weights[:2]
    assert not b.any() and np.tanh(w) == approx(w, rel=0.1)


@pytest.mark.parametrize(
    "activation, b, kept, new",
    [
        ("ReLU", -2, 1, 3),
        ("ReLU", -4, 0, 0),
        ("ReLU", 0, 3, 0),
        ("tanh", -2, 3, 0),
        ("tanh", -5, 3, 0),
    ],
)
def test_kinks_in_a_second_layer(chapter, activation, b, kept, new):
    caption = caption_with(
        chapter.find_panel("second layer"), activation=activation, **{"bias b": b}
    )
    assert caption.endswith(f"{kept}, new kinks: {new}")


def test_slopes_jump_only_at_the_first_layers_kinks(chapter):
    x, change = np.linspace(-3, 3, 1201), {}
    for name in (RELU, DEEP):
        w, b = chapter.fits[name].weights_of(-1)[:2]
        between = abs(x[1:-1, None] + b / w).min(axis=1) > 0.006
        change[name] = abs(np.diff(chapter.fits[name].predict(x, -1), 2))[between].max() / 0.005
    assert change[RELU] < 0.005 and 0.02 < change[DEEP] < 0.8


def test_outside_the_examples_relu_goes_straight_on_and_tanh_levels_off(chapter):
    x = chapter.x_far
    for name, curves in chapter.far_curves.items():
        last_unit = curves[:, x >= 8]
        assert np.median(abs(np.diff(last_unit, 2))) < 0.001
        assert (np.median(np.ptp(last_unit, axis=1)) > 0.5) == (name == RELU)
        assert np.mean((curves - chapter.y_far)[:, abs(x) > 3] ** 2, axis=1).min() > 1
        assert curves[:, -1].std() > 3 * curves[:, abs(x) < 3].std(axis=0).mean()


def lake(years):
    return 900 + 500 * data.wiggly((years - 1800) / 200)


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (own_leaky_relu, [lambda z, leak: [max(each, leak * each) for each in z]], "Right"),
        (own_leaky_relu, [lambda z, leak: max(z, leak * z)], "one number at a time"),
        (own_leaky_relu, [lambda z, leak: np.maximum(0, z)], "plain ReLU"),
        (own_leaky_relu, [lambda z, leak: np.max(leak * z, z)], "use np.maximum"),
        (own_leaky_relu, [lambda z, leak: np.maximum(0.2 * z, z)], "fixed 0.2"),
        (own_leaky_relu, [lambda z, leak: np.maximum(leak, z)], "z = -30"),
        (tent, ([-2, -1, -4], np.array([[0], [1], [-4]]), (-2, 2, 0.5)), "Right"),
        (tent, ([1, 1, 1], [1, 0, -1], [2, -2, 2]), "kink at 0"),
        (tent, ([1, 1, 1], [1, 0, -1], [2, -4, 0]), "kink at 1"),
        (tent, ([-1, -1, -1], [1, 0, -1], [1, -2, 1]), "faces right"),
        (tent, ([1, 1, 1], [1, 0, -1], [1, -2, 1]), "climb by 2"),
        (tent, ([2, 2, 2], [1, 0, -1], [1, -2, 1]), "-0.5, 0, 0.5"),
        (tent, ([1, 0, 1], [1, 0, -1], [2, -4, 2]), "no kink"),
        (tent, ([1, 1], [1, 0], [2, -4]), "3 numbers"),
        (parameter_count, [lambda n: np.dot(np.add([1, *n], 1), [*n, 1])], "Right"),
        (parameter_count, [lambda n: np.dot([1, *n], [*n, 1])], "has a bias"),
        (parameter_count, [lambda n: np.dot([1, *n], [*n, 1]) + sum(n)], "output bias"),
        (parameter_count, [lambda n: 3 * sum(n) + 1], "[10, 10] it gives 61, not 141"),
        (awkward_units, [lambda years: (lake(years) - 1000) / 100], "Undo the scaling"),
        (awkward_units, [lambda years: np.full(len(years), 1060)], "Scale both"),
        (awkward_units, [lambda years: lake(years) - 1060], "add the mean"),
        (awkward_units, [lambda years: lake(years - years.min() + 1800)], "other years"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(*answer))


@pytest.mark.parametrize("name, words", [(WIDE, "Right"), (RELU, "misses ripples")])
def test_the_contestants_as_answers_for_the_lake(chapter, name, words):
    def depths(years):
        scaled = chapter.fits[name].predict((years - 1900) * 0.03, -1)
        return scaled[:, None] * chapter.depths.std() + chapter.depths.mean()

    assert words in repr(awkward_units.check(depths))


def test_the_hints_lead_to_right_answers():
    def my_count(sizes):
        inputs = [1, *sizes]
        return sum(neurons * (inputs[layer] + 1) for layer, neurons in enumerate([*sizes, 1]))

    assert own_leaky_relu.check(lambda z, leak: np.maximum(z, leak * z)).status == "Right"
    assert tent.check([1, 1, 1], [1, 0, -1], np.diff([0, 2, -2, 0])).status == "Right"
    assert parameter_count.check(my_count).status == "Right"


def test_the_hints_for_the_lake_work_from_any_start(chapter):
    def scaled(years):
        return (years - 1900) / 100 * 3

    def build():
        return chapter.build_spread([(20, "tanh")])

    def my_depths(years):
        return runs.predict(scaled(years), runs.final_loss.argmax()) * size + level

    assert "for 500 epochs, with batch_size=20" in awkward_units.hints[1]
    level, size = chapter.depths.mean(), chapter.depths.std()
    x, y = scaled(chapter.years), (chapter.depths - level) / size
    runs = training.train_many(build, x, y, seeds=30, epochs=500, batch_size=20)
    assert awkward_units.check(my_depths).status == "Right"


def test_an_error_just_under_the_goal_is_not_printed_as_the_goal():
    miss = (0.01996 * lake(np.arange(1800, 2001)).var()) ** 0.5
    assert "Right: The relative error is 0.01996" in repr(
        awkward_units.check(lambda years: lake(years) + miss)
    )
