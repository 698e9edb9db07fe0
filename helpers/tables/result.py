"""The picked columns, and how their values are written for people."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from helpers.words import count

_HOUR = 3_600_000.0  # In milliseconds.


@dataclass(frozen=True, eq=False)
class XY:
    """Two finite float64 columns. If `x_is_date`, x counts days since 1970-01-01."""

    x: np.ndarray
    y: np.ndarray
    x_name: str
    y_name: str
    x_is_date: bool
    account: str
    lines: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))  # One for each point.
    skipped: dict[int, str] = field(default_factory=dict)  # The reason, by line.
    separator: str = ","  # With `decimal`, the CSV dialect of the spreadsheet behind the source.
    decimal: str = "."
    source: str = ""  # The name of the table.
    x_is_time: bool = False  # Whether x counts hours, and was written like 12:30.
    y_is_time: bool = False
    path: Path | None = None  # The file, if the table came from one.

    def __repr__(self) -> str:
        return self.account

    @property
    def kinds(self) -> tuple[str, str]:
        """What x and y hold, in the words of `Table.kinds`."""
        x_kind = "dates" if self.x_is_date else "times" if self.x_is_time else "numbers"
        return x_kind, "times" if self.y_is_time else "numbers"

    def to_csv(self, x: ArrayLike, predicted: ArrayLike) -> str:
        """Predictions as CSV, with dates as dates and no name that could run as a formula."""
        return self._csv([np.ravel(x), np.ravel(predicted)], ",", ".")

    def comparison_csv(self, predicted: ArrayLike) -> str:
        """Each point's x, measured y and predicted y, in the source's dialect of CSV."""
        return self._csv([self.x, self.y, np.ravel(predicted)], self.separator, self.decimal)

    def _csv(self, columns: list[np.ndarray], separator: str, decimal: str) -> str:
        x, *ys = columns
        if len(x) != len(ys[-1]):
            raise ValueError(f"There are {len(x)} values of x but {len(ys[-1])} predictions.")
        names = [self.x_name, *[self.y_name] * (len(ys) - 1), f"predicted {self.y_name}"]
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL).writerow(
            "'" + name if name.startswith(tuple("=+-@")) else name for name in names
        )
        x_kind, y_kind = self.kinds
        for row in zip(written(x, x_kind), *(written(y, y_kind) for y in ys), strict=True):
            text.write(separator.join(row).replace(".", decimal) + "\n")
        return text.getvalue()


@dataclass(eq=False)
class Columns(dict[str, np.ndarray]):
    """Equally long arrays by name: str for text, and finite float64 for the other `kinds`."""

    kinds: dict[str, str]
    account: str
    lines: np.ndarray
    skipped: dict[int, str]
    source: str

    def __repr__(self) -> str:
        return self.account


def written(values: ArrayLike, kind: str) -> list[str]:
    """Numbers in full, and dates or times down to the smallest unit that one of them needs."""
    values = np.asarray(values)
    if kind == "numbers":
        return [str(value) for value in values]
    milliseconds = np.round(values * 24 * _HOUR if kind == "dates" else abs(values) * _HOUR)
    moments = milliseconds.astype("datetime64[ms]")
    for unit in ("D" if kind == "dates" else "m", "s", "ms"):
        if (moments == (rounded := moments.astype(f"datetime64[{unit}]"))).all():
            break
    texts = [str(moment).replace("T", " ") for moment in rounded]
    if kind == "dates":
        return texts
    hours = np.copysign(milliseconds // _HOUR, values)  # They go on past 24, as in a spreadsheet.
    return [f"{hour:.0f}:{text.partition(':')[2]}" for hour, text in zip(hours, texts, strict=True)]


def show_value(value: float, kind: str) -> str:
    return f"{value:.12g}" if kind == "numbers" else written([value], kind)[0]


def describe(values: np.ndarray, kind: str) -> str:
    if kind == "text":
        labels = list(dict.fromkeys(values.tolist()))
        return f"text, with {count(len(labels), 'label')}: {some([repr(t[:30]) for t in labels])}"
    span = f"{kind} from {show_value(values.min(), kind)} to {show_value(values.max(), kind)}"
    return f"{span}, where 1:30 counts as 1.5" if kind == "times" else span


def some(texts: list[str], most: int = 8) -> str:
    return ", ".join(texts[:most]) + (" and more" if len(texts) > most else "")
