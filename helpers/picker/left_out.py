"""Rows that the learner has left out. They are known by label or x, since lines move."""

from collections import defaultdict
from collections.abc import Collection

from helpers.tables import Table
from helpers.tables.cells import number_readings

Mark = dict[str, str]  # The cells that name a row, by column. Each row left out has one mark.


def _plain(text: str) -> str:
    """A spreadsheet may save 2,50 again as 2.5."""
    values = set(number_readings(text).values())
    return f"{values.pop():.15g}" if len(values) == 1 else text


class Finder:
    """Turns lines of `table` into marks, and marks into lines."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._lines_by_cells: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = {}

    def mark(self, line: int, x: str, together: Collection[int] = ()) -> Mark:
        """The fewest cells that tell the row from all others, but for those left out `together`."""
        kinds = self.table.kinds
        labels = [name for name in kinds if kinds[name] == "text"]
        times = [name for name in kinds if kinds[name] in ("dates", "times")]
        choices = [*([label] for label in labels), [x], [x, *times], [*labels, x, *times]]
        for names in [*choices, self.table.names]:
            mark = self._cells(line, names)
            if mark and all(other == line or other in together for other in self.lines(mark)):
                break
        return mark

    def lines(self, mark: Mark) -> list[int]:
        """The lines of data that have the mark's cells."""
        names = tuple(mark)
        if names not in self._lines_by_cells:
            found = self._lines_by_cells[names] = defaultdict(list)
            for line in self.table.lines[self.table.lines.index(self.table.first_data_line) :]:
                found[tuple(self._cells(line, names).values())].append(line)
        return self._lines_by_cells[names][tuple(mark.values())]

    def find(self, marks: list[Mark]) -> tuple[dict[int, Mark], list[Mark]]:
        """The lines to leave out, with their marks; and the marks that fit too few or too many."""
        found: dict[int, Mark] = {}
        lost = []
        for mark in marks:
            lines, wanted = self.lines(mark), marks.count(mark)
            are_copies = mark.keys() == set(self.table.names)  # Then any of them will do.
            if len(lines) == wanted or (len(lines) > wanted and are_copies):
                found |= dict.fromkeys(lines[-wanted:], mark)
            else:
                lost.append(mark)
        return found, lost

    def _cells(self, line: int, names: Collection[str]) -> Mark:
        row = dict(zip(self.table.names, self.table.row(line), strict=False))
        return {name: _plain(row.get(name, "")) for name in names if name in self.table.kinds}


def in_words(mark: Mark) -> str:
    return ", ".join(f"{name} {text!r}" for name, text in mark.items())[:200]
