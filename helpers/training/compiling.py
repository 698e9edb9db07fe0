"""Compile each calculation once, and never hand back a stale one.

Programs are filed under what a model computes, not under the model. So an edit at any depth gets a
new program, and a rebuilt model gets the old one.
"""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from helpers.compiler import COMPILER_OPTIONS, jax

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_KEPT = 64

_compiler = ThreadPoolExecutor(min(2, CORES))
_lock = threading.RLock()  # Keras keeps a trace's losses on the model, and panels use any thread.
_programs: dict[Any, Future] = {}


class Trace(NamedTuple):
    """What a function computes. Equal digests mean the same operations on the same constants."""

    digest: bytes
    multiplications: int  # In matrix products, roughly.
    convolves: bool  # XLA runs convolutions several times more slowly inside a loop.
    own_gradient: bool  # It has a hand-written derivative, which the digest does not cover.


def trace(function: Callable[..., Any], *arguments: Any) -> Trace:
    """This takes about as long as building a small model, and a hundredth as long as compiling."""
    try:
        with _lock:
            program = jax.make_jaxpr(function)(*arguments)
    except (RuntimeError, TypeError) as error:
        if not _needed_numbers(error):
            raise
        raise ValueError(
            "An activation, layer or loss of this model uses NumPy, math or an `if` on its input, "
            "so Keras cannot work out its gradient. Give the activation's name in quotes, such as "
            '"tanh" or "sigmoid", or write it with keras.ops: keras.ops.sin in place of np.sin.'
        ) from None
    # The text leaves out the values of arrays.
    digest = hashlib.sha256(f"{jax.tree.structure(arguments)} {program}".encode())
    multiplications, convolves, own_gradient = 0, False, False
    for part, repeats in _nested(program):
        constants = list(getattr(part, "consts", ()))
        for step in part.eqns:
            name = step.primitive.name
            constants += [each.val for each in step.invars if hasattr(each, "val")]
            if name == "dot_general":
                columns = (1, *step.outvars[0].aval.shape)[-1]
                multiplications += repeats * step.invars[0].aval.size * columns
            convolves |= name == "conv_general_dilated"
            own_gradient |= name.startswith("custom_") and not _from_jax(step)
        for value in constants:
            is_key = jax.dtypes.issubdtype(getattr(value, "dtype", float), jax.dtypes.prng_key)
            digest.update(np.asarray(jax.random.key_data(value) if is_key else value).tobytes())
    return Trace(digest.digest(), multiplications, convolves, own_gradient)


def _needed_numbers(error: BaseException | None) -> bool:
    """Did it ask a trace for its values? Keras wraps the error that says so in one of its own."""
    kinds = jax.errors.TracerArrayConversionError, jax.errors.ConcretizationTypeError
    return error is not None and (isinstance(error, kinds) or _needed_numbers(error.__context__))


def _nested(program: Any, repeats: int = 1) -> Iterator[tuple[Any, int]]:
    yield program, repeats
    for step in program.eqns:
        for value in step.params.values():
            for part in value if isinstance(value, tuple) else [value]:
                if hasattr(part, "eqns"):
                    yield from _nested(part, repeats * step.params.get("length", 1))


def _from_jax(step: Any) -> bool:
    """Is this one of JAX's own functions with a hand-written derivative, such as ReLU?"""
    body = getattr(step.params.get("call_jaxpr"), "jaxpr", None)
    return body is not None and jax.__path__[0] + os.sep in body.debug_info.func_src_info


def is_small(batch: Trace, weights: int, batches: int) -> bool:
    """Is an epoch of so many batches one for `light` compiling?

    Light code does its arithmetic more slowly. It may lose no more than we save on `fit`'s own
    waits, for each batch and for each epoch. All are counted in multiplications here.
    """
    lost = batches * (batch.multiplications + 8 * weights)
    return lost <= batches * 2**14 + 2**19 and not batch.convolves


def compiled(key: Any, function: Callable[..., Any], *arguments: Any, light: bool) -> Future:
    """Start compiling `function` for arguments like these. `key` must tell all that it computes."""
    leaves, structure = jax.tree.flatten(arguments)
    key = key, light, structure, tuple((leaf.shape, leaf.dtype) for leaf in leaves)
    with _lock:
        if (program := _programs.pop(key, None)) is None:
            lowered = jax.jit(function).lower(*arguments)
            program = _compiler.submit(lowered.compile, COMPILER_OPTIONS if light else None)
        _programs[key] = program
        if len(_programs) > _KEPT:
            del _programs[next(iter(_programs))]
    return program
