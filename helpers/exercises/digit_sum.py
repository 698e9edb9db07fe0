"""Chapter 6's exercises."""

from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.data import to_digits
from helpers.exercises import Exercise, Wrong, apart, number, numbers, refuse_mix_ups

if TYPE_CHECKING:  # The chapter defines this, and a solution is pasted into the chapter.
    build_recogniser: Any = ...


def _judge_place_values(weights: Any) -> str:
    given, wanted = numbers(weights, 4, "The list of weights"), np.array([1000, 100, 10, 1])
    mix_ups = {
        "That reads the number backwards. The first input is the thousands digit.": wanted[::-1],
        "That is the digit sum. In the number itself, some digits count for more.": np.ones(4),
    }
    refuse_mix_ups(given, mix_ups)
    answers = to_digits(np.arange(10_000)) @ given
    worst = np.argmax(abs(answers - np.arange(10_000)))
    if abs(answers[worst] - worst) >= 0.5:
        raise Wrong(f"For the digits of {worst} your neuron answers {answers[worst]:g}.")
    return "It rebuilds all 10,000 numbers. The same neuron could learn these weights, too."


def _solve_place_values() -> list[int]:
    my_weights = [1000, 100, 10, 1]  # what each place is worth
    return my_weights


place_values = Exercise(
    _judge_place_values,
    _solve_place_values,
    ["What is the 2 in 2718 worth? And the 7?", "2718 = 2 · 1000 + 7 · 100 + 1 · 10 + 8 · 1."],
)


def _judge_longer_limit(limit: Any) -> str:
    given = number(limit, "The limit")
    mean_square_sum = (6 * 4.5) ** 2 + 6 * 8.25  # A random digit has mean 4.5 and variance 8.25.
    wanted = 6 / mean_square_sum
    off = given / wanted - 1
    if abs(off) <= 0.02:
        return f"The cliff is at about {wanted:.4f}. With six digits, a rate of 0.01 would diverge."
    mix_ups = {
        "That is the limit for four digits. Longer numbers have larger digit sums.": 0.0112,
        "That is 1 / (2m), where the factor is 0. The cliff is where it is −1.": wanted / 2,
        "That is m. The limit is 1 / m.": 1 / wanted,
        "Six weights share the gradient, so divide the mean square by 6, and then take 1 / m.": (
            1 / mean_square_sum
        ),
        "Divide the mean square by the number of weights, which is now 6.": 4 / mean_square_sum,
    }
    refuse_mix_ups(given, mix_ups, rtol=0.025)
    if given <= 0:
        raise Wrong("A learning rate is a number above 0.")
    advice = " An estimate from few numbers is rough: use more." if abs(off) < 0.15 else ""
    if off > 0:
        raise Wrong(f"{given:g} is past the cliff: on all six-digit numbers it diverges.{advice}")
    raise Wrong(f"{given:g} is safe, but the cliff is more than 2% higher.{advice}")


def _solve_longer_limit() -> float:
    my_numbers = np.random.default_rng(0).integers(0, 1_000_000, 50_000)
    my_sums = to_digits(my_numbers, places=6).sum(axis=1)
    my_limit = 1 / (np.mean(my_sums**2) / 6)
    return my_limit


longer_limit = Exercise(
    _judge_longer_limit,
    _solve_longer_limit,
    [
        "Take my_numbers = np.random.default_rng(0).integers(0, 1_000_000, 50_000). "
        "Their digit sums are to_digits(my_numbers, places=6).sum(axis=1).",
        "m is the mean of the squared digit sums, divided by the six weights. The limit is 1 / m.",
    ],
)


def _judge_four_teachers(examples: Any) -> str:
    try:
        digits = to_digits(numbers(examples, 4, "The list of examples"))
    except ValueError as error:
        raise Wrong(str(error)) from None
    if np.linalg.matrix_rank(digits) < 4:
        raise Wrong(
            "These four are not independent: one of them says nothing that the others do not, "
            "so wrong weights can fit them perfectly."
        )
    factors = 1 - 2 * 0.005 * np.linalg.eigvalsh(digits.T @ digits / 4)
    if factors.min() <= -1:
        raise Wrong("Your examples put the cliff below 0.005, so it diverges. Use smaller sums.")
    slowest = factors[abs(factors).argmax()]
    if slowest**200 > 0.01:
        left, goal = apart(100 * slowest**200, 1, digits=2)
        cure = "Use large digits, in numbers that are unlike each other."
        if slowest < 0:
            cure = "They put the cliff only just above 0.005, so use smaller sums."
        raise Wrong(
            f"They fix the weights, but too slowly: after 200 epochs, up to {left}% of the "
            f"starting miss is left, and the goal is {goal}%. {cure}"
        )
    return "Four well-chosen examples are as safe as about 20 random ones."


def _solve_four_teachers() -> list[int]:
    my_examples = [9000, 900, 90, 9]  # each tests one weight, with the largest digit
    return my_examples


four_teachers = Exercise(
    _judge_four_teachers,
    _solve_four_teachers,
    [
        "Which number would tell the neuron about its first weight and about nothing else?",
        "1000, 100, 10 and 1 are independent, but small digits make small gradients. "
        "Put a larger digit in place of each 1.",
        "Every value of m has to be between 2.3 and 197. With the digit 9, all four are.",
    ],
)


def _judge_nines(model: Any) -> str:
    if not hasattr(model, "get_weights"):
        raise Wrong("Hand over the Keras model itself, not its builder or what training returns.")
    if (model.input_shape, model.output_shape) != ((None, 4), (None, 1)):
        raise Wrong("The model should take four digits and give one answer.")
    every = np.arange(10_000)
    says_yes = np.ravel(model(to_digits(every).astype("float32"))) > 0.5
    wrong = every[says_yes != (every % 9 == 0)]
    if wrong.tolist() == [0]:
        raise Wrong("Only 0 is wrong. It is a multiple of 9 too: train on it, for long enough.")
    if np.array_equal(says_yes[1:], every[1:] % 3 == 0):
        raise Wrong("This model finds multiples of 3. Train a new head on new targets.")
    if not says_yes.any():
        raise Wrong('It always answers "no". Check the targets, and train for longer.')
    if wrong.size:
        raise Wrong(
            f"It is wrong on {wrong.size:,} of the 10,000 numbers, first on {wrong[0]}. "
            "Its head needs every digit from 0 to 9, and about 100 epochs."
        )
    return "All 10,000 are right. The same frozen layer has now served two tasks."


def _solve_nines() -> Any:
    my_model = build_recogniser()
    my_numbers = np.arange(10)
    my_model.fit(to_digits(my_numbers), my_numbers % 9 == 0, epochs=100, verbose=0)
    return my_model


nines = Exercise(
    _judge_nines,
    _solve_nines,
    [
        "build_recogniser() gives you the frozen layers with a fresh head.",
        "Fit it for 100 epochs on to_digits(my_numbers), with my_numbers = np.arange(10). "
        "The targets are my_numbers % 9 == 0.",
    ],
)
