"""The examples that the lab learns from, those that it holds out, and their scales."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers import data
from helpers.formula import parse
from helpers.lab.settings import OWN_DATA, Settings
from helpers.scaling import Scale

MOST_POINTS = 1_000_000
GRID, MEASURED, HELD_OUT = 256, 512, 256  # How many values of x each look at the network takes.
_NAMED: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sine": np.sin,
    "staircase": lambda x: np.clip(np.floor(x), 0, 3),
    "exp": np.exp,
    "wiggly": data.wiggly,
}


def own_data(x: ArrayLike | None, y: ArrayLike | None) -> np.ndarray:
    """The learner's points, checked and shuffled, as a row of x and a row of y."""
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither.")
    rows = []
    for name, values in ("x", x), ("y", y):
        try:
            rows.append(row := np.atleast_1d(np.squeeze(np.asarray(values, dtype=float))))
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must be an array of numbers ({error}).") from None
        if row.ndim != 1 or not 2 <= row.size <= MOST_POINTS:
            raise ValueError(
                f"{name} must be one list of 2 to {MOST_POINTS:,} numbers, "
                f"but its shape is {np.shape(values)}."
            )
        if not np.isfinite(row).all():
            raise ValueError(f"{name}[{np.isfinite(row).argmin()}] is missing (NaN) or infinite.")
    if len(rows[0]) != len(rows[1]):
        raise ValueError(f"x has {len(rows[0])} values, but y has {len(rows[1])}.")
    if rows[0].min() == rows[0].max():
        raise ValueError("Every x is the same, so there is no curve to learn.")
    order = np.random.default_rng(0).permutation(len(rows[0]))
    # The two ends go first, among the training examples, so that nothing held out lies beyond.
    is_end = np.isin(order, [rows[0].argmin(), rows[0].argmax()])
    return np.array(rows)[:, np.append(order[is_end], order[~is_end])]


class Examples:
    """In the learner's units. `measured` and `held_out` are rows of x and y, of bounded size."""

    def __init__(self, settings: Settings, own: np.ndarray | None) -> None:
        self.curve: np.ndarray | None = None
        self.noise_variance = 0.0
        if own is not None and settings.target == OWN_DATA:
            count = own.shape[1] - (own.shape[1] // 5 if own.shape[1] >= 10 else 0)
            self.grid = np.linspace(own[0].min(), own[0].max(), GRID)
            self.x, self.y = own[:, :count]
            self.held_out = own[:, count : count + HELD_OUT]
        else:
            function = _NAMED.get(settings.target) or parse(settings.target)
            random = np.random.default_rng(0)
            self.grid = np.linspace(*settings.x_range, GRID)
            self.x = np.linspace(*settings.x_range, settings.points)
            others = random.uniform(*settings.x_range, HELD_OUT)
            with np.errstate(over="ignore"):
                exact = function(np.concatenate([self.grid, others, self.x]))
            _check_size(exact)
            self.curve = exact[:GRID]
            spread = settings.noise * Scale.of(self.curve).spread
            noisy = exact[GRID:] + random.normal(0, spread, HELD_OUT + settings.points)
            self.y, self.held_out = noisy[HELD_OUT:], np.array([others, noisy[:HELD_OUT]])
            self.noise_variance = spread**2
        _check_size(self.x, self.y, self.held_out)
        self.measured = np.array([self.x[:MEASURED], self.y[:MEASURED]])
        # Centring would be a bias in disguise.
        self.x_scale, self.y_scale = (Scale.of(each, settings.bias) for each in (self.x, self.y))
        self.variance = Scale.of(self.y).spread ** 2  # The loss of the best flat line.
        parts = [(self.grid, GRID), (self.measured[0], MEASURED), (self.held_out[0], HELD_OUT)]
        self.probe = np.concatenate([np.resize(self.x_scale.to_unit(x), n) for x, n in parts])
        self._order = (-1, -1), np.zeros(0, int)

    def stream(self, seed: int, start: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """`count` scaled examples from place `start` of an endless run of shuffled epochs."""
        epochs = max(1, 8192 // len(self.x))
        rows = np.zeros(0, int)
        while len(rows) < count:
            block, place = divmod(start + len(rows), epochs * len(self.x))
            if self._order[0] != (seed, block):
                order = np.tile(np.arange(len(self.x)), (epochs, 1))
                shuffled = np.random.default_rng([seed, block]).permuted(order, axis=1)
                self._order = (seed, block), shuffled.ravel()
            rows = np.append(rows, self._order[1][place : place + count - len(rows)])
        return self.x_scale.to_unit(self.x[rows]), self.y_scale.to_unit(self.y[rows])


def _check_size(*arrays: np.ndarray) -> None:
    for size in (abs(array).max(initial=0) for array in arrays):
        if size and not 1e-100 < size < 1e100:
            raise ValueError(
                f"The values reach {size:.3g}, and the lab works with sizes from 1e-100 to 1e100. "
                "Change the range or the unit."
            )
