"""Chapter 3's exercises."""

from typing import Any

import numpy as np

from helpers import data
from helpers.exercises import Exercise, Wrong, apart, number, numbers

_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_XOR = np.array([0, 1, 1, 0])
_NAND = np.array([1, 1, 1, 0])


def _worst_corner(answers: np.ndarray, targets: np.ndarray) -> str:
    worst = np.argmax(abs(answers - targets))
    x1, x2 = _CORNERS[worst]
    answer = round(answers[worst], 3) + 0
    return f"At ({x1}, {x2}) it answers {answer:g}, and {targets[worst]} is wanted."


def _judge_nand_gate(w1: Any, w2: Any, b: Any) -> str:
    answers = data.sigmoid(_CORNERS @ [number(w1, "w1"), number(w2, "w2")] + number(b, "b"))
    misses, worst = abs(answers - _NAND), _worst_corner(answers, _NAND)
    if misses.min() > 0.5:
        raise Wrong("That is AND. NAND has the same line, with yes and no on opposite sides.")
    if misses.max() >= 0.5:
        raise Wrong(f"{worst} The line has to cut (1, 1) off from the other three corners.")
    if misses.max() > 0.1:
        miss, _ = apart(misses.max(), 0.1, 2)
        raise Wrong(
            f"The line is right, but the step is too gentle: it misses by {miss}. "
            "Double all three numbers."
        )
    return "Every other gate, XOR included, can be built from copies of this one."


def _solve_nand_gate() -> tuple[float, float, float]:
    my_w1 = -10
    my_w2 = -10
    my_b = 15  # z stays positive with one input, but not with both
    return my_w1, my_w2, my_b


nand_gate = Exercise(
    _judge_nand_gate,
    _solve_nand_gate,
    [
        "The AND neuron has 4, 4 and -6. What happens to its answers if z changes sign?",
        "Change the signs of both weights and the bias. Double all three to make the step steeper.",
    ],
)


def _judge_relu_xor(first: Any, second: Any, s_levels: Any) -> str:
    neurons = np.array([numbers(first, 3, "my_first"), numbers(second, 3, "my_second")])
    heights = numbers(s_levels, 2, "my_s_levels")
    z = _CORNERS @ neurons[:, :2].T + neurons[:, 2]
    answers = np.maximum(0, z) @ heights
    if np.allclose(answers, _XOR, atol=0.01):
        return "So two ReLUs are enough for XOR. The hard part is finding them by training."
    for name, dead in zip(["first", "second"], (z <= 0).all(axis=0), strict=True):
        if dead:
            raise Wrong(f"Your {name} neuron is dead: its z is 0 or less at every corner.")
    if (z >= 0).all():
        raise Wrong("No z is ever negative, so the ReLUs bend nothing, and no line gives XOR.")
    raise Wrong(_worst_corner(answers, _XOR))


def _solve_relu_xor() -> tuple[list[int], list[int], list[int]]:
    my_first = [1, 1, 0]  # counts the ones: 0, 1, 1, 2
    my_second = [1, 1, -1]  # notices a second one: 0, 0, 0, 1
    my_s_levels = [1, -2]
    return my_first, my_second, my_s_levels


relu_xor = Exercise(
    _judge_relu_xor,
    _solve_relu_xor,
    [
        "relu(x1 + x2) gives 0, 1, 1, 2, which is wrong only at the last corner.",
        "relu(x1 + x2 - 1) gives 0, 0, 0, 1. How many times must you take that away?",
    ],
)


_ENOUGH = "learning_rate=0.5, epochs=1000"


def _judge_reliable_relu(runs: Any) -> str:
    if not hasattr(runs, "final_loss"):
        raise Wrong("Hand over what try_seeds returns: all the runs, not one model or a rate.")
    hidden, out, *_ = (layer for layer in runs.model.layers if layer.weights)
    if not _is_relu(hidden):
        raise Wrong('Keep ReLU in the first layer: hidden="relu".')
    solved = np.all(abs(runs.predict(_CORNERS) - _XOR) < 0.5, axis=1)
    count = f"{solved.sum()} of {len(solved)} starts succeed"
    if solved.mean() < 0.95:
        rate, epochs = float(runs.model.optimizer.learning_rate.value), runs.loss.shape[1]
        faults = {
            "Everything passes through one ReLU, which may die: set out=None.": _is_relu(out),
            "The hidden layer has few spare neurons: set width=16.": hidden.units < 16,
            f"The updates are too small or too few: set {_ENOUGH}.": rate * epochs < 250,
            f"The updates are too large: set {_ENOUGH}.": rate > 1,
        }
        found = " ".join(text for text, present in faults.items() if present)
        otherwise = f"Use out=None, {_ENOUGH}, and double the width."
        raise Wrong(f"{count}. {found or otherwise}")
    if len(solved) < 100:
        raise Wrong(f"{count}, but that could be luck. Set seeds=100.")
    return f"{count}. ReLU does well where a few neurons may die without harm."


def _is_relu(layer: Any) -> bool:
    return getattr(getattr(layer, "activation", None), "__name__", "") == "relu"


def _solve_reliable_relu(try_seeds: Any = None) -> Any:
    # No single ReLU that everything must pass through, and many spare hidden neurons.
    my_runs = try_seeds(out=None, width=16, learning_rate=0.5)
    return my_runs


reliable_relu = Exercise(
    _judge_reliable_relu,
    _solve_reliable_relu,
    [
        "Which single neuron stops everything if it dies? It need not be a ReLU.",
        "Set out=None and learning_rate=0.5.",
        "Some hidden neurons still die, so add many spare ones: width=16.",
    ],
)
