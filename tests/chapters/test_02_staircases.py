"""What chapter 2's prose claims, and how its exercises answer."""

import numpy as np
import pytest
from pytest import approx

from helpers import data, plots, training
from helpers.backend import keras
from helpers.exercises.staircases import heights_from_levels, podium, uneven_data, uneven_stairs
from tests.chapter_run import EveryChapter
from tests.chapters.hints import follow


class TestChapter(EveryChapter):
    pass


def successes(runs):
    return np.mean(runs.final_loss < 0.01)


def error(chapter, answers):
    return data.mean_squared_error(answers, chapter.y)


def test_opposite_steps_make_a_bump(chapter):
    bump = chapter.network(np.array([0, 1.5, 3]), [20, 20], [-20, -40], [1, -1])
    assert bump == approx([0, 1, 0], abs=0.001)


def test_the_sliders_reach_the_goal_only_with_steep_steps(chapter):
    by_hand = chapter.find_panel("rings to drag")

    def error_with(w):
        for number in (1, 2, 3):
            by_hand.set(f"w{number}", w)
            by_hand.set(f"b{number}", -w * number)
            caption = by_hand.set(f"s{number}", 1)
        assert "1.00, 2.00, 3.00" in caption
        return float(caption.split()[-1])

    assert error_with(100) < 0.005 < error_with(30)


def test_a_steepness_between_the_sliders_steps_survives_a_drag(chapter):
    by_hand = chapter.find_panel("rings to drag")
    by_hand.set("w1", 33)
    by_hand.set("b1", 0)
    assert "−b/w: 1.00" in by_hand.drag((0, 0.5), (1, 0.5), axes=1)
    assert by_hand.controls["w1"].value == 33


def test_dragging_alone_reaches_the_goal(chapter):
    by_hand = chapter.find_panel("rings to drag")
    for label in by_hand.controls:
        by_hand.set(label, {"w": 30, "b": -45 * int(label[1]) + 45, "s": 0.5}[label[0]])

    def pull(ring, to_x, up=0):
        weights = {label: control.value for label, control in by_hand.controls.items()}
        x, y = (each[ring] for each in chapter.steps.rings(weights, shoulder=10))
        return by_hand.drag((x, y), (to_x, y + up), axes=1)

    for neuron in (2, 1, 0):
        pull(neuron, neuron + 1.01, up=0.25)
        caption = pull(neuron + 3, neuron + 1.05)
    weights = [control.value for control in by_hand.controls.values()]
    assert weights == [100, -100, 1, 100, -200, 1, 100, -300, 1]
    assert float(caption.split()[-1]) < 0.005
    assert by_hand.drag((1, 0.5), (2, 1), axes=0) == caption


def test_the_hand_set_model(chapter):
    assert chapter.by_hand.count_params() == 9
    assert 4 * error(chapter, chapter.exact) == approx(0.01, rel=0.05)
    assert abs(chapter.exact - chapter.y).max() == approx(0.5, abs=0.001)


def test_random_starts_make_one_step_and_a_ramp(chapter):
    assert 0.02 < error(chapter, chapter.after) < 0.15 < error(chapter, chapter.before)
    runs = chapter.from_random
    assert successes(runs) <= 0.08
    assert np.median(runs.final_loss) == approx(0.05, abs=0.015)
    assert abs(runs.start.weights[0]).max() < 1.5
    assert np.mean(np.sum(abs(runs.weights[0][:, 0]) > 15, axis=1) == 1) > 0.6


def test_starts_near_the_theory_need_some_luck(chapter):
    assert error(chapter, chapter.near.predict(chapter.x, 0)) > 10
    assert error(chapter, chapter.near.predict(chapter.x, -1)) < 0.02
    assert successes(chapter.near_short) == approx(0.5, abs=0.15)
    assert successes(chapter.near_long) == approx(0.75, abs=0.13)


def test_the_worst_runs_share_a_jump_or_lose_a_neuron(chapter):
    w, b, _ = chapter.near_long.weights
    positions = np.sort(-b / w[:, 0])[chapter.near_long.final_loss > 0.08]
    lost, shared = positions[:, -1] > 4, np.diff(positions).min(axis=1) < 0.1
    assert lost.any() and shared.any() and np.mean(lost | shared) > 0.8


def test_a_saturated_step_gets_no_gradient(chapter):
    pull = chapter.find_panel("respond to a nudge")
    caption = pull.set("position", 4.3)
    assert caption.startswith("0 of") and "less than a billionth" in caption
    shown = float(pull.set("steepness", 5).split()[-1])

    def loss(bias):
        answers = chapter.network(chapter.x, [100, 100, 5], [-100, -200, bias], [1, 1, 1])
        return error(chapter, answers)

    assert shown < -0.005
    assert shown == approx((loss(-21.499) - loss(-21.501)) / 0.002, rel=0.05)


def test_gentler_starts_fail(chapter):
    for runs, steepness in zip(chapter.gentler.values(), [10, 1], strict=True):
        assert runs.start.weights[0].mean() == approx(steepness, rel=0.1)
        assert successes(runs) <= 0.04 and runs.final_loss[0] > 0.015


def test_spare_neurons_share_jumps_or_cancel(chapter):
    position, log_steepness, s_level = chapter.run.weights_of(-1)
    w, s_level = np.exp(log_steepness), s_level.ravel()
    sharp = w > 20
    assert 3 < sharp.sum() < 10
    for jump in (1, 2, 3):
        assert s_level[sharp & (abs(position - jump) < 0.1)].sum() == approx(1, abs=0.2)
    rest = chapter.shares(chapter.x, w, -w * position, s_level)[:, ~sharp]
    assert abs(rest.sum(axis=1)).max() < 0.3 * abs(rest).sum(axis=1).max()


def test_in_this_comparison_it_takes_both_the_layer_and_the_spread(chapter):
    *halves, both = map(successes, chapter.four.values())
    assert both >= 0.95 and max(halves) <= 0.1


def test_a_larger_plain_network_is_another_cure(chapter):
    assert successes(chapter.deep) == approx(2 / 3, abs=0.22)
    assert chapter.deep.model.count_params() / chapter.both.model.count_params() == approx(
        10, abs=1
    )
    assert chapter.deep.loss.shape[1] == 3 * chapter.both.loss.shape[1]


def test_twice_the_steps_quarter_the_error_but_only_within_the_range(chapter):
    assert chapter.errors[30] / chapter.errors[60] == approx(4, abs=0.4)
    assert np.ptp(chapter.copy_with_steps(data.wiggly, np.linspace(1, 2, 9), 30)) < 1e-9


def test_the_slider_for_steps_works_between_the_numbers_that_were_tried(chapter, monkeypatch):
    monkeypatch.setattr(chapter, "errors", {10: 0.1, 200: 0.001})
    assert chapter.draw_copy(plots.axes(2), 54).startswith("neurons: 54")


def test_a_long_staircase_needs_neurons_to_spare(chapter):
    assert np.count_nonzero(np.diff(chapter.y_long)) == 20
    assert successes(chapter.long_runs[20]) <= 0.12 and successes(chapter.long_runs[60]) >= 0.88


def test_the_threshold_turns_ridges_into_a_tower(chapter):
    x1, x2 = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    assert chapter.ridges(x1, x2, 0.8) == approx([2, 1, 1, 0], abs=0.01)
    assert chapter.tower(x1, x2, 0.8, 0.5) == approx([1, 1, 1, 0], abs=0.01)
    assert chapter.tower(x1, x2, 0.8, 1.5) == approx([1, 0, 0, 0], abs=0.01)


STEEP, BIASES, HEIGHTS = np.full(4, 100), np.array([0, -100, -200, -300]), [2, 1, -2, -1]


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (podium, ([[60, 50, 80, 70]], [-180, 0, -160, -70], [[-1], [2], [-2], [1]]), "Right"),
        (podium, ([-90, 90, -90, 90], [0, -90, 180, -270], [-2, 1, 2, -1]), "Right"),
        (podium, (STEEP, -BIASES, HEIGHTS), "minus sign"),
        (podium, (STEEP, [0, -1, -2, -3], HEIGHTS), "The jumps are at"),
        (podium, (STEEP, BIASES, [2, 3, 1, 0]), "0, 2, 5, 6, 6"),
        (podium, (STEEP / 10, BIASES / 10, HEIGHTS), "Too gentle"),
        (podium, (STEEP * 0.3662, BIASES * 0.3662, HEIGHTS), "misses by 0.0501"),
        (podium, (STEEP * 0, BIASES, HEIGHTS), "no step"),
        (podium, (100, BIASES, HEIGHTS), "4 numbers"),
        (heights_from_levels, [lambda a: [a[0], *(a[1:] - a[:-1])]], "Right"),
        (heights_from_levels, [np.diff], "first step"),
        (heights_from_levels, [lambda a: a], "those reach"),
        (heights_from_levels, [lambda a: abs(np.diff(a, prepend=0))], "those reach"),
        (heights_from_levels, [lambda a: None], "return"),
        (heights_from_levels, [[1, 1, 1]], "function itself"),
        (uneven_stairs, [lambda: None], "model itself"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(*answer))


def test_a_good_network_on_standardised_x_passes(chapter):
    x, y = uneven_data()
    assert np.array_equal([x, y], [chapter.x_uneven, chapter.y_uneven])
    standardised = (x - x.mean()) / x.std()
    runs = training.train_many(chapter.build_deep, standardised, y, seeds=5, epochs=300)
    runs.model.set_weights(runs.weights_of(runs.final_loss.argmin()))
    assert uneven_stairs.check(runs.model).status == "Right"


@pytest.mark.parametrize(
    "start, epochs, words",
    [
        ("build_model()", 5000, "Dense layers"),
        ("build_steps()", 1, "not spread over x_uneven"),
        ("build_with(Steps(*spread(x_uneven, 3)))", 1, "so few neurons"),
        ("build_with(Steps(*spread(x_uneven, 10)))", 1, "more time"),
        ("build_with(Steps(*spread(x_uneven, 60)))", 1, "more time"),
    ],
)
def test_doing_what_the_verdict_says_climbs_the_uneven_stairs(chapter, start, epochs, words):
    x, y = uneven_data()
    keras.utils.set_random_seed(0)
    model = eval(start, vars(chapter))
    training.train(model, x, y, epochs=epochs)
    advice = uneven_stairs.check(model).text
    assert words in advice and "for 300 epochs" in advice
    if "Start again with a Steps layer from spread(x_uneven, 20)" in advice:
        model = chapter.build_with(chapter.Steps(*chapter.spread(x, 20)))
    training.train(model, x, y, epochs=300)
    assert uneven_stairs.check(model).status == "Right"


def test_the_hints_solve_the_exercises_by_hand(chapter):
    code = "[100] * 4, [-100 * position for position in range(4)], [2, 1, -2, -1]"
    assert follow(chapter, podium, code, "100", "b = -w · position", "-2").status == "Right"
    for line in ["heights = []", "before = 0", "heights.append(level - before)", "before = level"]:
        assert line in heights_from_levels.hints[1] and line in heights_from_levels.solution().text


@pytest.mark.parametrize("seed", range(8))
def test_the_hints_train_the_uneven_stairs_from_any_start(chapter, seed):
    code = """
        my_positions, my_steepness = spread(x_uneven, 20)
        my_model = build_with(Steps(my_positions, my_steepness))
        training.train(my_model, x_uneven, y_uneven, epochs=300)
        my_model"""
    keras.utils.set_random_seed(seed)
    assert follow(chapter, uneven_stairs, code).status == "Right"
