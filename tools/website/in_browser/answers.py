"""Run what a visitor has typed into an exercise's box, and put it before the exercise's judge."""

import builtins
import io
import json
import linecache
import pickle
import sys
import warnings
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from helpers.exercises._judging import Judge, Status, Wrong, verdict, verdict_after

_FILE = "your answer"
_IMPORTABLE = {*sys.stdlib_module_names, "numpy"}
_MOST_PRINTED = 5000  # Characters.
_ON_A_PAGE = {
    " and run the cell": " and press Check",
    ", or run the cell that defines it and then run this cell again": "",
}


@dataclass
class Task:
    """An exercise as the build packs it."""

    variable: str
    judge: Judge
    call: str  # The last line of its cell, as in `tent.check(my_w, my_b, my_s_level)`.
    names: dict[str, Any]
    left_out: set[str]


class _Names(dict[str, Any]):
    """The globals of the visitor's code."""

    def __init__(self, task: Task) -> None:
        super().__init__(task.names, __name__="__main__")
        self["__builtins__"] = vars(builtins) | {"__import__": self._import}
        self[task.variable] = SimpleNamespace(check=lambda *answer: verdict(task.judge, answer))
        self._left_out = task.left_out

    def __missing__(self, name: str) -> None:
        if name in self._left_out:
            raise Wrong(f"{name} is only in the installed course. This exercise does not need it.")
        raise KeyError(name)

    def _import(self, name: str, *more: Any) -> Any:
        package = name.partition(".")[0]
        if package == "helpers":  # What the chapter has imported from there is among its names.
            return SimpleNamespace(**self)
        if package not in _IMPORTABLE:
            raise Wrong(f"{package} cannot run in a browser. This page has only Python and NumPy.")
        return __import__(name, *more)


class _Printed(io.StringIO):
    """Keeps the beginning, so that a loop that prints cannot fill the memory."""

    def write(self, text: str) -> int:
        if self.tell() < _MOST_PRINTED:
            super().write(text[: _MOST_PRINTED - self.tell()])
            if self.tell() == _MOST_PRINTED:
                super().write("\n[The rest is left out.]")
        return len(text)


def _unreadable(error: SyntaxError) -> str:
    fault = "Python cannot read"
    if isinstance(error, IndentationError):
        fault = "The indentation is wrong in"
    line = f" The line is: {error.text.strip()}" if error.text and error.text.strip() else ""
    return f"{fault} line {error.lineno or 1} ({error.msg}).{line}"


def _run(task: Task, code: str) -> tuple[Status, str]:
    linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
    names = _Names(task)
    try:
        exec(compile(code, _FILE, "exec"), names)
        return eval(task.call, names)
    except SyntaxError as error:
        return "Not yet", _unreadable(error)
    except (SystemExit, KeyboardInterrupt):
        return "Not yet", "The code ends the program before your answer can be checked."
    except Exception as error:
        return verdict_after(error)


def check(parcel: bytes, code: str, *labs: Any) -> str:
    """`labs` has the name and the pickle of each lab in turn. Every check starts afresh."""
    task, printed = pickle.loads(parcel), _Printed()
    task.names |= dict(zip(labs[::2], map(pickle.loads, labs[1::2]), strict=True))
    # Changing the filters makes Python forget which warnings it has shown already.
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        status, text = _run(task, code)
    for in_jupyter, on_a_page in _ON_A_PAGE.items():
        text = text.replace(in_jupyter, on_a_page)
    return json.dumps({"status": status, "text": text, "printed": printed.getvalue()})


def add_data(archive: bytes) -> None:
    """Judges read data/ as they do beside a notebook."""
    zipfile.ZipFile(io.BytesIO(archive)).extractall()
