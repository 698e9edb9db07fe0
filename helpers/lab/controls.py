"""The lab's controls as plain data, from which JupyterLab and the website each make their own."""

from typing import TYPE_CHECKING, Any, NamedTuple

from helpers.lab.features import FEATURES
from helpers.lab.settings import CHOICES, LIMITS, OWN_DATA, PLANES, RANGES, UNUSED

if TYPE_CHECKING:
    from helpers.lab import Lab

_ROWS = [
    ["features"],
    ["activation", "neurons", "layers", "bias", "shares"],
    ["optimizer", "learning_rate", "batch_size", "penalty"],
    ["target", "x_range", "points", "noise", "label_noise"],
]
ALL = [*(name for row in _ROWS for name in row), "speed", "timeline", "save"]
TYPED = "formula:"
_MOST_IN_ONE_ROW = 5
# Menus of numbers, with their labels and widths. Each also offers whatever was set in code.
_NUMBERS: dict[str, tuple[str, int, list[Any]]] = {
    "layers": ("layers", 100, [1, 2, 3]),
    "batch_size": ("batch size", 135, [1, 4, 10, 16, 64, 256]),
    "penalty": ("penalty", 135, [0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1]),
}
_SPEEDS = [10, 30, 100, 300, 1000, 3000, 10_000]
_SLIDERS = {
    "neurons": ("neurons", 1),
    "learning_rate": ("rate", 0.1),
    "points": ("points", 1),
    "noise": ("noise", 0.01),
    "label_noise": ("label noise", 0.01),
}


class Control(NamedTuple):
    """`kind` is button, menu, slider, checkbox, text or number. `width` is the least, in pixels.

    A menu's `options` are labels and values. With `log`, a slider's `step` is in powers of ten.
    """

    name: str
    kind: str
    label: str
    value: Any = None
    options: tuple[tuple[str, Any], ...] = ()
    low: float = 0
    high: float = 0
    step: float = 0
    log: bool = False
    tip: str = ""
    visible: bool = True
    enabled: bool = True
    width: int = 0


def setting_rows(lab: "Lab") -> list[list[Control]]:
    """The inputs', the network's, the training's and the examples'. A few share one row."""
    wanted, usable = set(lab.controls) - UNUSED[lab.inputs], lab.usable_controls
    rows = [
        [
            control._replace(visible=name in usable)
            for name in row
            if name in wanted
            for control in _controls_for(lab, name)
        ]
        for row in _ROWS
    ]
    features, *others = rows
    together = [control for row in others for control in row]
    if len(together) <= _MOST_IN_ONE_ROW:
        others = [together]
    return [row for row in [features, *others] if row]


def speed_menu(speed: int | str) -> Control:
    speeds = sorted({*_SPEEDS, speed} - {"full"})
    options = (*((f"{each:,} a second", each) for each in speeds), ("full", "full"))
    return Control("speed", "menu", "speed", speed, options, width=180)


def _controls_for(lab: "Lab", name: str) -> list[Control]:
    value: Any = lab.shares if name == "shares" else getattr(lab.settings, name)
    options: tuple[tuple[str, Any], ...]
    if name in CHOICES:
        options = tuple((label, label.lower()) for label in CHOICES[name])
        return [Control(name, "menu", name, value, options, width=175)]
    if name in _NUMBERS:
        label, width, usual = _NUMBERS[name]
        options = tuple((str(each) if each else "off", each) for each in sorted({*usual, value}))
        return [Control(name, "menu", label, value, options, width=width)]
    if name in _SLIDERS:
        (label, step), (low, high) = _SLIDERS[name], LIMITS[name]
        log, width = name == "learning_rate", 175 + 6 * len(label)
        return [Control(name, "slider", label, value, (), low, high, step, log, width=width)]
    if name == "bias":
        return [Control(name, "checkbox", "bias input", value, width=90)]
    if name == "shares":
        return [Control(name, "checkbox", "each neuron's share", value, width=170)]
    if name == "features":
        tip = "Give the network this input feature"
        return [
            Control(each, "checkbox", each, each in value, tip=tip, width=70) for each in FEATURES
        ]
    if name == "x_range":
        return [
            Control("low", "number", "from", value[0], width=100),
            Control("high", "number", "to", value[1], width=85),
        ]
    return _target_controls(lab)


def _target_controls(lab: "Lab") -> list[Control]:
    target = lab.settings.target
    names = [*RANGES, TYPED] if lab.inputs == 1 else PLANES
    if lab.own:
        names = [OWN_DATA, *names]
    menu = Control("target", "menu", "target", target, tuple((each, each) for each in names))
    if lab.inputs == 2:
        return [menu._replace(width=160)]
    chosen, typed = (target, "") if target in names else (TYPED, target)
    formula = Control("formula", "text", "", typed, tip="or a formula", width=105)
    return [menu._replace(value=chosen, width=140), formula]
