"""The exercises of chapter 11."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.exercises import Exercise, Wrong, expect, numbers, outputs

_LETTERS = ".abcdefghijklmnopqrstuvwxyz"
_RIVAL = "birmingham"
_KEYS = {"Ann": (2, 0), "Ben": (0, 2), "Cai": (-2, 0), "Dev": (0, -2)}
_LEAST_SHARE = 0.49

Model = Callable[[str, str], np.ndarray]


def _chances(model: Model, country: str, name: str) -> np.ndarray:
    """The probability of each letter of the name, and then of its end."""
    steps = enumerate(name + ".")
    return np.array([model(country, name[:i])[_LETTERS.index(each)] for i, each in steps], float)


def _judge_trim(function: Any) -> str:
    for given, least in [([0.5, 0.3, 0.15, 0.05], 0.2), ([0.04, 0.6, 0.06, 0.2, 0.1], 0.05)]:
        p = np.array(given)
        kept = np.where(p < least, 0, p)
        mix_ups = {
            "The small ones are gone. Now divide by the sum of those that are left.": kept,
            "That keeps the unlikely ones. Turn the comparison round.": (p - kept) / sum(p - kept),
            "Nothing has changed yet. Set those below `least` to 0.": p,
        }
        cases = [f"For the {each} in {given}, with least = {least}," for each in given]
        answer = outputs(function, p.copy(), least, count=len(p))
        expect(answer, kept / kept.sum(), mix_ups, case=cases)
    return "The likely tokens keep their proportions, and the unlikely ones can never be drawn."


def _solve_trim() -> Any:
    def my_trimmed(p: np.ndarray, least: float) -> Any:
        kept = np.where(p < least, 0, p)
        return kept / kept.sum()

    return my_trimmed


trim = Exercise(
    _judge_trim,
    _solve_trim,
    [
        "kept = np.where(p < least, 0, p) has a 0 wherever p is too small, and p elsewhere.",
        "To make them add up to 1, divide by their total: kept / kept.sum().",
    ],
)


def _made_up_model(country: str, text: str) -> np.ndarray:
    """Other probabilities for each country and text, and the same ones each time."""
    row = np.random.default_rng(list(f"{country} {text}".encode())).uniform(1, 9, len(_LETTERS))
    return row / row.sum()


def _judge_whole_name(function: Any) -> str:
    for country, name in [("Russia", "ufa"), ("Italy", "rome")]:
        chances = _chances(_made_up_model, country, name)
        bits = -np.log2(chances).sum()
        mix_ups = {
            "The name also has to end there. Include the dot.": chances[:-1].prod(),
            "All of these draws have to happen, so multiply their probabilities.": chances.sum(),
            "That is the cost in bits. The probability is 2 to the power of minus that.": bits,
            "Add the costs up, instead of averaging them.": 2 ** (-bits / len(chances)),
        }
        given = outputs(function, _made_up_model, country, name, count=1)
        case = f"For {name}, with a model that we made up,"
        expect(given, chances.prod(), mix_ups, case=case, atol=0)
    return (
        "Every name has a tiny probability, because there are so many possible names. "
        "Bits are easier to read: where probabilities are multiplied, their costs add up."
    )


def _solve_whole_name(letters: str = _LETTERS) -> Any:
    def my_probability(model: Model, country: str, name: str) -> Any:
        probability = 1
        for place, letter in enumerate(name + "."):
            p = model(country, name[:place])
            probability = probability * p[letters.index(letter)]
        return probability

    return my_probability


whole_name = Exercise(
    _judge_whole_name,
    _solve_whole_name,
    [
        "Use the same loop as in letter_costs. The chance that several draws all succeed is the "
        "product of their probabilities.",
        "Start with probability = 1. In the loop, get p = model(country, name[:place]), and "
        "multiply probability by p[letters.index(letter)].",
    ],
)


def _judge_invented_town(name: Any, network: Model, all_towns: Sequence[tuple[str, str]]) -> str:
    if not isinstance(name, str):
        raise Wrong(f'The name should be a text in quotes, like "{_RIVAL}".')
    name = name.strip().lower()
    if unknown := [letter for letter in name if letter not in _LETTERS[1:]]:
        raise Wrong(f"The network has no token for “{unknown[0]}”. Use only the letters a to z.")
    if len(name) < len(_RIVAL):
        raise Wrong(f"Use at least {len(_RIVAL)} letters. A shorter name has an easier task.")
    if name in (real for _, real in all_towns):
        raise Wrong(f"{name.title()} is in our list of real towns. Change a letter or two.")
    own, rival = (-np.log2(_chances(network, "Britain", each)).sum() for each in (name, _RIVAL))
    costs = f"{name.title():.40} costs {own:.1f} bits in all, and {_RIVAL.title()} {rival:.1f}"
    if own >= rival:
        raise Wrong(f"{costs}. Lower is likelier: try a common ending, such as -ington.")
    return f"{costs}. The network prefers your town, because it sounds more like the others."


def _solve_invented_town(network: Any = None, all_towns: Any = None) -> Any:
    my_name = "wollington"
    return my_name, network, all_towns


invented_town = Exercise(
    _judge_invented_town,
    _solve_invented_town,
    [
        "Every letter costs bits, and typical ones cost least. Use just ten letters, and a common "
        "ending such as -ington.",
        'Put a common beginning before that ending, as in my_name = "wollington".',
    ],
)


def _judge_between_two(query: Any) -> str:
    scores = np.array(list(_KEYS.values())) @ numbers(query, 2, "The query") / np.sqrt(2)
    powers = np.exp(scores - scores.max())
    shares = dict(zip(_KEYS, powers / powers.sum(), strict=True))
    listed = "The shares are " + ", ".join(f"{who} {share:.1%}" for who, share in shares.items())
    if min(shares["Ann"], shares["Dev"]) >= _LEAST_SHARE:
        return f"{listed}. So one query can gather from several places at once."
    if np.isclose(shares["Ann"], shares["Dev"]) and shares["Ann"] > shares["Ben"]:
        raise Wrong(f"{listed}. The direction is right. Make the query longer.")
    raise Wrong(f"{listed}. Point the query exactly halfway between the keys of Ann and Dev.")


def _solve_between_two() -> Any:
    my_query = [4, -4]
    return my_query


between_two = Exercise(
    _judge_between_two,
    _solve_between_two,
    [
        "Ann's key points to the right, and Dev's points down. Both need the same high score.",
        "Point the query right and down by the same amount, and far: my_query = [4, -4].",
    ],
)
