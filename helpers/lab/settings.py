"""What can be set in the lab, and the plain refusal of anything else."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from helpers import planes
from helpers.lab import features
from helpers.lab.features import PLAIN

MOST_NEURONS = 64
OWN_DATA, EMPTY_PLANE = "your data", "empty plane"
RANGES = {
    "sine": (-3.14, 3.14),
    "x²": (-3.0, 3.0),
    "exp": (-3.0, 3.0),
    "|x|": (-3.0, 3.0),
    "staircase": (-1.0, 4.0),
    "wiggly": (0.0, 1.0),
}
PLANES = [*planes.NAMES, EMPTY_PLANE]
CHOICES = {
    "activation": ["none", "ReLU", "leaky ReLU", "sigmoid", "tanh", "sine"],
    "optimizer": ["SGD", "momentum", "Adam"],
}
LIMITS: dict[str, tuple[Any, Any]] = {
    "neurons": (1, MOST_NEURONS),
    "layers": (1, 3),
    "learning_rate": (0.0001, 10.0),
    "batch_size": (1, 256),
    "penalty": (0.0, 1.0),
    "noise": (0.0, 0.5),
    "label_noise": (0.0, 0.5),
    "points": (5, 500),
    "seed": (0, 2**32 - 1),
    "speed": (1, 1_000_000),
}
# The settings that make the examples, and those that leave the present answers as they are.
DATA = {"target", "x_range", "points", "noise", "label_noise"}
LEARNING = {"optimizer", "learning_rate", "batch_size", "penalty"}
RESTARTS = {"layers", "seed"}


@dataclass(frozen=True)
class Settings:
    """`points` counts the training examples. On a curve, `noise` is a share of its spread."""

    target: str = "sine"
    x_range: tuple[float, float] = RANGES["sine"]
    points: int = 100
    noise: float = 0.0
    label_noise: float = 0.0
    features: tuple[str, ...] = PLAIN
    activation: str = "tanh"
    neurons: int = 10
    layers: int = 1
    bias: bool = True
    optimizer: str = "adam"
    learning_rate: float = 0.01
    batch_size: int = 16
    penalty: float = 0.0
    seed: int = 0

    def changed(self, **wishes: Any) -> "Settings":
        """A checked copy. A named curve brings its own range, unless one is given."""
        if unknown := [name for name in wishes if name not in vars(self)]:
            names = ", ".join([*vars(self), "speed", "shares"])
            raise ValueError(f"The lab has no setting {unknown[0]!r:.60}. It has {names}.")
        values = {name: checked(name, value) for name, value in wishes.items()}
        if values.get("target") in RANGES and values["target"] != self.target:
            values.setdefault("x_range", RANGES[values["target"]])
        return replace(self, **values)

    def differences(self, other: "Settings") -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != vars(other)[name]}


# By the number of inputs.
USUAL = {1: Settings(), 2: Settings("spiral", points=400, neurons=8, layers=2, batch_size=10)}
USUAL_SPEED = {1: 100, 2: 300}
UNUSED = {1: {"label_noise", "features"}, 2: {"x_range", "shares"}}


def checked(name: str, value: Any) -> Any:
    """`value` as the setting `name` stores it."""
    if name == "speed" and value == "full":
        return value
    if name == "features":
        return features.named(value)
    if name in CHOICES:
        choice = str(value).lower().replace("_", " ")
        if choice in map(str.lower, CHOICES[name]):
            return choice
        wanted = f"one of {', '.join(CHOICES[name])}"
    elif name in LIMITS:
        low, high = LIMITS[name]
        kind = type(low)
        if isinstance(value, Real) and low <= value <= high and kind(value) == value:
            return kind(value)
        wanted = f"a {'whole ' if kind is int else ''}number from {low} to {high}"
        if name == "speed":
            wanted += ', or "full"'
    elif name in ("bias", "shares"):
        if value in (True, False):
            return bool(value)
        wanted = "True or False"
    elif name == "target":
        if isinstance(value, str):
            plain = value.strip().lower().replace("_", " ")
            return plain if plain in [*RANGES, *PLANES] else value
        wanted = f"one of {', '.join([*RANGES, *PLANES])}, or a formula in quotes"
    else:
        match list(value) if hasattr(value, "__iter__") else value:
            case [Real() as low, Real() as high] if 0 < float(high) - float(low) < math.inf:
                return float(low), float(high)
        wanted = "two numbers with the smaller first, such as (-3, 3)"
    raise ValueError(f"{name} must be {wanted}, not {value!r:.60}.")
