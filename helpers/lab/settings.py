"""What can be set in the lab, and the plain refusal of anything else."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

MOST_NEURONS = 64
OWN_DATA = "your data"
RANGES = {
    "sine": (-3.14, 3.14),
    "x²": (-3.0, 3.0),
    "exp": (-3.0, 3.0),
    "|x|": (-3.0, 3.0),
    "staircase": (-1.0, 4.0),
    "wiggly": (0.0, 1.0),
}
CHOICES = {
    "activation": ["none", "ReLU", "leaky ReLU", "sigmoid", "tanh", "sine"],
    "optimizer": ["SGD", "momentum", "Adam"],
}
LIMITS: dict[str, tuple[Any, Any]] = {
    "neurons": (1, MOST_NEURONS),
    "layers": (1, 3),
    "learning_rate": (0.0001, 10.0),
    "batch_size": (1, 256),
    "noise": (0.0, 0.5),
    "points": (5, 500),
    "seed": (0, 2**32 - 1),
    "speed": (1, 1_000_000),
}


@dataclass(frozen=True)
class Settings:
    """`noise` is a share of the target's spread. `points` counts the training examples."""

    target: str = "sine"
    x_range: tuple[float, float] = RANGES["sine"]
    points: int = 100
    noise: float = 0.0
    activation: str = "tanh"
    neurons: int = 10
    layers: int = 1
    bias: bool = True
    optimizer: str = "adam"
    learning_rate: float = 0.01
    batch_size: int = 16
    seed: int = 0

    def changed(self, **wishes: Any) -> "Settings":
        """A checked copy. A named target brings its own range, unless one is given."""
        for name in wishes.keys() - vars(self).keys():
            raise ValueError(f"The lab has no setting {name!r}. It has {', '.join(vars(self))}.")
        values = {name: checked(name, value) for name, value in wishes.items()}
        if values.get("target") in RANGES and values["target"] != self.target:
            values.setdefault("x_range", RANGES[values["target"]])
        return replace(self, **values)

    def differences(self, other: "Settings") -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != vars(other)[name]}


def checked(name: str, value: Any) -> Any:
    """`value` as the setting `name` stores it."""
    if name == "speed" and value == "full":
        return value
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
    elif name in ("bias", "shares"):
        if value in (True, False):
            return bool(value)
        wanted = "True or False"
    elif name == "target":
        if isinstance(value, str):
            return value.strip().lower() if value.strip().lower() in RANGES else value
        wanted = f"one of {', '.join(RANGES)}, or a formula in quotes"
    else:
        match list(value) if hasattr(value, "__iter__") else value:
            case [Real() as low, Real() as high] if 0 < float(high) - float(low) < math.inf:
                return float(low), float(high)
        wanted = "two numbers with the smaller first, such as (-3, 3)"
    raise ValueError(f"{name} must be {wanted}, not {value!r:.60}.")
