"""Find what is wrong with a training, the most pressing thing first, and what would cure it."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from helpers.lab import network
from helpers.lab.examples import HELD_OUT, Curve, Examples, Plane
from helpers.lab.features import FEATURES, PLAIN
from helpers.lab.settings import DATA, EMPTY_PLANE, LIMITS, OWN_DATA, Settings
from helpers.lab.timeline import Moment, Timeline

Kind = Literal[
    "diverged", "line", "overfit", "gaps", "rare", "dead", "saturated", "jumping", "plateau"
]
BUTTONS = ("Reset", "New start")  # Every panel has them.
_MOST_CURES = 3
_USUAL_RATE = 0.01
_HIGH_RATE = 0.05  # Above this, the rate is what spoils neurons and makes the loss jump.
_CRAWLING_RATE, _WILD_RATE = 0.002, 0.2  # Outside these, it is what causes a plateau.
_NARROW = 4  # With fewer neurons in each, more layers hardly help.
_RARE = 0.2  # Of an even share. A network that misses such a class still has a good accuracy.


class Finding(NamedTuple):
    """`cures` holds what to try, under the name of the control that it needs."""

    kind: Kind
    symptom: str
    cures: dict[str, str]

    def text(self, controls: Collection[str] = ()) -> str:
        cures = [cure for control, cure in self.cures.items() if control in controls][:_MOST_CURES]
        listed = " or ".join(filter(None, [", ".join(cures[:-1]), *cures[-1:]]))
        return f"{self.symptom} Try {listed}." if cures else self.symptom


def messages(findings: list[Finding], controls: Collection[str]) -> list[str]:
    """Only the first gives advice, so that no two can disagree."""
    first = [finding.text([*controls, *BUTTONS]) for finding in findings[:1]]
    return first + [finding.text() for finding in findings[1:]]


def diagnose(timeline: Timeline, examples: Examples, diverged_at: float | None) -> list[Finding]:
    """`diverged_at` is the rate at which it has just diverged, if it has."""
    now = timeline.now
    if diverged_at:
        symptom = "Diverged: the weights ran away, so the lab went back to before that began."
        return [Finding("diverged", symptom, _lower_rate(diverged_at, now.settings.optimizer))]
    overfit = _only_learns_its_examples(timeline, examples)
    line = idle = stuck = None
    if now.loss > _good_enough(examples) and now.accuracy != 1:
        line = _only_a_line(now.settings, examples)
        if not (line or overfit):
            stuck = _stuck(timeline.since_change(), examples)
        if not _held_back_on_purpose(now, examples):
            idle = _idle_neurons(now, examples)
    # A rate that makes the loss jump also kills neurons, so it is the thing to mend.
    others = [stuck, idle] if stuck and stuck.kind == "jumping" else [idle, stuck]
    found = [finding for finding in (line, overfit, *others) if finding]
    if rare := _misses_a_rare_class(now, examples):
        found.insert(1, rare)  # It has no cure, so it leaves the first place to one that has.
    return found


def _good_enough(examples: Examples) -> float:
    """For classes, the noise of the labels costs what it costs: 1.3 times that is no fit at all."""
    if examples.classes:
        return examples.floor + 0.15 * (examples.baseline - examples.floor)
    return 0.01 * examples.baseline + 1.3 * examples.floor


def _may_be_noisy(settings: Settings) -> bool:
    return settings.target in (OWN_DATA, EMPTY_PLANE) or settings.noise + settings.label_noise > 0


def _held_back_on_purpose(now: Moment, examples: Examples) -> bool:
    """On noisy data a penalty is meant to keep the loss up, unless next to nothing is learnt."""
    hardly_learnt = examples.floor + 0.8 * (examples.baseline - examples.floor)
    return now.settings.penalty > 0 and _may_be_noisy(now.settings) and now.loss < hardly_learnt


def _lower_rate(rate: float, optimizer: str) -> dict[str, str]:
    safe = _USUAL_RATE / 10 if optimizer == "momentum" else _USUAL_RATE  # It goes ten times as far.
    lower = max(LIMITS["learning_rate"][0], min(safe, rate / 10))
    return {"learning_rate": f"a rate of {lower:.1g}"} if lower < rate else {}


def _more(settings: Settings, name: str) -> dict[str, str]:
    room = getattr(settings, name) < LIMITS[name][1]
    return {name: f"more {name}"} if room else {}


def _more_features(settings: Settings, examples: Examples) -> dict[str, str]:
    room = examples.classes and len(settings.features) < len(FEATURES)
    return {"features": "more input features"} if room else {}


def _only_a_line(settings: Settings, examples: Examples) -> Finding | None:
    if settings.activation == "none" and set(settings.features) <= set(PLAIN):
        symptom = "Only a line is possible: without an activation function, nothing can bend."
        cures = {"activation": "another activation"} | _more_features(settings, examples)
        return Finding("line", symptom, cures)
    one_sided = isinstance(examples, Curve) and (examples.grid[0] >= 0 or examples.grid[-1] <= 0)
    if "relu" in settings.activation and not settings.bias and one_sided:
        symptom = "Only a line is possible: without a bias every kink is at x = 0."
        return Finding("line", symptom, {"bias": "switching the bias on"})
    return None


def _misses_a_rare_class(now: Moment, examples: Examples) -> Finding | None:
    """Judged on that class's own examples, since the measured sample may hold hardly any."""
    if not isinstance(examples, Plane) or not now.updates:
        return None
    shares = examples.shares
    for index in np.flatnonzero((shares > 0) & (shares < _RARE / len(shares))):
        x = examples.x[examples.y == index][:HELD_OUT]
        outputs = network.answers(now.settings, now.weights, examples.scaled(x))[-1]
        found = np.sum(examples.answers(outputs).argmax(axis=1) == index)
        if found < len(x) / 2:
            symptom = (
                f"The accuracy hides a rare class: it finds {found} of {len(x)} in "
                f"“{examples.class_names[index]}”, which has only "
                f"{100 * shares[index]:.2g}% of the examples."
            )
            return Finding("rare", symptom, {})
    return None


def _idle_neurons(now: Moment, examples: Examples) -> Finding | None:
    settings, activation = now.settings, now.settings.activation
    if activation not in ("relu", "tanh", "sigmoid"):
        return None
    x = examples.scaled(examples.measured[0])
    hidden = np.hstack(network.answers(settings, now.weights, x)[:-1])
    if activation == "relu":
        idle = hidden.max(axis=0) <= 0
    else:
        idle = abs(hidden if activation == "tanh" else 2 * hidden - 1).min(axis=0) > 0.99
    if not idle.any():
        return None
    if settings.learning_rate > _HIGH_RATE:  # It would soon spoil any new or revived neuron.
        cures = {"learning_rate": f"Reset at a rate of {_USUAL_RATE}"}
    elif settings.penalty:
        cures = {"penalty": "Reset with a smaller penalty"}
    elif activation == "relu":
        cures = {"activation": "leaky ReLU"} | _more(settings, "neurons")
    else:
        cures = _more(settings, "neurons") | {"Reset": "Reset"}
    count = f"neurons: {idle.sum()} of {idle.size}. They are"
    if activation == "relu":
        return Finding("dead", f"Dead {count} 0 at every example, so they cannot learn.", cures)
    symptom = f"Saturated {count} flat at every example, so they hardly learn."
    return Finding("saturated", symptom, cures)


def _only_learns_its_examples(timeline: Timeline, examples: Examples) -> Finding | None:
    now, settings = timeline.now, timeline.now.settings
    moments = timeline.since_change(apart_from=vars(settings).keys() - DATA)
    recent, middle = moments[-3:], min(3, len(moments)) // 2  # So one leap raises no message.
    loss = min(now.loss, sorted(each.loss for each in recent)[middle])
    held_out = min(now.held_out_loss, sorted(each.held_out_loss for each in recent)[middle])
    if not held_out > max(2 * loss, 0.001 * examples.baseline):
        return None
    more_points = {} if settings.target == OWN_DATA else _more(settings, "points")
    best = min(moments, key=lambda moment: moment.held_out_loss)
    if _may_be_noisy(settings) and held_out > 1.2 * best.held_out_loss and loss < best.loss:
        if examples.classes and now.held_out_accuracy > 0.97:
            return None
        symptom = "Fitting the noise: the training loss fell, but the held-out loss rose."
        cures = {"Reset": "stopping earlier"} | more_points | {"penalty": "a larger penalty"}
        return Finding("overfit", symptom, cures)
    far_off = held_out > max(10 * loss, 5 * _good_enough(examples) - 4 * examples.floor)
    if far_off and now.updates > moments[0].updates:
        symptom = "Wrong between the examples: the held-out loss is far above the training loss."
        narrower = {"x_range": "another range"} if isinstance(examples, Curve) else {}
        return Finding("gaps", symptom, more_points | narrower)
    return None


def _stuck(moments: list[Moment], examples: Examples) -> Finding | None:
    first, last, settings = moments[0].updates, moments[-1].updates, moments[-1].settings
    losses = [moment.loss for moment in moments if moment.updates >= (first + last) / 2]
    if last - first < 1000 * examples.inputs or len(losses) < 6:
        return None
    earlier, later = map(np.median, np.array_split(losses, 2))
    if later < _good_enough(examples):
        return None
    changes = np.diff(np.log(np.add(losses, _good_enough(examples))))
    if np.mean(changes > 0.25) >= 0.2 and later > 0.5 * earlier:
        cures = _lower_rate(settings.learning_rate, settings.optimizer)
        if settings.learning_rate <= _HIGH_RATE:
            cures |= {"batch_size": "larger batches"}
        return Finding("jumping", "Jumping about: the loss keeps leaping back up.", cures)
    if later < 0.95 * earlier or _held_back_on_purpose(moments[-1], examples):
        return None
    symptom = "Stuck on a plateau: the loss has almost stopped falling."
    if settings.target == OWN_DATA or (examples.classes and settings.noise):
        symptom += " Noise may be all that is left."
    return Finding("plateau", symptom, _off_the_plateau(settings, examples))


def _off_the_plateau(settings: Settings, examples: Examples) -> dict[str, str]:
    """While one of the first few things holds it back, nothing else would help."""
    if not settings.bias:
        return {"bias": "switching the bias on"}
    if examples.classes and not all(any(x in each for each in settings.features) for x in PLAIN):
        return _more_features(settings, examples)  # One of the two inputs is not heard at all.
    if settings.activation == "none":
        return {"activation": "another activation"} | _more_features(settings, examples)
    if settings.learning_rate > _WILD_RATE:
        return {"learning_rate": f"Reset at a rate of {_USUAL_RATE}"}
    if settings.penalty:
        return {"penalty": "a smaller penalty"}
    cures = {} if settings.optimizer == "adam" else {"optimizer": "Adam"}
    if settings.learning_rate < _CRAWLING_RATE:
        return {"learning_rate": f"a rate of {_USUAL_RATE}"} | cures
    cures |= _more(settings, "neurons")
    if settings.neurons >= _NARROW:
        cures |= _more(settings, "layers")
    return cures
