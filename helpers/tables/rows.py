"""Which rows of the picked columns are data, and why the others are not."""

import re
from collections import Counter

import numpy as np

from helpers.tables import cells, suspects
from helpers.tables.column import Column
from helpers.tables.grid import Grid, cell_at
from helpers.tables.options import Answer, Doubt, Options
from helpers.tables.result import Columns, describe, some
from helpers.words import count

SUMMARY = "totals, means or the like"
_COMMENT = re.compile(r"#(?!N/A|\w+[!?]|DIV/0)")  # Not a spreadsheet's error.
_PROSE = re.compile(r"[^\W\d]{5}")
_TOTAL_WORDS = "totals?|summe|sum|gesamt|mean|average|median"
_TOTAL = re.compile(rf"(grand |sub-?)?({_TOTAL_WORDS})\b[\W\d]*(\(.*)?$", re.I)


class Rows:
    """`values` has an array for each `picked` column, and `keep` says which rows are data."""

    def __init__(
        self, grid: Grid, columns: list[Column], picked: list[Column], options: Options
    ) -> None:
        self._columns, self.picked, self.options = columns, picked, options
        self.lines, self._grid = np.array(picked[0].lines), grid
        self.rows, self.heading = grid.rows[-len(self.lines) :], grid.rows[: -len(self.lines)][-5:]
        self.keep = np.ones(len(self.rows), dtype=bool)
        self.reasons: dict[str, np.ndarray] = {}
        self._labels = [str(row[0] or cell_at(row, 1)) for row in self.rows]
        self._numeric = [at for at, column in enumerate(picked) if column.kind != "text"]
        self._skip_decided()
        self._skip_labelled()
        readings = [column.readings(options) for column in picked]
        self._readable = np.array([np.isfinite(each).any(axis=1) for each in readings])
        self._is_complete = self._readable.all(axis=0)
        is_data = self.keep & self._is_complete
        self.values = [c.settle(r, is_data, options) for c, r in zip(picked, readings, strict=True)]
        if self._numeric and not options.join:
            self._ask_about_second_table()
        if grid.separator in (",", " "):
            self._skip_shifted()
        for column, values, readable in zip(picked, self.values, self._readable, strict=True):
            self._ask_about_unreadable(column, readable)
            is_missing = np.isin(values, options.missing if column.kind == "numbers" else [])
            self._skip(f"no usable value for {column.name!r}", is_missing | ~readable)

    def result(self, keys: list[str]) -> Columns:
        """Ask about values that may be no measurements, and give the rest under these keys."""
        numbers = [at for at in self._numeric if self.picked[at].kind != "dates"]
        if self.options.totals != "keep":
            self._skip_summaries([self.values[at] for at in numbers])
        for at in numbers:
            suspects.ask_about_marker(self.picked[at], self.values[at], self.keep, self.options)
        skips = [self._tell(reason, indices) for reason, indices in self.reasons.items()]
        if not self.keep.any():
            names = " and ".join(repr(column.name) for column in self.picked)
            raise ValueError(" ".join([f"No row has {names} together.", *skips]))
        skipped = {int(line): why for why, at in self.reasons.items() for line in self.lines[at]}
        result = Columns({}, "", self.lines[self.keep], skipped, self._grid.name)
        account = [f"Read {len(result.lines):,} of {len(self.rows):,} rows from {result.source}."]
        for key, column, values in zip(keys, self.picked, self.values, strict=True):
            values = column.labels(self.keep, self.options) if column.kind == "text" else values
            result[key], result.kinds[key] = values[self.keep], column.kind
            title = f"{key} is {column.name!r}" if keys == ["x", "y"] else repr(column.name)
            account.append(f"{title}: {describe(result[key], column.kind)}.")
        result.account = "\n".join([*account, *self._grid.notes, *skips])
        return result

    def _tell(self, reason: str, indices: np.ndarray) -> str:
        rows = {i: " | ".join(text[:30] or "empty" for text in self._texts(i)) for i in indices[:4]}
        examples = some([f"line {self.lines[i]} ({row[:99]})" for i, row in rows.items()], 3)
        return f"Skipped {count(len(indices), 'row')} with {reason}: {examples}."

    def _texts(self, index: int) -> list[str]:
        return [cells.cell_text(column.cells[index]) for column in self.picked]

    def _skip(self, reason: str, mask: np.ndarray) -> None:
        if len(fresh := np.flatnonzero(mask & self.keep)):
            self.reasons[reason], self.keep[fresh] = fresh, False

    def _skip_decided(self) -> None:
        self._skip("a mark to leave it out", np.isin(self.lines, self.options.leave_out))
        by_name = {column.name: column.cells for column in self._columns}
        for name, label in self.options.only.items():
            is_wanted = np.array([cells.cell_text(c) == str(label) for c in by_name.get(name, [])])
            if not is_wanted.any():
                question = f"No row has {label!r} in a column {name!r}."
                raise Doubt(question, ("Choose again", {"only": None}))
            self._skip(f"another {name!r}", ~is_wanted)
        self._skip("the names again", np.array([row in self.heading for row in self.rows]))

    def _skip_labelled(self) -> None:
        def labelled(pattern: re.Pattern[str]) -> np.ndarray:
            matches = np.array([bool(pattern.match(label)) for label in self._labels])
            return matches if matches.mean() <= 0.5 else np.zeros_like(matches)  # As for #1001.

        # A word that comes again may be a class, as in Poor, Average, Good. That is asked later.
        times, totals = Counter(self._labels), labelled(_TOTAL)
        self._may_be_total = totals & [times[label] > 1 for label in self._labels]
        self._is_remark = labelled(_COMMENT) | (totals & ~self._may_be_total)
        self._skip("a total or a comment", self._is_remark)

    def _ask_about_second_table(self) -> None:
        """Text between rows of data starts one if it has other names, or if x starts again."""
        x, readable = self._numeric[0], self._readable[self._numeric]
        data, text = np.flatnonzero(readable.all(axis=0)), np.flatnonzero(~readable.any(axis=0))
        steps = np.sign(np.diff(self.values[x][data]))
        for index, after in zip(text.tolist(), np.searchsorted(data, text).tolist(), strict=True):
            if not 0 < after < len(data):
                continue
            names = {cell for at in self._numeric if cells.is_name(cell := self._texts(index)[at])}
            has_names = self.keep[index] and len(names) == len(self._numeric) > 1
            turns = steps[max(0, after - 21) : after - 1] * steps[after - 1] == -1
            is_text = names or len(self.rows[index]) != len(self._columns)  # Not a row of gaps.
            if has_names or (is_text and after > 1 and turns.all()):
                line, name = int(self.lines[text[text > data[after - 1]][0]]), self.picked[x].name
                raise Doubt(
                    f"Line {line} seems to start a second table, or to repeat {name!r}.",
                    ("Read the first", {"lines": (self._grid.lines[0], line - 1)}),
                    ("Read the second", {"lines": (line, self._grid.lines[-1])}),
                    ("Read them as one", {"join": True}),
                )

    def _skip_shifted(self) -> None:
        """Rows in which a stray comma, or a gap among spaces, may have moved the cells."""
        width = len(self._columns)
        end = max((column.position + 1 for column in self._columns if column.is_usable), default=0)
        if len(self._numeric) < len(self.picked):
            end = 0  # A comma in a last column of notes moves no number, but cuts the note.
        is_shifted = np.array([len(row) != width for row in self.rows]) & self.keep
        for index in np.flatnonzero(is_shifted).tolist():
            row = self.rows[index]
            moved = any(map(cells.is_value, row[end:])) if end else any(row[width:])
            is_shifted[index] = moved if len(row) > width else self._grid.separator == " "
        self._skip("too many or too few cells", is_shifted)
        for index in self._unsettled(is_shifted):
            if not end or sum(cells.has_digits(str(cell)) for cell in self.rows[index]) > 1:
                fault = f"Line {self.lines[index]} has {len(self.rows[index])} cells, not {width}"
                self._ask(f"{fault}, so column {self.picked[-1].name!r} is unclear.", [])

    def _ask_about_unreadable(self, column: Column, readable: np.ndarray) -> None:
        """Ask before skipping a row that has digits wherever it needs a value."""
        for index in self._unsettled(self.keep & ~readable) if column.is_usable else ():
            if all(cells.has_digits(self._texts(index)[at]) for at in self._numeric):
                self._ask(*column.ways_to_read(index))

    def _unsettled(self, is_unclear: np.ndarray) -> list[int]:
        """The unclear rows without footnotes, and none if the learner has said to skip them."""
        last = max(np.flatnonzero(self.keep & self._is_complete)[-1:], default=len(self.rows))
        is_note = ~self._readable[self._numeric].any(axis=0) & (np.arange(len(self.rows)) > last)
        indices = [] if "skip" in self.options.unclear else np.flatnonzero(is_unclear).tolist()
        return [i for i in indices if not (is_note[i] and _PROSE.search(self._labels[i]))]

    def _ask(self, question: str, ways_to_read: list[Answer]) -> None:
        skip = "Skip such rows", {"unclear": "read or skip" if self.options.unclear else "skip"}
        answers = [] if self.options.unclear else ways_to_read
        raise Doubt(question, *answers, *([skip] if any(self.keep & self._is_complete) else []))

    def _skip_summaries(self, numbers: list[np.ndarray]) -> None:
        def has_label(index: int) -> bool:
            pairs = zip(self.rows[index], self.rows[index - 1 if index else 1], strict=False)
            return any(a != b and not (cells.is_value(a) and cells.is_value(b)) for a, b in pairs)

        found = self._may_be_total.copy()
        if numbers:
            # Whoever added up may have left out the markers, or the rows that we skip, or neither.
            values, rows = np.column_stack(numbers), ~self._is_remark[:, None]
            ways = [rows, rows & ~np.isin(values, self.options.missing), self.keep[:, None]]
            for counted in ways[:1] if self.keep.all() else ways:
                found[suspects.find_summaries(np.where(counted, values, np.nan), has_label)] = True
        if (found & self.keep).any() and self.options.totals is None:
            index = int(np.argmax(found & self.keep))
            raise Doubt(
                f"{self.picked[-1].quote(index)} may be no data: its row "
                f"({self._labels[index][:40]}) seems to hold {SUMMARY} of the others.",
                ("Skip such rows", {"totals": "skip"}),
                ("They are data", {"totals": "keep"}),
            )
        self._skip(SUMMARY, found)
