"""Note each check in the learner's folder, and show the ticks."""

import html
import sys
from dataclasses import dataclass

from neuron_lessons import progress, register

_MARKS = {True: "✔ passed", False: "○ tried", None: "not tried"}


def course_name(exercise: object) -> str:
    """A course exercise's module and variable, as in "one_step.own_loss". Renaming loses ticks."""
    for path, module in list(sys.modules.items()):
        package, _, chapter = path.rpartition(".")
        if package == __package__:
            for name, value in vars(module).items():
                if value is exercise:
                    return f"{chapter}.{name}"
    return ""


def record(name: str, passed: bool) -> bool:
    """Has the exercise been passed, now or before?"""
    file = progress.file_here()
    return progress.record(file, name, passed) if name and file else passed


@dataclass(frozen=True, repr=False)
class Ticks:
    summary: str
    table: str = ""

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.summary)}</p>{self.table}"


def my_progress() -> Ticks:
    """The exercises that you have tried and passed in this folder."""
    if not (file := progress.file_here()):
        return Ticks("Your ticks appear here in your own copy of the lessons.")
    mine = progress.read(file)
    chapters, rows = register.columns([mine]), ""
    for chapter, names in chapters.items():
        if chapter == register.OTHERS:
            title, labels = "Others", [html.escape(register.printable(name)) for name in names]
        else:
            title = f'<a href="{chapter}">{register.title(chapter)}</a>'
            labels = [f"{number}." for number in range(1, len(names) + 1)]
        cells = [title]
        for label, passed in zip(labels, map(mine.passed.get, names), strict=True):
            tag = "b" if passed else "span"
            cells.append(f"<{tag}>{label} {_MARKS[passed]}</{tag}>")
        rows += "<tr>" + "".join(f'<td style="text-align:left">{c}</td>' for c in cells) + "</tr>"
    total = sum(map(len, chapters.values()))
    summary = f"You have passed {sum(mine.passed.values())} of {total} exercises."
    if mine.trouble:
        summary += f" Some ticks may be missing: {mine.trouble}."
    return Ticks(summary, f"<table>{rows}</table>")
