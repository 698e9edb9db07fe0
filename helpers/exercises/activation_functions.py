"""Chapter 4's exercises."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers import data
from helpers.exercises import Exercise, Wrong, apart, expect, number, numbers, outputs

if TYPE_CHECKING:  # The chapter defines these, and a solution is pasted into the chapter.
    years: Any = ...
    depths = build_spread = training = years


def _judge_leaky_relu(function: Any) -> str:
    z = np.array([-30, -2, -0.5, 0, 0.5, 3, 40])
    for leak in (0.2, 0.01, 0.7):
        try:
            given = outputs(function, z.copy(), leak, count=z.size)
        except ValueError as error:
            if "truth value" not in str(error):
                raise
            raise Wrong("`if` and `max` take one number at a time. Try np.maximum.") from None
        except TypeError as error:
            if "scalar index" not in str(error):
                raise
            raise Wrong("np.max looks in one array. To compare two, use np.maximum.") from None
        wanted = np.maximum(leak * z, z)
        mix_ups = {
            "That is a plain ReLU. Multiply the negative numbers by leak.": np.maximum(0, z),
            "Only the negative numbers should be multiplied by leak.": leak * z,
            "A negative number should stay negative.": abs(wanted),
            "Use the argument leak, and not a fixed 0.2.": np.maximum(0.2 * z, z),
        }
        cases = [f"For z = {each:g} and leak = {leak}" for each in z]
        expect(given, wanted, mix_ups, case=cases)
    return "Its slope is leak on the left and 1 on the right."


def _solve_leaky_relu() -> Callable[[np.ndarray, float], np.ndarray]:
    def my_leaky_relu(z: np.ndarray, leak: float) -> np.ndarray:
        return np.where(z > 0, z, leak * z)

    return my_leaky_relu


own_leaky_relu = Exercise(
    _judge_leaky_relu,
    _solve_leaky_relu,
    [
        "For a negative z, which is larger: z or leak * z? And for a positive z?",
        "np.maximum(a, b) picks the larger of a and b at each place in an array.",
    ],
)


def _judge_tent(w: Any, b: Any, s_level: Any) -> str:
    w, b, s_level = numbers(w, 3, "w"), numbers(b, 3, "b"), numbers(s_level, 3, "s_level")
    if not w.all():
        raise Wrong("A neuron with w = 0 has no kink, and the tent needs three.")
    kinks = np.sort(-b / w) + 0
    if not np.allclose(kinks, [-1, 0, 1], atol=0.02):
        places = ", ".join(f"{kink:.3g}" for kink in kinks)
        raise Wrong(f"Your kinks are at -b/w = {places}. The tent's corners are at -1, 0 and 1.")
    face_right = "It is easiest if every ramp faces right, with a positive w."
    flat_start = "No ramp should begin before -1."
    # The pieces are straight, so the corners and a point beyond each end settle it.
    for x, wanted, advice in [
        (-1, 0, flat_start),
        (-3, 0, flat_start),
        (0, 2, "The neuron with its kink at -1 has to climb by 2 in one unit of x."),
        (1, 0, "The neuron with its kink at 0 has to turn the climb into a fall."),
        (3, 0, "The neuron with its kink at 1 has to cancel the fall."),
    ]:
        given = s_level @ np.maximum(0, w * x + b)
        if abs(given - wanted) > 0.05:
            advice = advice if w.min() > 0 else face_right
            raise Wrong(f"At x = {x} your sum is {given + 0:.3g}, not {wanted}. {advice}")
    return "Tents side by side, each with its own height, can follow any unbroken curve."


def _solve_tent() -> tuple[list[int], list[int], list[int]]:
    my_w = [1, 1, 1]
    my_b = [1, 0, -1]  # kinks at -1, 0 and 1
    my_s_level = [2, -4, 2]  # the slope goes from 0 to 2, to -2, and back to 0
    return my_w, my_b, my_s_level


tent = Exercise(
    _judge_tent,
    _solve_tent,
    [
        "Take w = 1 for all three, and choose each b to put a kink at one corner.",
        "With w = 1, s_level is the change of slope at that kink. The slopes are 0, 2, -2, 0.",
    ],
)


def _judge_count(function: Any) -> str:
    if not callable(function):
        raise Wrong("Hand over the function itself: its name, without brackets.")
    for sizes in ([10, 10], [20], [3, 3], [7], [4, 9, 2]):
        weights = sum(inputs * neurons for inputs, neurons in pairwise([1, *sizes, 1]))
        wanted = weights + sum(sizes) + 1
        given = number(function(list(sizes)), "The function's result")
        mix_ups = {
            "That counts the weights, but each neuron also has a bias.": weights,
            "That is one too few. Is the output bias missing?": wanted - 1,
            "The output neuron has parameters too.": wanted - 1 - sizes[-1],
        }
        expect(given, wanted, mix_ups, case=f"For {sizes}", rtol=0)
    return "[3, 3] has only 22 parameters: two narrow layers can have fewer than one wide one."


def _solve_count() -> Callable[[list[int]], int]:
    def my_count(sizes: list[int]) -> int:
        total = 0
        inputs = 1
        for neurons in sizes + [1]:  # the hidden layers, and then the output
            total = total + neurons * (inputs + 1)
            inputs = neurons
        return total

    return my_count


parameter_count = Exercise(
    _judge_count,
    _solve_count,
    [
        "A layer has neurons * (inputs + 1) parameters. The output is a layer of one neuron.",
        "Loop over the layers. Each has as many inputs as the layer before it has neurons.",
    ],
)


def _judge_awkward_units(function: Any) -> str:
    # Asking in two parts exposes scaling by the mean or range of the question itself.
    years = np.arange(1800, 2001)
    parts = [outputs(function, part.copy(), count=part.size) for part in np.split(years, [70])]
    whole = outputs(function, years.copy(), count=years.size)
    depths = 900 + 500 * data.wiggly((years - 1800) / 200)
    error = data.mean_squared_error(whole, depths) / depths.var()
    if abs(whole).max() < 10:
        raise Wrong("Those answers are far too small for centimetres. Undo the scaling of y.")
    if error > 0.25 and np.corrcoef(whole, depths)[0, 1] > 0.95:
        raise Wrong(
            "The shape is right, but the size or the level is not. Undo both parts of the scaling "
            "of y: multiply by the standard deviation, and then add the mean."
        )
    if error > 0.25:
        raise Wrong(
            f"The relative error is {error:.2g}. Scale both the years and the depths for "
            "training, train for 500 epochs, and scale the years in the same way in your function."
        )
    if not np.allclose(np.concatenate(parts), whole, atol=1):
        raise Wrong(
            "Your answer for a year depends on which other years are asked for. Scale with fixed "
            "numbers, and not with the mean or range of the function's argument."
        )
    shown, goal = apart(error, 0.02, digits=2)
    if error >= 0.02:
        raise Wrong(
            f"The relative error is {shown}, and should be below {goal}: it has the large waves, "
            'but misses ripples. Train build_spread([(20, "tanh")]) on years scaled from -3 to 3, '
            "for 500 epochs with batch_size=20."
        )
    return f"The relative error is {shown}, in the lake's own units."


def _solve_awkward_units() -> Callable[[np.ndarray], np.ndarray]:
    def my_scale(years: np.ndarray) -> np.ndarray:
        return (years - 1900) / 100 * 3

    my_model = build_spread([(20, "tanh")])
    my_targets = (depths - depths.mean()) / depths.std()
    training.train(my_model, my_scale(years), my_targets, epochs=500, batch_size=20)

    def my_depths(years: np.ndarray) -> np.ndarray:
        return depths.mean() + depths.std() * training.predict(my_model, my_scale(years))

    return my_depths


awkward_units = Exercise(
    _judge_awkward_units,
    _solve_awkward_units,
    [
        "Scale the years with (years - 1900) / 100 * 3, and the depths as we did for y_scaled.",
        'Take my_model = build_spread([(20, "tanh")]), and train it with training.train '
        "for 500 epochs, with batch_size=20.",
        "In my_depths: scale the years, predict, multiply by depths.std(), add depths.mean().",
    ],
)
