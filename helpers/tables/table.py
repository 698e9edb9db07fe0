"""A table that has been found, and the columns picked from it."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.tables import cells, dates, grid, series
from helpers.tables.column import HAS_TIME, Column
from helpers.tables.options import Answer, Doubt, Options
from helpers.tables.result import XY, Columns, some
from helpers.tables.rows import Rows
from helpers.words import count

Choice = str | int | None


class Table:
    """`names` and `kinds` cover every column, and `columns` names those with numbers or dates.

    `lines` numbers the lines that are not empty, with any above `first_data_line`.
    """

    def __init__(self, source: grid.Grid, start: int, names: list[str]) -> None:
        self.name, self.names, self.sheet = source.name, names, source.sheet
        self._grid, self.lines, self.first_data_line = source, source.lines, source.lines[start]
        self._heading, rows, lines = source.rows[:start], source.rows[start:], self.lines[start:]
        grid.check_size(len(rows) * len(names), grid.MAX_CELLS, "cells")
        self._all = [Column(name, at, rows, lines) for at, name in enumerate(names)]
        self.columns = [column.name for column in self._all if column.is_usable]
        self.kinds = {column.name: column.kind for column in self._all}
        numbers = [cell for each in self._all if each.kind == "numbers" for cell in each.sample]
        self._marks = cells.marks_of(numbers)
        proven = cells.marks_of(c for c in numbers if not cells.DATE_OR_VERSION.fullmatch(str(c)))
        for column in self._all:
            column.marks = proven - {"."} if source.separator == ";" else proven
            if source.separator == "," and "," not in "".join(map(str, column.sample)):
                column.marks = proven | {"."}  # Where commas part columns, points mark decimals.

    def __repr__(self) -> str:
        rows = count(len(self._all[0].cells), "row")
        return "\n  ".join([f"{self.name}: {rows}, with these columns:", *map(str, self._all)])

    def row(self, line: int) -> list[str]:
        """The cells on one of `lines`, as text."""
        return [cells.cell_text(cell) for cell in self._grid.rows[bisect_left(self.lines, line)]]

    def default_columns(self) -> tuple[str, str]:
        """The names of the x and y that `pick` takes if it is given none."""
        x, y = self._choose(None, None, self._all)
        return x.name, y.name

    @np.errstate(all="ignore")  # Statistics that overflow match nothing.
    def pick(self, x: Choice = None, y: Choice = None, **given: Any) -> XY:
        """Two columns, by name or by position from 0. `Options` lists what else may be given."""
        options = Options(**given)
        columns = [column.under(options) for column in self._all]
        x_column, y_column = picked = self._choose(x, y, columns)
        _refuse_dates_as_y(x_column, y_column, columns)
        if x is None or y is None:
            series.ask_about_runs(x_column, y_column, "x" if x is None else "y", columns)
        clock = _join_time_of_day(x_column, y_column, columns)
        rows = Rows(self._grid, columns, list(picked), options)
        if x_column.kind == "times" and "dates" not in self.kinds.values():
            _count_on_past_midnight(rows.values[0])
        series.ask_about_stacked(rows, [each for each in columns if each not in (*picked, clock)])
        both = rows.result(["x", "y"])
        account = [
            both.account,
            *([f"The time of day comes from {clock.name!r}."] if clock else []),
        ]
        if unusable := [repr(name) for name in self.names if name not in self.columns]:
            account.append(f"Too few numbers or dates to use: {some(unusable)}.")
        usual = "," if self._grid.separator == ";" else "."
        decimal = options.decimal or (min(self._marks) if len(self._marks) == 1 else usual)
        x_is_date, text = x_column.kind == "dates", "\n".join(account)
        return XY(
            *(both["x"], both["y"], x_column.name, y_column.name, x_is_date, text, both.lines),
            skipped=both.skipped,
            separator=";" if self._grid.separator == ";" or decimal == "," else ",",
            decimal=decimal,
            source=self.name,
            x_is_time=x_column.kind == "times",
            y_is_time=y_column.kind == "times",
        )

    @np.errstate(all="ignore")
    def select(self, names: Sequence[str] | None = None, **given: Any) -> Columns:
        """The named columns, or all that are not empty, for the rows that have every one."""
        options = Options(**given)
        columns = [column.under(options) for column in self._all]
        if names is None:
            names = [name for name, kind in self.kinds.items() if kind != "empty"]
        names = [names] if isinstance(names, str) else list(names)
        picked = [self._find(name, columns) for name in names]
        if not picked or len(set(picked)) < len(picked):
            raise ValueError(f"Name one column or more, and each only once, not {names}.")
        return Rows(self._grid, columns, picked, options).result(names)

    def _choose(self, x: Choice, y: Choice, columns: list[Column]) -> tuple[Column, Column]:
        usable = [column for column in columns if column.is_usable]
        chosen = [None if choice is None else self._find(choice, columns) for choice in (x, y)]
        needed = columns[:8] if len(usable) < 2 else filter(None, chosen)
        if causes := ", ".join(str(column) for column in needed if not column.is_usable):
            problem = f"x and y need two columns of numbers or dates. This table has {self.columns}"
            raise ValueError(f"{problem}, and too few numbers in {causes}.")
        spare = [column for column in usable if column not in chosen]
        longest = max(column.length for column in usable)

        def is_poor(column: Column) -> bool:
            """A constant, a column with units in its cells, or a few settings beside the data."""
            is_short = column is usable[0] and 2 * column.length < longest
            may_vary = column.kind == "dates" and "times" in self.kinds.values()
            return is_short or not column.is_plain or (len(set(column.sample)) < 2 and not may_vary)

        if sum(not is_poor(each) and each.kind != "times" for each in spare) >= chosen.count(None):
            spare.sort(key=lambda c: is_poor(c) or (c.kind == "times" and c is not usable[0]))
        x_column = chosen[0] or spare.pop(0)
        if y is None and x_column.kind == "dates":
            spare.sort(key=lambda column: column.kind != "numbers")
        y_column = chosen[1] or spare.pop(0)
        if x is None and y is None and y_column.kind == "dates" and x_column.kind != "dates":
            return self._choose(y_column.name, None, columns)
        return x_column, y_column

    def _find(self, choice: str | int, columns: list[Column]) -> Column:
        if isinstance(choice, int | np.integer) and 0 <= choice < len(columns):
            return columns[choice]
        wanted = unicodedata.normalize("NFC", str(choice)).strip().casefold()
        matches = [column for column in columns if column.name == choice]
        for names in self.names, *reversed(self._heading[-4:]):
            named = zip(columns, names, strict=False)  # Any row of the heading may name it.
            matches = matches or [each for each, name in named if str(name).casefold() == wanted]
        if len(matches) != 1:
            advice = f"Choose from {self.names}, or by position from 0."
            raise ValueError(f"Column {choice!r} is not in the table. {advice}")
        return matches[0]


def _refuse_dates_as_y(x: Column, y: Column, columns: list[Column]) -> None:
    if y.kind == "dates":
        others = [each.name for each in (x, *columns) if each.kind in ("numbers", "times")]
        answers: list[Answer] = [("Make it x", {"x": y.name, "y": name}) for name in others[:1]]
        if y.stamp:
            answers.append(("They are numbers", {"dates": "none"}))
        raise Doubt(f"Column {y.name!r} holds dates, and only x can.", *answers)


def _join_time_of_day(x: Column, y: Column, columns: list[Column]) -> Column | None:
    """Add the times beside x to its days, unless each day has several, like sunrise and sunset."""
    clocks = [column for column in columns if column.kind == "times"]
    is_days = x.kind == "dates" and not any(HAS_TIME.search(str(cell)) for cell in x.sample)
    if not is_days or (len(clocks) > 1 and len(set(x.sample)) == len(x.sample)):
        return None
    for clock in sorted(clocks, key=lambda each: each.position < x.position):
        hours = [hour for cell in clock.sample for hour in dates.clock_readings(cell).values()]
        if abs(clock.position - x.position) == 1 and clock is not y and max(hours) <= 24:
            times = ["" if cells.is_gap(cell) else dates.with_colons(cell) for cell in clock.cells]
            x.cells = [f"{day} {time}".strip() for day, time in zip(x.cells, times, strict=True)]
            return clock
    return None


def _count_on_past_midnight(hours: np.ndarray) -> None:
    """23:55 and then 0:00 become 23.9 and 24, if the times run on in short steps."""
    known = np.isfinite(hours)
    if (np.diff(hours[known]) % 24 <= 6).all() and (hours[known] <= 24).all():
        hours[known] = np.unwrap(hours[known], period=24)
