import numpy as np
import pytest

from helpers import digits
from helpers.exercises.handwritten_digits import (
    chalk,
    count_parameters,
    nearest_example,
    share_per_digit,
    worst_served,
)
from tests import strokes
from tests.chapter_run import ROOT, EveryChapter
from tests.chapters.hints import follow


@pytest.fixture(autouse=True)
def beside_the_data(monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")


class TestChapter(EveryChapter):
    least_exercises = 5


def test_the_three_sets_share_no_picture_and_hold_the_digits_evenly(chapter):
    sets = [chapter.x_train, chapter.x_validation, chapter.x_test]
    assert len(np.unique(np.vstack(sets), axis=0)) == 5000
    for labels in (chapter.y_train, chapter.y_validation, chapter.y_test):
        assert np.ptp(np.bincount(labels)) == 0
    assert (chapter.y_more.reshape(-1, 3500) == chapter.y_train).all()


def test_no_writer_and_no_picture_is_in_two_of_the_pen_sets(chapter):
    masks = [chapter.to_train, chapter.to_validate, chapter.to_test]
    assert [len(set(chapter.writers[mask])) for mask in masks] == [20, 5, 5]
    assert (np.sum(masks, axis=0) == 1).all()
    trained_on = {each.tobytes() for each in chapter.x_both}
    assert len(chapter.x_wide) == 10 * len(chapter.x_both) == 10 * (3500 + chapter.to_train.sum())
    held_out = chapter.x_pen[~chapter.to_train], chapter.x_validation, chapter.x_test
    assert not any(each.tobytes() in trained_on for each in np.vstack(held_out))


def test_each_reader_scores_what_the_text_says(chapter):
    plain, sturdy = np.median(chapter.plain_scores), np.median(chapter.sturdy_scores)
    assert 0.75 < chapter.baseline < 0.8
    assert chapter.learning[1] == pytest.approx(chapter.baseline, abs=0.04)
    assert 0.88 < chapter.learning[-1] < 0.91
    assert 0.925 < plain < 0.945 and np.ptp(chapter.plain_scores) < 0.025
    assert 0.955 < sturdy < 0.97 and 1 - sturdy < 0.7 * (1 - plain)
    assert 0.945 < chapter.read_right.mean() < 0.98


def test_the_weights_begin_as_the_averages_and_then_mark_differences(chapter):
    first, last = chapter.kernels[1].T, chapter.kernels[-1].T.reshape(10, 14, 14)
    unusual = chapter.averages - chapter.averages.mean(axis=0)
    assert np.diag(np.corrcoef(first, unusual), 10).min() > 0.85
    assert last[0, 6:8, 6:8].max() < 0 and last[0, 6:8, 6:8].min() == last[0].min()
    eight_has_more = (chapter.averages[8] - chapter.averages[3]).reshape(14, 14)
    for notch in (np.s_[5:7, 3:6], np.s_[8:10, 4:7]):
        assert last[3][notch].mean() < 0.3 * last[3].min() and eight_has_more[notch].mean() > 0.1


def test_validation_levels_off_without_falling_a_little_below_the_nearest_example(chapter):
    curve = chapter.history["val_accuracy"]
    assert chapter.history["accuracy"][-1] > 0.98
    assert curve[-1] == pytest.approx(max(curve[:-5]), abs=0.01)
    x, y = chapter.x_train, chapter.y_train
    nearest = y[((x**2).sum(axis=1) - 2 * chapter.x_validation @ x.T).argmin(axis=1)]
    score = np.mean(nearest == chapter.y_validation)
    assert f"{score:.1%}" == "94.1%" and 0 < score - np.median(chapter.plain_scores) < 0.012


def test_the_learning_curves_of_a_single_epoch_are_dots(chapter):
    (cell,) = [cell for cell in chapter.cells if "The hidden layer learns" in cell.source]
    first_epoch = {key: values[:1] for key, values in chapter.history.items()}
    names = vars(chapter) | {"history": first_epoch, "show": lambda *_: None}
    exec(cell.source, names)
    assert [line.get_marker() for line in names["ax"][0].lines] == ["o", "o"]


def test_the_hidden_weights_keep_much_of_their_random_start(chapter):
    start, end = chapter.runs.start.weights[0][0], chapter.runs.weights[0][0]
    assert np.corrcoef(start.ravel(), end.ravel())[0, 1] > 0.4


def test_the_named_confusions_are_among_the_commonest_over_all_seeds(chapter):
    table = np.zeros((10, 10))
    np.add.at(
        table, (chapter.y_validation, chapter.runs.predict(chapter.x_validation).argmax(axis=-1)), 1
    )
    np.fill_diagonal(table, 0)
    assert min(table[2, 8], table[6, 5], table[4, 9]) >= np.sort(table.ravel())[-7]
    shown = chapter.table * (1 - np.eye(10))
    assert shown[7, 9] >= shown.max() - 2  # Other processors round differently.


def test_mistakes_come_most_confident_first(chapter):
    sure = chapter.probabilities[chapter.mistakes].max(axis=1)
    assert (np.diff(sure) <= 0).all() and (sure > 0.9).sum() >= 5
    assert len(sure) == chapter.table.sum() - chapter.table.trace()


def test_the_three_lines_are_the_keras_model(chapter):
    by_hand = chapter.read(chapter.x_validation, *chapter.weights)
    assert chapter.agree == 1
    assert by_hand == pytest.approx(
        chapter.model.predict(chapter.x_validation, verbose=0), abs=1e-4
    )


def test_shifts_break_the_plain_network_and_copies_repair_it(chapter):
    plain = dict(zip(chapter.shifts, chapter.plain_curve, strict=True))
    sturdy = dict(zip(chapter.shifts, chapter.sturdy_curve, strict=True))
    assert 0.2 < plain[2] < 0.33 and plain[3] < 0.13
    assert min(sturdy[-2], sturdy[2]) > 0.85 and max(sturdy[-4], sturdy[4]) < 0.6


def test_both_networks_are_sure_of_scribbles(chapter):
    assert np.mean(chapter.guesses.max(axis=1) > 0.9) > 0.45
    assert np.mean(chapter.read(chapter.scribbles, *chapter.sturdy_weights).max(axis=1) > 0.9) > 0.3


def test_the_pad_reads_model_written_digits_only_with_the_centring(chapter):
    drawn = [each for place in ("large", "small", "corner") for each in strokes.sample(place)]
    meant = [digit for digit, _ in drawn]
    fitted, as_is = (
        np.array([digits.picture_of(each, centred).ravel() for _, each in drawn])
        for centred in (True, False)
    )
    for weights in (chapter.weights, chapter.sturdy_weights):
        assert chapter.accuracy(chapter.read(fitted, *weights), meant) >= 0.95
        assert chapter.accuracy(chapter.read(as_is, *weights), meant) < 0.45
    pad = chapter.find_panel("switches the scaling")
    assert pad.set("centred", True).startswith("Read as 7")
    assert not pad.set("centred", False).startswith("Read as 7")


def test_the_ones_and_nines_from_istanbul_are_misread_and_most_others_are_not(chapter):
    assert chapter.hardest.tolist() == [1, 9]
    assert chapter.on_pen[[1, 9]] == pytest.approx(0.5, abs=0.15)
    assert chapter.on_mnist.min() > 0.9 and np.sum(chapter.on_pen > chapter.on_mnist - 0.04) >= 6
    nines = chapter.said[chapter.y_pen_validation == 9]
    assert np.bincount(nines[nines != 9]).argmax() == 3


def test_copies_help_those_writers_little_and_their_neighbours_digits_much(chapter):
    plain, copies, both = map(np.median, chapter.pen_scores.values())
    assert copies == pytest.approx(0.86, abs=0.02) and 0 < copies - plain < 0.05
    assert both == pytest.approx(0.98, abs=0.012)
    _, before, after = map(np.median, chapter.mnist_scores.values())
    assert before - after < 0.012 and 1 - copies > 3 * (1 - before)


def test_the_last_network_serves_both_test_sets(chapter):
    pen = chapter.final_runs, chapter.x_pen_test, chapter.y_pen_test
    assert chapter.median_accuracy(*pen) >= 0.96 and chapter.digit_by_digit(*pen).min() >= 0.88
    mnist = chapter.median_accuracy(chapter.final_runs, chapter.x_test, chapter.y_test)
    assert mnist >= 0.945 and mnist == pytest.approx(chapter.read_right.mean() - 0.01, abs=0.012)


def test_the_european_one_is_misread_until_the_network_has_seen_such_writers(chapter):
    pad = chapter.find_panel("menu of three")
    readings = [pad.set("network", name)[:9] for name in reversed(chapter.menu)]
    assert readings[0] != readings[-1] == "Read as 1"


def test_page_0_has_this_network(chapter):
    """If this fails after a change to the chapter, run `python -m tools.digit_weights`."""
    stored, fresh = digits.stored_weights(), chapter.final_weights
    # Other processors round differently, but the seed's start still shows in the weights.
    assert np.corrcoef(stored[0].ravel(), fresh[0].ravel())[0, 1] > 0.8


def test_the_filter_marks_edges_as_keras_would_and_follows_a_drag(chapter):
    block, nine = np.pad(np.ones((6, 6)), 4), np.tile([-1.0, 0, 1], (3, 1))
    assert np.flatnonzero(chapter.feature_map(block, nine).any(axis=0)).tolist() == [2, 3]
    assert np.flatnonzero(chapter.feature_map(block, nine.T).any(axis=1)).tolist() == [2, 3]
    picture = chapter.pictures[0]
    sums = chapter.keras.ops.conv(picture[None, ..., None], nine[..., None, None])[0, ..., 0]
    assert chapter.feature_map(picture, nine) == pytest.approx(np.maximum(0, sums), abs=1e-5)
    panel = chapter.find_panel("A filter slides")
    panel.drag((3, 7), (9, 4))
    assert (panel.controls["row"].value, panel.controls["column"].value) == (3, 8)


def test_in_equal_epochs_filters_win_with_few_parameters(chapter):
    dense, filters, dense_shifted, filters_shifted = map(np.median, chapter.contest.values())
    assert len({runs.loss.shape for runs in chapter.rivals.values()}) == 1
    assert 0 < filters - dense < 0.03 and filters_shifted - dense_shifted > 0.03
    assert 5 * chapter.rivals["convolutional"].model.count_params() < chapter.model.count_params()


def test_pre_trained_filters_help_by_some_points(chapter):
    raw, untrained, trained = map(np.array, chapter.transfer.values())
    assert 0.02 < np.median(trained - raw) < 0.1 and trained.max() < 0.92
    assert np.median(untrained - raw) < 0.01


def test_the_hints_lead_to_the_answers(chapter):
    lines = "distances = ((x - pixels) ** 2).sum(axis=1)", "distances.argmin()"
    code = f"def my_reader(pixels, x, y): {lines[0]}; return y[{lines[1]}]\nmy_reader"
    assert follow(chapter, nearest_example, code, *lines).status == "Right"
    parts = "(inputs + 1) * hidden", "(hidden + 1) * classes"
    code = f"lambda inputs, hidden, classes: {' + '.join(parts)}"
    assert follow(chapter, count_parameters, code, *parts).status == "Right"
    parts = "np.diag(table)", "table.sum(axis=1)"
    code = f"lambda table: {' / '.join(parts)}"
    assert follow(chapter, share_per_digit, code, *parts).status == "Right"
    code = """my_x = np.vstack([x_train, 1 - x_train])
        my_y = np.tile(y_train, 2)
        my_model = build_network()
        train(my_model, my_x, my_y, epochs=30, batch_size=100)
        my_model"""
    assert follow(chapter, chalk, code).status == "Right"
    parts = "right[writers == writer].mean()", "for writer in np.unique(writers)"
    code = f"lambda right, writers: min({' '.join(parts)})"
    assert follow(chapter, worst_served, code, *parts).status == "Right"


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (nearest_example, lambda p, x, y: y[abs(x - p).sum(axis=1).argmin()], "no training"),
        (nearest_example, lambda p, x, y: ((x - p) ** 2).sum(axis=1).argmin(), "no digit"),
        (nearest_example, lambda p, x, y: y[(x - p).sum(axis=1).argmin()], "squared"),
        (count_parameters, lambda i, h, c: i * h + h * c, "has a bias too"),
        (count_parameters, lambda i, h, c: 20710, "For 2 inputs"),
        (share_per_digit, lambda table: np.diag(table) / table.sum(axis=0), "columns"),
        (worst_served, lambda right, writers: right.mean(), "over all writers"),
        (worst_served, lambda r, w: max(r[w == n].mean() for n in set(w)), "highest"),
        (worst_served, lambda r, w: min(set(w), key=lambda n: r[w == n].mean()), "number"),
        (chalk, np.zeros(3), "Keras model itself"),
    ],
)
def test_other_answers_are_judged_by_what_they_do(exercise, answer, words):
    assert words in exercise.check(answer).text


def test_the_chapters_model_cannot_read_chalk(chapter):
    verdict = chalk.check(chapter.model)
    assert verdict.status == "Not yet" and "in chalk on a blackboard" in verdict.text
