import re

import numpy as np
import pytest

from helpers.exercises import Exercise, Wrong, apart, expect, number, outputs


def judge_step(w, b, s_level):
    expect([number(w), number(b), number(s_level)], [-10, 20, 3])
    return "It falls."


def solve_step(
    unused=None,
):
    # It must fall.
    my_w = -10
    my_b, my_s_level = 20, 3
    return (
        my_w,
        my_b,
        my_s_level,
    )


falling_step = Exercise(judge_step, solve_step, ["Is w < 0?", "Then find b."])
own_loss = Exercise(lambda f: outputs(f, np.ones(2), np.ones(2), count=1) == 0, lambda: 0, [])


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
    assert falling_step.solution().text == "# It must fall.\nmy_w = -10\nmy_b, my_s_level = 20, 3"
    assert "no hints" in own_loss.hint().text


def test_a_verdict_folds_the_hints_and_the_solution_one_inside_the_other():
    def outline(verdict):
        return re.findall(r"<details|</details|(?<=>)[^<]+(?=</summary)", verdict._repr_html_())

    opened = ["<details", "Hint 1 of 2", "<details", "Hint 2 of 2", "<details", "Solution"]
    for verdict in falling_step.check(1, 2, 3), falling_step.check(..., 2, 3):
        assert outline(verdict) == opened + ["</details"] * 3
        assert "Is w &lt; 0?" in verdict._repr_html_() and "my_w = -10" in verdict._repr_html_()
        assert repr(verdict) == f"{verdict.status}: {verdict.text}"
    assert outline(falling_step.check(-10, 20, 3)) == ["<details", "Solution", "</details"]


@pytest.mark.parametrize(
    "ruling, status, words",
    [
        (True, "Right", "is what"),
        (np.array([True, True]), "Right", "is what"),
        (False, "Not yet", "is not what"),
        (np.array([True, False]), "Not yet", "is not what"),
        (None, "Not yet", "judge returned None"),
        (0, "Not yet", "judge returned 0"),
    ],
)
def test_a_judge_that_returns_no_praise(ruling, status, words):
    verdict = Exercise(lambda answer, optional=0: ruling, lambda: 1, []).check(1)
    assert verdict.status == status and words in verdict.text


def only_returns():
    return [1, 2]


def on_one_line(): return 6 * 7  # fmt: skip


def works_in_the_return():
    my_w = 2
    return my_w, -my_w


@pytest.mark.parametrize(
    "solve, text",
    [
        (only_returns, "[1, 2]"),
        (on_one_line, "6 * 7"),
        (works_in_the_return, "my_w = 2\nmy_w, -my_w"),
        ([lambda: "é", lambda: 2 + 3, lambda: 4][1], "2 + 3"),
        ([lambda: 1, lambda: 2, lambda: 4][1], "2"),
        (lambda: lambda x: 2 * x, "lambda x: 2 * x"),
    ],
)
def test_a_short_solve_still_gives_a_solution(solve, text):
    assert Exercise(bool, solve, []).solution().text == text


@pytest.mark.parametrize("solve", [eval("lambda: 1 / 0")])
def test_check_works_without_the_source_of_a_solution(solve):
    exercise = Exercise(lambda answer: answer == 1, solve, [])
    assert exercise.check(1).status == "Right" and "not available" in exercise.solution().text


@pytest.mark.parametrize(
    "pair, texts",
    [
        ((6.4212, 6.4248), ("6.421", "6.425")),
        ((1 / 3, 2), ("0.333", "2")),
        ((1953.2, 1899.0), ("1953", "1899")),
        ((-0.0, 1e-12), ("0", "1e-12")),
        ((0.1, 0.1), ("0.1", "0.1")),
    ],
)
def test_two_numbers_get_enough_digits_to_differ(pair, texts):
    assert apart(*pair) == texts


def test_expect_names_the_nearest_mix_up_or_the_first_wrong_item():
    mix_ups = {"Near.": 2.04, "Nearer.": 2.01, "Also right.": 1}
    expect(1.04, 1, mix_ups, atol=0.05)
    with pytest.raises(Wrong, match="Nearer"):
        expect(2, 1, mix_ups, atol=0.05)
    with pytest.raises(Wrong, match="^At b it gives 6.421, not 6.425.$"):
        expect([1, 6.421, 0], [1, 6.425, 9], mix_ups, case=["At a", "At b", "At c"], rtol=1e-5)


def test_homework_shows_no_solution_and_never_mentions_one():
    homework = Exercise(lambda answer: answer == 12, hints=["Multiply.", "By 4."])
    said = [homework.check(answer) for answer in (..., 7, 12)]
    assert [each.status for each in said] == ["Not tried yet", "Not yet", "Right"]
    said += [homework.hint(number) for number in (1, 2, 3)] + [Exercise(bool).hint()]
    assert "By 4." in said[1]._repr_html_()
    assert not any("solution" in each._repr_html_().lower() for each in said)
    assert "without a solution" in homework.solution().text


def test_a_solution_is_shown_without_type_annotations():
    def solve():
        def my_relu(
            z: np.ndarray,
            leak: float = 0.2,
        ) -> np.ndarray:  # leaky
            return np.maximum(z, leak * z)

        return my_relu

    shown = "def my_relu(z, leak=0.2):  # leaky\n    return np.maximum(z, leak * z)"
    assert Exercise(bool, solve).solution().text == shown
