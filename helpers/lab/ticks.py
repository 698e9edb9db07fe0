"""Where an axis has its ticks and what they read: numbers, powers of ten or dates."""

import math
from typing import NamedTuple

import numpy as np

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_DIGITS = 5  # Of a label. What does not fit moves into the name of the axis.
_MOST_DATES, _LAST_DAY = 4, 700_000  # Beyond some 1,900 years from 1970, days show as numbers.
# NumPy's unit, its length in days, the usual steps, and the part of an ISO date that a label has.
_CALENDAR = [
    ("s", 1 / 86_400, [1, 2, 5, 15, 30], slice(11, 19)),
    ("m", 1 / 1440, [1, 2, 5, 15, 30], slice(11, 16)),
    ("h", 1 / 24, [1, 2, 3, 6, 12], slice(11, 16)),
    ("D", 1, [1, 2, 7, 14], slice(5, 10)),
    ("M", 30.44, [1, 2, 3, 6], slice(7)),
    ("Y", 365.25, [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], slice(4)),
]


class Axis(NamedTuple):
    name: str
    ticks: list[float]
    labels: list[str]


def minus(text: str) -> str:
    return text.replace("-", "−")


def numbers(name: str, low: float, high: float, most: int = 6) -> Axis:
    """Round numbers, in at most `most` steps."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * most >= high - low)
    steps = range(math.ceil(low / step), math.floor(high / step) + 1)
    shown = [step * each for each in steps]
    if max(map(abs, steps)) >= 10 ** (_MOST_DIGITS - 1):
        # The ticks differ only in their last digits, so count from a round number.
        start = steps[0] // 10 * 10
        shown = [step * (each - start) for each in steps]
        name = f"{name} {'−' if start > 0 else '+'} {abs(start * step):.15g}"
    exponent = math.floor(math.log10(max(map(abs, shown))))
    if step < 10 ** (2 - _MOST_DIGITS) or exponent >= _MOST_DIGITS:
        shown = [each / 10.0**exponent for each in shown]
        name = f"{name}, in units of {_power_of_ten(exponent)}"
    return Axis(name, [step * each for each in steps], [minus(f"{each:.6g}") for each in shown])


def powers(name: str, low: float, high: float, most: int = 7) -> Axis:
    """For an axis whose values are exponents of ten."""
    step = math.ceil((high - low) / most)
    exponents = range(math.ceil(low), math.floor(high) + 1, step)
    return Axis(name, list(exponents), list(map(_power_of_ten, exponents)))


def dates(name: str, low: float, high: float) -> Axis:
    """For days since 1970."""
    if max(-low, high) > _LAST_DAY or high - low < 2 * _CALENDAR[0][1]:
        return numbers(name, low, high)
    unit, days, step, part = next(
        (unit, days, step, part)
        for unit, days, steps, part in _CALENDAR
        for step in steps
        if step * days * (_MOST_DATES + 1) >= high - low
    )
    first, last = math.floor(low / days / step) - 1, math.ceil(high / days / step) + 1
    steps = np.arange(first, last + 1, dtype=np.int64)  # A browser's NumPy would take 32 bits.
    moments = (step * steps).astype(f"datetime64[{unit}]").astype("datetime64[s]")
    places = moments.astype(float) / 86_400
    inside = (low <= places) & (places <= high)
    written = np.datetime_as_string(moments[inside]).tolist()
    if part.start:
        name = f"{name}, from {written[0][:10]}"
    return Axis(name, places[inside].tolist(), [each[part] for each in written])


def _power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)
