"""What a network in a plane can be given: the two inputs, and simple functions of them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

# `xp` is NumPy, or Keras's operations for a saved model.
FEATURES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "x₁": lambda xp, x1, x2: x1,
    "x₂": lambda xp, x1, x2: x2,
    "x₁²": lambda xp, x1, x2: x1 * x1,
    "x₂²": lambda xp, x1, x2: x2 * x2,
    "x₁·x₂": lambda xp, x1, x2: x1 * x2,
    "sin x₁": lambda xp, x1, x2: xp.sin(x1),
    "sin x₂": lambda xp, x1, x2: xp.sin(x2),
}
PLAIN = ("x₁", "x₂")


def columns(xp: Any, names: Sequence[str], x: Any) -> Any:
    """A column for each named feature, from the two columns of `x`."""
    x1, x2 = x[:, :1], x[:, 1:]
    return xp.concatenate([FEATURES[name](xp, x1, x2) for name in names], axis=1)


def named(given: Any) -> tuple[str, ...]:
    """The features that a learner means, in the usual order. `x1^2` will do for x₁²."""
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not names:
        raise ValueError("The network needs at least one input feature.")
    known = {_bare(name): name for name in FEATURES}
    if unknown := [name for name in names if _bare(name) not in known]:
        raise ValueError(
            "features must be a list out of x1, x2, x1^2, x2^2, x1*x2, sin x1 and sin x2, "
            f"and {unknown[0]!r:.60} is none of those."
        )
    wanted = set(map(_bare, names))
    return tuple(name for bare, name in known.items() if bare in wanted)


def _bare(name: Any) -> str:
    """Without signs and spaces, and with ordinary digits."""
    return re.sub(r"[\s^*·×()_]", "", unicodedata.normalize("NFKC", str(name))).lower()


def carried_over(
    weights: list[np.ndarray], old: Sequence[str], new: Sequence[str]
) -> list[np.ndarray]:
    """The same weights for other features. Those from a new feature are 0."""
    if old == new:
        return weights
    rows, silent = dict(zip(old, weights[0], strict=True)), np.zeros_like(weights[0][0])
    return [np.array([rows.get(name, silent) for name in new]), *weights[1:]]
