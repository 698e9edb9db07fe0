"""Pack functions for the browser, with just those values, helpers and methods that they name."""

import collections
import dataclasses
import functools
import io
import linecache
import math
import pickle
import sys
from collections.abc import Iterable
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from helpers.sliders.names import globals_read
from tools.website.in_browser import is_shipped, unpack

_IN_THE_BROWSER = {*sys.stdlib_module_names, "numpy", "contourpy"} - {"_thread"}
_OURS = {"__main__", "helpers"}
_MEMBERS = (FunctionType, property, functools.cached_property, staticmethod, classmethod)


class TooLarge(Exception):
    """The parcel would be over its limit."""


class _Limited(io.BytesIO):
    def __init__(self, most_bytes: float) -> None:
        super().__init__()
        self._most_bytes = most_bytes

    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > self._most_bytes:
            raise TooLarge(f"it needs more than {self._most_bytes / 1e6:g} MB of values")
        return super().write(data)


def pack(
    thing: Any, stand_ins: dict[int, Any], names: Iterable[str] = (), most_bytes: float = math.inf
) -> bytes:
    """`stand_ins` holds, by `id`, what is to take an object's place. `names` are attributes to
    take along even if no packed function names them."""
    wanted = {"__call__", "__getitem__", "__len__", "__iter__", "__init__", *names}
    while True:
        known, parcel = len(wanted), _Limited(most_bytes)
        _Packer(parcel, wanted, stand_ins).dump(thing)
        if len(wanted) == known:  # Otherwise a function has named attributes that were left out.
            return parcel.getvalue()


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(each) for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*inner)


def _source(function: FunctionType) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename))


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, names: set[str], stand_ins: dict[int, Any]) -> None:
        super().__init__(file, protocol=4)
        self._names, self._stand_ins = names, stand_ins

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in self._stand_ins:
            return tuple.__getitem__, ((self._stand_ins[id(thing)],), 0)
        kind = thing if isinstance(thing, type | FunctionType) else type(thing)
        home = thing.__name__ if isinstance(thing, ModuleType) else kind.__module__ or "__main__"
        package = home.partition(".")[0]
        is_there = package in _IN_THE_BROWSER or is_shipped(home)
        if isinstance(thing, ModuleType) and is_there:
            return __import__, (home, None, None, ["__name__"])
        if isinstance(thing, CellType):
            contents = {} if thing == CellType() else {"cell_contents": thing.cell_contents}
            return unpack.cell, (), contents, None, None, unpack.fill
        if is_there:
            return self._wrapper(thing)
        if package in _OURS:
            return self._by_value(thing)
        if package in ("jax", "jaxlib") and hasattr(thing, "__array__") and kind is not thing:
            return np.asarray(thing).__reduce__()
        return unpack.Missing, ({"jaxlib": "jax"}.get(package, package),)

    def _wrapper(self, thing: Any) -> Any:
        """Those of Python's own wrappers of a function that pickle cannot take."""
        if isinstance(thing, property):
            return property, (thing.fget,)
        if isinstance(thing, functools.cached_property):
            return property, (thing.func,)
        if isinstance(thing, staticmethod | classmethod):
            return type(thing), (thing.__func__,)
        if hasattr(thing, "cache_parameters"):
            return functools.lru_cache, (thing.__wrapped__,)
        return NotImplemented

    def _by_value(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, tuple):
            return NotImplemented
        named = {name: value for name, value in vars(thing).items() if name in self._names}
        if isinstance(thing, ModuleType):
            return SimpleNamespace, (), named, None, None, unpack.fill
        if not isinstance(thing, type):
            return unpack.blank, (type(thing),), named, None, None, unpack.fill
        members = {name: each for name, each in named.items() if isinstance(each, _MEMBERS)}
        if fields := getattr(thing, "_fields", None):
            return (
                collections.namedtuple,
                (thing.__name__, fields),
                members,
                None,
                None,
                unpack.fill,
            )
        if dataclasses.is_dataclass(thing):
            named.pop("__init__", None)
        return type, (thing.__name__, thing.__bases__, {}), named, None, None, unpack.fill

    def _function(self, function: FunctionType) -> Any:
        code, source = function.__code__, sys.intern(_source(function))
        place = code.co_name, code.co_firstlineno
        candidates = unpack.definitions(source).get(place)
        if not candidates:
            return unpack.Missing, (function.__qualname__,)
        columns = [set(each.co_positions()) for each in candidates]
        index = max(range(len(columns)), key=lambda i: len(columns[i] & {*code.co_positions()}))
        self._names |= _names_in(code)
        known = function.__globals__
        read = {name: known[name] for name in sorted(globals_read(code) & known.keys())}
        state = read, function.__defaults__, function.__kwdefaults__, function.__name__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        recipe = source, place, index, cells
        return unpack.function, recipe, state, None, None, unpack.fill_function
