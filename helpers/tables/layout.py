"""Find the table in a grid: where its data start and what its columns are called."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from helpers.tables.cells import cell_text, is_gap, is_name, is_value, number_readings, sort_of
from helpers.tables.grid import Grid, Row, cell_at, sample
from helpers.tables.options import Doubt
from helpers.words import count

_UNIT = re.compile(
    r"[(\[].*[)\]]|units?|[%$€£-]|°.?|deg ?[CF]?|ppm|ppb|min|sec|h|days?|years?|yr|USD|EUR"
    r"|[nµμumcdhkMG]?(m|s|g|l|L|A|V|W|J|N|K|Pa|Hz|mol|bar|Wh|Ω)\^?[23²³]?(/\S+)?"
)
_MOST_HEADING_ROWS = 4


def find_layout(grid: Grid, header: bool | None) -> tuple[int, list[str]] | None:
    """The index of the first row of data, and the names; or None if the rows make no table."""
    rows = grid.rows
    indices = [index for index in sample(range(bool(header), len(rows))) if len(rows[index]) > 1]
    sorts = {index: enumerate(map(sort_of, rows[index])) for index in indices}
    shapes = {index: tuple((at, sort) for at, sort in sorts[index] if sort) for index in indices}
    # Text above a table may hold numbers too, but not in the same places row after row.
    counts = Counter(shapes.values())
    shape = max(counts, key=lambda shape: (min(len(shape), 2), counts[shape]), default=())
    if len(shape) < 2 and (len(indices) < 2 or grid.separator == " "):
        return None
    typical, usual = [index for index in indices if shapes[index] == shape], dict(shape)
    width = Counter(len(rows[index]) for index in typical).most_common(1)[0][0]
    heading: int | None
    if header:
        heading, start = 0, 2 if len(rows) > 2 and _is_units(rows[1]) else 1
    elif not usual:  # Among words alone, the first full row holds the names.
        heading = max(indices[:-1], key=lambda i: (len(rows[i]) == width, all(rows[i][1:])))
        start = heading + (header is None)
    else:
        heading, start = _find_heading(grid, typical[0], usual, width)
    names = () if heading is None or header is False else rows[heading]
    if header is None and any(cell_at(names, position) == "" for position in usual):
        _ask_about_names(grid, range(start, typical[0] + 1)[:20], usual)
    if names and heading is not None:
        grid.notes.append(f"The column names are on line {grid.lines[heading]}.")
        names = _split_names(names, width) if grid.separator == " " else names
        if len(names) <= max(usual, default=0) or (grid.separator == " " and len(names) != width):
            raise Doubt(
                f"Line {grid.lines[heading]} names {len(names)} columns, but the rows have {width}."
                " If cells hold commas or spaces, put semicolons or tabs between the columns.",
                ("Read the rows without names", {"header": False}),
            )
    else:
        grid.notes.append("No line names the columns.")
    if others := start - bool(names):
        grid.notes.append(f"Skipped {count(others, 'line')} of other text above the data.")
    return start, _distinct_names(names, max(width, len(names)))


def _find_heading(
    grid: Grid, start: int, usual: dict[int, str], width: int
) -> tuple[int | None, int]:
    """Walk up from a typical row, past any row with a value, to the names and the first data."""
    rows, told_apart = grid.rows, dict[int, int]()
    for index in reversed(range(start)):
        row = rows[index]
        cells = [str(cell) for at in usual if not is_gap(cell := cell_at(row, at))]
        # Over a column of numbers, Jan-24 and 10m are names, but 70.5* is none.
        has_value = any(sort_of(cell_at(row, at)) in ("number", usual[at]) for at in usual)
        has_names = not has_value and any(is_value(c) or re.search(r"[^\W\d]", c) for c in cells)
        if told_apart and (not has_names or len(row) != len(rows[index + 1])):
            break
        if grid.separator == " " and len(row) != width:
            if any(map(is_name, row)) and 2 * sum(map(is_value, row)) <= len(row):
                return index if 2 <= len(_split_names(row, width)) <= width else None, start
            start = index
        elif not has_names:
            start = index
        elif any(row[1:]) and len(told_apart) < _MOST_HEADING_ROWS:  # A title fills one cell.
            told_apart[index] = 0 if _is_units(row) else len(set(cells))
    # The names are the row that best tells the columns apart: the lowest, or else the highest.
    order = [*list(told_apart)[:1], *reversed(told_apart)]
    return max(order, key=told_apart.__getitem__, default=None), start


def _ask_about_names(grid: Grid, indices: range, usual: dict[int, str]) -> None:
    """Without a row of names, one such as "depth,2020" or ",0,1" may be that row."""
    for index in reversed(indices):
        row, below = grid.rows[index], grid.rows[index : index + 2][-1]
        has_name = any(is_name(cell_at(row, position)) for position in usual)
        if has_name or (_counts_up(row) and not _counts_up(below)):
            from_here = {"header": True, "lines": (grid.lines[index], grid.lines[-1])}
            raise Doubt(
                f"Line {grid.lines[index]} ({' | '.join(map(cell_text, row))[:60]}) "
                "may hold column names or data.",
                ("Names", from_here if index else {"header": True}),
                ("Data", {"header": False}),
            )


def _is_units(row: Row) -> bool:
    filled = [cell for cell in row if cell != ""]
    units = sum(_UNIT.fullmatch(str(cell)) is not None for cell in filled)
    return 2 * units >= len(filled) and not any(map(is_value, filled))


def _counts_up(row: Row) -> bool:
    """Whether the row is like "country,2019,2020" or ",0,1"."""
    numbers = [n for cell in row for n in set(number_readings(cell).values())]
    if len(numbers) < 2 or not (1800 <= numbers[0] <= 2100 or (row[0], numbers[0]) == ("", 0)):
        return False
    return all(b - a in (1, 5, 10) for a, b in pairwise(numbers))


def _split_names(row: Row, width: int) -> Row:
    """Names from a line that was cut at spaces: "# time (s) height (m)" has two."""
    line = re.sub(r"^([#%]+|\S+:)", "", " ".join(map(str, row)))
    return row if len(row) == width else tuple(re.findall(r"\S+(?: \(.*?\)| \[.*?\])?", line))


def _distinct_names(header: Row, width: int) -> list[str]:
    names: dict[str, None] = {}
    for position in range(width):
        name = " ".join(cell_text(cell_at(header, position)).removeprefix("# ").split())
        name = unicodedata.normalize("NFC", name) or f"column {position}"
        while name in names:
            name += f" (column {position})"
        names[name] = None
    return list(names)
