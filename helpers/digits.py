"""Handwritten digits as pictures of 14 by 14 pixels, with NumPy alone. 0 is paper and 1 is ink."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import data_file

SIDE = 14
DIGITS, PEN_DIGITS, READER = "digits.npz", "pen_digits.npz", "digit_reader.npz"

# MNIST's digits fill the middle 20 of 28 pixels, and their centre of mass is at pixel 14 from 0.
_BOX, _PEN, _CENTRE = 20 / 28, 2.4 / 28, 14.5 / 28
_SMALLEST = 0.08  # Of the pad's side. Less is a blot, whose trembling should not be enlarged.
_FINE = 8  # Strokes are inked on a grid with this many cells along each pixel.


def _arrays(name: str) -> list[np.ndarray]:
    with np.load(data_file(name)) as stored:
        return list(stored.values())


def load() -> tuple[np.ndarray, np.ndarray]:
    """5,000 pictures and their labels, shuffled so that each ten in turn hold every digit once."""
    pictures, labels = _arrays(DIGITS)
    return pictures / 255, labels.astype(int)


def load_pen() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """7,494 pictures of digits that were written with a pen, their labels, and writers 1 to 30."""
    pictures, labels, writers = _arrays(PEN_DIGITS)
    return pictures / 255, labels.astype(int), writers.astype(int)


def stored_weights() -> list[np.ndarray]:
    """`w1, b1, w2, b2` of the network that chapter 10 trains on both sets of digits."""
    return [each.astype(float) for each in _arrays(READER)]


def moved(
    pictures: ArrayLike, right: ArrayLike = 0, down: ArrayLike = 0, slant: ArrayLike = 0
) -> np.ndarray:
    """The pictures, square or flat, shifted by so many pixels. Ink that leaves the frame is lost.

    `slant` moves each row right by that much for each row that it lies above the middle.
    Each amount is one number for all pictures, or one for each.
    """
    given = np.asarray(pictures, float)
    if given.shape[-2:] != (SIDE, SIDE) and given.shape[-1:] != (SIDE * SIDE,):
        raise ValueError(f"A picture has {SIDE} by {SIDE} pixels, but the shape is {given.shape}.")
    squares = given.reshape(-1, SIDE, SIDE)
    right, down, slant = (np.reshape(each, (-1, 1, 1)) for each in (right, down, slant))
    above = (SIDE - 1) / 2 - np.arange(SIDE)[:, None]
    squares = _slide_rows(squares, right + slant * above)
    return _slide_rows(squares.mT, down).mT.reshape(given.shape)


def _slide_rows(squares: np.ndarray, by: np.ndarray) -> np.ndarray:
    """Move rows to the right. A part of a pixel shares the ink between two neighbours."""
    framed, whole = np.pad(squares, [(0, 0), (0, 0), (1, 1)]), np.floor(by).astype(int)
    source = np.arange(1, SIDE + 1) - whole
    near, far = (np.take_along_axis(framed, (source - k).clip(0, SIDE + 1), 2) for k in (0, 1))
    return near + (by - whole) * (far - near)


def picture_of(strokes: Sequence[ArrayLike], centred: bool = True) -> np.ndarray:
    """The picture of strokes on a pad, each a row of x and y from 0 to 1 for every place.

    If `centred`, they are first fitted to MNIST's box, and their ink is centred as MNIST's was.
    """
    cells = SIDE * _FINE
    paper = np.zeros((cells, cells))
    if len(strokes):
        lines = [np.reshape(each, (-1, 2)).astype(float) for each in strokes]
        if centred:
            low, size = np.vstack(lines).min(axis=0), np.ptp(np.vstack(lines), axis=0)
            scale = (_BOX - _PEN) / max(*size, _SMALLEST)
            lines = [0.5 + scale * (each - low - size / 2) for each in lines]
        track = _each_once(np.vstack([_cells_along(each * cells) for each in lines]))
        reach = _PEN * cells / 2
        around = np.argwhere(np.ones((2 * int(reach) + 1,) * 2)) - int(reach)
        inked = _each_once(track[:, None] + around[np.hypot(*around.T) <= reach])
        if centred:
            inked += np.round(_CENTRE * cells - 0.5 - inked.mean(axis=0)).astype(int)
        x, y = inked[((inked >= 0) & (inked < cells)).all(axis=1)].T
        paper[y, x] = 1
    return paper.reshape(SIDE, _FINE, SIDE, _FINE).mean(axis=(1, 3))


def _cells_along(line: np.ndarray) -> np.ndarray:
    way = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    stops = np.linspace(0, way[-1], int(way[-1]) + 2)
    return np.floor([np.interp(stops, way, each) for each in line.T]).astype(int).T


def _each_once(cells: np.ndarray) -> np.ndarray:
    """Like `np.unique(axis=0)`, which would take longer than all the rest of a frame."""
    cells = cells.reshape(-1, 2)
    low = cells.min(axis=0)
    taken = np.zeros(cells.max(axis=0) - low + 1, bool)
    taken[*(cells - low).T] = True
    return np.argwhere(taken) + low
