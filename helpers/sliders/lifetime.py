"""Free what a cell has shown once the cell is run again.

ipywidgets keeps every widget until it is closed, and with it a panel's figure and arrays.
"""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
from IPython import get_ipython

_of_this_run: list[Callable[[], None]] = []
_by_cell: dict[str, list[Callable[[], None]]] = {}


def when_replaced(free: Callable[[], None]) -> None:
    """Call `free` after the next run of the cell that is running now."""
    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_a_cell)  # A second time does nothing.
        _of_this_run.append(free)


def _after_a_cell(result: Any) -> None:
    shown = _of_this_run.copy()
    _of_this_run.clear()
    if cell := result and result.info.cell_id:  # A console, for one, has no cells.
        for free in _by_cell.get(cell, ()):
            free()
        _by_cell[cell] = shown


def close(widgets: Iterable[ipywidgets.Widget]) -> None:
    for widget in list(widgets):
        for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
            if part:
                part.close()
