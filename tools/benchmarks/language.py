"""Chapter 12's own code: seconds to answer a prompt and to write. It downloads GPT-2 if need be."""

import io
import statistics
import timeit
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import nbformat

from neuron_lessons.launcher import LESSONS

_TEXT = "The river rose in the night, and by morning the lower streets were under water. " * 70
_REPEATS = 5


def _chapter() -> dict[str, Any]:
    """The names that the visible cells define."""
    names: dict[str, Any] = {}
    for cell in nbformat.read(LESSONS / "12_a_real_language_model.ipynb", 4).cells:
        if cell.cell_type == "code" and not cell.metadata.get("jupyter", {}).get("source_hidden"):
            exec(cell.source, names)
    return names


def main() -> None:
    with redirect_stdout(io.StringIO()):
        chapter = _chapter()
        ids = chapter["encode"](_TEXT)
        jobs = {
            f"The next token after {size:,}": partial(chapter["next_scores"], ids[:size])
            for size in (5, 15, 50, 200, 1024)
        }
        jobs["Writing 30 tokens"] = partial(chapter["write"], "The river rose", temperature=0)
        times = {name: timeit.repeat(job, number=1, repeat=_REPEATS) for name, job in jobs.items()}
    print("| GPT-2 | Median seconds |\n|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {statistics.median(seconds):.2f} |")


if __name__ == "__main__":
    main()
