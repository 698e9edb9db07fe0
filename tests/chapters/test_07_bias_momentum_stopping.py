"""What chapter 7's prose claims, how its exercises answer, and its grid of pixels."""

import re

import numpy as np
import pytest
from pytest import approx

from helpers.data import sigmoid
from helpers.exercises.bias_momentum_stopping import chain, rolling, smudges, strict_stop
from helpers.pixels import PixelGrid
from tests.chapter_run import EveryChapter, recording_panels

FIRST, SECOND, NO_MOMENTUM = "first run", "second run", "twice its η, no μ"
PLAIN, SIGNED = "Pixels 0.1 and 0.9", "Pixels -1 and 1"


def medians(results):
    return {name: np.median(counts) for name, counts in results.items()}


def assert_same_state(one, other, tolerance):
    for name, ours in one["network"].items():
        assert ours == approx(other["network"][name], abs=tolerance)


class TestChapter(EveryChapter):
    pass


def test_an_untrained_network_answers_about_a_half(chapter):
    before = chapter.before
    assert before == approx(0.5, abs=0.12) and np.ptp(before) < 0.06


def test_the_worked_examples(chapter):
    assert (chapter.tiny_loss(1e-4) - chapter.tiny_loss(-1e-4)) / 2e-4 == approx(-0.4)


def test_the_gradients_agree_with_nudging_and_with_keras(chapter):
    assert len(chapter.gaps) == 56 and np.abs(chapter.gaps).max() < 1e-9
    for theirs, ours in zip(
        chapter.twin.get_weights(), chapter.ours["network"].values(), strict=True
    ):
        assert theirs == approx(ours, abs=1e-6)


def test_the_general_trainer_without_momentum_is_part_1s(chapter):
    plain = chapter.usual | {"momentum": 0}
    state, _ = chapter.run_training(chapter.start, chapter.t_or_c, plain, 2000)
    assert_same_state(state, chapter.at_rest(chapter.trained), 1e-9)


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "ramp"])
@pytest.mark.parametrize("constant", [1, 0])
def test_gradients_hold_for_each_transfer_function(chapter, name, constant):
    settings = chapter.usual | chapter.transfers[name] | {"slope": 1.7, "constant": constant}
    network, x = chapter.set_up(3, 4, 1), np.array([1, -2, 0.5])
    gradients, _ = chapter.general_backward(network, x, 0.9, settings)
    for part, array in network.items():
        for place in np.ndindex(array.shape):
            before = chapter.general_backward(network, x, 0.9, settings)[1]
            array[place] += 1e-7
            after = chapter.general_backward(network, x, 0.9, settings)[1]
            assert gradients[part][place] == approx((after - before) / 1e-7, abs=1e-5)


def test_the_network_learns_the_letters_by_their_centre(chapter):
    assert chapter.after[:, 0] == approx(chapter.targets, abs=0.03)
    assert [picture[4] for picture in chapter.ink] == [1, 1, 1, 1, 0, 0, 0, 0]
    assert np.abs(chapter.trained["w1"]).max(axis=1).argmax() == 4
    switched = np.where(np.eye(9), 1 - chapter.letters[0], chapter.letters[0])
    assert chapter.feed_forward(chapter.trained, switched)[1].argmin() == 4
    drawing = chapter.find_panel("that you draw")
    for pixel in ["row 1, column 1", "row 1, column 2", "row 1, column 3", "row 3, column 2"]:
        caption = drawing.set(pixel, False)
    assert caption.endswith("a T")


def test_xor_needs_a_bias(chapter):
    biased = chapter.usual | {"learning_rate": 1, "momentum": 0}
    unbiased = biased | {"constant": 0}
    state, _ = chapter.run_training(chapter.at_rest(chapter.set_up(2, 5, 1)), chapter.xor, unbiased)
    assert chapter.true_error(state, chapter.xor, unbiased) == approx(0.16, abs=0.01)
    assert np.isfinite(chapter.iterations_needed(chapter.xor, biased, 3000)).all()
    assert np.isinf(chapter.iterations_needed(chapter.xor, unbiased, 3000)).all()
    y = chapter.answers(state, chapter.xor_inputs, unbiased)
    sums = np.log(y / (1 - y))
    assert sums + sums[::-1] == approx(state["network"]["w2"].sum())


def test_the_formula_our_code_and_keras_share_one_momentum(chapter):
    assert chapter.roll(1, lambda w: 2 * w, 0.1, 0.9, 3)[1:] == approx([0.8, 0.46, 0.062])
    w, optimizer = chapter.keras.Variable(1.0), chapter.keras.optimizers.SGD(0.1, momentum=0.9)
    for expected in [0.8, 0.46, 0.062]:
        optimizer.apply([2 * w], [w])
        assert float(w.numpy()) == approx(expected, abs=1e-6)
    steady = chapter.roll(0, lambda w: -1, 0.8, 0.5, 40)
    assert steady[-1] - steady[-2] == approx(1.6)


def test_only_momentum_gets_the_ball_to_the_star(chapter):
    def distance(rate, momentum):
        return np.hypot(*chapter.valley_path(rate, momentum)[-1])

    assert min(distance(rate, 0) for rate in np.arange(0.05, 1.3, 0.01)) > 1.5
    assert distance(1.1, 0) > 100
    assert distance(0.8, 0.7) < 0.1
    assert chapter.valley_path(0.8, 0.95)[:, 0].max() > 4


def test_the_two_runs(chapter):
    assert len(chapter.first_errors) == 1000
    assert len(chapter.second_errors) == approx(400, abs=30)
    for state in [chapter.first_state, chapter.second_state]:
        given = chapter.answers(state, chapter.letters, chapter.usual)
        assert given == approx(chapter.targets, abs=0.06)


def test_training_resumes_where_it_stopped(chapter):
    problem, usual, picks = chapter.t_or_c, chapter.usual, np.random.default_rng(0)
    assert chapter.true_error(chapter.later_state, problem, usual) < 0.0001
    half, _ = chapter.run_training(chapter.start, problem, usual, limit=400, seed=picks)
    whole, _ = chapter.run_training(half, problem, usual, limit=600, seed=picks)
    assert_same_state(whole, chapter.first_state, 1e-12)


def test_short_windows_stop_too_early_and_long_ones_late(chapter):
    assert all(chapter.too_early[1]) and not any(chapter.too_early[100])
    assert np.mean(chapter.too_early[10]) > 0.5
    assert [chapter.default_window(limit) for limit in (50, 1000, 5000)] == [10, 100, 500]
    assert chapter.stop_at_limit[1000] < 500 < chapter.stop_at_limit[5000] < 2000
    assert chapter.stop_at_limit[20000] > 2000
    assert not chapter.has_learnt([0.0] * 10, 0, 10)


def test_panels_and_sweeps_run_the_learners_functions_as_written(chapter, monkeypatch, panels):
    def update(weight, last_change, gradient, learning_rate, momentum):
        if abs(gradient).max() > 0:  # This learner's rule never moves.
            return weight, last_change
        raise AssertionError("a sigmoid always has a slope")

    monkeypatch.setattr(chapter, "update", update)
    assert np.isinf(chapter.iterations_needed(chapter.t_or_c, chapter.bolder, 600, 1)).all()
    for words in ("def draw_transfer", "def draw_training"):
        (cell,) = [cell for cell in chapter.cells if words in cell.source]
        exec(cell.source, vars(chapter))
        assert panels[-1].live.caption.startswith("Ran to the limit")


@pytest.mark.parametrize("target, signs", [(0.9, [-1, -1, 1]), (0.1, [1, 1, -1])])
def test_every_product_of_the_backward_pass_is_true(chapter, target, signs):
    stages = list(chapter.backward_stages(target).values())
    for *_, incoming, factor, result in sum(stages, []):
        assert incoming * factor == approx(result)
    assert [np.sign(link[-1]) for link in stages[1] + stages[3]] == signs
    nudged = [
        chapter.nudged_gradient(chapter.small, chapter.small_x, target, name, place)
        for name in ("w2", "w1")
        for place in np.ndindex(chapter.small[name].shape)
    ]
    assert [link[-1] for link in stages[4] + stages[5]] == approx(nudged)


def test_the_backward_panel_uncovers_one_stage_at_a_time(chapter):
    backward, counts = chapter.find_panel("backward pass"), []
    for stage in range(7):
        backward.set("stage", stage)
        counts.append(backward.live.frame.count("<text"))
    assert list(np.diff(counts)) == [1, 1, 2, 2, 2, 4]


def test_a_slope_is_larger_weights_and_a_larger_learning_rate(chapter):
    def errors(network, **changed):
        settings = chapter.usual | changed
        return chapter.run_training(chapter.at_rest(network), chapter.t_or_c, settings, 200)[1]

    doubled = {name: 2 * array for name, array in chapter.untrained.items()}
    assert errors(chapter.untrained, slope=2) == approx(errors(doubled, learning_rate=1))


def test_steep_functions_fail_and_the_hard_step_never_moves(chapter):
    def finished(name, slope):
        settings = chapter.usual | chapter.transfers[name] | {"slope": slope}
        return np.isfinite(chapter.iterations_needed(chapter.t_or_c, settings, 1000, 20)).mean()

    assert finished("sigmoid", 4.5) == 1 and finished("sigmoid", 8) < 0.15
    assert 0.5 < finished("sigmoid", 5.5) < 1
    for name in ("ramp", "tanh"):
        assert finished(name, 1) > 0.8 and finished(name, 4) < 0.5
    hard = chapter.usual | chapter.transfers["hard step"]
    state, _ = chapter.run_training(chapter.start, chapter.t_or_c, hard)
    assert_same_state(state, chapter.start, 0)


def test_the_panel_can_stop_within_200_iterations_and_can_be_broken(chapter):
    everything = chapter.find_panel("eight answers")
    assert f"iteration {len(chapter.second_errors)}\n8 of 8" in everything.live.caption
    assert int(everything.set("learning rate η", 2.5).split()[3]) < 200
    everything.set("momentum μ", 0.95)
    assert "Ran to the limit" in everything.set("learning rate η", 10)


def test_larger_updates_help_on_the_letters_and_bias_does_not(chapter):
    plain, signed = medians(chapter.on_letters[PLAIN]), medians(chapter.on_letters[SIGNED])
    assert plain["without bias"] == approx(plain[FIRST], rel=0.05)
    assert plain["second run's η"] == approx(plain["second run's μ"], rel=0.05)
    assert plain["doubled slope"] < plain["second run's η"] < 0.75 * plain[FIRST]
    assert [plain[SECOND], plain[NO_MOMENTUM]] == approx([380, 380], abs=20)
    assert 0.5 < signed[FIRST] / plain[FIRST] < 0.56
    assert signed[SECOND] == approx(200, abs=25)


def test_a_comparison_in_which_no_run_finishes_is_drawn(chapter, monkeypatch):
    shown = []
    monkeypatch.setattr(chapter, "show", lambda ax, _: shown.extend(ax[0].texts))
    chapter.draw_comparison(chapter.compare(chapter.ink, chapter.targets, [FIRST], limit=5))
    assert [text.get_text() for text in shown] == ["(10 unfinished)"]


def test_no_pixel_gives_the_stripes_away(chapter):
    for kind in (chapter.stripes[:6], chapter.stripes[6:]):
        assert list(kind.sum(axis=0)) == [3] * 9
        assert set(map(tuple, kind)) == set(map(tuple, 1 - kind))


def test_the_stripes_need_larger_updates_and_with_signed_pixels_a_bias(chapter):
    plain = medians(chapter.on_stripes[PLAIN])
    assert plain[FIRST] / np.median(chapter.on_letters[PLAIN][FIRST]) == approx(8, abs=1)
    assert plain[NO_MOMENTUM] == approx(plain[SECOND], rel=0.1)
    assert plain[SECOND] < 0.6 * plain[FIRST]
    assert np.isinf(chapter.on_stripes[SIGNED]["without bias"]).all()
    assert np.isfinite(chapter.on_stripes[SIGNED][FIRST]).mean() >= 0.9


def test_keras_stops_at_about_the_same_time(chapter):
    assert 8 * len(chapter.losses) == approx(400, abs=50)
    assert np.ravel(chapter.model(chapter.letters)) == approx(chapter.targets, abs=0.06)


def nudged(w, b, x, target):
    below, above = ((sigmoid((w + h) * x + b) - target) ** 2 / 2 for h in (-1e-4, 1e-4))
    return (above - below) / 2e-4


def derivative_from_z(w, b, x, target):
    z = w * x + b
    return (sigmoid(z) - target) * z * (1 - z) * x


def nearest_letter(pixels):
    turned = [np.rot90([[1, 1, 1], [0, 1, 0], [0, 1, 0]], turns).ravel() for turns in range(4)]
    return min(np.sum((pixels > 0.5) != t) for t in turned) <= 1


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (chain, nudged, "Right"),
        (chain, lambda *given: -nudged(*given), "sign"),
        (chain, lambda *given: 2 * nudged(*given), "twice"),
        (chain, lambda w, b, x, t: nudged(w, b, x, t) / x, "gradient of b"),
        (chain, lambda w, b, x, t: (sigmoid(w * x + b) - t) * x, "sigmoid is missing"),
        (chain, lambda w, b, x, t: (sigmoid(w * x + b) - t) ** 2 / 2, "loss itself"),
        (chain, derivative_from_z, "not z"),
        (chain, lambda w, b, x, t: 0, "it gives 0"),
        (rolling, np.array([[1], [0], [-0.5]]), "Right"),
        (rolling, [1, 0.5, 0.25], "plain gradient descent"),
        (rolling, [2, 1, 0], "Leave out the start"),
        (rolling, [1, 0, 0], "still moving"),
        (rolling, [1.5, 0.875, 0.34], "first update"),
        (rolling, [1, 1, 1], "first is right"),
        (strict_stop, lambda e, t, w: np.sum(np.array(e[-w:]) < t) == w, "Right"),
        (strict_stop, lambda e, t, w: len(e) >= w and np.mean(e[-w:]) < t, "mean is low"),
        (strict_stop, lambda e, t, w: max(e[-w:]) < t, "until the window is full"),
        (strict_stop, lambda e, t, w: len(e) >= w and max(e) < t, "Only the last"),
        (smudges, nearest_letter, "Right"),
        (smudges, lambda pixels: pixels[4], "8 of them with the centre"),
        (smudges, lambda pixels: 0.5, "clean letter"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(answer))


def test_the_hints_lead_to_right_answers(chapter):
    def my_gradient(w, b, x, target):
        y = sigmoid(w * x + b)
        return x * (y * (1 - y)) * (y - target)

    def my_has_learnt(errors, threshold, window):
        return len(errors) >= window and max(errors[-window:]) < threshold

    second = 0.5 * (-1) - 0.25 * 2
    assert chain.check(my_gradient).status == "Right"
    assert rolling.check([1, 1 + second, 1 + second + second / 2]).status == "Right"
    assert strict_stop.check(my_has_learnt).status == "Right"


@pytest.mark.parametrize("seed", range(5))
def test_the_smudge_hints_work_in_any_order_of_the_examples(chapter, seed):
    switched = [np.where(np.eye(10, 9), 1 - letter, letter) for letter in chapter.letters]
    order = np.random.default_rng(seed).permutation(80)
    names = vars(chapter) | {
        "my_inputs": list(np.vstack(switched)[order]),
        "my_targets": list(np.repeat(chapter.targets, 10)[order]),
    }
    training, answer = re.fullmatch(r"Take (.*)\. The .* is (.*)\.", smudges.hints[-1]).groups()
    exec(f"{training}\ndef my_reader(pixels): return {answer}", names)
    assert smudges.check(names["my_reader"]).status == "Right"


def test_the_chapters_own_network_misreads_smudges(chapter):
    verdict = smudges.check(lambda pixels: chapter.feed_forward(chapter.trained, pixels)[1])
    assert "of the 72 smudged" in verdict.text


def test_the_grid_and_its_buttons_follow_each_other():
    grid, seen = PixelGrid([[1, 0], [0, 0]]), []
    grid.observe(lambda change: seen.append(change.new), "value")
    buttons = grid.children
    buttons[1].value = True
    grid.value = (0, 0, 1, 1)
    assert seen == [(1, 1, 0, 0), (0, 0, 1, 1)]
    assert [button.value for button in buttons] == [False, False, True, True]
    assert [bool(button.icon) for button in buttons] == [False, False, True, True]


@pytest.mark.parametrize("start, words", [([1, 0], "rows and columns"), ([[0.9]], "each 0 or 1")])
def test_the_grid_rejects_what_is_not_a_picture(start, words):
    with pytest.raises(ValueError, match=words):
        PixelGrid(start)


def run_cell_again(chapter, words, **changed):
    (source,) = [cell.source for cell in chapter.cells if words in cell.source]
    names, panels = vars(chapter) | changed, []
    with recording_panels(panels):
        exec(source, names)
    return panels


def test_the_backward_panel_brings_its_own_axes_when_run_again(chapter):
    (again,) = run_cell_again(chapter, "panel(draw_backward")
    assert again.first_picture[0] == chapter.find_panel("backward pass").first_picture[0]


def test_keras_agrees_with_whole_numbers_too(chapter, capsys):
    whole = chapter.usual | {"learning_rate": 1, "momentum": 0}
    run_cell_again(chapter, "def build_twin", bolder=whole)
    assert capsys.readouterr().out.count("True") == 4
