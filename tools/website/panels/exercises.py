"""Pack each exercise of a chapter for the browser, with the names that the chapter has by then."""

import ast
import gzip
import json
import pickle
import re
from pathlib import Path
from typing import Any

from helpers.exercises import Exercise
from helpers.exercises._ticks import course_name
from helpers.sliders.names import globals_read
from tools.website.in_browser.answers import Task, check
from tools.website.panels.parcel import pack

_LARGEST_PARCEL = 20_000_000  # Bytes.
# A name that neither the stub nor the solution reads comes along only if it is small.
_LARGEST_NAME, _LARGEST_COMPRESSED_NAME = 1_000_000, 30_000
_NOT_FOR_THE_LEARNER = re.compile(r"_.*|my_.*|In|Out|exit|quit|get_ipython|open")


def _parts(source: str, names: dict[str, Any]) -> tuple[str, str, str] | None:
    """The stub, the exercise's variable and the call, if the cell ends in an exercise's check."""
    statements = ast.parse(source).body
    match statements[-1:]:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name(variable), "check")))] if isinstance(
            names.get(variable), Exercise
        ):
            lines = source.splitlines()[: statements[-1].lineno - 1]
        case _:
            return None
    for each in reversed(statements):
        if isinstance(each, ast.Import | ast.ImportFrom):
            del lines[each.lineno - 1 : each.end_lineno]
    return "\n".join(lines).strip(), variable, ast.unparse(statements[-1])


def _travels_light(value: Any, words: set[str]) -> bool:
    try:
        parcel = pack(value, {}, words, _LARGEST_NAME)
        pickle.loads(parcel)
    except Exception:  # A chapter's names hold anything: threads, widgets, a language model.
        return False
    return len(gzip.compress(parcel)) <= _LARGEST_COMPRESSED_NAME


def _task(
    variable: str, call: str, names: dict[str, Any], needed: set[str], words: set[str]
) -> Task:
    task = Task(variable, names[variable].judge, call, {}, set())
    for name, value in names.items():
        if _NOT_FOR_THE_LEARNER.fullmatch(name) or isinstance(value, Exercise):
            continue
        if name in needed or _travels_light(value, words):
            task.names[name] = value
        else:
            task.left_out.add(name)
    return task


class Collector:
    def __init__(self) -> None:
        self._found: list[tuple[dict[str, Any], bytes]] = []
        self._words: set[str] = set()  # The attributes that a learner has met are among these.

    def after(self, cell: Any, names: dict[str, Any]) -> None:
        """Call this when the cell has run. Later cells may change the names."""
        self._words.update(re.findall(r"\w+", cell.source))
        if not (parts := _parts(cell.source, names)):
            return
        stub, variable, call = parts
        exercise = names[variable]
        solution = exercise.solution().text
        about = {"name": course_name(exercise) or exercise.name or variable, "cell": cell.id}
        about |= {"stub": stub, "call": call, "help": exercise.help_html()}
        about["solution"] = solution if exercise.solve else None
        needed = globals_read(compile(f"{stub}\n{solution}\n{call}", "exercise", "exec"))
        words = self._words.union(re.findall(r"\w+", " ".join([solution, *exercise.hints])))
        try:
            parcel = pack(_task(variable, call, names, needed, words), {}, words, _LARGEST_PARCEL)
            pickle.loads(parcel)
        except Exception as error:
            parcel, about["obstacle"] = b"", f"Its helpers cannot run in a browser ({error})."
        self._found.append((about, parcel))

    def write(self, folder: Path) -> None:
        """exercises.json, and a parcel for each exercise that is live. Call it beside data/."""
        for about, parcel in self._found:
            if parcel:
                about["obstacle"] = _obstacle(parcel, about["solution"])
            if not about["obstacle"]:
                packed = gzip.compress(parcel, mtime=0)
                (folder / f"answer-{about['name']}.bin").write_bytes(packed)
        (folder / "exercises.json").write_text(json.dumps([about for about, _ in self._found]))


def _obstacle(parcel: bytes, solution: str | None) -> str:
    """What keeps the solution from passing in a browser, if anything does."""
    if not solution:
        return ""
    said = json.loads(check(parcel, solution))
    return "" if said["status"] == "Right" else said["text"]
