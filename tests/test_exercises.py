import numpy as np
import pytest

from helpers.exercises.one_step import falling_step, own_loss


@pytest.mark.parametrize(
    "exercise, answer, status, words",
    [
        (falling_step, (-10, ..., 3), "Not tried yet", "Replace"),
        (own_loss, [lambda a, t: ...], "Not tried yet", "Replace"),
        (own_loss, [lambda a, t: np.mean(a - ...)], "Not tried yet", "Replace"),
        (own_loss, [lambda a, t: None], "Not yet", "`return` missing"),
        (own_loss, [lambda a, t: 1 / 0], "Not yet", "divides by zero"),
        (own_loss, [0.5], "Not yet", "without brackets"),
        (falling_step, (-10, 20), "Not yet", "check(w, b, s_level)"),
        (falling_step, ("ten", 20, 3), "Not yet", "numbers"),
        (falling_step, (np.nan, 20, 3), "Not yet", "finite"),
    ],
)
def test_unusual_answers_get_plain_words(exercise, answer, status, words):
    verdict = exercise.check(*answer)
    assert verdict.status == status and words in verdict.text


def test_an_answer_stays_text():
    assert "<i>" not in falling_step.check("<i>", 1, 1)._repr_html_()


def test_hints_are_numbered_and_lead_to_the_solution():
    assert falling_step.hint().text.endswith("hint(2).")
    assert falling_step.hint(2).text.endswith("solution().")
    assert "1 to 2" in falling_step.hint(0).text
    assert falling_step.solution().text.startswith("my_w = ")
