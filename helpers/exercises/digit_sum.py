"""Chapter 6's exercises."""

from typing import Any

import numpy as np

from helpers.data import to_digits
from helpers.exercises import Exercise, Wrong, number, numbers


def _judge_place_values(weights: Any) -> str:
    given, wanted = numbers(weights, 4, "The list of weights"), np.array([1000, 100, 10, 1])
    if np.allclose(given, wanted[::-1]):
        raise Wrong("That reads the number backwards. The first input is the thousands digit.")
    if np.allclose(given, 1):
        raise Wrong("That is the digit sum. In the number itself, some digits count for more.")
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
    if abs(given / wanted - 1) < 0.12:  # Room for an estimate from 150 examples.
        return f"About {wanted:.4f}. With six digits, a rate of 0.01 would diverge."
    mix_ups = {
        "That is the limit for four digits. Longer numbers have larger digit sums.": 0.0112,
        "That is 1 / (2m), where the factor is 0. The cliff is where it is −1.": wanted / 2,
        "That is m. The limit is 1 / m.": 1 / wanted,
        "Six weights share the gradient, so divide the mean square by 6, and then take 1 / m.": (
            1 / mean_square_sum
        ),
        "Divide the mean square by the number of weights, which is now 6.": 4 / mean_square_sum,
    }
    for text, value in mix_ups.items():
        if abs(given / value - 1) < 0.1:
            raise Wrong(text)
    if given <= 0:
        raise Wrong("A learning rate is a number above 0.")
    if given > wanted:
        raise Wrong(f"At {given:.3g}, training on six digits already diverges.")
    raise Wrong(f"{given:.3g} is safe, but the edge is higher.")


def _solve_longer_limit() -> float:
    my_numbers = np.random.default_rng(0).integers(0, 1_000_000, 5000)
    my_sums = to_digits(my_numbers, places=6).sum(axis=1)
    my_limit = 1 / (np.mean(my_sums**2) / 6)
    return my_limit


longer_limit = Exercise(
    _judge_longer_limit,
    _solve_longer_limit,
    [
        "Draw some thousands of numbers below 1,000,000, and use to_digits(..., places=6).",
        "m is the mean of the squared digit sums, divided by the number of weights.",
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
    left = np.max(abs(factors)) ** 200
    if left > 0.01:
        raise Wrong(
            f"They fix the weights, but too slowly: after 200 epochs, up to {left:.1%} of the "
            "starting miss is left. Use large digits, in numbers that are unlike each other."
        )
    return "Four well-chosen examples are as safe as about 20 random ones."


def _solve_four_teachers() -> list[int]:
    my_examples = [9000, 900, 90, 9]  # each speaks about one weight, as loudly as it can
    return my_examples


four_teachers = Exercise(
    _judge_four_teachers,
    _solve_four_teachers,
    [
        "Which number would tell the neuron about its first weight and about nothing else?",
        "1000, 100, 10 and 1 are independent, but small digits make small gradients.",
        "Every value of m has to be at least 2.3, and safely below 200.",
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
        raise Wrong("Only 0 is wrong. It is a multiple of 9 too: was it among the examples?")
    if np.array_equal(says_yes[1:], every[1:] % 3 == 0):
        raise Wrong("This model finds multiples of 3. Train a new head on new targets.")
    if not says_yes.any():
        raise Wrong('It always answers "no". Check the targets, and train for longer.')
    if wrong.size:
        raise Wrong(
            f"It is wrong on {wrong.size:,} of the 10,000 numbers, first on {wrong[0]}. "
            "Has its head been trained on every digit from 0 to 9?"
        )
    return "All 10,000 are right. The same frozen layer has now served two tasks."


# The argument stands for the chapter's own function, which the pasted solution uses.
def _solve_nines(build_recogniser: Any = None) -> Any:
    my_model = build_recogniser()
    my_numbers = np.arange(10)
    my_model.fit(to_digits(my_numbers), my_numbers % 9 == 0, epochs=100, verbose=0)
    return my_model


nines = Exercise(
    _judge_nines,
    _solve_nines,
    [
        "build_recogniser() gives you the frozen layers with a fresh head.",
        "Train it on the numbers 0 to 9. The targets are True where number % 9 == 0.",
    ],
)
