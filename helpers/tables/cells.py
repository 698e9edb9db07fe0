"""What a cell means: a number, a date, a time, a gap or a word.

A cell has a reading for each convention that fits it: 1,234 has one for each decimal mark, and
01/02/2024 one for each date order. The rest of its column settles which is meant.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from helpers.tables import dates
from helpers.tables.dates import LONGEST_VALUE, Cell, Readings

_GAP = re.compile(r"[\W_]*|n\.?/?a\.?|nan|null|none|missing|[+-]?inf(inity)?|#[A-Z/0]+[!?]?", re.I)
_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+(?:([.,])\d+)?|([.,])\d+)(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = str.maketrans("−–－．，’\u00a0\u202f\u2009", "---.,'   ")
_CURRENCY = re.compile(r"[A-Z]{0,2}\$|[£¥\u20a0-\u20c0]")
_PADDING = re.compile(r"(?<!\d) +| +(?!\d)")  # Accounting formats pad signs and brackets.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+"
        rf"|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}})"  # Indian grouping: 12,34,567
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_WRAPPED = re.compile(
    r"(\D{0,8}?)([-+−–]? *[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][+-]?\d+)?%?)(\[\d+\]|\D{0,12})"
)
NO_LABEL = re.compile(r"[?.]?|#?n/?a|nan|null", re.I)  # Among words, "none" and "-" may be labels.
DATE_OR_VERSION = re.compile(r"\d+\.(\d\d?|(1[6-9]|2[01])\d\d)|\d+(\.\d+){2,}")


def number_readings(cell: Cell) -> Readings:
    """The cell's value for each decimal mark that fits it."""
    if not isinstance(cell, str):
        return {".": cell, ",": cell}
    if len(cell) > LONGEST_VALUE:
        return {}
    if plain := _PLAIN_NUMBER.fullmatch(cell):  # Nearly every cell, so it is kept quick.
        value, mark = float(cell.replace(",", ".")), plain[1] or plain[2]
        if not mark:
            return {".": value, ",": value}
        if not _MAYBE_THOUSANDS.fullmatch(cell):
            return {mark: value}
        return {mark: value, "." if mark == "," else ",": float(cell.replace(mark, ""))}
    text, is_money = _CURRENCY.subn("", cell.translate(_SPELLINGS), count=1)
    text = _PADDING.sub("", text)
    text = re.sub(r"(?<=\d),--?$", ",0", text)  # A price without cents: 12,-
    text = re.sub(r"(?<=\d)\.--?$|^(\d+)\.$", r"\1", text)  # 12.- and the rank 3. prove no mark.
    if is_money and text == "-":  # How accounting formats write zero.
        text = "0"
    elif text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%")
    readings = {}
    for mark, group in (".,", ",."):
        if _NUMBER[mark].fullmatch(text):
            digits = text.replace(group, "").replace(" ", "").replace("'", "")
            with suppress(ValueError):  # A sign or a mark without digits.
                readings[mark] = float(digits.replace(mark, ".")) / divisor
    return readings


def marks_of(numbers: Iterable[Cell]) -> set[str]:
    """The decimal marks that some of the cells need."""
    return {min(marks) for marks in map(number_readings, numbers) if len(marks) == 1}


def bare(cell: Cell) -> Cell:
    """The number in "3 kg", "70.5*" or "CHF 2.50". Other cells stay, such as the name "Run 3"."""
    match = _WRAPPED.fullmatch(str(cell)[:LONGEST_VALUE])
    if not match or is_value(cell) or not number_readings(number := match[2].strip()):
        return cell
    is_name = number.lstrip("-.").isdigit() and re.search(r"[^\W\d]|#", match[1])
    return cell if is_name else number


def number_inside(cell: Cell) -> Readings:
    return number_readings(bare(cell))


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def is_value(cell: Cell) -> bool:
    readers = number_readings, dates.date_readings, dates.clock_readings, dates.year_span_readings
    return any(read(cell) for read in readers)


def is_gap(cell: Cell) -> bool:
    return isinstance(cell, str) and _GAP.fullmatch(cell) is not None


def sort_of(cell: Cell) -> str:
    """Which sort of value the cell has, or "" for none."""
    if number_readings(cell):
        return "number"
    return "date or time" if is_value(cell) else "wrapped number" if number_inside(cell) else ""


def is_name(cell: Cell) -> bool:
    return any(map(str.isalpha, str(cell))) and not is_gap(cell) and not sort_of(cell)


def has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not is_gap(cell)
