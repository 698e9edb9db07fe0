"""Chapter 13's exercises."""

from typing import Any

import numpy as np

from helpers.exercises import Exercise, Wrong, expect, number, outputs, refuse_mix_ups


def _judge_yes_no_columns(columns: Any) -> str:
    given = number(columns)
    mix_ups = {
        "That counts the inputs. Each colour and each fuel gets a column of its own.": 4,
        "The age and the weight need a column each, too.": 6 + 3,
        "The colour and the fuel are separate inputs, so add 6 and 3.": 2 + 6 * 3,
        "The one-hot columns replace the colour and the fuel.": 4 + 6 + 3,
    }
    refuse_mix_ups(given, mix_ups)
    if given != 2 + 6 + 3:
        raise Wrong("Count one column for each number, and one for each category.")
    return "Two numbers, six colours and three fuels."


def _solve_yes_no_columns() -> int:
    my_columns = 1 + 1 + 6 + 3  # age, weight, colour and fuel
    return my_columns


yes_no_columns = Exercise(
    _judge_yes_no_columns,
    _solve_yes_no_columns,
    ["A number stays one column.", "A colour becomes 6 columns, of which one holds a 1."],
)


def _judge_scale_new_rows(function: Any) -> str:
    generator = np.random.default_rng(0)
    old = generator.normal([17, 4000], [2, 800], (400, 2))
    new = generator.normal([19, 5000], [1, 300], (3, 2))

    def scaled_by(rows: np.ndarray, axis: int | None = 0) -> np.ndarray:
        return ((new - rows.mean(axis=axis)) / rows.std(axis=axis)).ravel()

    centred = new - old.mean(axis=0)
    mix_ups = {
        "That takes one mean and one deviation for all columns. Use axis=0.": scaled_by(old, None),
        "That takes the mean and the deviation from new. Take both from old.": scaled_by(new),
        "That lets the new rows into the mean. Use old alone.": scaled_by(np.vstack([old, new])),
        "The deviation needs axis=0 too.": (centred / old.std()).ravel(),
        "Also divide by the standard deviation of each column.": centred.ravel(),
    }
    given = outputs(function, old.copy(), new.copy(), count=new.size)
    cases = [f"For the value {value:.4g}" for value in new.ravel()]
    # Wide enough for the deviation that divides by n - 1.
    expect(given, scaled_by(old), mix_ups, case=cases, rtol=0.002)
    return "Each column has its own scale, and the new rows had no say in it."


def _solve_scale_new_rows() -> Any:
    def my_scaled(old: np.ndarray, new: np.ndarray) -> np.ndarray:
        return (new - old.mean(axis=0)) / old.std(axis=0)

    return my_scaled


scale_new_rows = Exercise(
    _judge_scale_new_rows,
    _solve_scale_new_rows,
    [
        "old.mean(axis=0) has one mean for each column.",
        "Subtract those means from new, and divide by old.std(axis=0).",
    ],
)


def _judge_honest_split(function: Any) -> str:
    generator = np.random.default_rng(0)
    animals = generator.permutation(np.repeat(np.arange(200), generator.integers(1, 6, 200)))
    given = outputs(function, animals.copy(), count=len(animals))
    if not np.isin(given, [0, 1]).all():
        raise Wrong("Give a mask: True for each validation row, and False for each other row.")
    mask = given == 1
    if len(both := np.intersect1d(animals[mask], animals[~mask])):
        raise Wrong(
            f"Animal {both[0]} has rows on both sides. Decide by the animal's number, "
            "not by the row's place."
        )
    if not 0.1 <= mask.mean() <= 0.3:
        raise Wrong(f"That picks {mask.mean():.0%} of the rows. Aim for about 20%.")
    return "No animal is on both sides, so memorising one cannot help on the other."


def _solve_honest_split() -> Any:
    def my_validation_mask(animals: np.ndarray) -> np.ndarray:
        return animals % 5 == 0  # every fifth animal, with all its rows

    return my_validation_mask


honest_split = Exercise(
    _judge_honest_split,
    _solve_honest_split,
    [
        "Choose animals, not rows. A rule that looks only at the number treats all its rows alike.",
        "animals % 5 is the remainder after dividing by 5. For a fifth of the animals it is 0.",
    ],
)
