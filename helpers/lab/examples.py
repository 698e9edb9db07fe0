"""The examples that the lab learns from and those that it holds out: on a curve, or in a plane."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import data, planes
from helpers._checks import real_numbers, x_and_y
from helpers.formula import parse
from helpers.lab import features
from helpers.lab.settings import EMPTY_PLANE, OWN_DATA, PLANES, Settings
from helpers.scaling import Scale

MOST_POINTS, MOST_CLASSES, PLACED_CLASSES = 1_000_000, 10, 4
GRID, MEASURED, HELD_OUT = 256, 512, 256  # How many examples each look at the network takes.
Pairs = tuple[np.ndarray, np.ndarray]
_SHUFFLED_AT_ONCE = 8192  # Examples. Short epochs are shuffled several at a time, which is quicker.
_AS_IT_IS = Scale(0.0, 1.0)
_NAMED: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sine": np.sin,
    "staircase": lambda x: np.clip(np.floor(x), 0, 3),
    "exp": np.exp,
    "wiggly": data.wiggly,
}


class Own(NamedTuple):
    """The learner's data, shuffled. With two columns in `x`, `y` counts into `labels`."""

    x: np.ndarray
    y: np.ndarray
    labels: list[Any]

    def split(self) -> tuple[Pairs, Pairs]:
        count = len(self.y) - (len(self.y) // 5 if len(self.y) >= 10 else 0)
        parts = slice(count), slice(count, count + HELD_OUT)
        return (self.x[parts[0]], self.y[parts[0]]), (self.x[parts[1]], self.y[parts[1]])


class Edits(NamedTuple):
    """Examples added by hand, each as its inputs and then y; and the `places` of removed ones."""

    added: tuple[tuple[float, ...], ...] = ()
    removed: tuple[tuple[float, ...], ...] = ()


def places(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Where the examples are on the main plot, in rows of two numbers."""
    return np.column_stack([x, y])[:, :2]


def own_data(x: ArrayLike | None, y: ArrayLike | None) -> Own:
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither.")
    x = real_numbers("x", x)
    labels: list[Any] = []
    if np.squeeze(x).ndim > 1:
        if x.shape[1:] != (2,):
            raise ValueError(f"x must be one column or two, but its shape is {x.shape}.")
        labels, y = _classes(y)
    x, y = x_and_y(x, y, one_column=not labels)
    if not 2 <= len(x) <= MOST_POINTS:
        raise ValueError(f"The lab takes 2 to {MOST_POINTS:,} examples, not {len(x):,}.")
    if (x == x[0]).all():
        raise ValueError("Every x is the same, so there is nothing to learn.")
    order = np.random.default_rng(0).permutation(len(x))
    # These go first, among the training examples: one of each class, or the curve's two ends.
    needed = np.unique(y, return_index=True)[1] if labels else [x.argmin(), x.argmax()]
    order = order[np.argsort(~np.isin(order, needed), kind="stable")]
    return Own(x[order], y[order], labels)


def _classes(y: ArrayLike) -> tuple[list[Any], np.ndarray]:
    """The distinct labels, which may be numbers or text, and each example's number among them."""
    given: Any = np.ma.asarray(y, dtype=object).squeeze().filled(np.nan)
    if given.ndim != 1:
        raise ValueError(f"y must hold one label for each point, but its shape is {np.shape(y)}.")
    values = given.tolist()
    for row, label in enumerate(values):
        if label is None or str(label).strip() in ("", "nan", "NaT", "<NA>"):
            raise ValueError(f"y has no label in row {row}. Leave that row out of x and y.")
    labels = sorted(set(values), key=lambda label: (isinstance(label, str), label))
    if not 2 <= len(labels) <= MOST_CLASSES:
        raise ValueError(
            "With two columns in x, the lab sorts points into classes, so y must hold 2 to "
            f"{MOST_CLASSES} different labels, not {len(labels):,}."
        )
    numbers = {label: number for number, label in enumerate(labels)}
    plain = [label.item() if isinstance(label, np.generic) else label for label in labels]
    return plain, np.array([numbers[label] for label in values])


class Examples:
    """In the learner's units. `measured` and `held_out` are pairs of x and y, of bounded size.

    `baseline` is the loss of the best constant answer, and `floor` what the known noise costs.
    """

    inputs: int
    columns: int  # How many numbers the network is given.
    loss: str  # As `update.Rule` names it.
    x_scales: list[Scale]
    view: tuple[tuple[float, float], ...]  # The limits of the main plot's two axes.
    baseline: float
    outputs, y_scale, floor = 1, _AS_IT_IS, 0.0
    labels: list[Any] = []  # Those that a new example may have.
    classes: list[Any] = []  # Those that the network has an answer for.

    def __init__(self, given: Pairs, held_out: Pairs, edits: Edits) -> None:
        self.unedited_x = given[0][:MEASURED]
        self.removed: set[tuple[float, ...]] = set()  # Other settings make other examples.
        (x, y), self.held_out = (self._without(each, edits.removed) for each in (given, held_out))
        added = np.reshape(edits.added, (-1, self.inputs + 1))
        self.x = np.concatenate([added[:, :-1].reshape(-1, *x.shape[1:]), x])
        self.y = np.concatenate([added[:, -1], y]).astype(int if self.labels else float)
        _check_size(self.x, self.y, *self.held_out)
        self.measured = self.x[:MEASURED], self.y[:MEASURED]
        self._order = (-1, -1), np.zeros(0, int)

    def _without(self, pairs: Pairs, unwanted: tuple[tuple[float, ...], ...]) -> Pairs:
        if not unwanted:
            return pairs
        # As complex numbers, since np.isin compares no rows.
        gone = np.isin(places(*pairs) @ [1, 1j], np.array(unwanted) @ [1, 1j])
        self.removed |= set(map(tuple, places(*pairs)[gone].tolist()))
        return pairs[0][~gone], pairs[1][~gone]

    def scaled(self, x: np.ndarray) -> np.ndarray:
        """What the network is given: a row of small numbers for each example."""
        columns = zip(self.x_scales, x.reshape(-1, self.inputs).T, strict=True)
        return np.column_stack([scale.to_unit(each) for scale, each in columns]).astype(np.float32)

    def stream(self, seed: int, start: int, count: int) -> Pairs:
        """`count` examples from place `start` of an endless run of shuffled epochs.

        Each has a row of what the network is given, and a row of what it should answer.
        """
        epochs = max(1, _SHUFFLED_AT_ONCE // len(self.x))
        rows = np.zeros(0, int)
        while len(rows) < count:
            block, place = divmod(start + len(rows), epochs * len(self.x))
            if self._order[0] != (seed, block):
                order = np.tile(np.arange(len(self.x)), (epochs, 1))
                shuffled = np.random.default_rng([seed, block]).permuted(order, axis=1)
                self._order = (seed, block), shuffled.ravel()
            rows = np.append(rows, self._order[1][place : place + count - len(rows)])
        return self.scaled(self.x.take(rows, axis=0)), self._wanted(self.y[rows])

    def _wanted(self, y: np.ndarray) -> np.ndarray:
        if self.outputs > 1:
            return np.eye(self.outputs, dtype=np.float32)[y]
        return self.y_scale.to_unit(y).astype(np.float32)[:, None]

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        """The network's last layer, as the learner sees it."""
        raise NotImplementedError

    def score(self, outputs: np.ndarray, y: np.ndarray) -> tuple[float, float]:
        """The loss and the accuracy."""
        raise NotImplementedError


class Curve(Examples):
    """One input. `curve` is the target at `grid`, or None for the learner's own data."""

    inputs, columns, loss = 1, 1, "squared"

    def __init__(self, settings: Settings, own: Own | None, edits: Edits) -> None:
        self.curve: np.ndarray | None = None
        if own is not None and settings.target == OWN_DATA:
            (x, y), held_out = own.split()
            self.grid = np.linspace(x.min(), x.max(), GRID)
            heights = _with_room(np.append(y[:MEASURED], held_out[1]), 0.15)
        elif settings.target in PLANES:
            raise ValueError(
                f"This lab has one input. For two, make a new one: Lab(target={settings.target!r})."
            )
        else:
            function = _NAMED.get(settings.target) or parse(settings.target)
            random = np.random.default_rng(0)
            self.grid = np.linspace(*settings.x_range, GRID)
            x = np.linspace(*settings.x_range, settings.points)
            others = random.uniform(*settings.x_range, HELD_OUT)
            with np.errstate(over="ignore"):
                exact = function(np.concatenate([self.grid, others, x]))
            _check_size(exact)
            self.curve = exact[:GRID]
            spread = settings.noise * Scale.of(self.curve).spread
            noisy = exact[GRID:] + random.normal(0, spread, HELD_OUT + settings.points)
            y, held_out, self.floor = noisy[HELD_OUT:], (others, noisy[:HELD_OUT]), spread**2
            # The view ignores the noise, so that its slider needs no new background.
            heights = _with_room(self.curve, 0.35)
        super().__init__((x, y), held_out, edits)
        self.view = _with_room(self.grid, 0.02), heights
        # Centring would be a bias in disguise. Edits change no scale, so they move no curve.
        self.x_scales, self.y_scale = [Scale.of(x, settings.bias)], Scale.of(y, settings.bias)
        self.baseline = self.variance = Scale.of(y).spread ** 2

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        return self.y_scale.from_unit(outputs[:, 0])

    def score(self, outputs: np.ndarray, y: np.ndarray) -> tuple[float, float]:
        return data.mean_squared_error(self.answers(outputs), y), np.nan


class Plane(Examples):
    """Two inputs. Two classes need one output, which speaks for the second; more need one each."""

    inputs = 2

    def __init__(self, settings: Settings, own: Own | None, edits: Edits) -> None:
        self.labels, self.x_scales = list(range(PLACED_CLASSES)), [_AS_IT_IS] * 2
        self.features, self.columns = settings.features, len(settings.features)
        self.view = ((-planes.REACH, planes.REACH),) * 2
        given = held_out = np.zeros((0, 2)), np.zeros(0)
        if own is not None and settings.target == OWN_DATA:
            (given, held_out), self.labels = own.split(), own.labels
            self.x_scales = [Scale.of(column, settings.bias) for column in given[0].T]
            self.view = tuple(_with_room(column, 0.08) for column in own.x.T)
        elif settings.target not in PLANES:
            raise ValueError(
                f"With two inputs, target must be one of {', '.join(PLANES)}, "
                f"not {settings.target!r:.60}."
            )
        elif settings.target != EMPTY_PLANE:
            noises: dict[str, Any] = {"noise": settings.noise, "label_noise": settings.label_noise}
            given = planes.points(settings.target, settings.points, **noises)
            held_out = planes.points(settings.target, HELD_OUT, seed=1, **noises)
            self.floor = _entropy(np.array([settings.label_noise, 1 - settings.label_noise]))
        super().__init__(given, (held_out[0], held_out[1].astype(int)), edits)
        count = 1 + int(max(self.y.max(initial=1), given[1].max(initial=1)))
        self.classes, self.outputs = self.labels[:count], count if count > 2 else 1
        self.loss = "softmax" if count > 2 else "sigmoid"
        self.shares = np.bincount(self.y, minlength=count) / max(1, len(self.y))  # By class.
        self.baseline = max(0.1, _entropy(self.shares))
        self._pixels: dict[int, tuple[np.ndarray, ...]] = {}

    @property
    def class_names(self) -> list[str]:
        """Short enough for a legend, for each of `labels`."""
        return [f"{each:.16}" if isinstance(each, str) else f"class {each}" for each in self.labels]

    def scaled(self, x: np.ndarray) -> np.ndarray:
        return features.columns(np, self.features, super().scaled(x))

    def pixels(self, across: int) -> tuple[np.ndarray, ...]:
        """The middles of the picture's columns and of its rows, and each pixel `scaled`."""
        if across not in self._pixels:
            xs, ys = (np.linspace(low, high, 2 * across + 1)[1::2] for low, high in self.view)
            self._pixels[across] = xs, ys, self.scaled(np.dstack(np.meshgrid(xs, ys)))
        return self._pixels[across]

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        return np.exp(_log_probabilities(outputs))

    def score(self, outputs: np.ndarray, y: np.ndarray) -> tuple[float, float]:
        logs = _log_probabilities(outputs)
        return 0 - float(logs[np.arange(len(y)), y].mean()), float(np.mean(logs.argmax(1) == y))


def one_for_each_class(outputs: np.ndarray) -> np.ndarray:
    """sigmoid(z) is the second half of softmax(0, z). This suits a last layer's weights too."""
    if outputs.shape[-1] > 1:
        return outputs
    return np.concatenate([np.zeros_like(outputs), outputs], axis=-1)


def _log_probabilities(outputs: np.ndarray) -> np.ndarray:
    scores = np.array(one_for_each_class(outputs).T, float, order="C")  # Long rows are quicker.
    scores -= scores.max(axis=0)
    return (scores - np.log(np.exp(scores).sum(axis=0))).T


def _entropy(shares: np.ndarray) -> float:
    return -float(np.sum(shares * np.log(np.maximum(shares, 1e-12))))


def _with_room(values: np.ndarray, share: float) -> tuple[float, float]:
    margin = share * (np.ptp(values) or abs(values[0]) or 1)
    return float(values.min() - margin), float(values.max() + margin)


def _check_size(*arrays: np.ndarray) -> None:
    for size in (abs(array).max(initial=0) for array in arrays):
        if size and not 1e-100 < size < 1e100:
            raise ValueError(
                f"The values reach {size:.3g}, and the lab works with sizes from 1e-100 to 1e100. "
                "Change the range or the unit."
            )
