"""What a cell means: a number, a date, a gap or a word.

A cell has a reading for each convention that fits it: 1,234 has one for each decimal mark, and
01/02/2024 one for each date order. The rest of its column settles which is meant.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

import numpy as np

Cell = str | float  # A workbook's numbers are never text, so they are never ambiguous.
Readings = dict[str, float]

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("DMY", "MDY", "YMD")
EPOCH = date(1970, 1, 1)

_GAP = re.compile(r"[\W_]*|n\.?/?a\.?|nan|null|none|missing|[+-]?inf(inity)?|#[A-Z/0]+[!?]?", re.I)
_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+(?:([.,])\d+)?|([.,])\d+)(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = str.maketrans("−–－．，’\u00a0\u202f\u2009", "---.,'   ")
_CURRENCY = re.compile(r" ?[$€£¥₹] ?")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+"
        rf"|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}})"  # Indian grouping: 12,34,567
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_CLOCK = re.compile(
    r"(?:T|,? +)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s?([AP]M)?"
    r" ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?$",
    re.I,
)
_DAY = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})")
_MONTH = re.compile(r"((?:1[6-9]|2[01])\d\d)[-/](\d\d)")
_NAMED_DAY = re.compile(r"(?:(\d\d?)\.?[- ])?([a-z]{3,9})\.?[- ](?:(\d\d?),? )?(\d{4}|\d\d)", re.I)
_PACKED_DAY = re.compile(r"((?:1[89]|20)\d\d)(\d\d)(\d\d)")
_MONTH_NAMES = "january february march april may june july august september october november"
_MONTHS = {
    name[:length]: number
    for number, name in enumerate([*_MONTH_NAMES.split(), "december"], start=1)
    for length in (3, 4, None)
}
_LONGEST_VALUE = 80  # Longer cells are prose; this also bounds the patterns' work.


def number_readings(cell: Cell) -> Readings:
    """The cell's value for each decimal mark that fits it."""
    if not isinstance(cell, str):
        return {".": cell, ",": cell}
    if len(cell) > _LONGEST_VALUE:
        return {}
    if plain := _PLAIN_NUMBER.fullmatch(cell):  # Nearly every cell, so it is kept quick.
        value, mark = float(cell.replace(",", ".")), plain[1] or plain[2]
        if not mark:
            return {".": value, ",": value}
        if not _MAYBE_THOUSANDS.fullmatch(cell):
            return {mark: value}
        return {mark: value, "." if mark == "," else ",": float(cell.replace(mark, ""))}
    text = _CURRENCY.sub("", cell.translate(_SPELLINGS), count=1)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    readings = {}
    for mark, group in (".,", ",."):
        if _NUMBER[mark].fullmatch(text):
            digits = text.replace(group, "").replace(" ", "").replace("'", "")
            with suppress(ValueError):  # A sign or a mark without digits.
                readings[mark] = float(digits.replace(mark, ".")) / divisor
    return readings


def date_readings(cell: Cell) -> Readings:
    """The cell's days since 1970 for each order of day, month and year that fits it."""
    if not isinstance(cell, str) or len(cell) > _LONGEST_VALUE:
        return {}
    if not (clock := _CLOCK.search(cell)):
        return _day_readings(cell)
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    zone = int(sign + zone_hours) * 60 + int(sign + (zone_minutes or "0")) if sign else 0
    fraction = ((hours * 60 + int(minute) - zone) * 60 + float(second or 0)) / 86400
    days = _day_readings(cell[: clock.start()]) if hours <= 24 else {}
    return {order: day + fraction for order, day in days.items()}


def packed_date_readings(cell: Cell) -> Readings:
    """The reading of a date written like 19580329."""
    packed = _PACKED_DAY.fullmatch(str(cell).removesuffix(".0"))
    return _real_days({"YMD": packed.groups()}) if packed else {}


@lru_cache(maxsize=1024)  # A logger repeats the same day on many rows.
def _day_readings(text: str) -> Readings:
    if match := _DAY.fullmatch(text):
        first, mark, middle, last = match.groups()
        if len(first) == 4:
            return _real_days(dict.fromkeys(DATE_ORDERS, (first, middle, last)))
        orders = {"DMY": (last, middle, first), "MDY": (last, first, middle)}
        if mark == "." and len(last) == 4:  # Nobody writes the month first with dots.
            del orders["MDY"]
        return _real_days(orders | ({"YMD": (first, middle, last)} if len(last) < 3 else {}))
    if match := _MONTH.fullmatch(text):
        return _real_days(dict.fromkeys(DATE_ORDERS, (match[1], match[2], "1")))
    if (match := _NAMED_DAY.fullmatch(text)) and (month := _MONTHS.get(match[2].lower())):
        day, year = match[1] or match[3], match[4]
        if day or len(year) == 4:  # Jan-24 may be a day or a month.
            return _real_days(dict.fromkeys(DATE_ORDERS, (year, str(month), day or "1")))
    return {}


def _real_days(candidates: Mapping[str, Sequence[str]]) -> Readings:
    readings: Readings = {}
    for order, (year, month, day) in candidates.items():
        if len(year) in (2, 4):
            full_year = int(year) if len(year) == 4 else 1950 + (int(year) - 50) % 100
            with suppress(ValueError):  # No such day.
                readings[order] = (date(full_year, int(month), int(day)) - EPOCH).days
    return readings


def is_value(cell: Cell) -> bool:
    return bool(number_readings(cell) or date_readings(cell))


def is_gap(cell: Cell) -> bool:
    return isinstance(cell, str) and _GAP.fullmatch(cell) is not None


def is_word(cell: Cell) -> bool:
    return not is_gap(cell) and not is_value(cell)


def read_column(
    cells: Sequence[Cell],
    readings_of: Callable[[Cell], Readings],
    settle: Callable[[int, set[str]], str],
) -> np.ndarray:
    """The cells' values, NaN where there is none.

    If some cell has several readings, `settle` gets its index and the conventions that fit the
    whole column, and returns the one to use.
    """
    values = np.full(len(cells), np.nan)
    fitting = {*DECIMAL_MARKS, *DATE_ORDERS}
    doubtful = []
    for index, cell in enumerate(cells):
        if readings := readings_of(cell):
            fitting.intersection_update(readings)
            if len(distinct := set(readings.values())) > 1:
                doubtful.append(index)
            else:
                values[index] = distinct.pop()
    if doubtful:
        convention = settle(doubtful[0], fitting)
        values[doubtful] = [readings_of(cells[i]).get(convention, np.nan) for i in doubtful]
    return values
