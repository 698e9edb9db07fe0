"""Compile a function of a Keras model once, and never hand back a stale one."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from helpers.backend import jax, keras

_KEPT = 48
# Light optimisation halves the wait for the compiler and leaves these small loops as fast.
_OPTIONS: dict[str, Any] = {"xla_backend_optimization_level": 1}
if jax.__version_info__ < (0, 11):
    _OPTIONS["xla_cpu_use_fusion_emitters"] = False
    # A library call for a small matrix product costs more than the product.
    _OPTIONS["xla_cpu_experimental_ynn_fusion_type"] = ""

_compiler = ThreadPoolExecutor(2)
_lock = threading.RLock()
_by_model: WeakKeyDictionary[keras.Model, dict[Any, Future]] = WeakKeyDictionary()
_by_program: dict[Any, Future] = {}


def settings(model: keras.Model) -> tuple[tuple[str, Any], ...]:
    """The plain attributes of the layers and the optimizer: activation, momentum and the like."""
    parts = [getattr(model, "optimizer", None) or model, *model.layers]
    return tuple(
        (name, value)
        for part in parts
        for name, value in vars(part).items()
        if isinstance(value, int | float | FunctionType) and name[0] != "_" and name != "built"
    )


def compiled(model: keras.Model, job: Any, function: Callable[..., Any], *arguments: Any) -> Future:
    """Start compiling `function` for arguments like these. `job` names it, with its options.

    A model is traced again whenever it was recompiled, frozen or edited. Two traces share machine
    code only if they are the same program, so a rebuilt model is quick and still never stale.
    """
    key = (
        job,
        tuple((leaf.shape, leaf.dtype) for leaf in jax.tree.leaves(arguments)),
        tuple(model.metrics[:1]),  # Each call of `compile` makes a new loss tracker.
        tuple(map(id, model.trainable_variables)),
        settings(model),
    )

    def trace() -> Future:
        lowered = jax.jit(function).lower(*arguments)
        text, start = lowered.as_text(), partial(_compiler.submit, lowered.compile, _OPTIONS)
        if "jax.const" in text:  # JAX has left a large constant's values out of the text.
            return start()
        layout = (lowered.in_tree, lowered.out_tree, key[1])
        return _remembered(_by_program, (hashlib.sha256(text.encode()).digest(), layout), start)

    with _lock:
        return _remembered(_by_model.setdefault(model, {}), key, trace)


def _remembered(cache: dict[Any, Future], key: Any, make: Callable[[], Future]) -> Future:
    cache[key] = cache.pop(key) if key in cache else make()
    if len(cache) > _KEPT:
        del cache[next(iter(cache))]
    return cache[key]
