"""The file in a learner's folder that says which exercises were tried and passed.

Each line is one JSON object, and lines are only ever added. So two kernels cannot undo each other's
entries, a pass stays a pass, and damage costs only the lines that it hits.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from filelock import FileLock

from neuron_lessons import course

FILE = "progress.jsonl"
FORMAT = 1
_PATIENCE_SECONDS = 10
_LARGEST = 1_000_000  # Bytes. The whole course takes under 10,000.
# What shows a learner's folder, the surer sign first: backup/ may hold a first page too.
_SIGNS = (course.LEDGER, course.FIRST_LESSON)


@dataclass
class Progress:
    passed: dict[str, bool] = field(default_factory=dict)  # Of each exercise that was tried.
    trouble: str = ""  # Why that may not be all.


def is_lessons(folder: Path) -> bool:
    return any((folder / name).exists() for name in _SIGNS)


def file_here() -> Path | None:
    """The file of the learner's folder in which this process works. The course's own has none."""
    with suppress(OSError):
        here = Path.cwd()
        for sign, folder in product(_SIGNS, [here, *here.parents]):
            if (folder / sign).exists():
                return None if folder == course.LESSONS else folder / FILE
    return None


def read(path: Path) -> Progress:
    try:
        if not path.exists():
            return Progress()
        if not path.is_file() or path.stat().st_size > _LARGEST:
            return Progress(trouble=f"{path.name} is not a progress file of at most 1 MB")
        lines = path.read_bytes().decode("utf-8-sig", "replace").splitlines()
    except OSError as error:
        return Progress(trouble=f"{path.name} cannot be read ({error.strerror})")
    progress = Progress()
    for number, line in enumerate(lines, 1):
        entry = None
        with suppress(ValueError, RecursionError):
            entry = json.loads(line)
        match entry:
            case {"format": int(version)} if version > FORMAT:
                progress.trouble = f"line {number} of {path.name} needs a newer Neuron Lessons"
            case {"format": 1, "exercise": str(name), "passed": bool(passed)}:
                progress.passed[name] = passed or progress.passed.get(name, False)
            case _ if line.strip() and not progress.trouble:
                progress.trouble = f"line {number} of {path.name} is damaged"
    return progress


def record(path: Path, exercise: str, passed: bool) -> bool:
    """Add an attempt, if it is news and the file takes it. Has the exercise ever been passed?"""
    before = read(path).passed.get(exercise)
    if before is None or (passed and not before):
        line = json.dumps({"format": FORMAT, "exercise": exercise, "passed": passed})
        # On Windows, two processes that append at once can write over each other.
        lock = FileLock(path.with_name(course.LOCK), _PATIENCE_SECONDS)
        with suppress(OSError), lock, path.open("a+b", buffering=0) as file:
            file.seek(max(0, file.tell() - 1))
            if file.read(1) not in (b"", b"\n"):  # The last line was cut short.
                line = "\n" + line
            file.write(line.encode() + b"\n")
    return passed or bool(before)
