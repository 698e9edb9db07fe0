"""A line under the running cell that says how far long work has come, and then goes away."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from IPython import get_ipython
from IPython.display import DisplayHandle


@contextmanager
def progress(quiet_seconds: float = 0.5) -> Iterator[Callable[[str], None]]:
    """Yield a function that shows its text. Work shorter than `quiet_seconds` shows nothing."""
    in_notebook = hasattr(get_ipython(), "kernel")
    line: DisplayHandle | None = None
    due = time.monotonic() + quiet_seconds

    def report(text: str) -> None:
        nonlocal line, due
        if not in_notebook or time.monotonic() < due:
            return
        if line is None:
            line = DisplayHandle()
            line.display({}, raw=True)  # Empty, because nbval compares this but not the updates.
        line.update({"text/plain": text}, raw=True)
        due = time.monotonic() + 0.2

    try:
        yield report
    finally:
        if line is not None:
            line.update({}, raw=True)
