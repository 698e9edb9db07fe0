"""An exercise as HTML, and the table of a visitor's ticks. static/exercises.js gives them life."""

import json
from html import escape
from pathlib import Path
from typing import Any

from neuron_lessons import progress
from tools.website import WORK

Exercise = dict[str, Any]  # An entry of exercises.json; see panels/exercises.py.
_PLAIN_TYPING = 'autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false"'


def exercises_of(chapter: Path) -> list[Exercise]:
    return json.loads((WORK / "panels" / chapter.stem / "exercises.json").read_text())


def box(exercise: Exercise, number: int) -> str:
    name, stub = escape(exercise["name"]), escape(exercise["stub"])
    label = f"Your answer to exercise {number}"
    return (
        f'<div class="neuron-exercise" id="{name}">'
        f'<textarea aria-label="{label}" rows="{len(stub.splitlines()) + 1}" wrap="off" '
        f"{_PLAIN_TYPING}>{stub}</textarea>"
        '<div class="neuron-buttons"><button type="button" name="check">Check</button>'
        '<button type="button" name="indent" title="Ctrl+]">Indent</button>'
        '<button type="button" name="outdent" title="Ctrl+[">Outdent</button>'
        '<button type="button" name="again">Start again</button>'
        '<span class="neuron-tick"></span></div>'
        '<pre class="neuron-printed" tabindex="0" aria-label="What your code printed" hidden></pre>'
        '<div class="neuron-verdict" role="status"></div>'
        f'<div class="neuron-help">{exercise["help"]}</div></div>'
    )


def needs_the_course(exercise: Exercise) -> str:
    return (
        f'<div id="{escape(exercise["name"])}"><p class="neuron-note">This exercise needs the '
        '<a href="../index.html#train-your-own">installed course</a>, which has Keras.</p>'
        f'<div class="neuron-help">{exercise["help"]}</div></div>'
    )


def ticks(chapters: dict[tuple[str, str], list[Exercise]], root: str) -> str:
    """A chapter's key is its name and its title. `root` leads from the page to the site's top."""
    rows = ""
    for (chapter, title), exercises in chapters.items():
        cells = ""
        for number, each in enumerate(exercises, 1):
            address = escape(f"{root}notebooks/{chapter}.html#{each['name']}")
            state = f'<span data-tick="{escape(each["name"])}">not tried</span>'
            if each["obstacle"]:
                state = "<em>installed course</em>"
            cells += f'<a href="{address}">{number}.&nbsp;{state}</a> '
        if cells:
            rows += f"<dt>{escape(title)}</dt><dd>{cells}</dd>"
    return (
        f'<div class="neuron-ticks" data-file="{progress.FILE}" data-format="{progress.FORMAT}">'
        f'<p role="status"></p><dl>{rows}</dl><div class="neuron-buttons">'
        f'<button type="button" name="download">Download {progress.FILE}</button>'
        '<button type="button" name="forget">Forget my answers and ticks</button></div></div>'
    )
