"""The progress of one learner or of a class, as a table. Only their progress files are read."""

import calendar
import csv
import io
import os
import re
from collections.abc import Iterable
from pathlib import Path

from neuron_lessons import course, progress
from neuron_lessons.progress import Progress

OTHERS = "other"  # The heading for exercises that are not in today's chapters.
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "sept"])
_NOT_TEXT = re.compile(rf"[\W\d]|(true|false)$|({_MONTHS})\W*\d", re.IGNORECASE)


def read_class(places: Iterable[Path]) -> dict[str, Progress]:
    """Each place is a learner's folder or progress file. What tells them apart is the name."""
    paths = list(dict.fromkeys(Path(os.path.abspath(place)) for place in places))  # noqa: PTH100
    paths = [path.parent if path.name == progress.FILE else path for path in paths]
    parts = [Path(str(path).removesuffix(".jsonl")).parts for path in paths]
    for end, rest in [(0, slice(1, None)), (-1, slice(-1))]:
        while min(map(len, parts)) > 1 and len({each[end] for each in parts}) == 1:
            parts = [each[rest] for each in parts]
    names = ["/".join(each) for each in parts]
    if len(set(names)) < len(names):
        names = list(map(str, paths))
    return dict(zip(names, map(_read, paths), strict=True))


def _read(place: Path) -> Progress:
    try:
        if place.is_file():
            return progress.read(place)
        if progress.is_lessons(place) or (place / progress.FILE).exists():
            return progress.read(place / progress.FILE)
        return Progress(trouble=f"{place} {'holds no lessons' if place.exists() else 'is missing'}")
    except OSError as error:
        return Progress(trouble=f"{place} cannot be read ({error.strerror})")


def columns(learners: Iterable[Progress]) -> dict[str, list[str]]:
    """The exercises of each chapter's file, then any others that these learners have tried."""
    chapters = course.exercises()
    others = {name for each in learners for name in each.passed}.difference(*chapters.values())
    return chapters | ({OTHERS: sorted(others)} if others else {})


def heading(chapter: str) -> str:
    """A chapter's number, or else the name: "3", "primer", "other"."""
    label = Path(chapter).stem.partition("_")[0]
    return str(int(label)) if label.isdigit() else label


def title(chapter: str) -> str:
    """As in "Chapter 3" and "Primer"."""
    label = heading(chapter)
    return f"Chapter {label}" if label.isdigit() else label.capitalize()


def _state(learner: Progress, exercise: str) -> str:
    if exercise in learner.passed:
        return "passed" if learner.passed[exercise] else "tried"
    return "unknown" if learner.trouble else ""


def printable(text: str) -> str:
    """Names come from learners, and must not steer a terminal or break a row."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def as_text(learners: dict[str, Progress]) -> str:
    """A row for each learner, a column for each chapter, a mark for each exercise."""
    marks = {"passed": "#", "tried": "o", "": ".", "unknown": "?"}
    chapters = columns(learners.values())
    rows = [["Chapter", *map(heading, chapters), "Passed"]]
    total = sum(map(len, chapters.values()))
    for name, learner in learners.items():
        ticks = ["".join(marks[_state(learner, e)] for e in each) for each in chapters.values()]
        rows.append([printable(name), *ticks, f"{sum(learner.passed.values())} of {total}"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += ["", "# passed   o tried   . not tried   ? unknown"]
    if OTHERS in chapters:
        lines.append(printable(f"{OTHERS}: {', '.join(chapters[OTHERS])}"))
    return "\n".join(lines)


def as_csv(learners: dict[str, Progress]) -> bytes:
    """A column for each exercise, headed as in "1.2 own_loss"."""
    titles = {
        name: name if file == OTHERS else f"{heading(file)}.{number} {name.partition('.')[2]}"
        for file, names in columns(learners.values()).items()
        for number, name in enumerate(names, 1)
    }
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["learner", "passed", *(t if t != n else _text(t) for n, t in titles.items())])
    for name, learner in learners.items():
        states = [_state(learner, exercise) for exercise in titles]
        writer.writerow([_text(name), states.count("passed"), *states])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents.


def _text(name: str) -> str:
    text = printable(name)
    return f"'{text}" if _NOT_TEXT.match(text) else text
