"""What chapter 1's prose claims, and how its exercises answer."""

import numpy as np
import pytest
from pytest import approx

from helpers import plots, training
from helpers.backend import keras
from helpers.exercises.one_step import falling_step, own_loss, sharp_fit
from tests.chapter_run import EveryChapter
from tests.chapters.hints import follow


class TestChapter(EveryChapter):
    pass


def test_the_step_sits_at_minus_b_over_w_and_climbs_within_four_over_w(chapter):
    for w, b in [(2, -2), (-2, -2), (10, -18)]:
        assert chapter.neuron(-b / w, w, b, 3) == approx(1.5)
        assert chapter.neuron(-b / w + 2 / w, w, b, 1) == approx(0.88, abs=0.005)


def test_zero_weight_is_explained(chapter):
    stages = chapter.find_panel("two stages")
    assert "flat" in stages.set("weight w", 0)
    assert "x = -1.5" in stages.set("weight w", -2)
    stages.set("weight w", 2)


def test_which_sliders_follow_a_drag(chapter):
    step = chapter.find_panel("rings to drag")

    def after(start, end):
        step.drag(start, end)
        return [control.value for control in step.controls.values()]

    step.set("bias b", -2)
    step.set("output weight s_level", 2)
    assert after((1, 1), (1.15, 1)) == [2, -2.3, 2]
    assert after((1.15, 1), (-2, 1)) == [2, 4, 2]
    assert after((-2, 1), (-2, 1.5)) == [2, 4, 3]
    assert after((-1, 2.64), (-1.75, 2.64)) == [8, 16, 3]
    assert after((-1.75, 2.64), (-3, 2.64)) == [-2, -4, 3]
    assert after((-2, 1.5), (-2, -1)) == [-2, -4, -2]
    step.set("weight w", 0)
    assert "no step" in step.drag((0, 0), (1, 1))
    for label, start in zip(step.controls, [2, -3, 2.5], strict=True):
        step.set(label, start)


def test_the_first_panel_starts_with_numbers_that_can_be_told_apart(chapter):
    controls = chapter.find_panel("two stages").controls.values()
    assert len({abs(control.value) for control in controls}) == 3


def test_the_tangent_touches_the_valley_at_the_last_update(chapter):
    ax = plots.axes()
    assert chapter.draw_descent(ax, 0.4, 1).startswith("After 1 update:")
    path, tangent = (line.get_xydata() for line in ax.lines)
    assert tangent.mean(axis=0) == approx(path[-1])
    run, rise = tangent[1] - tangent[0]
    assert rise / run == approx(chapter.gradient_at(path[-1, 0]))


def test_the_valley_and_the_batches(chapter):
    assert min(range(5), key=chapter.loss_at) == 2
    assert len(chapter.x) / chapter.batch_size == 12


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
    assert chapter.successes / len(chapter.runs.final_loss) > 0.97
    assert chapter.steepnesses.max() < 8.5


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (falling_step, (np.array([-50]), [100], 3.0), "Right"),
        (falling_step, (-10, -20, 3), "minus sign"),
        (falling_step, (10, -20, 3), "rises"),
        (falling_step, (10, -20, -3), "below 0"),
        (falling_step, (-1, 2, 3), "Too gentle"),
        (falling_step, (-6.733, 13.466, 3), "gives 2.8999, not above 2.9"),
        (falling_step, (-100, 200, 2.9), "should be 3"),
        (falling_step, (0, 2, 3), "no step"),
        (
            own_loss,
            [lambda a, t: sum((p - q) ** 2 for p, q in zip(a, t, strict=True)) / len(a)],
            "Right",
        ),
        (own_loss, [lambda a, t: np.sum((a - t) ** 2)], "the sum"),
        (own_loss, [lambda a, t: np.mean(t - a)], "cancel"),
        (own_loss, [lambda a, t: np.mean((a - t) ** 2) + 0.007], "6.424, not 6.417"),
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
    assert "not been trained" in sharp_fit.check(model).text
    training.train(model, chapter.x, chapter.y, epochs=8000, batch_size=60)
    assert sharp_fit.check(model).status == "Right"


@pytest.mark.parametrize("rate", [0.001, 0.1, 0.4, 5])
@pytest.mark.parametrize("batch_size", [5, 32])
def test_doing_what_the_verdicts_say_finishes_the_job(chapter, rate, batch_size):
    keras.utils.set_random_seed(1)
    model, epochs = chapter.build_model(), 200
    for _ in range(6):
        model.optimizer.learning_rate = rate
        training.train(model, chapter.x, chapter.y, epochs=epochs, batch_size=batch_size)
        verdict = sharp_fit.check(model)
        if verdict.status == "Right":
            return
        assert rate != 0.1 or "0.1" not in verdict.text.partition(". ")[2], "it is 0.1 already"
        if "Start again" in verdict.text or "new model" in verdict.text:
            model = chapter.build_model()
        if "at 0.1" in verdict.text or "to 0.1" in verdict.text:
            rate = 0.1
        if "to 0.01" in verdict.text:
            rate = 0.01
        batch_size, epochs = 5, 200 if "200 more" in verdict.text else 600
    pytest.fail(verdict.text)


def test_the_hints_solve_the_exercises_by_hand(chapter):
    code = "my_w = -10\nmy_w, -my_w * 2, 3"
    assert follow(chapter, falling_step, code, "-10", "b = -w · position").status == "Right"
    code = "lambda answers, targets: np.mean((answers - targets) ** 2)"
    assert follow(chapter, own_loss, code, "answers - targets", "** 2", "np.mean").status == "Right"


@pytest.mark.parametrize("seed", range(8))
def test_the_hints_finish_the_job_from_any_start(chapter, seed):
    build, lower = "my_model = build_model()", "my_model.optimizer.learning_rate = 0.01"
    train = "training.train(my_model, x, y, epochs=200, batch_size=5)"
    lines = [build, train.replace("epochs=200", "epochs=700"), lower, train, "my_model"]
    keras.utils.set_random_seed(seed)
    verdict = follow(chapter, sharp_fit, "\n".join(lines), build, train, "epochs=700", lower)
    assert verdict.status == "Right"
