"""Where the course's own files are, and what is in them."""

import json
import re
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
PRIMER = "primer.ipynb"
LEDGER = ".neuron-lessons.json"  # Only a learner's folder has one.
LOCK = ".neuron-lessons.lock"  # Held by whoever updates that folder or adds a tick.
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
LESSONS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"


def files() -> list[str]:
    """What a learner's folder gets, as paths within it."""
    names = [path.relative_to(LESSONS) for path in sorted(LESSONS.rglob("*")) if path.is_file()]
    return [name.as_posix() for name in names if not any(p.startswith(".") for p in name.parts)]


def exercises() -> dict[str, list[str]]:
    """For each notebook, in reading order, its exercises, named as in `one_step.own_loss`."""
    found = {}
    first, *chapters = sorted(LESSONS.glob("[0-9]*.ipynb"))
    for path in [first, *LESSONS.glob(PRIMER), *chapters]:
        cells = json.loads(path.read_bytes())["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        if module := re.search(r"from helpers\.exercises\.(\w+) import", code):
            names = dict.fromkeys(re.findall(r"\b(\w+)\.check\(", code))
            found[path.name] = [f"{module[1]}.{name}" for name in names]
    return found
