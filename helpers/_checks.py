"""Check what a learner hands over, and put an exception from their code into plain words."""

import traceback
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

# The folders of the helpers, of Python's own modules and of what is installed beside NumPy.
_LIBRARIES = tuple(str(Path(each).parent) for each in (__file__, traceback.__file__, *np.__path__))
_PLAIN = {
    ZeroDivisionError: "It divides by zero",
    NameError: (
        "It uses a name that Python does not know. Check the spelling, or run the cell that "
        "defines it and then run this cell again"
    ),
    OverflowError: "A number became too large",
    IndexError: "It asks for an item that is not there",
}


def in_plain_words(error: Exception) -> str:
    """What went wrong and, if it happened in the learner's own code, on which line."""
    if "truth value of an array" in str(error) or "converted to Python scalars" in str(error):
        cause = "It treats a whole array as one number: use np.where for `if`, and np for `math`."
    elif "bitwise_xor" in str(error) or "for ^:" in str(error):
        cause = "In Python, ^ is not a power: write ** instead."
    else:
        cause = f"{_PLAIN.get(type(error), 'It stopped')} ({type(error).__name__}: {error})."
    own_lines = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.line and not frame.filename.startswith(_LIBRARIES)
    ]
    place = f" The line is: {own_lines[-1]}" if own_lines else ""
    return f"The code could not finish. {cause}{place}"


def data_file(name: str) -> Path:
    """The path of one of the lessons' data files."""
    path = Path("data", name)
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no {path} in {Path.cwd()}. Keep this notebook beside the data folder. "
            "Starting the course again brings back a file that is missing."
        )
    return path


def whole_number(name: str, value: Any, least: int = 1, most: int | None = None) -> int:
    whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
    if not (whole_float or isinstance(value, Integral)):
        raise ValueError(f"{name} must be a whole number, not {value!r:.60}.")
    whole = int(value)
    if whole < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    if most is not None and whole > most:
        raise ValueError(f"{name} can be at most {most:,}, not {value:,}.")
    return whole


def real_numbers(name: str, values: ArrayLike, dtype: DTypeLike = np.float64) -> np.ndarray:
    """`values` as floats, in their own shape. A masked value becomes NaN."""
    try:
        listed = set(map(type, values)) if isinstance(values, list | tuple) else {type(values)}
        masked = any(issubclass(kind, np.ma.MaskedArray) for kind in listed)
        array = np.ma.asarray(values) if masked else np.asarray(values)  # np.ma is slow on lists.
        kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
        # NumPy would turn these into numbers without a word: NaT into -9e18, a date into any unit.
        for kind in kinds:
            if issubclass(kind, np.datetime64 | np.timedelta64 | np.complexfloating):
                raise TypeError(f"it holds {kind.__name__}")
        with np.errstate(over="ignore"):
            return np.asarray(np.ma.filled(array.astype(dtype, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} must be one array of real numbers ({error}). "
            "read_xy turns a table's text and dates into numbers."
        ) from None


def finite_rows(name: str, values: ArrayLike, dtype: DTypeLike = np.float64) -> np.ndarray:
    """One example in each row: a number, several columns or an image. Nothing may be missing."""
    array = np.atleast_1d(real_numbers(name, values, dtype))
    if not array.size:
        raise ValueError(f"{name} is empty.")
    if not (finite := np.isfinite(array)).all():
        place = np.unravel_index(finite.argmin(), array.shape)
        fault = "a missing (NaN or masked)"
        if np.isinf(array[place]):
            fault = "an infinite or too large"
        raise ValueError(
            f"{name} has {fault} value in row {place[0]}. Leave that row out of x and y."
        )
    return array


def x_and_y(
    x: ArrayLike, y: ArrayLike, *, one_column: bool = False, dtype: DTypeLike = np.float64
) -> tuple[np.ndarray, np.ndarray]:
    """Examples and their targets, as finite floats with as many rows each. Floats are not copied.

    With `one_column`, each must be a list, a row or a column of numbers, and comes back flat.
    """

    def checked(name: str, values: ArrayLike) -> np.ndarray:
        array = real_numbers(name, values, dtype)
        if one_column and np.squeeze(array).ndim > 1:
            raise ValueError(f"{name} must be one column of numbers, but has shape {array.shape}.")
        return finite_rows(name, array.ravel() if one_column else array, dtype)

    x, y = checked("x", x), checked("y", y)
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} examples, but y has {len(y)}.")
    return x, y


def class_labels(name: str, values: ArrayLike, classes: int) -> np.ndarray:
    """Whole numbers from 0 to `classes` - 1, as integers."""
    array = finite_rows(name, values)
    if (wrong := (array % 1 != 0) | (array < 0) | (array >= classes)).any():
        place = np.unravel_index(wrong.argmax(), array.shape)
        raise ValueError(
            f"With {classes} classes, {name} must hold whole numbers from 0 to {classes - 1}, "
            f"but row {place[0]} has {array[place]:.9g}."
        )
    return array.astype(int)
