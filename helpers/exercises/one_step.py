"""Chapter 1's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers import data
from helpers.exercises import Exercise, Wrong, apart, expect, number, outputs, refuse_mix_ups
from helpers.words import count


def _judge_falling_step(w: Any, b: Any, s_level: Any) -> str:
    w, b, s_level = number(w, "w"), number(b, "b"), number(s_level, "s_level")
    if w == 0:
        raise Wrong("With w = 0 the neuron ignores x, so there is no step.")
    if abs(b / w - 2) < 0.05:
        raise Wrong("Your step sits at x = -2. The position is -b/w: note the minus sign.")
    if abs(-b / w - 2) > 0.05:
        raise Wrong(f"Your step sits at -b/w = {-b / w + 0:.3g}, and it should sit at 2.")
    if s_level < 0:
        raise Wrong("A negative s_level puts the curve below 0. To start high, change w instead.")
    if w > 0:
        raise Wrong("Your step rises. Which weight swaps its left and right sides?")
    if abs(s_level - 3) > 0.05:
        raise Wrong(f"Your step is {s_level:.3g} high, and it should be 3.")
    before, after = s_level * data.sigmoid(w * np.array([1.5, 2.5]) + b)
    if before <= 2.9:
        raise Wrong("Too gentle: at x = 1.5 it gives {}, not above {}.".format(*apart(before, 2.9)))
    if after >= 0.1:
        raise Wrong("Too gentle: at x = 2.5 it gives {}, not below {}.".format(*apart(after, 0.1)))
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
        "Choose a large negative w, such as -10. Then b = -w · position. s_level is the height.",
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
            "Misses above and below cancel out. Square each one first.": abs(np.mean(miss)),
            "Square each miss first, and only then take the mean.": np.mean(miss) ** 2,
            "That is the mean size of the misses. Square them instead.": np.mean(abs(miss)),
            "Leave out the square root.": np.mean(miss**2) ** 0.5,
        }
        refuse_mix_ups(abs(given), mix_ups)
        expect(given, np.mean(miss**2), case=f"For {answers} and {targets}")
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


_USUAL_RATE, _UPDATES_NEEDED = 0.1, 7000  # At this rate, w passes 9.5 within so many updates.


def _judge_sharp_fit(model: Any) -> str:
    if not hasattr(model, "get_weights"):
        raise Wrong("Hand over the Keras model itself, not its builder or the result of training.")
    if model.count_params() != 3:
        raise Wrong(f"Keep to the model with 3 weights; this one has {model.count_params()}.")
    x, y = data.soft_step()
    w = model.get_weights()[0].item()
    loss = data.mean_squared_error(np.asarray(model(x[:, None])), y)
    if 9.5 <= w <= 10.5 and loss < 0.001:
        return f"w = {w:.2f}, with a loss of {apart(loss, 0.001, 1)[0]}."
    optimizer = getattr(model, "optimizer", None)
    if optimizer is None or not int(optimizer.iterations.value):
        raise Wrong("This model has not been trained yet.")
    rate, updates = float(optimizer.learning_rate.value), int(optimizer.iterations.value)
    raise Wrong(_training_advice(w, loss, round(rate, 6), updates))


def _training_advice(w: float, loss: float, rate: float, updates: int) -> str:
    state = (
        f"After {count(updates, 'update')}, w is {apart(w, 9.5 if w < 10 else 10.5)[0]} "
        f"and the loss is {apart(loss, 0.001, 2)[0]}."
    )
    if rate > 5 * _USUAL_RATE:
        return f"{state} A rate of {rate:g} is far too high. Start again at {_USUAL_RATE}."
    if w > 10.5:
        cure = f"Start again at {_USUAL_RATE}" if rate > _USUAL_RATE else "Build a new model"
        return f"{state} w is too large. {cure}, and stop after about {_UPDATES_NEEDED:,} updates."
    if w >= 9.5:
        lower = "Lower the rate to 0.01, and train" if rate > 0.01 else "Train"
        return f"{state} It has not settled. {lower} for 200 more epochs."
    if rate < _USUAL_RATE:
        return f"{state} A rate of {rate:g} is slow. Raise it to {_USUAL_RATE}, and train more."
    if updates >= _UPDATES_NEEDED and not loss < 0.02:
        return f"{state} This run has lost the step. Build a new model, which has a new start."
    return (
        f"{state} Steepness comes last, so train for longer. It takes about {_UPDATES_NEEDED:,} "
        "updates, and with batch_size=5 an epoch makes 12."
    )


# The arguments stand for the chapter's own names, which the pasted solution uses.
def _solve_sharp_fit(
    build_model: Any = None, training: Any = None, x: Any = None, y: Any = None
) -> Any:
    my_model = build_model()
    training.train(my_model, x, y, epochs=500, batch_size=5)
    my_model.optimizer.learning_rate = 0.01  # smaller updates, so that it settles
    training.train(my_model, x, y, epochs=1000, batch_size=5)
    return my_model


sharp_fit = Exercise(
    _judge_sharp_fit,
    _solve_sharp_fit,
    [
        "Start with my_model = build_model(), and then "
        "training.train(my_model, x, y, epochs=200, batch_size=5).",
        "w is still climbing after 200 epochs. Make that epochs=700.",
        "If it has not settled, add my_model.optimizer.learning_rate = 0.01, and then "
        "training.train(my_model, x, y, epochs=200, batch_size=5).",
    ],
)
