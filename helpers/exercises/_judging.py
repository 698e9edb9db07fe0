"""Give an answer its verdict, and the tools of a judge. The website runs this file too."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import in_plain_words

Status = Literal["Right", "Not yet", "Not tried yet", "Hint", "Solution"]
Judge = Callable[..., str | bool]


class Wrong(Exception):
    """Raised by a judge, with an explanation for the learner."""


class NotTried(Exception):
    """The answer is still the stub's `...`."""


def verdict(judge: Judge, answer: tuple[Any, ...]) -> tuple[Status, str]:
    try:
        signature = inspect.signature(judge)
        try:
            signature.bind(*answer)
        except TypeError:
            raise Wrong(f"Call it as check({', '.join(signature.parameters)}).") from None
        with np.errstate(all="ignore"):
            return "Right", _praise(judge(*map(tried, answer)))
    except Exception as error:
        return verdict_after(error)


def verdict_after(error: Exception) -> tuple[Status, str]:
    if isinstance(error, Wrong):
        return "Not yet", str(error)
    # Where a stub's ... takes part in a calculation, the error names its type.
    if isinstance(error, NotTried) or "ellipsis" in str(error).lower():
        return "Not tried yet", "Replace each ... with your answer and run the cell."
    return "Not yet", in_plain_words(error)


def _praise(ruling: Any) -> str:
    if isinstance(ruling, str):
        return ruling
    if np.asarray(ruling).dtype != bool:
        raise Wrong(
            f"The exercise's judge returned {ruling!r:.60}, which is no verdict. "
            "It should return praise, True or False, or raise Wrong."
        )
    if not np.all(ruling):
        raise Wrong("That is not what the exercise asks for.")
    return "That is what the exercise asks for."


def tried(answer: Any) -> Any:
    """The answer itself, unless it is, or lists, the stub's `...`."""
    if answer is ...:
        raise NotTried
    if isinstance(answer, list | tuple | dict):
        for part in answer.values() if isinstance(answer, dict) else answer:
            tried(part)
    return answer


def numbers(answer: Any, count: int, name: str = "The answer") -> np.ndarray:
    """`count` finite numbers as a flat array, whether they came as a list, a row or a column."""
    if tried(answer) is None:
        raise Wrong(f"{name} is None. If it comes from a function, is `return` missing?")
    try:
        values = np.asarray(answer, dtype=float).ravel()
    except (TypeError, ValueError) as error:
        if "ellipsis" in str(error):
            raise NotTried from None
        raise Wrong(f"{name} should be made of numbers, but it is {answer!r:.60}.") from None
    if values.size != count:
        plural = "one number" if count == 1 else f"{count} numbers"
        raise Wrong(f"{name} should be {plural}, but it holds {values.size}.")
    if not np.isfinite(values).all():
        raise Wrong(f"{name} holds a value that is not a finite number (nan or inf).")
    return values


def number(answer: Any, name: str = "The answer") -> float:
    return float(numbers(answer, 1, name)[0])


def outputs(function: Any, *inputs: Any, count: int) -> np.ndarray:
    """What the learner's function gives for `inputs`, as `count` numbers."""
    if not callable(function):
        raise Wrong("Hand over the function itself: its name, without brackets.")
    return numbers(function(*inputs), count, "The function's result")


def apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two numbers as text, with more than `digits` digits if it takes more to tell them apart."""

    def text(value: float, digits: int) -> str:
        whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e9 else 0  # 1953, not 1.95e+03
        return f"{value + 0:.{max(digits, whole_digits)}g}"  # Adding 0 turns -0.0 into 0.0.

    while first != second and digits < 17 and text(first, digits) == text(second, digits):
        digits += 1
    return text(first, digits), text(second, digits)


def refuse_mix_ups(
    given: ArrayLike, mix_ups: Mapping[str, ArrayLike], *, rtol: float = 1e-3, atol: float = 1e-8
) -> None:
    """`mix_ups` has, under each explanation, what that mistake gives. Raise the nearest match."""
    misses = {
        text: np.abs(np.asarray(given) - np.asarray(value)).max()
        for text, value in mix_ups.items()
        if np.allclose(given, value, rtol, atol)
    }
    if misses:
        raise Wrong(min(misses, key=misses.__getitem__))


def expect(
    given: ArrayLike,
    right: ArrayLike,
    mix_ups: Mapping[str, ArrayLike] | None = None,
    *,
    case: str | Sequence[str] = "",
    rtol: float = 1e-3,
    atol: float = 1e-8,
) -> None:
    """Unless `given` is close to `right`, name the mix-up, or say "<case> it gives 1, not 2."

    For arrays the first wrong item is shown, and `case` may have a text for each item.
    """
    close = np.isclose(given, right, rtol, atol)
    if not close.all():
        refuse_mix_ups(given, mix_ups or {}, rtol=rtol, atol=atol)
        parts: list[Any] = [case, given, right]
        where, a, b = (np.broadcast_to(part, close.shape).flat[close.argmin()] for part in parts)
        got, wanted = apart(float(a), float(b))
        raise Wrong(f"{f'{where} it' if where else 'It'} gives {got}, not {wanted}.")
