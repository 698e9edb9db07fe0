"""What chapter 1's prose claims, and how its exercises answer."""

import numpy as np
import pytest
from pytest import approx

from helpers import training
from helpers.exercises.one_step import falling_step, own_loss, sharp_fit
from tests.chapter_run import EveryChapter


class TestChapter(EveryChapter):
    pass


def test_the_step_sits_at_minus_b_over_w_and_climbs_within_four_over_w(chapter):
    for w, b in [(2, -2), (-2, -2), (10, -18)]:
        assert chapter.neuron(-b / w, w, b, 3) == approx(1.5)
        assert chapter.neuron(-b / w + 2 / w, w, b, 1) == approx(0.88, abs=0.005)


def test_zero_weight_is_explained(chapter):
    stages = chapter.find_panel("three stages")
    assert "flat" in stages.set("weight w", 0)
    assert "x = -1" in stages.set("weight w", -2)


def test_the_target_can_be_matched_by_hand(chapter):
    by_hand = chapter.find_panel("sigmoid(w · x + b)")
    by_hand.set("weight w", 10)
    by_hand.set("bias b", -18)
    assert by_hand.set("output weight s_level", 2).splitlines() == [
        "y = 2 · sigmoid(10 · x − 18)",
        "error (mean squared miss): 0",
    ]


def test_learning_rates_land_overshoot_and_diverge(chapter):
    assert chapter.descend(-1, 1.5, 1)[-1] == approx(2, abs=0.1)
    assert chapter.descend(-1, 2, 1)[-1] > 2.5
    assert np.all(np.diff([chapter.loss_at(s) for s in chapter.descend(-1, 3, 10)]) > 0)


def test_fit_finds_position_and_height_but_not_steepness(chapter):
    assert chapter.mean_squared_error(chapter.before, chapter.y) > 0.5
    assert chapter.mean_squared_error(chapter.after, chapter.y) < 0.01
    assert -chapter.b / chapter.w == approx(1.8, abs=0.05)
    assert chapter.s_level == approx(2, abs=0.1)
    assert chapter.w == approx(7, abs=0.6)


def test_steepness_comes_last(chapter):
    assert -chapter.bs[30] / chapter.ws[30] == approx(1.8, abs=0.15)
    assert chapter.heights[30] == approx(2, abs=0.25)
    assert chapter.ws[30] < 4 and chapter.ws[600] == approx(10, abs=0.6)


def test_what_other_learning_rates_do(chapter):
    def steepness(rate):
        return chapter.retrain(rate).weights_of(-1)[0].item()

    assert all(abs(steepness(rate) - 10) < abs(steepness(0.1) - 10) for rate in (0.2, 0.3))
    assert chapter.retrain(0.001).loss[-1] > 0.3
    assert max(chapter.retrain(rate).loss[-1] for rate in (1.5, 3, 10)) > 0.5


def test_it_was_not_luck(chapter):
    assert np.mean(chapter.runs.final_loss < 0.01) > 0.97
    assert chapter.steepnesses.max() < 8.5


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (falling_step, (np.array([-50]), [100], 3.0), "Right"),
        (falling_step, (-10, -20, 3), "minus sign"),
        (falling_step, (10, -20, 3), "rises"),
        (falling_step, (10, -20, -3), "below 0"),
        (falling_step, (-1, 2, 3), "Too gentle"),
        (falling_step, (0, 2, 3), "no step"),
        (
            own_loss,
            [lambda a, t: sum((p - q) ** 2 for p, q in zip(a, t, strict=True)) / len(a)],
            "Right",
        ),
        (own_loss, [lambda a, t: np.sum((a - t) ** 2)], "the sum"),
        (own_loss, [lambda a, t: np.mean(t - a)], "cancel"),
        (own_loss, [lambda a, t: (a - t) ** 2], "Take their mean"),
        (own_loss, [lambda a, t: np.mean((a - t) ^ 2)], "not a power"),
        (own_loss, [lambda a, t: float(a[0] - t[0]) ^ 2], "not a power"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(*answer))


def test_training_answers(chapter):
    assert "Steepness comes last" in sharp_fit.check(chapter.model).text
    model = chapter.build_model()
    assert "not found yet" in sharp_fit.check(model).text
    training.train(model, chapter.x, chapter.y, epochs=8000, batch_size=60)
    assert sharp_fit.check(model).status == "Right"
