"""Fill a learner's folder and keep it up to date, without ever changing their work."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from neuron_lessons import course
from neuron_lessons.course import LEDGER, LOCK

BACKUP = "backup"
# The fingerprints of the release that kept no ledger. Later ones need no entry here.
_BEFORE_LEDGERS = json.loads(Path(__file__).with_name("first_release.json").read_bytes())
_COPYING_SECONDS = 5
_PATIENCE_SECONDS = 60  # With another start that is updating the same folder.


def fingerprint(name: str, content: bytes) -> str:
    """The same for a file and its copy, also after a notebook has been run and saved."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
            # Shift+Enter in the last cell adds an empty one.
            content = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def fresh_copy(name: str) -> bytes:
    """A file of the course. A notebook's outputs would give its predictions away, so they go."""
    content = (course.LESSONS / name).read_bytes()
    if not name.endswith(".ipynb"):
        return content
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            pictures = [o for o in cell["outputs"] if "image/png" in o.get("data", {})]
            cell.update(outputs=pictures if name == course.FIRST_LESSON else [])
            cell.update(execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


class Folder:
    """A learner's folder. Its ledger lists the versions of each file that the folder was given."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stopped_at = course.FIRST_LESSON  # Known after `update`.
        self._given: dict[str, list[str]] = {}
        self._beside: dict[str, str] = {}  # Where an edited file's newer version was put.

    def update(self, newer: bool = False) -> dict[str, list[str]]:
        """Bring in the course's files. Return their names under what became of them.

        With `newer`, an edited file gets the course's newer version beside it.
        """
        outcomes: dict[str, list[str]] = defaultdict(list)
        if self.path == course.LESSONS:
            self._read_ledger()
            return outcomes
        # Two starts at once would move each other's new files over the backups.
        with _noting_failure(LOCK, outcomes), FileLock(self.path / LOCK, _PATIENCE_SECONDS):
            self._read_ledger()
            for name in course.files():
                with _noting_failure(name, outcomes):
                    outcome, shown = self._update(name, newer)
                    outcomes[outcome].append(shown)
        return outcomes

    def _read_ledger(self) -> None:
        try:
            ledger = json.loads((self.path / LEDGER).read_bytes())
            self._given = {name: list(versions) for name, versions in ledger["given"].items()}
            self._beside = {name: str(copy) for name, copy in ledger.get("beside", {}).items()}
            self.stopped_at = str(ledger["stopped_at"])
            last_copied = (self.path / LEDGER).stat().st_mtime
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            # Without a ledger more files count as edited, which loses nothing.
            last_copied = min(self._saved().values(), default=0) + _COPYING_SECONDS
        saved = self._saved()
        # A run that was cut short may have left a copy that is newer than the ledger.
        worked_on = [n for n in saved if saved[n] > last_copied and not self._is_fresh(n)]
        if worked_on:
            self.stopped_at = max(worked_on, key=saved.__getitem__)
        elif self.stopped_at not in saved:
            self.stopped_at = course.FIRST_LESSON

    def _write_ledger(self) -> None:
        files = {"given": self._given, "beside": self._beside}
        ledger = {"format": 1, "stopped_at": self.stopped_at, **files}
        _write(self.path / LEDGER, json.dumps(ledger, indent=1).encode())

    def _update(self, name: str, newer: bool) -> tuple[str, str]:
        path, content = self.path / name, fresh_copy(name)
        today, given = fingerprint(name, content), self._given.get(name, [])
        released = _BEFORE_LEDGERS.get(name)
        if not os.path.lexists(path):
            _write(path, content)
            outcome = "added"
        elif (theirs := _fingerprint_of(path)) == today:
            if today in given and name not in self._beside:
                return "current", name
            outcome = "current"
        elif theirs in [*given, released] and not path.is_symlink():
            _write(path, content, keep_as=_free(self.path / BACKUP / name))
            outcome = "updated"
        elif today in (given or [released]) and not (newer and self._newer_is_gone(name)):
            return "edited", name
        elif not newer:
            return "outdated", name
        else:
            path = _free(path.with_stem(f"{path.stem}-new"), unless=today)
            if not os.path.lexists(path):
                _write(path, content)
            outcome = "beside"
        shown = path.relative_to(self.path).as_posix()
        self._given[name] = list(dict.fromkeys([*given, today]))
        if outcome == "beside":
            self._beside[name] = shown
        else:
            self._beside.pop(name, None)
        self._write_ledger()
        return outcome, shown

    def _newer_is_gone(self, name: str) -> bool:
        return name in self._beside and not os.path.lexists(self.path / self._beside[name])

    def _is_fresh(self, name: str) -> bool:
        with suppress(OSError):
            return fresh_copy(name) == (self.path / name).read_bytes()
        return False

    def _saved(self) -> dict[str, float]:
        with suppress(OSError):
            notebooks = filter(Path.is_file, self.path.glob("[!.]*.ipynb"))
            return {path.name: path.stat().st_mtime for path in notebooks}
        return {}


@contextmanager
def _noting_failure(name: str, outcomes: dict[str, list[str]]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        outcomes["failed"].append(f"{name} ({error.strerror or error})")


def _fingerprint_of(path: Path) -> str:
    return fingerprint(path.name, path.read_bytes()) if path.is_file() else ""


def _free(path: Path, unless: str | None = None) -> Path:
    """For a.csv, the first of a.csv, a-2.csv and so on that is free, or holds version `unless`."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(p for p in names if not os.path.lexists(p) or _fingerprint_of(p) == unless)


def _write(path: Path, content: bytes, keep_as: Path | None = None) -> None:
    """Wherever this is cut short, the old file is whole, and no part of the new one is in sight."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if keep_as:
            keep_as.parent.mkdir(parents=True, exist_ok=True)
            # Not shutil.move: if Windows holds the file open, that leaves a copy at every try.
            path.rename(keep_as)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
