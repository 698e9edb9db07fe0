"""Chapter 2's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers import data
from helpers.exercises import Exercise, Wrong, apart, numbers, outputs

_PODIUM = np.array([0, 2, 3, 1, 0])


def _judge_podium(w: Any, b: Any, s_level: Any) -> str:
    w, b, s_level = numbers(w, 4, "w"), numbers(b, 4, "b"), numbers(s_level, 4, "s_level")
    # A row for each level, from 0.1 after its jump to 0.1 before the next.
    x = np.arange(-1, 4)[:, None] + np.linspace(0.1, 0.9, 17)
    curve = data.sigmoid(x[..., None] * w + b) @ s_level
    misses = abs(curve - _PODIUM[:, None])
    if misses.max() <= 0.05:
        return "Two steps up and two steps down."
    if not w.all():
        raise Wrong("A neuron with w = 0 makes no step, and the podium needs all four.")
    positions = -b / w + 0
    if np.allclose(np.sort(-positions), range(4), atol=0.05):
        raise Wrong("Your steps sit at 0, -1, -2 and -3. The position is -b/w, with a minus sign.")
    if not np.allclose(np.sort(positions), range(4), atol=0.05):
        found = ", ".join(f"{position:.3g}" for position in positions)
        raise Wrong(f"Your steps sit at -b/w = {found}. The jumps are at 0, 1, 2 and 3.")
    # The levels that these steps would reach if they were perfectly sharp.
    levels = (x[:, 8:9] * w + b > 0) @ s_level
    if abs(levels - _PODIUM).max() > 0.05:
        found = ", ".join(f"{level:.3g}" for level in levels)
        raise Wrong(
            f"Your levels are {found}, and should be 0, 2, 3, 1, 0. The shares add up, so a "
            "height is the change from one level to the next."
        )
    miss, _ = apart(misses.max(), 0.05, 2)
    raise Wrong(f"Too gentle: it misses by {miss}. Double every w and every b.")


def _solve_podium() -> tuple[list[int], list[int], list[int]]:
    my_w = [100, 100, 100, 100]
    my_b = [0, -100, -200, -300]  # -w · position
    my_s_level = [2, 1, -2, -1]  # the changes: 0 to 2, 2 to 3, 3 to 1, 1 to 0
    return my_w, my_b, my_s_level


podium = Exercise(
    _judge_podium,
    _solve_podium,
    [
        "Put one steep neuron on each jump: a large w, such as 100, and b = -w · position.",
        "A height is the size of the jump, not the level after it. From 3 down to 1 it is -2.",
    ],
)


def _judge_heights(function: Any) -> str:
    for levels in ([2.0, 5, 4, 4, -1], [-1.5, 0.5], [3.0]):
        answer: Any = function(np.array(levels)) if callable(function) else None
        if np.ndim(answer) and np.size(answer) == len(levels) - 1:
            raise Wrong("One height is missing: the first step climbs from 0 to the first level.")
        heights = outputs(function, np.array(levels), count=len(levels))
        reached = np.cumsum(heights)
        if not np.allclose(reached, levels, atol=0.001):
            raise Wrong(
                f"For the levels {levels} you give the heights {heights.round(3).tolist()}. "
                f"Added up one by one, those reach {reached.round(3).tolist()}."
            )
    return "Added up one by one, your heights give the levels back."


def _solve_heights() -> Callable[[np.ndarray], list[float]]:
    def my_heights(levels: np.ndarray) -> list[float]:
        heights = []
        before = 0
        for level in levels:
            heights.append(level - before)
            before = level
        return heights

    return my_heights


heights_from_levels = Exercise(
    _judge_heights,
    _solve_heights,
    [
        "Each height is a level minus the level before it. Before the first comes 0.",
        "Start with heights = [] and before = 0. For each level, do "
        "heights.append(level - before), and then before = level.",
    ],
)


def uneven_data() -> data.Examples:
    """500 points of a staircase that goes up at x = 7, down at 27 and up at 34."""
    x = np.arange(500) / 10
    return x, 1.0 * (x >= 7) - 1.5 * (x >= 27) + (x >= 34)


# The solution's numbers. With them, every start that was tried reaches the goal.
_NEURONS, _EPOCHS, _UPDATES_IN_AN_EPOCH = 20, 300, 16
_START_AGAIN = (
    f"Start again with a Steps layer from spread(x_uneven, {_NEURONS}), and train it on x_uneven "
    f"and y_uneven for {_EPOCHS} epochs."
)


def _judge_uneven_stairs(model: Any) -> str:
    if not hasattr(model, "get_weights"):
        raise Wrong("Hand over the Keras model itself, not its builder or the result of training.")
    x, y = uneven_data()
    loss = min(
        data.mean_squared_error(numbers(model(inputs[:, None]), x.size, "The model's answer"), y)
        for inputs in (x, (x - x.mean()) / x.std())
    )
    shown, _ = apart(loss, 0.01, 2)
    if loss < 0.01:
        return f"The loss is {shown}, so it has found all three jumps."
    raise Wrong(f"The loss is {shown}. {_uneven_advice(model, x)}")


def _uneven_advice(model: Any, x: np.ndarray) -> str:
    """More epochs are advised only for a model that is like the solution's, and trained less."""
    positions = model.get_weights()[0]
    if positions.ndim > 1:
        return (
            "Dense layers often leave a jump too gentle. (The check tries x_uneven as it is and "
            f"standardised, and knows no other scaling.) {_START_AGAIN}"
        )
    if len(positions) < _NEURONS / 2:
        return f"With so few neurons, a jump can be left without a step. {_START_AGAIN}"
    if np.ptp(positions) < np.ptp(x) / 2:
        return f"The steps are not spread over x_uneven. {_START_AGAIN}"
    optimizer = getattr(model, "optimizer", None)
    if optimizer and int(optimizer.iterations.value) < _EPOCHS * _UPDATES_IN_AN_EPOCH:
        return f"The steps need more time. Train on x_uneven and y_uneven for {_EPOCHS} epochs."
    return f"This run is stuck. {_START_AGAIN}"


# The arguments stand for the chapter's own names, which the pasted solution uses.
def _solve_uneven(
    Steps: Any = None,
    spread: Any = None,
    build_with: Any = None,
    training: Any = None,
    x_uneven: Any = None,
    y_uneven: Any = None,
) -> Any:
    my_positions, my_steepness = spread(x_uneven, 20)
    my_model = build_with(Steps(my_positions, my_steepness))
    training.train(my_model, x_uneven, y_uneven, epochs=300)
    return my_model


uneven_stairs = Exercise(
    _judge_uneven_stairs,
    _solve_uneven,
    [
        "build_steps() spreads its neurons from -1 to 4, but these examples run from 0 to 50. "
        "Get a new start with my_positions, my_steepness = spread(x_uneven, 20).",
        "Then my_model = build_with(Steps(my_positions, my_steepness)).",
        "Train with training.train(my_model, x_uneven, y_uneven, epochs=300).",
    ],
)
