"""What chapter 6's prose claims, and how its exercises answer."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers import training
from helpers.backend import keras
from helpers.data import to_digits
from helpers.exercises.digit_sum import four_teachers, longer_limit, nines, place_values
from tests.chapter_run import ROOT, EveryChapter


class TestChapter(EveryChapter):
    pass


def test_the_two_sets_do_not_overlap(chapter):
    assert (len(set(chapter.numbers_train)), len(set(chapter.numbers_test))) == (150, 50)
    assert not set(chapter.numbers_train) & set(chapter.numbers_test)
    assert len(chapter.unseen) == 9850


def test_the_weights_can_be_found_by_hand(chapter):
    by_hand = chapter.find_panel("thicker links")
    for name in ["w1", "w2", "w3", "w4"]:
        caption = by_hand.set(name, 1)
    assert caption.splitlines() == ["150 of 150 right", "error (mean squared miss): 0"]
    lopsided = chapter.x_train @ [2, 0, 2, 0]
    assert lopsided.mean() == approx(chapter.y_train.mean(), rel=0.1)
    assert chapter.count_right(lopsided, chapter.y_train) < 20


def test_fit_finds_the_rule_and_the_replay_is_the_same_run(chapter):
    fitted = chapter.adder.get_weights()[0].ravel()
    assert fitted == approx(1, abs=1e-4)
    assert chapter.history[-1] == approx(fitted, abs=1e-5)
    assert chapter.run.loss[:50] == approx(chapter.adder.history.history["loss"][:50], rel=0.01)
    assert chapter.count_right(chapter.test_answers, chapter.sums[chapter.numbers_test]) == 50
    assert chapter.count_right(chapter.digits @ fitted, chapter.sums) == 10_000


def test_the_total_is_learnt_first_and_then_the_loss_falls_by_a_steady_factor(chapter):
    assert abs(chapter.history[0].sum() - 4) > 3
    assert chapter.history[3].sum() == approx(4, abs=0.1)
    assert np.ptp(chapter.history[12]) > 0.3 and np.ptp(chapter.history[60]) < 0.05
    factors = chapter.errors[4:120] / chapter.errors[3:119]
    assert factors == approx(np.median(factors), abs=0.02)
    assert chapter.errors[-1] < 1e-9


def test_a_typed_number_is_worked_through(chapter):
    worked = chapter.find_panel("worked through")
    assert worked.set("your number", " 305 ").endswith(
        "rounds to 8. That is right: 0 + 3 + 0 + 5 = 8."
    )
    assert "3 · 1.000 = 3.000" in worked.live.frame
    worked.set("epoch", 10)
    assert "right" in worked.set("your number", "1111")
    assert "wrong" in worked.set("your number", "9900")


@pytest.mark.parametrize("text", ["", "-3", "2.5", "10000", "nan", "<b>1</b>", "9" * 5000], ids=len)
def test_a_badly_typed_number_is_explained(chapter, text):
    worked = chapter.find_panel("worked through")
    assert "type a whole number from 0 to 9999" in worked.set("your number", text)
    assert "<b>" not in worked.live.overlay.value
    assert "rounds to" in worked.set("your number", "7")


def test_the_cliff_is_where_the_calculation_puts_it(chapter):
    cliff = chapter.find_panel("cliff")
    assert "10,000 of 10,000" in cliff.set("learning rate", 0.010)
    assert "10,000 of" not in cliff.set("learning rate", 0.0002)
    assert chapter.retrain(0.008).loss[170:].max() < 1e-10
    for rate in (0.011, 0.014):
        assert "diverges" in cliff.set("learning rate", rate)
    below, above = (chapter.retrain(share * chapter.limit).loss for share in (0.99, 1.01))
    assert below[-1] < below[0] / 100 and above[-1] > above[0] * 100
    swings = np.sign(chapter.retrain(0.01).weights[0][20:40, :, 0] - 1)
    assert np.all(swings[1:] == -swings[:-1]) and np.all(swings == swings[:, :1])


def test_one_weight_follows_the_formula(chapter):
    assert [1 / (2 * chapter.m_one), 1 / chapter.m_one] == approx([0.0175, 0.035], rel=0.01)
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    model.compile(keras.optimizers.SGD(0.03), "mean_squared_error")
    misses = training.train(model, range(10), range(10), epochs=4).weights[0].ravel() - 1
    assert misses == approx(misses[0] * (1 - 2 * 0.03 * chapter.m_one) ** np.arange(5), abs=1e-4)
    one_weight = chapter.find_panel("One weight")
    assert "shrinks" in one_weight.set("learning rate", 0.035)
    assert "grows" in one_weight.set("learning rate", 0.0355)


def test_the_limits(chapter):
    assert chapter.estimated_limit(chapter.y_train) == approx(chapter.limit, rel=0.01)
    assert 1 / chapter.curvatures(chapter.digits).max() == approx(0.0112, abs=5e-5)
    assert chapter.estimated_limit(chapter.sums) == approx(0.0112, abs=5e-5)
    assert chapter.x_train.mean() > 4.6 and chapter.limit < 0.0112
    *flat, sharp = chapter.curvatures(chapter.x_train)
    assert sharp / np.mean(flat) == approx(10, abs=4)
    assert np.median(chapter.limits) == approx(0.0112, abs=1e-4)
    assert 0.004 < np.mean(chapter.limits < 0.01) < 0.012 and chapter.limits.min() > 0.009
    assert float(keras.optimizers.SGD().learning_rate) == approx(0.01)


def test_the_short_cut_gives_what_keras_gives(chapter):
    keras.utils.set_random_seed(0)
    model = chapter.build_adder()
    assert model.layers[0].kernel_initializer.__class__ is keras.initializers.GlorotUniform
    run = training.train(model, chapter.x_train[:4], chapter.y_train[:4], epochs=200)
    short_cut = chapter.weights_after(200, chapter.x_train[:4], chapter.history[0])
    assert short_cut == approx(run.weights_of(-1)[0].ravel(), abs=1e-4)


def test_four_examples_fix_the_weights_but_sgd_is_slow_to_find_them(chapter):
    assert np.linalg.solve(chapter.x_train[:4], chapter.y_train[:4]) == approx(1)
    assert (
        chapter.curvatures(chapter.x_train[:4]).min()
        < chapter.curvatures(chapter.x_train).min() / 20
    )
    few = chapter.find_panel("first few examples")
    assert "10,000 of" not in few.live.caption
    assert "10,000 of" in few.set("epochs", 100_000)
    loss, right = few.set("examples", 3).splitlines()
    assert loss.endswith(": 0") and not right.startswith("10,000")
    shares = {size: np.mean(outcomes) for size, outcomes in chapter.by_size.items()}
    assert 0 < shares[3] < 0.08 and shares[4] == approx(1 / 3, abs=0.08)
    assert shares[20] > 0.98 and shares[150] == 1
    fours = chapter.digits[np.random.default_rng(0).integers(0, 10_000, (2000, 4))]
    assert np.mean(np.linalg.matrix_rank(fours) == 4) > 0.98


def test_the_plain_network_memorises(chapter):
    assert -np.log([0.9, 0.5, 0.01]) == approx([0.1, 0.7, 4.6], abs=0.01)
    assert 1200 < chapter.plain.model.count_params() < 1300
    assert chapter.baseline == approx(2 / 3, abs=0.005)
    assert chapter.plain_right[:, chapter.numbers_train].mean(axis=1).min() > 0.95
    assert chapter.on_unseen == approx(0.55, abs=0.05)
    assert chapter.yes_to_multiples == approx(chapter.yes_to_others, abs=0.03)


def test_three_passes_are_enough_and_only_zero_ends_at_zero(chapter):
    left, largest = chapter.numbers, []
    for _ in range(3):
        left = chapter.sums[left]
        largest.append(left.max())
    assert largest == [36, 11, 9]
    assert np.array_equal(training.predict(chapter.reducer, chapter.digits), np.eye(10)[left])
    assert np.flatnonzero(left == 0).tolist() == [0] and 0 not in chapter.numbers_train
    assert left[2] == left[11]


def test_the_saved_model_comes_back_and_leaves_no_file(chapter):
    assert np.array_equal(chapter.loaded.get_weights(), chapter.adder.get_weights())
    assert not Path(chapter.folder).exists()
    assert not list((ROOT / "notebooks").rglob("*.keras"))


def test_only_the_head_is_trained(chapter):
    frozen, kernel, bias = chapter.tens.weights_of(0)
    assert np.array_equal(frozen, chapter.adder.get_weights()[0])
    assert sum(np.prod(each.shape) for each in chapter.tens.model.trainable_weights) == 11
    assert np.flatnonzero(kernel + bias > 0).tolist() == [0, 3, 6, 9]


def test_the_head_misses_zero_until_it_has_seen_it(chapter):
    assert np.flatnonzero(chapter.mistakes.any(axis=0)).tolist() == [0]
    assert chapter.mistakes[:, 0].mean() > 0.5
    assert np.array_equal(chapter.heads.weights[1][:, 0], chapter.heads.start.weights[1][:, 0])
    assert chapter.perfect.all()
    assert chapter.find_panel("grid of 100").live.caption.endswith("with transfer 100%")


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (place_values, np.array([[1e3], [1e2], [10.001], [1]]), "Right"),
        (place_values, [1, 10, 100, 1000], "backwards"),
        (place_values, [1, 1, 1, 1], "digit sum"),
        (place_values, [1000, 100, 10, 0], "digits of 9 your neuron answers 0"),
        (place_values, [100, 10, 1], "4 numbers"),
        (longer_limit, 0.0077, "Right"),
        (longer_limit, 0.0085, "past the cliff"),
        (longer_limit, 0.008, "use more"),
        (longer_limit, 0.0072, "use more"),
        (longer_limit, 0.005, "safe"),
        (longer_limit, 0.0112, "four digits"),
        (longer_limit, 130, "That is m"),
        (longer_limit, 0.0013, "Six weights"),
        (longer_limit, 4 / 778, "now 6"),
        (longer_limit, 0.02, "diverges"),
        (longer_limit, 0.0039, "factor is 0"),
        (longer_limit, 0.003, "safe"),
        (longer_limit, -1, "above 0"),
        (four_teachers, (8001, 810, 180, 1008), "Right"),
        (four_teachers, [1200, 34, 1234, 9000], "not independent"),
        (four_teachers, [1000, 100, 10, 1], "too slowly"),
        (four_teachers, [3000, 300, 30, 3], "up to 1.1% of the starting miss"),
        (four_teachers, [9991, 9919, 9199, 1999], "Right"),
        (four_teachers, [9992, 9919, 9199, 1999], "smaller sums"),
        (four_teachers, [9998, 9989, 9899, 8999], "diverges"),
        (four_teachers, [90_000, 900, 90, 9], "Not yet: 90000.0 has too many digits"),
        (nines, "model", "Keras model itself"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(answer))


def test_the_limit_for_six_digits_agrees_with_the_exact_method(chapter):
    six = to_digits(np.random.default_rng(0).integers(0, 10**6, 20_000), places=6)
    exact = 1 / chapter.curvatures(six).max()
    assert exact == approx(0.0077, abs=1e-4)
    assert "about 0.0077" in longer_limit.check(exact).text


def test_the_hints_lead_to_right_answers(chapter):
    assert place_values.check([1000, 100, 10, 1]).status == "Right"
    assert four_teachers.check([9 * each for each in (1000, 100, 10, 1)]).status == "Right"
    typed = re.fullmatch(r"Take (.*)\. Their .* are (.*)\.", longer_limit.hints[0])
    names = dict(vars(chapter))
    exec(f"{typed[1]}\nm = np.mean({typed[2]} ** 2) / 6", names)
    assert longer_limit.check(1 / names["m"]).status == "Right"

    assert "for 100 epochs" in nines.hints[-1]
    ten = np.arange(10)
    runs = training.train_many(
        chapter.build_recogniser, to_digits(ten), ten % 9 == 0, seeds=30, epochs=100
    )
    for seed in (runs.final_loss.argmin(), runs.final_loss.argmax()):
        runs.model.set_weights(runs.weights_of(seed))
        assert nines.check(runs.model).status == "Right"


def test_heads_for_multiples_of_nine(chapter):
    def verdict(yes_digits):
        model = chapter.build_recogniser()
        model.layers[-1].set_weights([np.isin(range(10), yes_digits)[:, None], np.array([-0.5])])
        return repr(nines.check(model))

    assert "Right" in verdict([0, 9])
    assert "Only 0" in verdict([9])
    assert "always answers" in verdict([])
    assert "first on 4" in verdict([0, 4, 9])
    assert "multiples of 3" in verdict([0, 3, 6, 9])
    assert "one answer" in nines.check(chapter.reducer).text
