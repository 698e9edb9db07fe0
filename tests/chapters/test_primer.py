import numpy as np
import pytest

from helpers.exercises.primer import best_of_each_row, count_the_halvings, fraction_right
from tests.chapter_run import EveryChapter


class TestChapter(EveryChapter):
    pass


def test_the_shapes_and_sums_are_as_the_text_says(chapter):
    assert chapter.points.mean(axis=0).shape == (3,)
    assert (chapter.points @ chapter.two_sums).shape == (4, 2)
    last_minus_first = chapter.points[:, -1] - chapter.points[:, 0]
    assert (chapter.points @ chapter.two_sums)[:, 1].tolist() == last_minus_first.tolist()


def test_twenty_halvings_leave_a_millionth(chapter):
    assert chapter.panels[0].live.caption.endswith("9.5e-07.")


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (best_of_each_row, lambda table: table.max(axis=0), "other axis"),
        (best_of_each_row, lambda table: table.argmax(axis=1), "not argmax"),
        (best_of_each_row, lambda table: [max(row) for row in table], "Right"),
        (fraction_right, lambda a, b: (a == b).sum(), "mean in place of sum"),
        (fraction_right, lambda a, b: (a != b).mean(), "wrong guesses"),
        (count_the_halvings, np.log2(1 / 64), "minus sign"),
        (count_the_halvings, 5, "leaves 0.0312"),
        (count_the_halvings, 6, "Right"),
    ],
)
def test_mistakes_are_named_and_other_right_answers_pass(exercise, answer, words):
    assert words in repr(exercise.check(answer))
