"""Say in words what is wrong with a training, the most pressing thing first."""

import numpy as np

from helpers.lab.examples import Examples
from helpers.lab.timeline import Moment, Timeline

DIVERGED = (
    "Diverged: the weights ran away, so this is the last usable moment. "
    "Lower the learning rate and press Start."
)


def diagnose(timeline: Timeline, examples: Examples, hidden: np.ndarray) -> list[str]:
    """`hidden` holds the neurons' outputs for the training examples, by example, layer, neuron."""
    line = _only_a_line(timeline.now, examples)
    noise = _fitting_noise(timeline, examples)
    stuck = "" if line or noise else _stuck(timeline.since_last_change(), examples)
    return [text for text in (line, noise, _idle_neurons(timeline.now, hidden), stuck) if text]


def _only_a_line(now: Moment, examples: Examples) -> str:
    if now.settings.activation == "none":
        return "Only a line is possible: without an activation function, nothing can bend."
    one_sided = examples.grid[0] >= 0 or examples.grid[-1] <= 0
    if "relu" in now.settings.activation and not now.settings.bias and one_sided:
        return "Only a line is possible: without a bias every kink is at x = 0. Switch the bias on."
    return ""


def _idle_neurons(now: Moment, hidden: np.ndarray) -> str:
    match now.settings.activation:
        case "relu":
            idle, name, how = hidden <= 0, "Dead", "0"
        case "tanh":
            idle, name, how = abs(hidden) > 0.99, "Saturated", "flat"
        case "sigmoid":
            idle, name, how = abs(2 * hidden - 1) > 0.99, "Saturated", "flat"
        case _:
            return ""
    count = idle.all(axis=0).sum()
    cure = "Leaky ReLU can revive them" if name == "Dead" else "Add more, or Reset at a lower rate"
    text = f"{name} neurons: {count} of {hidden[0].size}. They are {how} at every example"
    return f"{text}, so they have stopped learning. {cure}." if count else ""


def _fitting_noise(timeline: Timeline, examples: Examples) -> str:
    if examples.curve is not None and not examples.noise_variance:
        return ""
    now, same_data = timeline.now, []
    for moment in timeline.moments[timeline.place :: -1]:
        if {"target", "x_range", "points", "noise"} & {*moment.settings.differences(now.settings)}:
            break
        same_data.append((moment.loss, moment.held_out_loss))
    loss, held_out = np.median(same_data[:3], axis=0)
    loss_at_best, best = min(same_data, key=lambda losses: losses[1])
    gap_matters = held_out > max(2 * loss, 0.001 * examples.variance)
    if gap_matters and held_out > 1.2 * best and loss < loss_at_best:
        return (
            "Fitting the noise: the training loss fell, but the held-out loss rose. "
            "Try stopping earlier, more points, or fewer neurons."
        )
    return ""


def _stuck(moments: list[Moment], examples: Examples) -> str:
    first, last = moments[0].updates, moments[-1].updates
    losses = [moment.loss for moment in moments if moment.updates >= (first + last) / 2]
    if last - first < 1000 or len(losses) < 6:
        return ""
    earlier, later = map(np.median, np.array_split(losses, 2))
    good_enough = 0.01 * examples.variance + 1.3 * examples.noise_variance
    if min(later, losses[-1]) < good_enough:
        return ""
    changes = np.diff(np.log(np.add(losses, good_enough)))
    if np.mean(changes > 0.25) >= 0.2 and later > 0.5 * earlier:
        return "Jumping about: the loss keeps leaping back up. Lower the learning rate."
    if later < 0.95 * earlier:
        return ""
    if examples.curve is None:
        advice = "Noise may be all that is left; if not, try more neurons."
    else:
        advice = "Try more neurons, or another rate or optimizer."
    if not moments[-1].settings.bias:
        advice = "Try switching the bias on."
    return f"Stuck on a plateau: the loss has almost stopped falling. {advice}"
