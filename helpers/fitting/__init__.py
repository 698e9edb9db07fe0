"""Fit a curve to a learner's points without any tuning, and answer in their units."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from helpers import training, words
from helpers._checks import real_numbers, whole_number, x_and_y
from helpers.backend import keras
from helpers.fitting.widths import FOLDS, NEVER_HELD_OUT, Network, noise_of, try_widths, widths_for
from helpers.progress import progress
from helpers.scaling import Scale, dense_model, how_to_call, in_learners_units

LEAST_POINTS = 5
Curve = Network | Polynomial


@dataclass(repr=False, eq=False)
class Fit:
    """`errors` has the root mean squared miss on held-out points, in y's units, for each width.

    Width 0 is the straight line.
    """

    width: int
    errors: dict[int, float]
    x_scale: Scale
    y_scale: Scale
    _curves: dict[int, Curve]
    _given: np.ndarray  # x and y.

    @property
    def held_out_error(self) -> float:
        return self.errors[self.width]

    @property
    def line_error(self) -> float:
        return self.errors[0]

    def __repr__(self) -> str:
        line = f"{self.line_error:.3g} for a straight line"
        if not self.width:
            return f"No network clearly beat a line.\nTypical miss on held-out points: {line}."
        return (
            f"Chose a network with {words.count(self.width, 'hidden neuron')}.\n"
            f"Typical miss on held-out points: {self.held_out_error:.3g}, against {line}."
        )

    def predict(self, x: ArrayLike) -> np.ndarray:
        """The fitted y for each x, in the shape of x."""
        return self._answers(self.width, x)

    def line(self, x: ArrayLike) -> np.ndarray:
        """The same for the best straight line."""
        return self._answers(0, x)

    def _answers(self, width: int, x: ArrayLike) -> np.ndarray:
        unit_x = self.x_scale.to_unit(real_numbers("x", x))
        return self.y_scale.from_unit(self._curves[width](unit_x))

    def came_from(self, x: ArrayLike, y: ArrayLike) -> bool:
        """Whether these are the very points that `fit_curve` was given."""
        return np.array_equal(x, self._given[0]) and np.array_equal(y, self._given[1])

    @property
    def how_to_call(self) -> str:
        """Python that gets y from `model` and a NumPy array `x`."""
        return how_to_call(self.x_scale, self.y_scale)

    @cached_property
    def quiet_model(self) -> keras.Model:
        """`model` without the warning, for callers that pass on the caveat themselves."""
        network = _as_keras(self._curves[self.width])
        return in_learners_units(network, self.x_scale, self.y_scale, from_origin=True)

    @cached_property
    def model_caveat(self) -> str:
        """How `model.predict(x)` departs from `predict(x)`, or "" if it agrees at the data."""
        x = self._given[0, :: 1 + self._given.shape[1] // 10_000]
        answers = training.predict(self.quiet_model, x - self.x_scale.origin).astype(float)
        gap = np.abs(answers + self.y_scale.origin - self.predict(x)).max()
        remarks = []
        if self.x_scale.origin or self.y_scale.origin:
            remarks.append(f"Call the model as {self.how_to_call}.")
        if gap > 1e-3 * self.y_scale.spread:
            remarks.append(f"The model's answers differ from the fitted curve by up to {gap:.2g}.")
        cause = "Keras keeps about 7 digits, which is too few for these values."
        return " ".join([cause, *remarks]) if remarks else ""

    @property
    def model(self) -> keras.Model:
        """A plain Keras model in the learner's units. It warns if it has a `model_caveat`."""
        if self.model_caveat:
            warnings.warn(self.model_caveat, stacklevel=2)
        return self.quiet_model


def _as_keras(curve: Curve) -> keras.Model:
    if isinstance(curve, Network):
        return dense_model(
            [[curve.w], curve.b, curve.s_level[:, None], [curve.output_bias]], "tanh"
        )
    return dense_model([[curve.coef[1:]], curve.coef[:1]], "linear")


def _points(x: np.ndarray, y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """x and y, sorted by x in a way that does not depend on the order they came in."""
    if len(x) < LEAST_POINTS:
        raise ValueError(
            f"Too few points: there are {len(x)}, and it takes at least {LEAST_POINTS} "
            "to fit some and hold out others."
        )
    if x.min() == x.max():
        raise ValueError(f"x is constant: always {x[0]:.12g}. Choose a column that varies as x.")
    points = np.column_stack([x, y])[np.lexsort([y, x])]
    new_x, new_y = np.vstack([[True, True], points[1:] != points[:-1]]).T
    if new_x.sum() >= LEAST_POINTS and not (new_y & ~new_x).any():
        points = points[new_x]  # A point is not held out if an exact copy of it is trained on.
    return points[np.lexsort([random.random(len(points)), points[:, 0]])].T


def _folds(count: int, random: np.random.Generator) -> np.ndarray:
    """Deal neighbours into different folds. The two ends stay in, or we would test beyond them."""
    deals = random.permuted(np.tile(np.arange(FOLDS), (count // FOLDS + 1, 1)), axis=1)
    return np.concatenate([[NEVER_HELD_OUT], deals.ravel()[: count - 2], [NEVER_HELD_OUT]])


def _line(x: np.ndarray, y: np.ndarray) -> Polynomial:
    return Polynomial(np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y)[0])


def _held_out_error(
    curves: Sequence[Curve], x: np.ndarray, y: np.ndarray, fold: np.ndarray
) -> float:
    misses = [curves[k](x[fold == k]) - y[fold == k] for k in range(FOLDS)]
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def fit_curve(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Fit:
    """Scale the points, choose a width on held-out ones, and fit that width to all of them.

    Each fifth of the points is held out in turn. A close call goes to the narrower network,
    and the narrowest of all is a straight line.
    """
    random = np.random.default_rng(whole_number("seed", seed, 0))
    given = np.array(x_and_y(x, y, one_column=True))
    x, y = _points(given[0], given[1], random)
    x_scale, y_scale = Scale.of(x), Scale.of(y)
    unit_x, unit_y, fold = x_scale.to_unit(x), y_scale.to_unit(y), _folds(len(x), random)
    lines = [_line(unit_x[fold != k], unit_y[fold != k]) for k in range(FOLDS + 1)]
    curves: dict[int, Curve] = {0: lines[-1]}
    errors, noise = {0: _held_out_error(lines, unit_x, unit_y, fold)}, noise_of(unit_x, unit_y)
    with progress() as report:
        for widths in filter(None, widths_for(unit_x)):
            for n, each in try_widths(widths, unit_x, unit_y, fold, noise, random, report).items():
                curves[n], errors[n] = each[-1], _held_out_error(each, unit_x, unit_y, fold)
            if min(errors.values()) < 2 * noise + 0.05:  # Little is left for wider ones to find.
                break
    # On few points a wide network can win by chance, so each neuron carries a small charge.
    width = min(errors, key=lambda n: (errors[n] + 1e-9) * (1 + n / (4 * len(x))))
    errors = {n: error * y_scale.spread for n, error in errors.items()}
    return Fit(width, errors, x_scale, y_scale, {n: curves[n] for n in (0, width)}, given)
