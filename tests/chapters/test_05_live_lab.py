"""What chapter 5's prose claims, and how its exercises answer."""

import numpy as np
import pytest
from pytest import approx

from helpers import plots
from helpers.exercises.live_lab import every_wiggle, stop_in_time, thrifty
from helpers.lab import Lab
from tests.chapter_run import EveryChapter

SEEDS = range(7)


class TestChapter(EveryChapter):
    # These act on training, and the panels have not been started.
    leave_the_picture_alone = ("rate", "optimizer", "batch size", "speed", "timeline", "penalty")


def like(lab, **changes):
    """A new lab with the settings that one of the chapter's panels starts with."""
    return Lab(**lab.keywords | changes)


def kinds(lab):
    return [finding.kind for finding in lab.findings]


def medians(runs):
    return [np.median(losses) for losses in runs.values()]


def test_no_activation_gives_the_best_line(chapter):
    assert np.diff(chapter.straight.curve, 2) == approx(0, abs=1e-4)
    assert chapter.straight.predict(chapter.x) == approx(chapter.best_line, abs=0.1)
    assert chapter.best_line[0] < 0 < chapter.best_line[-1]
    assert np.mean((chapter.best_line - np.sin(chapter.x)) ** 2) == approx(0.2, abs=0.01)
    for seed in SEEDS:  # The task's own rate has to survive the drag to 64.
        lab = like(chapter.no_bend, seed=seed).train(300, 1).change(neurons=64).train(5000, 1)
        assert not lab.diverged and lab.loss < 0.6


def test_four_relus_make_at_most_four_corners(chapter):
    def corners(lab):
        bends = abs(np.diff(lab.curve, 2)) > 1e-4
        return np.sum(np.diff(bends.astype(int), prepend=0) == 1)

    assert corners(chapter.line) == 0 and 1 <= corners(chapter.corners) <= 4
    assert chapter.corners.loss < 0.19


def test_three_relus_level_off_near_8000_updates(chapter):
    lab = like(chapter.growing)
    early, level, late = (lab.train(updates).loss for updates in (4000, 4000, 8000))
    assert early > 2 * level and late > 0.7 * level


def test_more_neurons_help_and_few_depend_on_the_start(chapter):
    three, fifteen, forty = medians(chapter.by_width)
    assert three > 10 * fifteen and fifteen > forty
    few = chapter.by_width["3 ReLUs"]
    assert few.max() > 10 * few.min()
    assert chapter.grown.loss < chapter.rough.loss / 5


def test_the_activation_should_suit_the_target(chapter):
    relu, sigmoid, tanh = medians(chapter.on_sine)
    assert tanh < sigmoid < relu
    relu, sigmoid, tanh = medians(chapter.on_corner)
    assert 3 * relu < min(sigmoid, tanh)


@pytest.mark.parametrize("smooth", ["sigmoid", "tanh"])
def test_switching_from_relu_wins_on_the_sine(smooth):
    gains = []
    for seed in SEEDS:
        lab = Lab(activation="relu", neurons=15, seed=seed).train(4000, 1)
        gains.append(lab.loss / lab.change(activation=smooth).train(8000, 1).loss)
    assert np.median(gains) > 2


def test_a_still_picture_says_that_its_run_diverged(chapter):
    ax = plots.axes(2)
    chapter.draw(ax[0], chapter.straight, "")
    chapter.draw(ax[1], like(chapter.no_bend).train(300).change(learning_rate=3).train(2000), "")
    assert not ax[0].texts and "diverged" in ax[1].texts[0].get_text()


def test_rates(chapter):
    tiny, low, good, wild = medians(chapter.by_rate)
    assert tiny > 0.1 > low > good and wild == np.inf
    jumps = abs(np.diff(chapter.hasty.history.loss))
    assert not chapter.hasty.diverged and np.median(jumps[-30:]) > 3 * np.median(jumps[10:30])

    def runs(**settings):
        return [like(chapter.rates, **settings, seed=seed).train(2000, 1) for seed in SEEDS]

    assert sum(lab.diverged for lab in runs(learning_rate=0.3)) >= 4
    with_momentum = [lab.loss for lab in runs(optimizer="momentum", learning_rate=0.0003)]
    assert 0.5 < np.median(with_momentum) / low < 2
    adam = runs(optimizer="adam", learning_rate=1)
    assert not any(lab.diverged for lab in adam)
    assert all("dead" in kinds(lab) for lab in adam)


def test_a_slowly_raised_rate_kills_neurons_before_it_diverges(chapter):
    flat = 0
    for seed in range(3):
        lab = like(chapter.rates, seed=seed).train(1000, 1)
        for rate in np.geomspace(0.01, 0.6, 18):
            lab.change(learning_rate=rate).train(300, 1)
        flat += "dead" in kinds(lab) and np.ptp(lab.curve) < 0.5
        assert lab.change(learning_rate=1.3).train(300, 1).diverged
    assert flat >= 2


def test_without_a_bias_tanh_is_odd_and_relu_is_a_v(chapter):
    assert chapter.biased.loss < 0.05
    assert chapter.odd.curve == approx(-chapter.odd.curve[::-1], abs=1e-3)
    assert abs(chapter.odd.curve).max() < 1.5
    assert chapter.vee.predict([-2, 0, 2]) == approx(2 * chapter.vee.predict([-1, 0, 1]), abs=1e-3)


def test_jumps_and_many_bends_are_hard(chapter):
    *easy, staircase, wiggly, waves = chapter.unexplained.values()
    assert max(easy) < 0.005 < min(staircase, wiggly) and waves > 0.4


def test_overfitting_and_its_cures(chapter):
    def held_out(updates, **settings):
        labs = [like(chapter.detours, **settings, seed=seed).train(updates, 1) for seed in range(5)]
        return np.median([lab.held_out_loss for lab in labs])

    assert kinds(chapter.eager) == ["overfit"] and not kinds(chapter.calm)
    assert chapter.eager.loss < 0.02
    for cured in held_out(500), held_out(10_000, points=200), held_out(10_000, penalty=0.001):
        assert 0.06 < cured < 0.75 * held_out(10_000)
        assert cured < held_out(10_000, neurons=3)


def test_the_curve_reaches_for_a_stray_example_and_a_penalty_melts_the_detours(chapter):
    lab = like(chapter.detours).train(5000)
    before = lab.predict(1.5)
    assert lab.add(1.5, -1).train(10_000).predict(1.5) < before - 0.7
    length, loss, held_out = abs(np.diff(lab.curve)).sum(), lab.loss, lab.held_out_loss
    assert abs(np.diff(lab.change(penalty=0.001).train(3000).curve)).sum() < 0.6 * length
    assert lab.loss > loss and lab.held_out_loss < held_out and not lab.diagnosis


@pytest.mark.parametrize("seed", range(2))
def test_the_last_hints_followed_in_the_chapters_panels_solve_the_exercises(chapter, seed):
    assert "sine as activation and as target, and 3 neurons" in thrifty.hints[-1]
    lab = (
        like(chapter.bends, seed=seed)
        .change(activation="sine", target="sine", neurons=3)
        .reset()
        .train(5000)
    )
    assert thrifty.check(lab).status == "Right"
    assert "2 layers of 20 neurons" in every_wiggle.hints[-1]
    lab = (
        like(chapter.shapes, seed=seed)
        .change(target="wiggly", layers=2, neurons=20)
        .reset()
        .train(20_000)
    )
    assert every_wiggle.check(lab.change(learning_rate=0.001).train(5000)).status == "Right"
    assert "about 500 updates" in stop_in_time.hints[-1]
    lab = like(chapter.detours, seed=seed).train(5000, 200)
    assert {stop_in_time.check(lab.rewind(back)).status for back in (400, 500, 600)} == {"Right"}


def test_too_large_a_penalty_is_named_and_the_advice_leads_to_a_pass(chapter):
    lab = like(chapter.detours, penalty=0.1).train(3000)
    assert "Set it to 0.001" in stop_in_time.check(lab).text
    assert stop_in_time.check(lab.change(penalty=0.001).train(3000)).status == "Right"


def test_every_panel_has_a_name_of_its_own(chapter):
    labs = [each for each in vars(chapter).values() if isinstance(each, Lab)]
    assert all(panel.live.binding in labs for panel in chapter.panels)


def test_a_lab_with_clicked_examples_is_sent_back():
    lab = Lab(activation="sine", neurons=3).train(5000).add(0.5, 0.48)
    assert "Undo click" in thrifty.check(lab).text and thrifty.check(lab.undo()).status == "Right"


def test_taking_it_away(chapter):
    assert chapter.parabola.predict([50, 80]) == approx([2500, 6400], rel=0.06)
    assert chapter.fitted.history["loss"][-1] < 0.05


def test_exercises_accept_other_answers(chapter):
    assert stop_in_time.check(chapter.calm).status == "Right"
    assert any(
        thrifty.check(Lab(neurons=3, learning_rate=0.03, seed=seed).train(20_000, 1)).status
        == "Right"
        for seed in SEEDS
    )
    deep = Lab(target="wiggly", activation="sine", layers=2, neurons=20).train(15_000, 1)
    assert every_wiggle.check(deep.change(learning_rate=0.0003).train(3000, 1)).status == "Right"
    assert (
        stop_in_time.check(
            Lab(points=20, noise=0.4, neurons=64, learning_rate=0.003).train(1500)
        ).status
        == "Right"
    )


@pytest.mark.parametrize(
    "exercise, settings, updates, words",
    [
        (thrifty, {}, 0, "not been trained"),
        (thrifty, {}, 10, "3 are allowed"),
        (thrifty, {"neurons": 3, "layers": 2}, 10, "layers = 1"),
        (thrifty, {"neurons": 3, "x_range": (0, 1)}, 10, "x_range"),
        (thrifty, {"neurons": 3, "activation": "none"}, 500, "Only a line"),
        (thrifty, {"neurons": 1}, 5000, "another activation"),
        (every_wiggle, {}, 10, "target = 'wiggly'"),
        (every_wiggle, {"target": "wiggly"}, 3000, "goal is below"),
        (stop_in_time, {"points": 20, "noise": 0.4, "neurons": 64}, 10_000, "Fitting the noise"),
    ],
)
def test_exercises_explain_wrong_answers(exercise, settings, updates, words):
    lab = Lab(**settings)
    verdict = exercise.check(lab.train(updates) if updates else lab)
    assert verdict.status == "Not yet" and words in verdict.text
    assert "more neurons" not in verdict.text and "more points" not in verdict.text


def test_a_loss_is_not_a_lab():
    assert "the lab itself" in thrifty.check(0.0001).text
