"""What chapter 3's prose claims, and how its exercises answer."""

import itertools
import re

import numpy as np
import pytest
from pytest import approx

from helpers import plots, training
from helpers.exercises.xor import nand_gate, reliable_relu, relu_xor
from tests.chapter_run import EveryChapter
from tests.chapters.hints import follow

ALIVE = "no neuron is dead"


class TestChapter(EveryChapter):
    pass


def test_the_bias_alone_turns_and_into_or(chapter):
    gate = chapter.find_panel("two inputs")
    assert "AND: 4 of 4" in gate.live.caption
    assert "OR: 2 of 4" in gate.set("gate", "OR")
    for b, right in [(-4.1, 2), (-3.9, 4), (-0.1, 4), (0.1, 3)]:
        assert f"OR: {right} of 4" in gate.set("bias b", b)
    gate.set("bias b", -6)
    gate.set("gate", "AND")


def test_one_neuron_gets_at_most_three_corners_of_xor(chapter):
    settings = np.array(list(itertools.product(np.linspace(-10, 10, 21), repeat=3)))
    answers = chapter.neuron(*chapter.corners.T, *settings.T[..., None])
    assert (abs(answers - chapter.y) < 0.5).sum(axis=1).max() == 3


def test_exactly_one_half_is_never_right(chapter):
    assert not chapter.right(0.5, np.array([0, 1])).any()
    ax = plots.axes()
    nearly = chapter.sigmoid(np.array([-0.001, 0.001, 4.1 + 4.2 - 8.3, 0]))
    assert chapter.score(ax, nearly, chapter.y) == "2 of 4 corners right"
    shown = [text.get_text() for text in ax.texts]
    assert shown == ["under 0.5 ✓", "over 0.5 ✓", "exactly 0.5 wrong", "exactly 0.5 wrong"]


def test_the_shading_is_blue_at_the_corner_that_says_yes(chapter):
    ax = plots.axes()
    chapter.shade(ax, chapter.neuron(*chapter.plane.T, 10, -10, -5))  # yes only at (1, 0)
    colours = ax.images[0].get_array()
    blue = colours[..., 2] > colours[..., 0]
    assert [blue[row, column] for column in (12, 37) for row in (12, 37)] == [0, 0, 1, 0]


def test_the_hidden_layer_merges_two_corners_until_it_is_too_gentle(chapter):
    def xor(points, w):
        return chapter.output_neuron(*chapter.hidden_layer(*points.T, w), w)

    seen = np.column_stack(chapter.hidden_layer(*chapter.corners.T))
    assert seen == approx(np.array([[0, 0], [1, 0], [1, 0], [1, 1]]), abs=0.01)
    assert xor(chapter.corners, 10) == approx(chapter.y, abs=0.01)
    assert list(xor(chapter.corners, 2.3) > 0.5) == list(chapter.y)
    assert xor(chapter.plane, 2.1).max() < 0.5


def test_only_a_steep_centred_sigmoid_keeps_signals_apart(chapter):
    def ends(a, centre, length):
        return [chapter.chain(signal, a, centre, length)[-1] for signal in (1, 0)]

    assert chapter.sharpened(chapter.corners.sum(axis=1)) == approx([0, 1, 1, 1], abs=0.1)
    assert (chapter.sharpened(0.501) - chapter.sharpened(0.499)) / 0.002 == approx(5 / 4, rel=0.001)
    assert ends(1, 0, 1) == approx([0.73, 0.5], abs=0.005)
    assert ends(1, 0, 4) == approx([0.66, 0.66], abs=0.005)
    assert ends(5, 0.5, 20) == approx([0.86, 0.14], abs=0.005)
    assert ends(5, 0.5, 1000) == approx([0.86, 0.14], abs=0.005)
    assert np.ptp(ends(3.9, 0.5, 1000)) < 0.001 and np.ptp(ends(4.1, 0.5, 1000)) > 0.2
    assert np.ptp(ends(3, 0.5, 20)) < 0.01 and np.ptp(ends(5, 0.6, 20)) < 0.01


def test_one_neuron_learns_the_sharpened_sigmoid(chapter):
    w, b, s_level = (weight.item() for weight in chapter.step_runs.weights_of(0))
    assert (w, -b / w, s_level) == approx((5, 0.5, 1), rel=0.08)
    assert np.mean(chapter.step_runs.final_loss < 0.001) > 0.95


def test_the_first_network_can_do_xor_and_almost_never_learns_it(chapter):
    model = chapter.build_xor()
    assert [layer.count_params() for layer in model.layers] == [6, 3, 2]
    by_hand = [[[1, 1], [1, 1]], [0, -1], [[1], [-2]], [0], [[10]], [-5]]
    model.set_weights([np.array(each, float) for each in by_hand])
    assert training.predict(model, chapter.corners) == approx(chapter.y, abs=0.01)
    assert abs(training.predict(chapter.model, chapter.corners) - chapter.y).max() > 0.5
    assert chapter.solved(chapter.first_runs).mean() < 0.04
    assert chapter.first_runs.final_loss.min() > 0.08


def test_most_runs_have_a_dead_neuron_but_the_others_fail_too(chapter):
    at_start, at_end = np.not_equal(chapter.at_start, ALIVE), np.not_equal(chapter.at_end, ALIVE)
    solved = chapter.solved(chapter.first_runs)
    assert at_end.mean() == approx(0.7, abs=0.1) and at_start[at_end].mean() > 0.75
    assert at_end[at_start].all() and not solved[at_end].any()
    assert solved[~at_end].mean() < 0.1
    assert np.median(chapter.first_runs.final_loss[~at_end]) > 0.2
    assert at_end[chapter.ranking[100:]].mean() > 0.85


def test_a_network_without_relus_has_no_dead_neurons(chapter):
    for runs in (chapter.repaired, chapter.repaired.start, chapter.trials["1. no ReLUs"]):
        assert {chapter.diagnose(runs, seed) for seed in range(100)} == {ALIVE}


def test_a_numpy_activation_gets_a_plain_message(chapter):
    with pytest.raises(ValueError, match="name in quotes"):
        chapter.try_seeds(2, hidden=chapter.sharpened)


def test_the_learning_rate_may_be_a_whole_number(chapter):
    assert chapter.build_xor(learning_rate=1).optimizer.learning_rate.value == 1


def test_a_dead_out_neuron_only_guesses(chapter):
    runs, dead = chapter.first_runs, np.equal(chapter.at_end, "the out neuron is dead")
    assert np.ptp(chapter.first_answers[dead], axis=1) == approx(0, abs=1e-6)
    assert chapter.first_answers[dead] == approx(0.5, abs=0.03)
    assert runs.final_loss[dead] == approx(0.25, abs=0.002)
    both_negative = (runs.start.weights[2] < 0).all(axis=(1, 2))
    assert both_negative.mean() == approx(0.25, abs=0.09) and dead[both_negative].all()
    assert np.array_equal(runs.weights[2][both_negative], runs.start.weights[2][both_negative])


@pytest.mark.parametrize("reason", ["the out neuron is dead", "a hidden neuron is dead"])
def test_a_bad_start_is_reported_as_stuck_with_the_reason(chapter, reason):
    browser, seed = chapter.find_panel("One run at a time"), list(chapter.at_end).index(reason)
    caption = browser.set("rank (1 is best)", list(chapter.ranking).index(seed) + 1)
    assert f"Seed {seed}:" in caption and f"Stuck: {reason}" in caption
    assert "✕" in browser.live.frame
    browser.set("rank (1 is best)", 1)


def test_the_repair_needs_all_three_changes_and_the_learning_rate_most(chapter):
    _, no_relus, wider, repaired = (chapter.solved(runs).mean() for runs in chapter.trials.values())
    assert no_relus < 0.04 and wider < 0.12 and repaired >= 0.95
    _, relus, narrow, slow = (chapter.solved(runs).mean() for runs in chapter.undone.values())
    assert slow < relus < narrow
    assert (slow, relus, narrow) == approx((1 / 20, 1 / 5, 2 / 3), abs=0.07)


def test_the_usual_design_finds_xor_easy(chapter):
    assert [layer.units for layer in chapter.usual.model.layers] == [4, 1]
    assert chapter.solved(chapter.usual).mean() >= 0.96


def test_the_replay_goes_from_guessing_to_xor(chapter):
    assert chapter.run_losses[0] == approx(0.25, abs=0.04) and chapter.run_losses[-1] < 0.01
    assert "4 of 4" in chapter.find_panel("at one epoch").live.caption


def test_the_last_neuron_does_not_learn_the_sharpened_sigmoid(chapter):
    w, b = (weights.ravel() for weights in chapter.repaired.weights[-2:])
    assert np.mean((abs(w) > 1) & (abs(w) < 5)) > 0.95
    assert np.median(abs(b / w)) < 0.2
    assert np.mean(w < 0) == approx(0.5, abs=0.15)
    assert abs(chapter.learnt["best first network"][-2].item()) < 2


def test_out_and_sig_can_trade_scale_and_sign(chapter):
    model = chapter.build_xor(hidden="tanh", out=None, width=4)
    factors = [1, 1, -2, -2, -0.5, 1]
    model.set_weights([k * w for k, w in zip(factors, chapter.run.weights_of(-1), strict=True)])
    same = chapter.run.predict(chapter.corners, -1)
    assert training.predict(model, chapter.corners) == approx(same, abs=1e-5)


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (nand_gate, (np.array([-6]), [-9], 12.0), "Right"),
        (nand_gate, (10, 10, -15), "That is AND"),
        (nand_gate, (-10, -10, 5), "cut (1, 1) off"),
        (nand_gate, (-10, -10, -15), "it answers 0, and 1 is wanted"),
        (nand_gate, (-1, -1, 1.5), "too gentle"),
        (nand_gate, (-4.39, -4.39, 6.585), "misses by 0.1002"),
        (nand_gate, (0, 0, 0), "cut (1, 1) off"),
        (nand_gate, ("ten", 1, 1), "w1 should be made of numbers"),
        (relu_xor, ([1, -1, 0], (-1, 1, 0), np.ones((2, 1))), "Right"),
        (relu_xor, ([1, 1, -1], [1, 1, 0], [-2, 1]), "Right"),
        (relu_xor, ([1, 1, 0], [1, 1, -1], [1, -1]), "At (1, 1) it answers 1, and 0 is wanted"),
        (relu_xor, ([1, 1, 0], [1, 1, -2], [1, -2]), "second neuron is dead"),
        (relu_xor, ([1, 0, 0], [0, 1, 0], [1, 1]), "bend nothing"),
        (relu_xor, ([1, 1], [1, 1, -1], [1, -2]), "my_first should be 3 numbers"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(*answer))


def test_training_answers(chapter):
    assert "try_seeds returns" in reliable_relu.check(chapter.model).text
    assert "Keep ReLU" in reliable_relu.check(chapter.repaired).text
    faults = reliable_relu.check(chapter.undone["but ReLUs again"]).text
    assert "one ReLU" in faults and "spare" in faults and "updates" not in faults
    assert "too small" in reliable_relu.check(chapter.first_runs).text
    other = {"out": None, "width": 24, "learning_rate": 0.3}
    assert "could be luck" in reliable_relu.check(chapter.try_seeds(3, **other)).text
    other |= {"epochs": 1500}
    assert reliable_relu.check(chapter.try_seeds(**other)).status == "Right"


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"out": None, "width": 16, "learning_rate": 20},
        {"out": "sigmoid", "width": 16, "learning_rate": 0.25},
    ],
)
def test_doing_what_the_verdicts_say_makes_relu_reliable(chapter, settings):
    for _ in range(3):
        verdict = reliable_relu.check(chapter.try_seeds(**settings))
        if verdict.status == "Right":
            return
        advised = re.findall(r"(\w+)=(None|[\d.]*\d)", verdict.text)
        settings = settings | {name: eval(value) for name, value in advised}
        if "double the width" in verdict.text:
            settings["width"] *= 2
    pytest.fail(verdict.text)


def test_the_hints_solve_the_exercises(chapter):
    verdict = follow(chapter, nand_gate, "*-2 * np.array([4, 4, -6])", "4, 4 and -6", "Double")
    assert verdict.status == "Right"
    code = "[1, 1, 0], [1, 1, -1], [1, -2]"
    assert follow(chapter, relu_xor, code, "relu(x1 + x2)", "relu(x1 + x2 - 1)").status == "Right"
    settings = ["out=None", "learning_rate=0.5", "width=16"]
    code = f"try_seeds({', '.join(settings)})"
    assert follow(chapter, reliable_relu, code, *settings).status == "Right"
