"""What chapter 9's prose claims, and how its exercises answer."""

import dis
import re

import numpy as np
import pytest
from pytest import approx

from helpers import planes, training
from helpers.backend import keras
from helpers.data import sigmoid
from helpers.exercises.points_in_a_plane import class_loss, given_line, good_feature, small_spiral
from helpers.lab import Lab
from tests.chapter_run import EveryChapter
from tests.chapters.hints import follow


class TestChapter(EveryChapter):
    leave_the_picture_alone = ("rate", "speed", "penalty", "a click adds")
    least_exercises = 4


def test_no_later_cell_takes_a_name_that_a_drawing_needs(chapter):
    """Otherwise a drawing that is run again would show another experiment."""
    cells = [cell for cell in chapter.cells if cell.cell_type == "code"]
    steps = [list(dis.get_instructions(cell.source)) for cell in cells]
    bound = [{step.argval for step in each if step.opname == "STORE_NAME"} for each in steps]
    for index, cell in enumerate(cells):
        folded = cell.metadata.get("jupyter")
        needed = {step.argval for step in steps[index] if step.opname == "LOAD_NAME"} - bound[index]
        assert not (folded and needed & set().union(*bound[index + 1 :]))


def best_line(points, labels):
    """The most points that any line gets right."""
    turns = np.radians(np.arange(0, 360, 0.25))
    order = np.argsort(np.column_stack([np.cos(turns), np.sin(turns)]) @ points.T)
    return labels.sum() + np.cumsum(1 - 2 * labels[order], axis=1).max()


def weights_of(line):
    return [control.value for control in line.controls.values()]


def test_the_line_follows_its_rings_to_39_of_40(chapter):
    line = chapter.find_panel("splits the plane")
    start = weights_of(line)
    slide = chapter.rings(*start)[0]
    line.drag((slide.real, slide.imag), (0, 0))
    assert weights_of(line) == approx([*start[:2], 0], abs=0.05)
    turn, goal = chapter.rings(*weights_of(line))[1], 1.8 * np.exp(1j * np.radians(135))
    assert "39 of 40 right" in line.drag((turn.real, turn.imag), (goal.real, goal.imag))
    assert weights_of(line) == approx([1.58, 1.58, 0], abs=0.06)
    assert best_line(chapter.leaf_x, chapter.leaf_y) == 39
    for label in line.controls:
        line.set(label, 0)
    assert "0 of 40 right" in line.drag((0, 0), (1, 1)) and not line.live.error
    for label, value in zip(line.controls, start, strict=True):
        line.set(label, value)


def test_a_tiny_change_lowers_the_cross_entropy_and_leaves_the_accuracy(chapter):
    before, after = (chapter.neuron(chapter.leaf_x, w1, 2, 1) for w1 in (-1, -0.999))
    assert chapter.accuracy(before, chapter.leaf_y) == chapter.accuracy(after, chapter.leaf_y)
    assert (
        chapter.cross_entropy(after, chapter.leaf_y)
        < chapter.cross_entropy(before, chapter.leaf_y) - 1e-4
    )


def test_the_table_of_losses(chapter):
    (text,) = [cell.source for cell in chapter.cells if "| Loss, " in cell.source]
    rows = [re.findall(r"\d\.\d+", line) for line in text.splitlines() if line.startswith("| ")]
    for p, charge in zip(*rows, strict=True):
        exact = chapter.cross_entropy(np.array([1 - float(p)]), np.array([0]))
        assert f"{exact:.{len(charge) - 2}f}" == charge


def test_steepness_lowers_and_then_raises_only_the_loss(chapter):
    turn = chapter.find_panel("flat stair")
    turn.set("angle", 40)
    captions = [turn.set("steepness", steepness) for steepness in (0.5, 7, 12, 2)]
    turn.set("angle", 110)
    assert all("accuracy 97.5%" in caption for caption in captions)
    gentle, best, steep, start = (float(caption.split()[-1]) for caption in captions)
    assert gentle > start > best < steep - 0.005


def test_only_the_cross_entropy_pushes_a_sure_mistake(chapter):
    count, squared, entropy = (
        -np.gradient(each, chapter.z) for each in chapter.point_losses.values()
    )
    assert count[0] == 0 and squared[0] < 0.01
    assert entropy[0] == entropy.max() == approx(1, abs=0.01)


def test_keras_finds_about_the_best_line_with_our_loss(chapter):
    p = training.predict(chapter.model, chapter.leaf_x)
    loss, accuracy = chapter.model.evaluate(
        chapter.leaf_x, chapter.leaf_y, batch_size=40, verbose=0
    )
    assert loss == approx(chapter.cross_entropy(p, chapter.leaf_y), rel=1e-3)
    assert accuracy == approx(chapter.accuracy(p, chapter.leaf_y))
    assert chapter.history["accuracy"][0] < 0.7 and np.ptp(chapter.history["accuracy"][45:]) < 0.03
    assert chapter.history["loss"][-1] < 0.95 * chapter.history["loss"][45]
    points, labels = planes.points("clusters", 1000, noise=0.6, seed=1)
    new = chapter.accuracy(training.predict(chapter.model, points), labels)
    assert best_line(points, labels) / 1000 - 0.02 < new < accuracy


def test_the_hand_made_input_turns_a_line_into_a_circle(chapter):
    points, labels = chapter.circle_x, chapter.circle_y
    assert best_line(points, labels) < 0.75 * len(labels)
    assert training.predict(chapter.plain, points) == approx(0.5, abs=0.2)
    assert chapter.accuracy(training.predict(chapter.helped, chapter.lifted(points)), labels) == 1
    ((sideways,), (up,)), (b,) = chapter.helped.get_weights()
    assert abs(sideways / up) < 0.05 and -b / up == approx(1.5, abs=0.1)


def again(lab, **changes):
    """An untrained lab with the settings of one of the chapter's."""
    return Lab(**lab.keywords | changes)


@pytest.mark.parametrize("seed", range(3))
def test_with_no_bend_the_circle_needs_both_squares_and_the_quadrants_the_product(chapter, seed):
    lab = again(chapter.feature_lab, seed=seed).train(1000, 1)
    assert lab.accuracy < 0.75 and "input features" in lab.diagnosis[0]
    assert lab.change(features=["x1", "x2", "x1^2"]).train(1000, 1).accuracy < 0.9
    assert lab.change(features=["x1", "x2", "x1^2", "x2^2"]).train(1000, 1).accuracy == 1
    assert lab.change(target="quadrants", features=["x1*x2"]).train(3000, 1).accuracy == 1


def test_every_lab_keeps_a_name_and_those_worth_keeping_can_be_saved(chapter):
    labs = {name: each for name, each in vars(chapter).items() if isinstance(each, Lab)}
    code = "".join(cell.source for cell in chapter.cells if cell.cell_type == "code")
    assert len(labs) == code.count("Lab(") == 5
    for name in ("spiral_lab", "own_lab"):
        assert {"save", "penalty"} <= set(labs[name].usable_controls)


def test_a_penalty_hinders_the_spiral_and_the_lab_says_so(chapter):
    lab = again(chapter.spiral_lab, penalty=0.003).train(6000)
    assert lab.held_out_accuracy < 0.9 and "smaller penalty" in lab.diagnosis[0]


def test_three_neurons_fence_in_the_disc_and_two_cannot(chapter):
    w, b = chapter.fence.layers[0].get_weights()
    inside = np.all(np.sign(chapter.plane @ w + b) == np.sign(b), axis=1)
    assert abs(chapter.plane[inside]).max() < 2.4
    assert np.mean(inside == (training.predict(chapter.fence, chapter.plane) > 0.5)) > 0.93
    two, three = (chapter.new_accuracy(chapter.try_seeds("circle", [n]), "circle") for n in (2, 3))
    assert two.max() < 0.85 and np.mean(three > 0.95) > 0.95


def test_the_labs_spiral_forms_in_20_seconds_from_straight_then_bent_maps(chapter):
    def crookedness(answers):
        z = np.arctanh(answers.clip(-0.99, 0.99))
        soft = abs(answers) < 0.99
        inputs = np.column_stack([chapter.plane, np.ones(len(z))])[soft]
        return np.std(inputs @ np.linalg.lstsq(inputs, z[soft])[0] - z[soft])

    lab = Lab(target="spiral")
    scores = [lab.reset(seed).train(20 * lab.speed, 1).held_out_accuracy for seed in range(9)]
    assert np.median(scores) > 0.95
    first, second = lab.neuron_answers(chapter.plane).transpose(1, 2, 0)
    assert max(map(crookedness, first)) < 0.01 and np.median([*map(crookedness, second)]) > 0.3


def test_deep_wins_until_wide_gets_a_higher_rate(chapter):
    wide, wider, deep = chapter.spiral_scores
    sizes = [runs.model.count_params() for runs in chapter.spirals]
    assert len(deep) == 50 and sizes[0] == sizes[2] < sizes[1]
    assert np.mean(deep >= 0.95) >= 0.8
    assert max(np.mean(wide >= 0.95), np.mean(wider >= 0.95)) <= 0.1
    assert np.median(wider) < np.median(wide) + 0.02
    for higher_rate in chapter.second_chance, chapter.try_seeds("spiral", [8, 8], epochs=400):
        assert np.mean(chapter.new_accuracy(higher_rate, "spiral") >= 0.95) >= 0.85


def test_the_second_layer_finishes_the_untangling(chapter):
    untangling = chapter.find_panel("pulled apart")
    captions = [untangling.set("layer", layer) for layer in (2, 1, 0)]
    second, first, inputs = (int(re.search(r"(\d+)%", each)[1]) for each in captions)
    assert inputs < 70 and first < 85 and second >= 98
    w, b = chapter.deep.layers[-1].get_weights()
    by_keras = training.predict(chapter.deep, chapter.spiral_x)
    assert sigmoid(chapter.stages[-1] @ w + b).ravel() == approx(by_keras, abs=1e-3)


def test_a_shadow_untangles_nothing_by_itself(chapter):
    mixed = chapter.spiral_x @ np.random.default_rng(0).normal(size=(2, 8))
    assert best_line(chapter.shadow(mixed), chapter.spiral_y) < 0.7 * len(mixed)


@pytest.mark.parametrize("seed", range(3))
def test_the_noisy_lab_overfits_until_it_gets_a_penalty(chapter, seed):
    lab = again(chapter.noisy_lab, seed=seed).train(1000, 1)
    early_loss, early_accuracy = lab.held_out_loss, lab.held_out_accuracy
    assert early_accuracy > 0.79
    lab.train(19_000, 1)
    assert lab.accuracy > 0.9 and lab.held_out_accuracy < early_accuracy - 0.03
    assert lab.held_out_loss > 2 * early_loss
    lab.change(penalty=0.003).train(5000)
    assert "smaller penalty" not in " ".join(lab.diagnosis)
    assert (lab.accuracy, lab.held_out_accuracy) == approx((0.85, 0.85), abs=0.04)


def test_some_penalty_beats_the_labels_and_too_much_only_guesses(chapter):
    assert np.mean(chapter.noisy_y == planes.points("circle", 200)[1]) == 0.85
    none, some, too_much = chapter.penalty_scores
    assert np.median(none) < 0.94 and np.median(some) == approx(0.99, abs=0.01)
    assert too_much == approx(0.5, abs=0.02)
    calm, blank = (runs.predict(chapter.noisy_x) for runs in chapter.penalised[1:])
    assert calm == approx(0.5, abs=0.47) and blank == approx(0.5, abs=0.05)
    assert max(abs(kernel).max() for kernel in chapter.penalised[-1].weights[::2]) < 0.15


def test_the_penalty_is_the_formula(chapter):
    model = chapter.build_penalised(0.01)
    squares = sum(np.sum(kernel**2) for kernel in model.get_weights()[::2])
    assert float(sum(model.losses)) == approx(0.01 * squares, rel=1e-4)


def test_only_the_differences_between_scores_count(chapter):
    scores = np.array([2.0, 1, 0])
    assert chapter.softmax(scores) == approx(np.array(keras.ops.softmax(scores)), rel=1e-5)
    assert chapter.softmax(scores + 1) == approx(chapter.softmax(scores))
    assert chapter.softmax([2, 2, 0])[0] < chapter.softmax(scores)[0]
    assert chapter.softmax([0, 1.7])[1] == approx(sigmoid(1.7))


def test_three_arms_are_learnt_and_the_empty_corners_are_sure(chapter):
    assert np.mean(chapter.new_p.argmax(axis=1) == chapter.new_y) > 0.95
    corners = chapter.plane[abs(chapter.plane).min(axis=1) > 2.2]
    assert np.median(training.predict(chapter.sorter, corners).max(axis=1)) > 0.95
    ours = class_loss.solve()(chapter.new_p, chapter.new_y)
    by_keras = keras.losses.sparse_categorical_crossentropy(chapter.new_y, chapter.new_p)
    assert ours == approx(float(np.mean(by_keras)), rel=1e-3)


@pytest.mark.parametrize("count", [12, 20, 40])
def test_a_penalty_gives_up_a_stray_point(count):
    points, labels = planes.points("clusters", count)
    stray = [points[labels == 1].mean(axis=0)]
    lab = Lab(target="empty plane").add(points, labels).train(1000, 1).add(stray, [0])
    assert lab.train(30 * lab.speed, 1).predict(stray).argmax() == 0
    lab.change(penalty=0.03).train(3000)
    assert "smaller penalty" not in " ".join(lab.diagnosis)
    assert lab.predict(stray).argmax() == 1 and all(lab.predict(points).argmax(axis=1) == labels)


def test_the_fruit_are_sorted_and_one_between_them_is_in_doubt(chapter):
    lab = Lab(x=chapter.x, y=chapter.y, penalty=0.001).train(1000)
    assert lab.accuracy == lab.held_out_accuracy == 1
    assert lab.predict([[140, 8.4]]).max() < 0.9


def true_class(p, labels):
    return np.array([row[label] for row, label in zip(p, labels, strict=True)])


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (given_line, (np.array([-3]), [-1.5], 3.0), "Right"),
        (given_line, (4, 2, -4), "Flip all signs"),
        (given_line, (-2, -1, 2), "only 0.88"),
        (given_line, (-2.19, -1.095, 2.19), "only 0.899"),
        (given_line, (-2, -4, 4), "at (1, 0) your z is 2"),
        (given_line, (-4, -4, 4), "at (0, 2) your z is -4"),
        (given_line, (0, 0, 4), "no line"),
        (good_feature, (lambda a, b: -a / b,), "Right"),
        (good_feature, (lambda a, b: (a > 0) != (b > 0),), "Right"),
        (good_feature, (lambda a, b: abs(a + b) - abs(a - b),), "Right"),
        (good_feature, (lambda a, b: a**2 + b**2,), "signs of both"),
        (good_feature, (lambda a, b: 0 * a,), "200 of 400"),
        (good_feature, (lambda a, b: None,), "`return` missing"),
        (class_loss, (lambda p, y: -np.log(true_class(p, y)).mean(),), "Right"),
        (class_loss, (lambda p, y: np.log(true_class(p, y)).mean(),), "minus sign"),
        (class_loss, (lambda p, y: -np.log(true_class(p, y)).sum(),), "Take their mean"),
        (class_loss, (lambda p, y: -np.log(true_class(p, y).mean()),), "logarithms first"),
        (class_loss, (lambda p, y: -np.log(p.max(axis=1)).mean(),), "not the likeliest"),
        (class_loss, (lambda p, y: -np.log(p[:, y]).mean(),), "whole columns"),
        (class_loss, (lambda p, y: 1,), "[0.7, 0.3], it gives 1, not 0.78"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(*answer))


def test_training_answers(chapter):
    assert "try_seeds returns" in small_spiral.check(chapter.deep).text
    assert "105 parameters" in small_spiral.check(chapter.second_chance).text
    assert "another set" in small_spiral.check(chapter.try_seeds("circle", [12], seeds=3)).text
    narrow = chapter.try_seeds("spiral", [3, 3], learning_rate=0.02, epochs=2000, seeds=3)
    assert small_spiral.check(narrow).text.endswith("Try one wider layer.")
    assert "epochs" not in small_spiral.check(narrow).text  # They are those of the hint.


def test_the_judges_advice_leads_from_a_poor_start_to_a_pass(chapter):
    settings = {"widths": [3, 3], "learning_rate": 1, "epochs": 100, "seeds": 3}
    for advice, change in [
        ("one wider layer", {"widths": [8]}),
        ("Add neurons", {"widths": [12]}),
        ("lower learning rate", {"learning_rate": 0.003}),
        ("higher learning rate", {"learning_rate": 0.03}),
        ("more epochs", {"epochs": 2000, "seeds": 20}),
    ]:
        assert advice in small_spiral.check(chapter.try_seeds("spiral", **settings)).text
        settings |= change
    assert small_spiral.check(chapter.try_seeds("spiral", **settings)).status == "Right"


def test_the_hints_solve_the_exercises(chapter):
    verdicts = [
        follow(chapter, given_line, "-4, -4 / 2, 4", "b = 4", "w1 + b = 0", "2 * w2 + b = 0"),
        follow(chapter, good_feature, "lambda x1, x2: x1 * x2", "x1 * x2"),
    ]
    picked = "p[row, labels[row]]", "for row in range(len(labels))"
    loss = "np.mean(-np.log(p_true))"
    code = "lambda p, labels: " + loss.replace("p_true", f"[{' '.join(picked)}]")
    verdicts.append(follow(chapter, class_loss, code, *picked, loss))
    quotes = ['try_seeds("spiral", widths=[12]', "learning_rate=0.02", "epochs=2000"]
    verdicts.append(follow(chapter, small_spiral, f"{', '.join(quotes)})", *quotes))
    assert [verdict.status for verdict in verdicts] == ["Right"] * 4
