"""Keep what the notebook's names stand for, so that giving one a new value changes no panel.

This reaches functions, and those inside closures, partials, lists, tuples and dicts. It does not
reach the methods of a notebook's class, or an object that is changed in place. A name that is
defined only later stays unknown until the panel's cell is run again.
"""

import builtins
import dis
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import Any


def kept(value: Any) -> Any:
    """`value`, with each notebook function in it replaced by a twin that has its own globals.

    A twin runs the same code. Its `__globals__` hold just what it and the other twins read.
    No data is copied.
    """
    twins: dict[int, Any] = {}
    namespaces: dict[int, dict[str, Any]] = {}

    def keep(value: Any) -> Any:
        if id(value) in twins:
            return twins[id(value)]
        if isinstance(value, FunctionType):
            in_notebook = value.__globals__.get("__name__", "__main__") == "__main__"
            return twin_of(value) if in_notebook else value
        if isinstance(value, partial):
            return partial(keep(value.func), *keep(value.args), **keep(value.keywords))
        if type(value) in (list, dict) or isinstance(value, tuple):
            twins[id(value)] = value  # It may hold itself.
            parts = list(value.values() if isinstance(value, dict) else value)
            new = list(map(keep, parts))
            if any(one is not other for one, other in zip(parts, new, strict=True)):
                contents = zip(value, new, strict=True) if isinstance(value, dict) else new
                twins[id(value)] = getattr(value, "_make", type(value))(contents)
            return twins[id(value)]
        return value

    def twin_of(function: FunctionType) -> FunctionType:
        notebook, originals = function.__globals__, function.__closure__ or ()
        # C code that imports something, as NumPy's methods do, looks for the builtins here.
        basics = {"__name__": "__main__", "__builtins__": builtins}
        own = namespaces.setdefault(id(notebook), basics)
        cells = tuple(twins.setdefault(id(cell), CellType()) for cell in originals)
        twin = twins[id(function)] = FunctionType(function.__code__, own, None, None, cells)
        twin.__name__, twin.__dict__ = function.__name__, function.__dict__
        twin.__defaults__, twin.__kwdefaults__ = (
            keep(function.__defaults__),
            keep(function.__kwdefaults__),
        )
        for cell, original in zip(cells, originals, strict=True):
            if original != CellType():
                cell.cell_contents = keep(original.cell_contents)
        for name in globals_read(function.__code__) & notebook.keys():
            own[name] = keep(notebook[name])
        return twin

    return keep(value)


def globals_read(code: CodeType) -> set[str]:
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    names = {step.argval for step in dis.get_instructions(code) if step.opname in loads}
    inner = [globals_read(each) for each in code.co_consts if isinstance(each, CodeType)]
    return names.union(*inner)
