"""Cells that hold a date, in days since 1970, or a time of day, in hours."""

import re
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache, partial
from itertools import product

from babel.dates import get_month_names

Cell = str | float  # A workbook's numbers are never text, so they are never ambiguous.
Readings = dict[str, float]

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("DMY", "MDY", "YMD")
EPOCH = date(1970, 1, 1)
LONGEST_VALUE = 80  # Longer cells are prose; this also bounds the patterns' work.
CENTURY = 36525  # Days from any day of 1901 to 1999 to the same day a hundred years on.

# Loggers leave out zeros, as in 10:6:0. Without seconds, 3:1 is likelier a score.
_TIME = r"(\d{1,3}):([0-5]\d|\d(?=:))(?::([0-5]?\d(?:[.,]\d+)?)|([.,]\d+))?\s?([AP]M)?"
_CLOCK = re.compile(_TIME, re.I)
_CLOCK_AFTER_DAY = re.compile(rf"(?:T|,? ){_TIME} ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?$", re.I)
_DOTTED_CLOCK = re.compile(r"^([01]\d|2[0-3])\.(\d\d)\.(?=\d\d$)")
_YEAR_SPAN = re.compile(r"([12]\d{3})[-–/](\d\d|\d{4})")
_PARTS = {
    "Y": r"(?P<year>\d{4}|\d\d)",
    "C": r"(?P<year>(?:1[6-9]|2[01])\d\d)",  # Where little else says that this is a date.
    "y": r"(?P<year>\d\d)",
    "M": r"(?P<month>\d\d?)",
    "m": r"(?P<month>\d\d)",
    "N": r"(?P<name>[^\W\d]{3,12})\.?",
    "D": r"(?P<day>\d\d?)",
    "d": r"(?P<day>\d\d)",
    "Q": r"[QT](?P<quarter>[1-4])",
    "h": r"(?P<hour>[01]\d|2[0-4])",
    "i": r"(?P<minute>[0-5]\d)(?P<second>[0-5]\d)?",
    "_": r"[-/.] ?",
    "+": r"[-/M]",  # Statistical offices write 2024M01.
}


def _spelling(parts: str) -> re.Pattern[str]:
    return re.compile("".join(_PARTS.get(part, part) for part in parts))


_BY_ORDER = {"DMY": _spelling("D_M_Y"), "MDY": _spelling("M_D_Y"), "YMD": _spelling("y_M_D")}
_IN_ANY_ORDER = [
    _spelling(parts)
    for parts in ("(?=[0-9]{4})Y_M_D", "C+m", "M[-/]C", "C[- ]?Q", "Q[-/ ]C")
    + (r"D\.?[-/ ]?N[-/ ]?Y", "N[- ]D,? Y", "N[-/ ]Y", "C[- ]N", "C年M月(?:D日)?")
]
# These are numbers too, so only a whole column can show that they are dates.
LONG_STAMP = _spelling("(?=1[89]|20)Cmd(?:hi)?")
MONTH_DOT_YEAR = _spelling(r"M\.C")
STAMPS = [LONG_STAMP, MONTH_DOT_YEAR, *map(_spelling, (r"C\.?m", "(?=19|20)Cmdh", "ymd"))]
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
_LANGUAGES = "en de fr es it pt nl sv da nb pl cs tr ru"


@cache
def _months(language: str) -> dict[str, int]:
    months = {"mrz": 3, "sept": 9}  # Spreadsheets write these; the Unicode locale data do not.
    for width, context in product(("wide", "abbreviated"), ("format", "stand-alone")):
        names = get_month_names(width, context, language)  # type: ignore[arg-type]
        months |= {name.lower().rstrip("."): number for number, name in names.items()}
    return months


def _month_number(name: str, cell: str) -> int:
    # "Set 12" is likelier a label than an Italian September.
    languages = _LANGUAGES.split()[: 2 if re.fullmatch(r"\w+ \d\d", cell) else None]
    known = (_months(language).get(name.lower()) for language in languages)
    return next(filter(None, known), 0)


def _spelled_readings(spelling: re.Pattern[str], text: str) -> Readings:
    """The date in a cell of that spelling, which holds in every order."""
    if match := spelling.fullmatch(text.removesuffix(".0")):
        parts = {name: part for name, part in match.groupdict().items() if part}
        month = _month_number(parts.pop("name"), match[0]) if "name" in parts else None
        number = {name: int(part) for name, part in parts.items()}
        if month is None:
            month = number["month"] if "month" in number else 3 * number["quarter"] - 2
        year = number["year"] if len(parts["year"]) == 4 else 1950 + (number["year"] - 50) % 100
        seconds = sum(number.get(name, 0) * worth for name, worth in _SECONDS.items())
        with suppress(ValueError):  # No such day.
            day = (date(year, month, number.get("day", 1)) - EPOCH).days
            return dict.fromkeys(DATE_ORDERS, day + seconds / 86400)
    return {}


@lru_cache(maxsize=1024)  # A logger repeats the same day on many rows.
def _day_readings(text: str) -> Readings:
    text = re.sub(r"^[^\W\d]{2,10}\.?, (?=.{8})", "", text)  # A day of the week.
    for spelling in _IN_ANY_ORDER:
        if readings := _spelled_readings(spelling, text):
            return readings
    orders = {order: _spelled_readings(spelling, text) for order, spelling in _BY_ORDER.items()}
    if re.search(r"\. ?\d{4}", text):  # Nobody writes the month first with dots.
        del orders["MDY"]
    return {order: readings[order] for order, readings in orders.items() if readings}


def date_readings(cell: Cell, stamp: re.Pattern[str] | None = None) -> Readings:
    """The cell's days since 1970 for each order of day, month and year that fits it."""
    if len(cell := str(cell)) > LONGEST_VALUE:
        return {}
    read_day = partial(_spelled_readings, stamp) if stamp else _day_readings
    if not (clock := _CLOCK_AFTER_DAY.search(cell)):
        return read_day(cell)
    sign, zone_hours, zone_minutes = clock.groups("0")[-3:]
    seconds = _seconds(clock)
    zone = int(sign + zone_hours) * 3600 + int(sign + zone_minutes) * 60
    days = read_day(cell[: clock.start()].rstrip(", ")) if seconds < 25 * 3600 else {}
    return {order: day + (seconds - zone) / 86400 for order, day in days.items()}


def _seconds(clock: re.Match[str]) -> float:
    hour, minute, second, fraction, half = clock.groups("")[:5]
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    minutes = float(minute + fraction.replace(",", "."))
    return (hours * 60 + minutes) * 60 + float(second.replace(",", ".") or 0)


def with_colons(cell: Cell) -> str:
    """18.30.00 as 18:30:00. Other cells stay."""
    return _DOTTED_CLOCK.sub(r"\1:\2:", str(cell))


def clock_readings(cell: Cell) -> Readings:
    clock = _CLOCK.fullmatch(with_colons(cell))
    return dict.fromkeys(DECIMAL_MARKS, _seconds(clock) / 3600) if clock else {}


def year_span_readings(cell: Cell) -> Readings:
    """The first year of a season or school year, such as 2019-20."""
    span = _YEAR_SPAN.fullmatch(str(cell))
    if span and str(int(span[1]) + 1).endswith(span[2]):
        return dict.fromkeys(DECIMAL_MARKS, int(span[1]))
    return {}
