"""Chapter 8's exercises."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.exercises import Exercise, Wrong, apart, expect, outputs


def _judge_flat_baseline(function: Any) -> str:
    y = np.array([3.0, 1, 6, 4, 12, 7, 11])
    held_out = np.array([False, True, False, False, True, False, True])
    arguments = [y.copy(), held_out.copy()]
    if callable(function) and list(inspect.signature(function).parameters)[:1] == ["held_out"]:
        arguments.reverse()
    given = outputs(function, *arguments, count=1)[0]
    misses = y - y[~held_out].mean()

    def size(values: np.ndarray) -> float:
        return float(np.sqrt(np.mean(values**2)))

    mix_ups = {
        "That is the mean squared error. Take its square root.": size(misses[held_out]) ** 2,
        "That is the mean size of the misses. Square them, average, and take the root.": np.mean(
            abs(misses[held_out])
        ),
        "That is the baseline's answer. Return its typical miss.": y[~held_out].mean(),
        "Your mean has seen the held-out points. Take it from the others only.": size(
            (y - y.mean())[held_out]
        ),
        "You took the mean of the held-out points. Take it from the others.": y[held_out].std(),
        "That is the miss on the training points. Score the held-out ones.": size(
            misses[~held_out]
        ),
        "Score the held-out points only.": size(misses),
        "Use held_out twice: to leave points out of the mean, and to score them.": y.std(),
    }
    case = f"For y = {y.tolist()}, with 1, 12 and 11 held out,"
    expect(given, size(misses[held_out]), mix_ups, case=case, atol=0.05)  # One decimal will do.
    return "A model that cannot beat this number has learnt nothing from x."


def _solve_flat_baseline() -> Callable[[np.ndarray, np.ndarray], float]:
    def my_baseline(y: np.ndarray, held_out: np.ndarray) -> float:
        answer = y[~held_out].mean()
        return np.sqrt(np.mean((answer - y[held_out]) ** 2))

    return my_baseline


flat_baseline = Exercise(
    _judge_flat_baseline,
    _solve_flat_baseline,
    [
        "y[~held_out] are the training values, and y[held_out] the others.",
        "The answer is the mean of the training values. Give it and y[held_out] to typical_miss.",
    ],
)


def _judge_step_year(function: Any) -> str:
    for w, b, years in [(4.0, 3.0, np.arange(1871.0, 1971)), (-2.0, 1.0, np.arange(2000.0, 2021))]:
        given = outputs(function, w, b, years.copy(), count=1)[0]
        mean, spread = years.mean(), years.std()
        mix_ups = {
            "That is the position in scaled units. Now undo the scaling.": -b / w,
            "The position is -b/w: mind the minus sign.": b / w * spread + mean,
            "Multiply by the standard deviation before you add the mean.": -b / w + mean,
            "Undo the steps in reverse order: multiply, and then add.": (-b / w + mean) * spread,
            "That is the distance from the mean year. Add the mean.": -b / w * spread,
        }
        case = f"For w = {w:g}, b = {b:g} and the years {years[0]:g} to {years[-1]:g}"
        expect(
            given, -b / w * spread + mean, mix_ups, case=case, rtol=0, atol=1
        )  # Or a whole year.
    return "That is how a network's weights date the Nile's step: to the end of 1898."


def _solve_step_year() -> Callable[[float, float, np.ndarray], float]:
    def my_year(w: float, b: float, years: np.ndarray) -> float:
        position = -b / w
        return position * years.std() + years.mean()

    return my_year


step_year = Exercise(
    _judge_step_year,
    _solve_step_year,
    [
        "The step sits at -b/w, but the neuron has only ever seen scaled years.",
        "unscaled(..., like=years) turns a scaled number back into a year.",
    ],
)

_START, _HOUR, _NOISE = 1.7e9, 3600, 1e-10


def _true_current(seconds: np.ndarray) -> np.ndarray:
    return 1e-9 * (4 + np.sin(7 * (seconds - _START) / _HOUR))


def sensor_readings() -> tuple[np.ndarray, np.ndarray]:
    """An hour of made-up readings: seconds since 1970, and a current in amperes."""
    seconds = _START + np.arange(0, _HOUR + 1, 30)
    noise = np.random.default_rng(0).normal(0, _NOISE, len(seconds))
    return seconds, _true_current(seconds) + noise


def _judge_awkward_units(function: Any) -> str:
    if hasattr(function, "get_weights"):
        raise Wrong("Hand over a function that scales, asks the model, and unscales its answer.")
    seconds = _START + np.arange(10, _HOUR, 30)
    answers = outputs(function, seconds.copy(), count=len(seconds))
    if np.abs(answers).max() > 1e-6:
        raise Wrong(
            "The answers are far too large for these currents. Train on scaled currents, "
            "and unscale the answers to amperes."
        )
    if np.ptp(answers) < _NOISE:
        raise Wrong("The curve is flat. Scale the seconds, both in training and in my_predict.")
    early = outputs(function, seconds[:20].copy(), count=20)
    if np.abs(early - answers[:20]).max() > _NOISE:
        raise Wrong(
            "The answer for one time depends on which other times we ask about. Scale new times "
            "with the mean and standard deviation of the training times, not with their own."
        )
    miss = np.sqrt(np.mean((answers - _true_current(seconds)) ** 2))
    if abs(answers.mean()) < 5 * _NOISE:
        raise Wrong("The answers lie around 0. To unscale them, add the mean current as well.")
    if miss > _NOISE:
        shown, goal = apart(miss, _NOISE)
        raise Wrong(
            f"It misses the true current by {shown}, and the goal is {goal}. Plot it: if it "
            "is too stiff, add neurons or epochs; if it follows the noise, use fewer."
        )
    return f"It misses the true current by {miss:.2g}, which is less than the readings do."


def _solve_awkward_units() -> Callable[[np.ndarray], np.ndarray]:
    from helpers import training
    from helpers.backend import keras
    from helpers.exercises.own_data import sensor_readings

    seconds, amperes = sensor_readings()
    my_layers = [keras.layers.Dense(8, activation="tanh"), keras.layers.Dense(1)]
    my_model = keras.Sequential([keras.Input((1,)), *my_layers])
    my_model.compile(keras.optimizers.Adam(0.02), "mean_squared_error")
    my_x = (seconds - seconds.mean()) / seconds.std()
    my_y = (amperes - amperes.mean()) / amperes.std()
    training.train(my_model, my_x, my_y, epochs=1000, batch_size=len(my_x))

    def my_predict(times: np.ndarray) -> np.ndarray:
        answers = training.predict(my_model, (times - seconds.mean()) / seconds.std())
        return answers * amperes.std() + amperes.mean()

    return my_predict


awkward_units = Exercise(
    _judge_awkward_units,
    _solve_awkward_units,
    [
        "Follow the five steps of part 1. build_model(8, 'tanh', 0.02) is wide enough.",
        "In my_predict, use scaled(times, like=seconds) and unscaled(answers, like=amperes).",
    ],
)
