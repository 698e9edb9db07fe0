"""Re-execute notebooks in place: `python -m tools.refresh notebooks/01_one_step.ipynb ...`."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from neuron_lessons.launcher import LESSONS
from neuron_lessons.server import strip_panel_views

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


@contextmanager
def scratch_lessons() -> Iterator[Path]:
    """A folder to run a chapter in: the lessons' data, and nothing that earlier runs have left."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copytree(LESSONS / "data", Path(folder, "data"))
        yield Path(folder)


def refresh(path: Path) -> None:
    """Run every cell, and keep nothing that depends on the machine or the moment."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata = nbformat.from_dict(METADATA)
    with scratch_lessons() as folder:
        NotebookClient(
            notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
        ).execute(cwd=folder)
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    strip_panel_views(notebook)
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in {"tags", "jupyter"} & {*cell.metadata}}
        if cell.cell_type == "code":
            # A finished progress line leaves an empty output.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        started = time.perf_counter()
        refresh(Path(name))
        print(f"{name}: {time.perf_counter() - started:.0f} s, {Path(name).stat().st_size:,} bytes")
