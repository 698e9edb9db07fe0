"""Renew the weights that page 0 reads digits with: `python -m tools.digit_weights`.

They are trained by chapter 10's own cells, which run as far as the one that makes them.
"""

import nbformat
from nbclient import NotebookClient

from helpers.digits import READER
from neuron_lessons.launcher import LESSONS
from tools.refresh import scratch_lessons

_NAME, _FILE = "final_weights", LESSONS / "data" / READER
_SAVE = f"""
halved = [each.astype(np.float16) for each in {_NAME}]
np.savez({str(_FILE)!r}, **dict(zip(["w1", "b1", "w2", "b2"], halved, strict=True)))
"""


def main() -> None:
    notebook = nbformat.read(LESSONS / "10_handwritten_digits.ipynb", as_version=4)
    last = next(at for at, cell in enumerate(notebook.cells) if f"\n{_NAME} = " in cell.source)
    notebook.cells[last + 1 :] = [nbformat.v4.new_code_cell(_SAVE)]
    with scratch_lessons() as folder:
        NotebookClient(notebook).execute(cwd=folder)
    print(f"{_FILE}: {_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
