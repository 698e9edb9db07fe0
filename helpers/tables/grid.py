"""Turn text or a workbook into rows of cells, within the size limits."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

import chardet
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from helpers.tables.cells import is_value
from helpers.tables.dates import Cell
from helpers.tables.options import Doubt

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_LINES = 1_048_576  # As many as an Excel sheet has.
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# A table has too few letters to tell one Windows code page from another.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DECIMAL = r"[-+]?[\d.]+,\d+([eE][-+]?\d+)?,?"
_SPACED_DECIMALS = re.compile(rf"(?<!\S)({_DECIMAL} +[-+]?\d|[-+]?\d\S* +{_DECIMAL}(?!\S))")

Row = tuple[Cell, ...]
Item = TypeVar("Item")


@dataclass
class Grid:
    """The rows that are not empty, each with its line number, and how they were read."""

    name: str
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    separator: str | None = None
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)


def cell_at(row: Row, position: int) -> Cell:
    return row[position] if position < len(row) else ""


def sample(items: Sequence[Item], size: int = 200) -> list[Item]:
    """The first items and an even spread of the rest, in order."""
    return [*items[:size], *items[size :: len(items) // size + 1]]


def check_size(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise ValueError(f"The table is too large: the limit is {limit:,} {unit}. Save a part.")


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    unpadded = data.replace(b"\0\0", b"").rstrip(b"\0")  # In pairs, to keep UTF-16 in step.
    detect = partial(chardet.detect, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)
    if not (encoding := encoding or detect(unpadded)["encoding"]):
        raise ValueError("This is neither text nor a workbook. Save the table as CSV or xlsx.")
    try:
        text = data.decode(encoding, errors="replace")
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1250'.") from None
    if "\ufffd" in text or not (text.isascii() or encoding.lower().startswith("utf")):
        notes.append(f"The encoding is {encoding}; if names look wrong, set encoding=.")
    return text


def text_grid(
    content: str | bytes, name: str, separator: str | None, encoding: str | None, span: range
) -> Grid:
    grid = Grid(name)
    text = content if isinstance(content, str) else _decode(content, encoding, grid.notes)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if re.match(r"\s*<(!doctype|html|\?xml)", text, re.I):
        raise ValueError("This is a web page or XML. Open it, and export the table as CSV.")
    check_size(text.count("\n", 0, -1) + 1, MAX_LINES, "lines")
    lines = io.StringIO(text).readlines()[span.start - 1 : span.stop - 1]
    cell_count, line = 0, span.start
    try:
        grid.separator = separator or _choose_separator(sample(lines))
        grid.notes.append(f"Columns are separated by {SEPARATORS[grid.separator]}.")
        reader = _split(lines, grid.separator)
        for cells in reader:
            next_line = span.start + reader.line_num
            inner = " ".join(cells).split("\n")[1:]  # A quoted cell may go on over lines.
            if inner and any(sum(map(is_value, row)) > 1 for row in _split(inner, grid.separator)):
                raise ValueError(f'Line {line} opens a quote (") and does not close it. Remove it.')
            cell_count += len(cells)
            check_size(len(cells), MAX_COLUMNS, "columns")
            check_size(cell_count, MAX_CELLS, "cells")
            if any(row := tuple(map(str.strip, cells))):
                grid.rows.append(row)
                grid.lines.append(line)
            line = next_line
    except csv.Error:
        raise ValueError(f'A cell near line {line} is far too long. Is a quote (") open?') from None
    if separator is None and grid.separator == ",":
        _ask_about_one_column(grid)
    return grid


def _split(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (re.sub("\t|, ", " ", line).strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _choose_separator(lines: list[str]) -> str:
    """The first that cuts most lines alike. csv.Sniffer would cut numbers at decimal commas."""
    lines = [re.sub('"[^"]*"', "a", line[:2000].strip(" \n")) for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    # Prose has commas and spaces too, so they have to cut evenly, and spaces between numbers.
    alike = {each: _alike([each in line for line in lines]) for each in "\t;|"}
    alike[","] = _alike([line.count(",") for line in lines])
    alike[" "] = _alike([len(t.split()) if re.findall(r"\d\S*", t)[1:] else 0 for t in lines])
    most = max(map(len, alike.values()))
    best, *others = [each for each in alike if 2 * len(alike[each]) > most] or [" "]
    for other in others:
        # A mark that the heading lacks stands inside cells. A title's comma has a space after it.
        top = alike[best][0]
        if other != " " and {top - 1, top} <= set(alike[other]) and ", " not in lines[top - 1]:
            best = other
    is_decimal = best == "," and all(_SPACED_DECIMALS.search(lines[at]) for at in alike[","])
    return " " if is_decimal else best


def _alike(cuts: list[int]) -> list[int]:
    """The lines with as many cuts as a neighbour; or else the first that has any."""
    runs = [list(run) for count, run in groupby(range(len(cuts)), cuts.__getitem__) if count]
    return [at for run in runs if len(run) > 1 for at in run] or next(iter(runs), [])


def _ask_about_one_column(grid: Grid) -> None:
    """Ask if the commas may be decimal ones: under a single name, or before a leading zero."""
    texts = [",".join(map(str, row)) for row in grid.rows[:200]]
    if len(texts) < 2 or not all(re.fullmatch(r"-?\d{1,20}(,\d+)?", text) for text in texts[1:]):
        return
    is_named = len(grid.rows[0]) == 1 and grid.lines[1] == grid.lines[0] + 1
    if is_named or (is_value(texts[0]) and any(re.search(r",0\d", text) for text in texts)):
        raise Doubt(
            f"{texts[1]!r} on line {grid.lines[1]} looks like one number with a decimal comma. "
            f"Then there is only one column, {texts[0][:40]!r}, and two are needed.",
            ("The commas part two columns", {"separator": ","}),
        )


def sheet_names(content: str | bytes) -> list[str]:
    """A workbook's visible sheets of cells; none for text or for a broken workbook."""
    if isinstance(content, bytes) and content[:4] in WORKBOOK_SIGNATURES:
        with suppress(ValueError, CalamineError, zipfile.BadZipFile):
            return _open_workbook(content)[1]
    return []


def _open_workbook(data: bytes) -> tuple[CalamineWorkbook, list[str]]:
    if data.startswith(b"PK"):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_size(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes unpacked")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet
    return book, [each.name for each in book.sheets_metadata if (each.visible, each.typ) == shown]


def sheet_grids(data: bytes, file: str, sheet: str | None, span: range) -> Iterator[Grid]:
    """The named sheet, or else each visible one in turn."""
    try:
        book, visible = _open_workbook(data)
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"There is no sheet {sheet!r}. Choose from {visible}.")
        for name in visible if sheet is None else [sheet]:
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = page.end or (0, 0)
            check_size(last_column + 1, MAX_COLUMNS, "columns")
            check_size((last_row + 1) * (last_column + 1), MAX_CELLS, "cells")
            grid = Grid(file, sheet=name, notes=[f"The sheet is {name!r}."])
            if others := [other for other in visible if other != name]:
                grid.notes.append(f"For another of {others}, set sheet=.")
            rows = page.to_python(skip_empty_area=False)
            timed = {at for row in rows for at, cell in enumerate(row) if type(cell) is datetime}
            for line, cells in enumerate(rows, start=1):
                row = tuple(_sheet_cell(cell, at in timed) for at, cell in enumerate(cells))
                if line in span and any(cell != "" for cell in row):
                    grid.rows.append(row)
                    grid.lines.append(line)
            yield grid
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The workbook cannot be read ({error}). Save as xlsx or CSV.") from None


def _sheet_cell(value: object, is_among_times: bool) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if type(value) is date and is_among_times:  # That is how calamine hands over midnight.
        return f"{value}T00:00:00"
    return value.isoformat() if isinstance(value, date) else str(value).strip()
