"""Run a commit's notebooks and doc examples on today's helpers: `python -m tools.released COMMIT`.

Learners keep their copies of a release, so those must go on working, also with today's solutions
pasted in: a solution may call a function of the learner's own copy.
"""

import argparse
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

ROOT = Path(__file__).resolve().parent.parent
_A_READERS_OWN_FILE = "Year,Flow\n1871,1120\n1872,1160\n1873,963\n"  # The manual reads one.
# What a page asks its reader to bring.
_A_READERS_OWN_CODE = {
    "digits.md": """from helpers.backend import keras

my_model = keras.Sequential([keras.Input((196,)), keras.layers.Dense(10, activation="softmax")])
"""
}
_CHECK = re.compile(r"^(\w+)\.check\(.*\)\s*\Z", re.MULTILINE)
_PASTE_THE_SOLUTION = """exec({exercise}.solution().text)
_verdict = {check}
assert _verdict.status == "Right", _verdict
"""
# A panel catches its own errors, so a last cell moves every slider to both ends and asks.
_MOVE_THE_SLIDERS = """def _check():
    trouble = [f"{live.description}: {live.error}" for live in _lives if live.error]
    assert not trouble, trouble

_check()
for _slider in _sliders:
    _start = _slider.value
    for _end in (_slider.min, _slider.max):
        _slider.value = _slider.base**_end if hasattr(_slider, "base") else _end
        _check()
    _slider.value = _start
"""
_NOTE_THE_PANELS = """from helpers.sliders.live import Live

_lives, _sliders = [], []

def _note(widget):
    if hasattr(widget, "readout") and hasattr(widget, "min"):
        _sliders.append(widget)
    for child in getattr(widget, "children", ()):
        _note(child)

def _show(live, panel, show=Live.show):
    _lives.append(live)
    _note(panel)
    show(live, panel)

Live.show = _show
"""


def with_solutions(cells: list[str]) -> Iterator[str]:
    """The cells, and after each exercise one that answers it."""
    for cell in cells:
        yield cell
        if check := _CHECK.search(cell):
            yield _PASTE_THE_SOLUTION.format(exercise=check[1], check=check[0].strip())


def programs(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """The name and the cells of each notebook, and of each page that has examples."""
    for path in sorted(folder.glob("notebooks/*.ipynb")):
        cells = nbformat.read(path, as_version=4).cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        yield path.name, list(with_solutions(code))
    for path in sorted(folder.glob("docs/*.md")):
        if examples := re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL):
            yield path.name, [_A_READERS_OWN_CODE.get(path.name, ""), *examples]


def failure(cells: list[str], folder: Path) -> str:
    """Run the cells in a new kernel. Return the error that stopped them, if any."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = list(
        map(nbformat.v4.new_code_cell, [_NOTE_THE_PANELS, *cells, _MOVE_THE_SLIDERS])
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        own = shutil.copytree(folder, Path(scratch, "lessons"))  # Programs run side by side.
        try:
            NotebookClient(notebook).execute(cwd=own, env=os.environ | {"PYTHONPATH": str(ROOT)})
        except CellExecutionError as error:
            return str(error)
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("only", nargs="*", help="the beginnings of the file names to run")
    options = parser.parse_args()
    command = ["git", "archive", options.commit, "notebooks", "docs"]
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"git has no notebooks and docs for {options.commit}.")
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(scratch, filter="data")
        Path(scratch, "notebooks", "flow.csv").write_text(_A_READERS_OWN_FILE)
        wanted = tuple(options.only) or ""
        chosen = {name: cells for name, cells in programs(Path(scratch)) if name.startswith(wanted)}
        run = partial(failure, folder=Path(scratch, "notebooks"))
        with ThreadPoolExecutor(2) as pool:
            for name, error in zip(chosen, pool.map(run, chosen.values()), strict=True):
                print(f"{name}: {error or 'runs'}", flush=True)
                failed |= bool(error)
    sys.exit(failed)


if __name__ == "__main__":
    main()
