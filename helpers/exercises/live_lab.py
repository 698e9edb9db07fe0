"""Chapter 5's exercises. Each judges a lab as it stands."""

from typing import Any

from helpers.exercises import Exercise, Wrong
from helpers.lab import Lab
from helpers.lab.settings import Settings

_HARMLESS_CURES = ("diverged", "line", "jumping")  # Those of other findings may break the rules.
_MOST_PENALTY = 0.003  # In exercise 3, a larger one can flatten the sine itself.


def _require(lab: Any, **asked: Any) -> None:
    """The lab has been trained, and on the examples that the exercise names."""
    if not isinstance(lab, Lab):
        raise Wrong("Hand over the lab itself: its name, without brackets.")
    wanted = Settings().changed(**asked)
    for name in ("target", "x_range", "points", "noise", *asked):
        has, needs = getattr(lab.settings, name), getattr(wanted, name)
        if has != needs:
            raise Wrong(f"This exercise needs {name} = {needs!r}, and your lab has {has!r}.")
    if any(lab.timeline.now.edits):
        raise Wrong("Clicks have changed this lab's examples. Press Undo click until it goes away.")
    if not lab.updates:
        raise Wrong("This lab has not been trained yet. Press Start, or call its train(updates).")


def _reach(lab: Lab, loss: float, goal: float, advice: str, name: str = "training loss") -> None:
    """`advice` replaces those of the lab's cures that could break the exercise's rules."""
    if not loss < goal:
        if findings := lab.findings:
            first = findings[0]
            if first.kind in _HARMLESS_CURES and set(first.cures) & set(lab.controls):
                advice = first.text(lab.controls)
            else:
                advice = f"{first.symptom} {advice}"
        raise Wrong(f"The {name} is {loss:.3g}, and the goal is below {goal:g}. {advice}")


def _judge_thrifty(lab: Any) -> str:
    _require(lab, layers=1)
    if lab.settings.neurons > 3:
        raise Wrong(f"Your network has {lab.settings.neurons} neurons, and 3 are allowed.")
    _reach(lab, lab.loss, 0.001, "Train for longer, or try a new start or another activation.")
    return f"A loss of {lab.loss:.2g}, with neurons = {lab.settings.neurons}."


def _solve_thrifty() -> Lab:
    my_lab = Lab(activation="sine", neurons=3)  # the neuron's shape suits the target
    my_lab.train(5000)
    return my_lab


thrifty = Exercise(
    _judge_thrifty,
    _solve_thrifty,
    [
        "Three ReLUs have too few corners. Which activation already looks like the target?",
        "Choose the sine as activation and as target, and 3 neurons. "
        "Press Reset, and train for 5,000 updates.",
    ],
)


def _judge_every_wiggle(lab: Any) -> str:
    _require(lab, target="wiggly")
    other = "a second layer" if lab.settings.layers == 1 else "a new start"
    _reach(lab, lab.loss, 0.0002, f"Train for longer, lower the rate, or try {other}.")
    return f"A loss of {lab.loss:.2g}: it has found the small wiggles too."


def _solve_every_wiggle() -> Lab:
    my_lab = Lab(target="wiggly", activation="sine", layers=2, neurons=20)
    my_lab.train(7000)
    my_lab.change(learning_rate=0.001)  # smaller updates, so that it settles
    my_lab.train(2000)
    return my_lab


every_wiggle = Exercise(
    _judge_every_wiggle,
    _solve_every_wiggle,
    [
        "The large waves come quickly, and then there is a long plateau. A second layer helps, "
        "and so does the sine as activation.",
        "Choose wiggly and 2 layers of 20 neurons. Press Reset, and train for 20,000 updates at "
        "rate 0.01. Then go on for 5,000 at rate 0.001.",
    ],
)


def _judge_stop_in_time(lab: Any) -> str:
    _require(lab, points=20, noise=0.4, neurons=64)
    advice = "Drag the timeline to where the dashed line is lowest, or train on if it still falls."
    if lab.settings.penalty > _MOST_PENALTY:
        advice = "Too large a penalty flattens the wave too. Set it to 0.001, and train on."
    _reach(lab, lab.held_out_loss, 0.11, advice, "held-out loss")
    return f"The held-out loss is {lab.held_out_loss:.3g}. The noise alone costs about 0.08."


def _solve_stop_in_time() -> Lab:
    my_lab = Lab(points=20, noise=0.4, neurons=64)
    my_lab.train(5000, records=50)
    past = my_lab.history
    best = past.held_out_loss.argmin()  # the place of the lowest held-out loss
    my_lab.rewind(past.updates[best])  # in the panel, drag the timeline
    return my_lab


stop_in_time = Exercise(
    _judge_stop_in_time,
    _solve_stop_in_time,
    [
        "Watch the dashed held-out loss, and ignore the solid one.",
        "It is lowest early on. Press Reset, train for a few seconds, and drag the timeline back "
        "to about 500 updates.",
    ],
)
