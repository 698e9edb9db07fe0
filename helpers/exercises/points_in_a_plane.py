"""Chapter 9's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers import data, planes
from helpers.exercises import Exercise, Wrong, apart, expect, number, outputs

_MOST_PARAMETERS, _LEAST_STARTS = 50, 20
_WIDTH, _RATE, _EPOCHS = 12, 0.02, 2000  # The small spiral's solution. All advice leads towards it.
_OVERSHOOTING_RATE = 0.06


def _judge_given_line(w1: Any, w2: Any, b: Any) -> str:
    w1, w2, b = number(w1, "w1"), number(w2, "w2"), number(b, "b")
    if not (w1 or w2):
        raise Wrong("With both weights at 0, z is the same everywhere, and there is no line.")
    for place, z in [("(1, 0)", w1 + b), ("(0, 2)", 2 * w2 + b)]:
        if abs(z) > 0.02 * np.hypot(w1, w2):
            raise Wrong(f"On the boundary z is 0, but at {place} your z is {z:.3g}.")
    if b < 0:
        raise Wrong("The line is right, but the origin is on the side of class 0. Flip all signs.")
    if (p := float(data.sigmoid(b))) < 0.9:
        raise Wrong(
            f"The line is right, but the probability at the origin is only {apart(p, 0.9, 2)[0]}. "
            "Make the neuron surer without moving its line."
        )
    return "Larger multiples of these numbers draw the same line, and only make the neuron surer."


def _solve_given_line() -> tuple[float, float, float]:
    my_w1 = -4  # w1 + b = 0
    my_w2 = -2  # 2 * w2 + b = 0
    my_b = 4  # sigmoid(4) is 0.98
    return my_w1, my_w2, my_b


given_line = Exercise(
    _judge_given_line,
    _solve_given_line,
    [
        "At the origin z is just b. Choose b so that sigmoid(b) is above 0.9: b = 4 will do.",
        "z has to be 0 at both points. So w1 + b = 0 and 2 * w2 + b = 0.",
    ],
)


def _judge_good_feature(feature: Any) -> str:
    points, labels = planes.points("quadrants")
    values = outputs(feature, *points.T, count=len(labels))
    right = np.sum((values > np.unique(values)[:, None]) == labels, axis=1)
    best = max(right.max(), len(labels) - right.min())  # Either class may be the high one.
    if best < len(labels):
        raise Wrong(
            f"The best cut between low and high values gets {best} of {len(labels)} points right. "
            "Which class a point is in depends on the signs of both inputs."
        )
    return "With this feature, a single neuron sorts all four quarters. This task is XOR again."


def _solve_good_feature() -> Callable[..., Any]:
    def my_feature(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
        return x1 * x2  # negative just where the signs differ

    return my_feature


good_feature = Exercise(
    _judge_good_feature,
    _solve_good_feature,
    [
        "In class 0, x1 and x2 have the same sign. In class 1, their signs differ.",
        "Minus times minus is plus. Look at the sign of x1 * x2.",
    ],
)


def _spiral_advice(runs: Any) -> str:
    """One thing to change, the most important first."""
    widths = [layer.units for layer in runs.model.layers[:-1]]
    rate = round(float(runs.model.optimizer.learning_rate.value), 6)  # float32 has no exact 0.02.
    if len(widths) > 1:
        return "Narrow layers often get stuck. Try one wider layer."
    if sum(widths) < _WIDTH:
        size = runs.model.count_params()
        return f"You have used only {size} of the {_MOST_PARAMETERS} parameters. Add neurons."
    if rate > _OVERSHOOTING_RATE:
        return "The updates overshoot. Try a lower learning rate."
    if rate < _RATE:
        return "It learns too slowly. Try a higher learning rate."
    if runs.loss.shape[1] < _EPOCHS:
        return "A small network needs many more epochs."
    if rate > _RATE:
        return "Try a slightly lower learning rate."
    return "These settings are good, so that was bad luck. Try more seeds."


def _judge_small_spiral(runs: Any) -> str:
    if not hasattr(runs, "final_loss"):
        raise Wrong("Hand over what try_seeds returns: all the runs, not one model or a score.")
    if (size := runs.model.count_params()) > _MOST_PARAMETERS:
        raise Wrong(f"This network has {size} parameters, and {_MOST_PARAMETERS} are allowed.")
    points, labels = planes.points("spiral", 1000, seed=1)
    scores = np.mean(abs(runs.predict(points) - labels) < 0.5, axis=1)
    count = f"{np.sum(scores >= 0.95)} of {len(scores)} starts reach 95% on the spiral"
    if np.mean(scores >= 0.95) < 0.8:
        if np.median(runs.final_loss) < 0.2 and np.median(scores) < 0.7:
            raise Wrong(f'{count}. They learnt another set: ask for "spiral".')
        raise Wrong(f"{count}. {_spiral_advice(runs)}")
    if len(scores) < _LEAST_STARTS:
        raise Wrong(f"{count}, but that could be luck. Try at least {_LEAST_STARTS}.")
    return f"{count}, with {size} parameters. A small network can do it, if it is given time."


def _solve_small_spiral(try_seeds: Any = None) -> Any:
    # 12 * 3 parameters in the hidden layer and 13 in the output make 49.
    my_runs = try_seeds("spiral", widths=[12], learning_rate=0.02, epochs=2000)
    return my_runs


small_spiral = Exercise(
    _judge_small_spiral,
    _solve_small_spiral,
    [
        "In a single hidden layer, a neuron costs four parameters, and the output's bias one more.",
        'Start from try_seeds("spiral", widths=[12]). With so few neurons, training takes long.',
        f"Add learning_rate={_RATE} and epochs={_EPOCHS}.",
    ],
)


def _judge_class_loss(loss: Any) -> str:
    two_examples = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3]]), np.array([0, 2])
    random = np.random.default_rng(0)
    for p, labels in [two_examples, (random.dirichlet([3] * 4, 5), np.array([3, 0, 1, 1, 2]))]:
        p_true = p[np.arange(len(labels)), labels]
        right = -np.log(p_true).mean()
        mix_ups = {
            "Mind the minus sign: the logarithm of a probability is negative.": -right,
            "That is the sum of the examples' losses. Take their mean.": right * len(labels),
            "Use the natural logarithm, np.log.": right / np.log(10),
            "Use the natural logarithm, np.log, and not log2.": right / np.log(2),
            "Take the logarithms first, and then their mean.": -np.log(p_true.mean()),
            "Use the true class, not the likeliest.": -np.log(p.max(axis=1)).mean(),
            "Use only the true class of each row.": -np.log(p).mean(),
            "p[:, labels] takes whole columns. Take one number from each row.": (
                -np.log(p[:, labels]).mean()
            ),
        }
        case = f"Where the true classes have the probabilities {p_true.round(2).tolist()},"
        expect(outputs(loss, p, labels, count=1), right, mix_ups, case=case)
    return "That is Keras's sparse_categorical_crossentropy, for any number of classes."


def _solve_class_loss() -> Callable[..., Any]:
    def my_cross_entropy(p: np.ndarray, labels: np.ndarray) -> np.floating:
        p_true = [p[row, labels[row]] for row in range(len(labels))]
        return np.mean(-np.log(p_true))

    return my_cross_entropy


class_loss = Exercise(
    _judge_class_loss,
    _solve_class_loss,
    [
        "From each row you need one number: the probability in the column that its label names.",
        "In one row, that is p[row, labels[row]]. Collect them in a list, p_true, "
        "for row in range(len(labels)).",
        "The rest is as for two classes: np.mean(-np.log(p_true)).",
    ],
)
