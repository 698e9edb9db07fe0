"""One column: whether it holds numbers, dates, times or text, and by which convention."""

import re
from collections import Counter
from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import islice, pairwise
from unicodedata import normalize

import numpy as np

from helpers.tables import cells, dates
from helpers.tables.dates import DATE_ORDERS, DECIMAL_MARKS, Cell, Readings
from helpers.tables.grid import Row, cell_at, sample
from helpers.tables.options import Answer, Doubt, Options
from helpers.tables.result import show_value, some

HAS_TIME = re.compile(r":|\d{10}")
_CENTURY = re.compile(r"(?<![.,:\d])\d{4}|\.\d{4}(?!\d)")
_WEEK = r"(19|20)\d\d([0-4]\d|5[0-3])"
_DAY_OR_TIME = r"[0-3]\d\.(0\d|1[0-2])|([01]\d|2[0-4])\.?[0-5]\d"  # 31.01, 0830 or 08.30


class Column:
    """What most cells are decides the `kind`, and the spelling by which all are read."""

    def __init__(self, name: str, position: int, rows: list[Row], lines: list[int]) -> None:
        self.name, self.position, self.lines = name, position, lines
        self.cells = [cell_at(row, position) for row in rows]
        filled = [cell for cell in self.cells if cell != ""]
        self.length = len(filled)
        self.sample = [cell for cell in sample(filled) if not cells.is_gap(cell)]
        numbers = list(filter(cells.number_readings, self.sample))
        values = 1 if numbers and numbers == self.sample else self._share(cells.is_value)
        self.is_plain = values >= 0.5  # Without units in its cells.
        has_unit = not self.is_plain and self._share(cells.number_inside) > 0.5
        self.is_usable = self.is_plain or (has_unit and not self._mixes_units())
        self.kind = "numbers"
        self.stamp: re.Pattern[str] | None = None  # By which its numbers could be dates.
        self.marks: set[str] = set()  # The decimal marks that the rest of the table proves.
        self._read: Callable[[Cell], Readings] = cells.number_readings
        if not self.is_usable:
            self.kind = "empty" if all(map(cells.NO_LABEL.fullmatch, map(str, filled))) else "text"
        elif len(numbers) > len(self.sample) * values / 2:
            self._find_stamp(numbers)
        elif self._share(dates.year_span_readings) > 0.75:
            self._read = dates.year_span_readings
        elif self.is_plain:
            is_dates = self._share(dates.date_readings) >= self._share(dates.clock_readings)
            self.kind = "dates" if is_dates else "times"
            self._read = dates.date_readings if is_dates else dates.clock_readings

    def __str__(self) -> str:
        texts = [repr(cells.cell_text(cell)[:30]) for cell in dict.fromkeys(self.sample)]
        return f"{self.name!r} ({self.kind}: {some(texts, 3) or 'nothing'})"

    def _mixes_units(self) -> bool:
        """Whether bare numbers would mislead, as those in 990K and 1.2M do, or in 1st and 2nd."""
        wrapped = (str(cell) for cell in self.sample if cells.bare(cell) != cell)
        return len({"".join(filter(str.isalpha, cell)) for cell in wrapped} - {""}) > 1

    def _share(self, test: Callable[[Cell], object]) -> float:
        return sum(bool(test(cell)) for cell in self.sample) / max(1, len(self.sample))

    def _find_stamp(self, numbers: list[Cell]) -> None:
        """Numbers that could all be dates. 20240131 and 01.2024 are, unless the learner objects."""
        for stamp in dates.STAMPS:
            # A long stamp is plain enough to allow for a few slips.
            slips = len(numbers) // 4 if stamp is dates.LONG_STAMP else 0
            misfits = (cell for cell in numbers if not dates.date_readings(cell, stamp))
            if next(islice(misfits, slips, None), None) is None:
                self.stamp = stamp
                is_month = stamp is dates.MONTH_DOT_YEAR and min(map(str, numbers))[0] == "0"
                self.kind = "dates" if is_month or stamp is dates.LONG_STAMP else "numbers"
                return

    def under(self, options: Options) -> "Column":
        """A copy that is read as the options say."""
        column = copy(self)
        if self.stamp and options.dates in ("YMD", "none"):
            column.kind = "dates" if options.dates == "YMD" else "numbers"
        if self.name in options.text:
            column.kind, column.is_usable = "text", False
        elif column.kind == "dates":
            column._read = partial(dates.date_readings, stamp=self.stamp)
        elif self._read is cells.number_readings and "read" in options.unclear:
            column._read = cells.number_inside
        return column

    def quote(self, index: int) -> str:
        text = cells.cell_text(self.cells[index])[:40]
        return f"{text!r} on line {self.lines[index]}, in column {self.name!r},"

    def readings(self, options: Options) -> np.ndarray:
        """A row for each cell and a column for each convention, with NaN where it does not fit."""
        if self.kind == "text":
            return np.array(
                [[np.nan if cells.NO_LABEL.fullmatch(str(c)) else 0] for c in self.cells]
            )
        names = DATE_ORDERS if self.kind == "dates" else DECIMAL_MARKS
        flat = (each.get(name, np.nan) for each in map(self._read, self.cells) for name in names)
        readings = np.fromiter(flat, float).reshape(-1, len(names))
        readings[np.isinf(readings)] = np.nan
        if self.kind == "dates" and "read" not in options.unclear:
            has_time = np.array([bool(HAS_TIME.search(str(cell))) for cell in self.cells])
            if np.isfinite(readings[has_time]).any():  # A missing time is not midnight.
                readings[~has_time] = np.nan
        return readings

    def settle(self, readings: np.ndarray, is_data: np.ndarray, options: Options) -> np.ndarray:
        """One value for each cell. The rows of data decide, or else the `marks`."""
        is_date, values = self.kind == "dates", np.fmax.reduce(readings, axis=1)
        argument, names = ("dates", DATE_ORDERS) if is_date else ("decimal", DECIMAL_MARKS)
        differs = values > np.fmin.reduce(readings, axis=1)
        if doubtful := np.flatnonzero(differs & is_data).tolist():
            fits = np.isfinite(readings[is_data]).all(axis=0)
            likely = fitting = {name for name, fit in zip(names, fits, strict=True) if fit}
            if (given := getattr(options, argument)) in names:
                likely = {given}
            elif len(fitting) > 1 and not is_date:
                likely = self.marks
            if len(likely) != 1:
                index = max(sample(doubtful), key=lambda at: len(np.unique(readings[at])))
                answers = [
                    (f"It is {show_value(value, self.kind)}", {argument: name})
                    for name, value in self._read(self.cells[index]).items()
                    if name in (fitting or names)
                ]
                raise Doubt(f"{self.quote(index)} is ambiguous.", *answers)
            values[differs] = readings[differs, names.index(min(likely))]
        if options.dates is None and self.is_usable and is_data.any():
            self._ask_about_disguise(np.flatnonzero(is_data).tolist())
        if is_date:
            self._keep_in_one_century(values)
        elif self.kind == "times":
            # Beside 1:02:10, a stopwatch's 59:30 is minutes and seconds.
            is_short = np.array([str(cell).count(":") == 1 for cell in self.cells])
            if (values[is_short] > 24).any() and np.isfinite(values[~is_short]).any():
                values[is_short] /= 60
        return values

    def _ask_about_disguise(self, indices: list[int]) -> None:
        """Ask if every cell could be a date or a time of another spelling."""
        texts = list(dict.fromkeys(cells.cell_text(self.cells[at]) for at in sample(indices)))
        quote, numbers = self.quote(indices[0]), ("They are numbers", {"dates": "none"})

        def all_are(pattern: str) -> bool:
            return len(texts) > 1 and all(re.fullmatch(pattern, text) for text in texts)

        if self.kind == "dates":
            if all_are(r"\D+\d\d") and any(a[:-2] == b[:-2] for a, b in pairwise(texts)):
                question = f"{quote} may be a month or a day. If a day, add the year to it."
                raise Doubt(question, ("It is a month and a year", {"dates": "MDY"}))
        elif self.stamp:
            as_dates = "They are dates", {"dates": "YMD"}
            raise Doubt(f"{quote} may be a date or a number.", as_dates, numbers)
        elif all_are(_WEEK) or (all_are(_DAY_OR_TIME) and min(texts).startswith("0")):
            advice = "If so, write such cells like 8:45 or 2024-01-31."
            raise Doubt(f"{quote} may be a time, a week or a day. {advice}", numbers)

    def labels(self, keep: np.ndarray, options: Options) -> np.ndarray:
        """The cells as text. Whether "Male" and "male." are one label is for the learner to say."""
        texts = np.array([normalize("NFC", cells.cell_text(c)) for c in self.cells])
        usual: dict[str, str] = {}
        for label, _ in Counter(texts[keep].tolist()).most_common():
            same = usual.setdefault(normalize("NFKC", label).casefold().strip("."), label)
            if same != label and options.labels is None:
                question = f"{self.quote(int(np.argmax(texts == label)))} is much like {same!r}."
                one = "They are one label", {"labels": "merge"}
                raise Doubt(question, one, ("They differ", {"labels": "keep"}))
            if same != label and options.labels == "merge":
                texts[texts == label] = same
        return texts

    def _keep_in_one_century(self, days: np.ndarray) -> None:
        """Two-digit years that run on from 49 to 50 all lie before 2000."""
        known = np.unique(days[np.isfinite(days)])
        has_century = any(_CENTURY.search(str(cell)) for cell in self.sample if self._read(cell))
        if len(known) > 1 and not has_century:
            widest = np.diff(known).argmax()
            if known[widest + 1] - known[widest] > 2 * (known[0] + dates.CENTURY - known[-1]):
                days[days > known[widest]] -= dates.CENTURY

    def ways_to_read(self, index: int) -> tuple[str, list[Answer]]:
        """What is wrong with a cell that has no reading, and how it could be read all the same."""
        cell, quote, read = self.cells[index], self.quote(index), {"unclear": "read"}
        if self.kind == "dates" and self._read(cell):
            return f"{quote} has no time, but other days have.", [("It is midnight", read)]
        if self.kind != "numbers":
            return f"{quote} is no date or time like the others.", []
        if (number := cells.bare(cell)) == cell or self._mixes_units():
            return f"{quote} is no plain number. Write one number, without a unit.", []
        return f"{quote} is no plain number.", [(f"Read it as {number}, and so on", read)]
