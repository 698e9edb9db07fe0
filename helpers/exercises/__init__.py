"""Exercises that check themselves. Each chapter's exercises are in a module of this package."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from helpers.exercises._judging import (
    Judge,
    NotTried,
    Status,
    Wrong,
    apart,
    expect,
    number,
    numbers,
    outputs,
    refuse_mix_ups,
    tried,
    verdict,
)
from helpers.exercises._source import as_typed
from helpers.exercises._ticks import course_name, my_progress, record

__all__ = [
    "Exercise",
    "Message",
    "NotTried",
    "Wrong",
    "apart",
    "expect",
    "my_progress",
    "number",
    "numbers",
    "outputs",
    "refuse_mix_ups",
    "tried",
]

_COLOURS = {"Right": "#009E73", "Not yet": "#D55E00"}


@dataclass(frozen=True, repr=False)
class Message:
    """What an exercise says. It shows itself when it is the last line of a cell."""

    status: Status
    text: str
    help_html: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"{self.status}: {self.text}"

    def _repr_html_(self) -> str:
        tag = "pre" if self.status == "Solution" else "span"
        colour = _COLOURS.get(self.status, "#767676")
        return (
            f'<div style="border-left:4px solid {colour};padding:4px 10px;max-width:740px">'
            f"<b>{self.status}.</b> <{tag}>{html.escape(self.text)}</{tag}>{self.help_html}</div>"
        )


def _folded(title: str, inside: str) -> str:
    summary = f'<summary style="cursor:pointer;display:list-item">{title}</summary>'
    return f'<details style="margin-top:4px">{summary}{inside}</details>'


@dataclass(frozen=True)
class Exercise:
    """`judge(*answer)` returns praise or raises Wrong. True and False will also do.

    The body of `solve` is the solution as the learner would type it, and its last line returns
    what they would hand to `check`. Without `solve`, as for homework, no solution is shown.
    An exercise of your own needs a `name` to count as progress.
    """

    judge: Judge
    solve: Callable[[], Any] | None = None
    hints: Sequence[str] = ()
    name: str = ""

    def check(self, *answer: Any) -> Message:
        """Say whether the answer behaves as asked and, if it does not, why."""
        status, text = verdict(self.judge, answer)
        right, under = status == "Right", self.help_html(hints=status != "Right")
        if status != "Not tried yet":
            ever_passed = record(str(self.name or course_name(self)), right)
            if ever_passed and not right:
                under = f"<div>You passed this exercise earlier, and that tick stays.</div>{under}"
        return Message(status, text, under)

    def help_html(self, hints: bool = True) -> str:
        """The hints and then the solution, each folded inside the one before."""
        page = ""
        if self.solve:
            page = _folded("Solution", f"<pre>{html.escape(self._solution)}</pre>")
        for place, hint in reversed(list(enumerate(self.hints if hints else (), 1))):
            title = f"Hint {place} of {len(self.hints)}"
            page = _folded(title, f"<div>{html.escape(hint)}</div>{page}")
        return page

    def hint(self, number: int = 1) -> Message:
        """A nudge; higher numbers give more away."""
        count = len(self.hints)
        at_the_end = " Next: solution()." if self.solve else ""
        if not count:
            return Message("Hint", f"This exercise has no hints.{at_the_end}")
        if number not in range(1, count + 1):
            return Message("Hint", f"The hints are numbered 1 to {count}.{at_the_end}")
        then = f" Next: hint({number + 1})." if number < count else at_the_end
        return Message("Hint", f"({number} of {count}) {self.hints[number - 1]}{then}")

    def solution(self) -> Message:
        """One right answer, as code."""
        return Message("Solution", self._solution)

    @cached_property
    def _solution(self) -> str:
        return as_typed(self.solve) if self.solve else "# This exercise comes without a solution."
