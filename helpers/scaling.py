"""Move between the learner's units and the small numbers that a network learns from.

Only the functions that build a model import Keras, since the lab also runs where there is none.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from helpers.backend import keras

# Keras computes in float32. Its rounding may shift a value by this share of the spread, at most.
_ROUNDING = 1e-4


@dataclass(frozen=True)
class Scale:
    """`centre` in the learner's units becomes 0, and `centre + spread` becomes 1."""

    centre: float
    spread: float

    @classmethod
    def of(cls, values: ArrayLike, centre: bool = True) -> Self:
        """The mean and the standard deviation. With `centre=False`, zero stays zero."""
        array = np.asarray(values, dtype=np.float64)
        if not array.size or not np.isfinite(array).all():
            raise ValueError("Scaling needs at least one value, and no missing or infinite ones.")
        size = float(np.abs(array).max())
        if array.min() == array.max():
            return cls(float(array.flat[0]) if centre else 0.0, size or 1.0)
        # Squares of huge or tiny values leave float64's range. A power of two divides exactly.
        power = math.ldexp(0.5, math.frexp(size)[1])
        array = array / power
        mean = float(array.mean()) if centre else 0.0
        return cls(mean * power, math.sqrt(np.mean((array - mean) ** 2)) * power or size)

    def to_unit(self, values: ArrayLike) -> np.ndarray:
        # In halves, so that the distance between two huge values cannot overflow.
        return (np.asarray(values, dtype=np.float64) / 2 - self.centre / 2) / self.spread * 2

    def from_unit(self, values: ArrayLike) -> np.ndarray:
        return (np.asarray(values, dtype=np.float64) / 2 * self.spread + self.centre / 2) * 2

    @property
    def origin(self) -> float:
        """0 if float32 can tell these values apart, or else a round number to count them from."""
        if abs(self.centre) * 2.0**-24 <= _ROUNDING * self.spread:
            return 0.0
        return round(self.centre, -math.ceil(math.log10(self.spread)) - 1)


def dense_model(weights: Sequence[ArrayLike], activation: str | Callable[..., Any]) -> keras.Model:
    """Ordinary `Dense` layers with these weights: each kernel, then its bias if it has one."""
    from helpers.backend import keras

    arrays = [np.asarray(weight) for weight in weights]
    *hidden, last = kernels = [array for array in arrays if array.ndim == 2]
    biased = len(arrays) > len(kernels)
    layers = [keras.layers.Dense(kernel.shape[1], activation, biased) for kernel in hidden]
    layers.append(keras.layers.Dense(last.shape[1], use_bias=biased))
    model = keras.Sequential([keras.Input((len(kernels[0]),)), *layers])
    model.set_weights(arrays)
    return model


def in_learners_units(
    model: keras.Model, x_scale: Scale, y_scale: Scale, *, from_origin: bool = False
) -> keras.Model:
    """A copy of a model that learnt from scaled data, with the scaling built in as stock layers.

    Values that float32 would blur, such as an hour of Unix times, are refused. `from_origin=True`
    accepts them: the copy then works on differences from each `origin`, as `how_to_call` shows.
    """
    from helpers.backend import keras

    for name, scale in ("x", x_scale), ("y", y_scale):
        if not 1e-30 < scale.spread < 1e30:
            raise ValueError(
                f"The {name} values are too {'large' if scale.spread > 1 else 'small'} for a Keras "
                "model, which computes in float32. Change their unit first."
            )
        if scale.origin and not from_origin:
            raise ValueError(
                f"Keras keeps about 7 digits, too few to tell these {name} values apart. Ask for "
                f"from_origin=True, and use that model as {how_to_call(x_scale, y_scale)}."
            )
    network = keras.models.clone_model(model)
    network.set_weights(model.get_weights())
    # Subtract first, and a number that float32 holds exactly, so that no digits are lost.
    x_centre = x_scale.centre - x_scale.origin
    near = float(np.float32(x_centre))
    return keras.Sequential(
        [
            keras.Input((1,)),
            keras.layers.Rescaling(1.0, -near),
            keras.layers.Rescaling(1 / x_scale.spread, (near - x_centre) / x_scale.spread),
            network,
            keras.layers.Rescaling(y_scale.spread, y_scale.centre - y_scale.origin),
        ]
    )


def how_to_call(x_scale: Scale, y_scale: Scale) -> str:
    """Python that gets y from the `model` of `in_learners_units` and a NumPy array `x`."""

    def plus(number: float) -> str:
        return f" {'-' if number < 0 else '+'} {abs(number)!r}" if number else ""

    widen = '.astype("float64")' if y_scale.origin else ""
    return f"model.predict(x{plus(-x_scale.origin)}){widen}{plus(y_scale.origin)}"
