"""The primer's exercises."""

from typing import Any

import numpy as np

from helpers.exercises import Exercise, Wrong, expect, number, outputs, refuse_mix_ups

_TABLE = np.array([[1.0, 4, 7], [2, 8, 5], [9, 3, 6], [4, 1, 2]])


def _judge_best_of_each_row(function: Any) -> str:
    if callable(function) and np.shape(function(_TABLE.copy())) == _TABLE.shape[1:]:
        raise Wrong("That gives one number for each column. Try the other axis.")
    mix_ups = {
        "That is the place of the largest number. Use max, not argmax.": _TABLE.argmax(axis=1),
        "That is the mean of each row, not its largest number.": _TABLE.mean(axis=1),
    }
    given = outputs(function, _TABLE.copy(), count=len(_TABLE))
    expect(given, _TABLE.max(axis=1), mix_ups, case=[f"For the row {row}" for row in _TABLE])
    return "With axis=1 the columns go away, and one number is left for each row."


def _solve_best_of_each_row() -> Any:
    def my_best(table: np.ndarray) -> np.ndarray:
        return table.max(axis=1)

    return my_best


best_of_each_row = Exercise(
    _judge_best_of_each_row,
    _solve_best_of_each_row,
    [
        "max takes an axis, just as mean does.",
        "You want one number for each row, so the columns must go away. They are axis 1.",
    ],
)


def _judge_fraction_right(function: Any) -> str:
    for guesses, truth in [([3, 1, 4, 1, 5], [3, 7, 4, 1, 9]), ([0, 2, 2, 2], [0, 1, 1, 1])]:
        right = np.equal(guesses, truth)
        mix_ups = {
            "That counts the right guesses. Use mean in place of sum.": right.sum(),
            "That is the fraction of wrong guesses. Compare with ==.": 1 - right.mean(),
            "That is a percentage. Give a fraction, from 0 to 1.": 100 * right.mean(),
        }
        given = outputs(function, np.array(guesses), np.array(truth), count=1)
        expect(given, right.mean(), mix_ups, case=f"For {guesses} against {truth}")
    return "Later chapters call this number the accuracy."


def _solve_fraction_right() -> Any:
    def my_fraction_right(guesses: np.ndarray, truth: np.ndarray) -> float:
        is_right = guesses == truth
        return is_right.mean()

    return my_fraction_right


fraction_right = Exercise(
    _judge_fraction_right,
    _solve_fraction_right,
    [
        "guesses == truth is a mask, with True for each right guess.",
        "The mean of a mask is the fraction of it that is True.",
    ],
)


def _judge_count_the_halvings(halvings: Any) -> str:
    mix_ups = {
        "That is log2(1/64). The number of halvings is the same without the minus sign.": -6,
        "That comes from np.log. For halvings, use np.log2.": np.log(64),
    }
    given = number(halvings)
    refuse_mix_ups(given, mix_ups)
    if not np.isclose(given, 6):
        raise Wrong(f"Halving that often leaves {np.exp2(-given):.3g}, but 1/64 is {1 / 64:.3g}.")
    return "Six halvings. The less likely something is, the larger this number gets."


def _solve_count_the_halvings() -> float:
    my_halvings = -np.log2(1 / 64)
    return my_halvings


count_the_halvings = Exercise(
    _judge_count_the_halvings,
    _solve_count_the_halvings,
    ["Count along: 1/2, 1/4, 1/8, and so on.", "Or take np.log2(1 / 64), and change its sign."],
)
