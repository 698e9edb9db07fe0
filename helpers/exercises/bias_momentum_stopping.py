"""Chapter 7's exercises."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.data import sigmoid
from helpers.exercises import Exercise, Wrong, expect, numbers, outputs, refuse_mix_ups

if TYPE_CHECKING:  # The chapter defines these, and a solution is pasted into the chapter.
    letters: Any = ...
    targets = set_up = descend = feed_forward = letters


def _judge_chain(function: Any) -> str:
    for w, b, x, target in [(0.7, -0.4, 2.5, 0.1), (-1.2, 0.3, -0.6, 0.9)]:
        z = w * x + b
        y = float(sigmoid(z))
        miss, derivative = y - target, y * (1 - y)
        right = miss * derivative * x
        given = outputs(function, w, b, x, target, count=1)[0]
        mix_ups = {
            "The sign is wrong: the miss is the answer minus the target.": -right,
            "That is twice too much: this loss is half the squared miss.": 2 * right,
            "That is the gradient of b. A nudge to w reaches z multiplied by x.": right / x,
            "The link through the sigmoid is missing: y · (1 − y).": miss * x,
            "The link from the answer to the loss is missing: the miss.": derivative * x,
            "z = w · x + b changes with w at the rate x, not w.": miss * derivative * w,
            "The sigmoid's derivative uses its output y, not z.": miss * z * (1 - z) * x,
            "That is the loss itself. Multiply the derivatives of the three links.": miss**2 / 2,
        }
        expect(given, right, mix_ups, case=f"For w = {w}, b = {b}, x = {x} and target = {target}")
    return "Three links, multiplied: the miss, the sigmoid's derivative and the input."


def _solve_chain() -> Callable[[float, float, float, float], float]:
    def my_gradient(w: float, b: float, x: float, target: float) -> Any:
        y = sigmoid(w * x + b)
        return (y - target) * y * (1 - y) * x

    return my_gradient


chain = Exercise(
    _judge_chain,
    _solve_chain,
    [
        "The chain is w → z → y → loss. Work out y = sigmoid(w * x + b) first.",
        "The three links have the derivatives x, y * (1 - y) and y - target. Multiply them.",
    ],
)


def _judge_rolling(positions: Any) -> str:
    given = numbers(positions, 3, "The list")
    mix_ups = {
        "That is plain gradient descent. Add half of the last change each time.": (1, 0.5, 0.25),
        "Leave out the start: the list begins after the first update.": (2, 1, 0),
        "Those are the changes. Add each one to w.": (-1, -1, -0.5),
        "Carry over half of the whole last change, its own momentum included.": (1, 0, -0.25),
        "At w = 0 the gradient is 0, but the ball is still moving.": (1, 0, 0),
    }
    refuse_mix_ups(given, mix_ups)
    if not np.isclose(given[0], 1):
        raise Wrong("Check the first update: the gradient is 2 · 2, and the last change is 0.")
    if not np.allclose(given, [1, 0, -0.5]):
        raise Wrong("The first is right. From there on: change = 0.5 · last change − 0.25 · 2w.")
    return "It reaches the floor on the second update, and momentum carries it past."


def _solve_rolling() -> list[float]:
    my_positions = [1, 0, -0.5]  # the changes are -1, then -0.5 - 0.5, then -0.5 - 0
    return my_positions


rolling = Exercise(
    _judge_rolling,
    _solve_rolling,
    [
        "The first change is 0.5 · 0 − 0.25 · 4 = −1, so w goes from 2 to 1.",
        "Now the gradient is 2 and the last change is −1. The change is 0.5 · (−1) − 0.25 · 2.",
        "That brings w to 0, where the gradient is 0. Only half the last change is left to add.",
    ],
)


def _judge_strict_stop(function: Any) -> str:
    cases = [
        ([0.01, 0.02, 0.03], 0.1, 3, True, "The window is full, and all of it is low."),
        ([0.9, 0.5, 0.01, 0.02], 0.1, 2, True, "Only the last `window` errors count."),
        ([0.01, 0.15, 0.01], 0.1, 3, False, "The mean is low, but one error is not."),
        ([0.9, 0.3, 0.01, 0.01, 0.01], 0.2, 4, False, "The window's oldest error counts too."),
        ([0.01, 0.01, 0.3], 0.2, 2, False, "The newest error counts too."),
        ([0.9, 0.3, 0.2], 0.4, 2, True, "Both recent errors are below this threshold."),
        ([0.01, 0.02], 0.1, 3, False, "Wait until the window is full."),
        ([0.0, 0.0], 0, 2, False, "A threshold of 0 should never stop the training."),
    ]
    for errors, threshold, window, right, why in cases:
        if outputs(function, list(errors), threshold, window, count=1)[0] != right:
            case = f"For {errors}, threshold {threshold} and window {window}"
            raise Wrong(f"{case} it should give {right}. {why}")
    return "Now one badly learnt letter cannot hide behind seven good ones."


def _solve_strict_stop() -> Callable[[list[float], float, int], bool]:
    def my_has_learnt(errors: list[float], threshold: float, window: int) -> bool:
        return len(errors) >= window and max(errors[-window:]) < threshold

    return my_has_learnt


strict_stop = Exercise(
    _judge_strict_stop,
    _solve_strict_stop,
    [
        "Start from has_learnt. errors[-window:] holds the last `window` errors.",
        "They are all below the threshold if their max() is. Keep the check that it is full.",
    ],
)


def _judge_smudges(reader: Any) -> str:
    shapes = {"T": [[1, 1, 1], [0, 1, 0], [0, 1, 0]], "C": [[1, 1, 1], [1, 0, 0], [1, 1, 1]]}
    misread = []
    for name, shape in shapes.items():
        for turns in range(4):
            for switched in (None, *range(9)):
                ink = np.rot90(shape, turns).ravel() != (np.arange(9) == switched)
                answer = outputs(reader, np.where(ink, 0.9, 0.1), count=1)[0]
                if not (answer > 0.5 if name == "T" else answer < 0.5):
                    misread.append(switched)
    if None in misread:
        raise Wrong(
            "It misreads a clean letter. Answer above 0.5 for a T and below it for a C, "
            "and train for long enough."
        )
    if misread:
        raise Wrong(
            f"It misreads {len(misread)} of the 72 smudged letters, {misread.count(4)} of them "
            "with the centre switched. It needs smudged examples, and enough iterations."
        )
    return "All 80 are right, so the centre pixel no longer decides alone."


def _solve_smudges() -> Callable[[np.ndarray], Any]:
    my_inputs, my_targets = list(letters), list(targets)
    for my_letter, my_target in zip(letters, targets, strict=True):
        for my_pixel in range(9):
            my_copy = my_letter.copy()
            my_copy[my_pixel] = 1 - my_copy[my_pixel]
            my_inputs.append(my_copy)
            my_targets.append(my_target)
    my_problem = my_inputs, my_targets
    my_weights = descend(set_up(9, 8, 1), my_problem, learning_rate=2, iterations=8000)

    def my_reader(pixels: np.ndarray) -> float:
        return feed_forward(my_weights, pixels)[1][0]

    return my_reader


smudges = Exercise(
    _judge_smudges,
    _solve_smudges,
    [
        "A network learns from its examples. Start lists my_inputs and my_targets with the eight "
        "letters, and add the 72 smudged ones.",
        "Switch pixel i of a copy with my_copy[i] = 1 - my_copy[i]. The target stays as it was.",
        "Take my_weights = descend(set_up(9, 8, 1), (my_inputs, my_targets), 2, 8000). "
        "The network's answer is feed_forward(my_weights, pixels)[1].",
    ],
)
