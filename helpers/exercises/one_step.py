"""Chapter 1's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers import data
from helpers.exercises import Exercise, Wrong, number, outputs


def _judge_falling_step(w: Any, b: Any, s_level: Any) -> str:
    w, b, s_level = number(w, "w"), number(b, "b"), number(s_level, "s_level")
    if w == 0:
        raise Wrong("With w = 0 the neuron ignores x, so there is no step.")
    if abs(b / w - 2) < 0.05:
        raise Wrong("Your step sits at x = -2. The position is -b/w: mind the minus sign.")
    if abs(-b / w - 2) > 0.05:
        raise Wrong(f"Your step sits at -b/w = {-b / w + 0:.3g}, and it should sit at 2.")
    if s_level < 0:
        raise Wrong("A negative s_level puts the curve below 0. To start high, change w instead.")
    if w > 0:
        raise Wrong("Your step rises. Which weight turns it round from left to right?")
    if abs(s_level - 3) > 0.1:
        raise Wrong(f"Your step is {s_level:.3g} high, and it should be 3.")
    before, after = s_level * data.sigmoid(w * np.array([1.5, 2.5]) + b)
    if before < 2.9 or after > 0.1:
        raise Wrong(f"Too gentle: it gives {before:.2f} at x = 1.5 and {after:.2f} at x = 2.5.")
    return f"It falls from {before:.2f} to {after:.2f} around x = 2."


def _solve_falling_step() -> tuple[float, float, float]:
    my_w = -10  # negative, so that the step falls
    my_b = -my_w * 2
    my_s_level = 3
    return my_w, my_b, my_s_level


falling_step = Exercise(
    _judge_falling_step,
    _solve_falling_step,
    [
        "A neuron is high where w·x + b is positive. For that to be on the left, w is negative.",
        "Choose a large negative w first. Then b = -w · position.",
    ],
)


def _one_loss(function: Any, answers: np.ndarray, targets: np.ndarray) -> float:
    if callable(function) and np.size(function(answers.copy(), targets.copy())) == len(answers):
        raise Wrong("That is a number for each example. Take their mean, to get one number.")
    return float(outputs(function, answers, targets, count=1)[0])


def _judge_own_loss(function: Any) -> str:
    for answers, targets in [([1.0, 4, -2], [3, 1, 0.5]), ([0.5, 2, 2, 7, 1], [1.0, 2, 4, 3, 1])]:
        miss = np.subtract(answers, targets)
        given = _one_loss(function, np.array(answers, float), np.array(targets, float))
        mix_ups = {
            "That is the sum. Divide by the number of examples.": np.sum(miss**2),
            "Misses above and below cancel out. Square each one first.": np.mean(miss),
            "Square each miss first, and only then take the mean.": np.mean(miss) ** 2,
            "That is the mean size of the misses. Square them instead.": np.mean(abs(miss)),
            "Leave out the square root.": np.mean(miss**2) ** 0.5,
        }
        if not np.isclose(given, np.mean(miss**2)):
            known = [text for text, value in mix_ups.items() if np.isclose(abs(given), abs(value))]
            expected = (
                f"For {answers} and {targets} it gives {given:.3g}, not {np.mean(miss**2):.3g}."
            )
            raise Wrong(known[0] if known else expected)
    return "That is the loss that Keras calls mean_squared_error."


def _solve_own_loss() -> Callable[[np.ndarray, np.ndarray], float]:
    def my_loss(answers: np.ndarray, targets: np.ndarray) -> float:
        return np.mean((answers - targets) ** 2)

    return my_loss


own_loss = Exercise(
    _judge_own_loss,
    _solve_own_loss,
    ["answers - targets gives all the misses at once.", "Square with ** 2, then use np.mean."],
)


def _judge_sharp_fit(model: Any) -> str:
    if not hasattr(model, "get_weights"):
        raise Wrong("Hand over the Keras model itself, not its builder or the result of training.")
    if model.count_params() != 3:
        raise Wrong(f"Keep to the model with 3 weights; this one has {model.count_params()}.")
    x, y = data.soft_step()
    w = model.get_weights()[0].item()
    loss = data.mean_squared_error(np.asarray(model(x[:, None])), y)
    if not loss < 0.02:
        raise Wrong(
            f"The loss is {loss:.3g}: the step is not found yet. Train a new model at a rate near "
            "0.1, since a much higher one can fling the step out of reach."
        )
    if w < 9.5:
        raise Wrong(f"w has reached {w:.2f}. Steepness comes last, so give it more epochs.")
    if w > 10.5 or loss > 0.001:
        raise Wrong(f"w is {w:.2f} and the loss {loss:.2g}: it is jumping about. Lower the rate.")
    return f"w = {w:.2f}, with a loss of {loss:.1g}."


# The arguments stand for the chapter's own names, which the pasted solution uses.
def _solve_sharp_fit(build_model: Any = None, x: Any = None, y: Any = None) -> Any:
    from helpers import training

    my_model = build_model()
    training.train(my_model, x, y, epochs=500, batch_size=5)
    my_model.optimizer.learning_rate = 0.01  # smaller updates, so that it settles
    training.train(my_model, x, y, epochs=1000, batch_size=5)
    return my_model


sharp_fit = Exercise(
    _judge_sharp_fit,
    _solve_sharp_fit,
    [
        "Start with my_model = build_model(), and train it with training.train.",
        "w was still climbing after 200 epochs. Try three times as many.",
        "If it jumps about, set my_model.optimizer.learning_rate = 0.01 and train some more.",
    ],
)
