"""Read columns of a learner's own table, and say what was read and what was skipped."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from helpers.tables import grid
from helpers.tables.grid import sheet_names
from helpers.tables.layout import find_layout
from helpers.tables.options import COLUMN_OPTIONS, OPTIONS, TABLE_OPTIONS, Doubt, check_choice
from helpers.tables.result import XY, Columns
from helpers.tables.table import Choice, Table

__all__ = [
    "COLUMN_OPTIONS",
    "OPTIONS",
    "TABLE_OPTIONS",
    "XY",
    "Columns",
    "Doubt",
    "Table",
    "parse_table",
    "read_bytes",
    "read_columns",
    "read_table",
    "read_xy",
    "sheet_names",
]


def parse_table(
    content: str | bytes | bytearray | memoryview,
    name: str = "the pasted cells",
    *,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    lines: tuple[int, int] | None = None,
    header: bool | None = None,
) -> Table:
    """The table in pasted text or in a file's bytes; `name` is what the account calls it.

    `lines` gives the first and last line to read, counted from 1, and `header` whether the first
    of them names the columns.
    """
    check_choice("separator", separator, tuple(grid.SEPARATORS))
    check_choice("header", header, (True, False))
    match (1, grid.MAX_LINES) if lines is None else lines:
        case (int(first), int(last)) if 1 <= first <= last:
            span = range(first, last + 1)
        case _:
            raise ValueError(f"lines= takes a first and a last line, like (5, 40), not {lines!r}.")
    grid.check_size(len(content), grid.MAX_BYTES, "bytes")
    content = content if isinstance(content, str) else bytes(content)
    if isinstance(content, bytes) and content[:4] in grid.WORKBOOK_SIGNATURES:
        grids = grid.sheet_grids(content, name, sheet, span)
    else:
        grids = iter([grid.text_grid(content, name, separator, encoding, span)])
    tables = []
    for candidate in grids:
        if layout := find_layout(candidate, header):
            tables.append(Table(candidate, *layout))
            if len(tables[-1].columns) > 1:  # A sheet of notes may come before the data.
                return tables[-1]
    if not tables:
        raise ValueError(f"Found no table in {name}: it needs rows of two columns, side by side.")
    return max(tables, key=lambda table: len(table.lines))


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A file's content, cut off just past the size that `parse_table` accepts."""
    file = Path(path).expanduser()
    try:
        with file.open("rb") as stream:
            return stream.read(grid.MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot open {file.absolute()}: {error.strerror}.") from None


def read_table(path: str | PathLike[str], **options: Any) -> Table:
    """The table in a file. The options are those of `parse_table`."""
    return parse_table(read_bytes(path), Path(path).name, **options)


def read_xy(path: str | PathLike[str], x: Choice = None, y: Choice = None, **options: Any) -> XY:
    """Two columns of a file: `read_table`, then `Table.pick`."""
    for_table = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
    return replace(read_table(path, **for_table).pick(x, y, **options), path=Path(path))


def read_columns(
    path: str | PathLike[str], names: Sequence[str] | None = None, **options: Any
) -> Columns:
    """Any columns of a file, numbers or text: `read_table`, then `Table.select`."""
    for_table = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
    return read_table(path, **for_table).select(names, **options)
