"""The reader's options, and the questions that they answer."""

from collections import ChainMap
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from helpers.tables.dates import DATE_ORDERS, DECIMAL_MARKS


@dataclass
class Options:
    """What `Table.pick` and `Table.select` take. Those with lists also take a single item."""

    decimal: str | None = None
    dates: str | None = None
    missing: Any = None  # Numbers that stand for no value.
    real: Any = None  # Numbers that only look as if they did.
    unclear: Any = None  # What to do with cells such as 70.5*.
    totals: str | None = None
    join: bool | None = None  # Whether tables or series under each other are one.
    only: Any = None  # The series to read, as {"country": "Peru"}.
    leave_out: Any = None  # Lines that are no data.
    text: Any = None  # Columns whose numbers are labels.
    labels: str | None = None  # Whether Male and male are one.

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, DECIMAL_MARKS)
        check_choice("dates", self.dates, (*DATE_ORDERS, "none"))
        check_choice("unclear", self.unclear, ("read", "skip", "read or skip"))
        check_choice("totals", self.totals, ("skip", "keep"))
        check_choice("join", self.join, (True, False))
        check_choice("labels", self.labels, ("merge", "keep"))
        self.unclear = self.unclear or ""
        self.missing = _listed("missing", self.missing, Real, "a number, such as -999")
        self.real = _listed("real", self.real, Real, "a number, such as -999")
        self.only = dict(ChainMap(*_listed("only", self.only, dict, "a label, as {'day': 'Mon'}")))
        self.leave_out = _listed("leave_out", self.leave_out, Real, "the number of a line")
        self.text = _listed("text", self.text, str, "the name of a column")


TABLE_OPTIONS = ("lines", "header", "sheet", "encoding", "separator")  # For parse_table.
COLUMN_OPTIONS = tuple(field.name for field in fields(Options))
OPTIONS = COLUMN_OPTIONS + TABLE_OPTIONS

Answer = tuple[str, dict[str, Any]]


class Doubt(ValueError):
    """A `question` about a table. Each of its `answers` is a label and the options to add."""

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question, *answers)
        self.question, self.answers = question, list(answers)

    def __str__(self) -> str:
        remedies = [f"{label}: set {options_text(options)}." for label, options in self.answers]
        return " ".join([self.question, *remedies])


def options_text(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def _listed(argument: str, given: object, kind: type, example: str) -> list[Any]:
    items = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, kind) for item in items):
        raise ValueError(f"{argument}= takes {example}, or a list, not {given!r}.")
    return items


def check_choice(argument: str, value: object, choices: tuple[object, ...]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{argument}= takes one of {list(choices)}, not {value!r}.")
