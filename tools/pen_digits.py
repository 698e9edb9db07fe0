"""Make the pictures of the pen digits: `python -m tools.pen_digits STROKES.gz`.

STROKES.gz is the training file of the original data, as UNIPEN text packed with gzip. Each digit
goes through `picture_of`, just as a drawing on the pad does, so run this again if that changes.
"""

import gzip
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from helpers import digits
from neuron_lessons.launcher import LESSONS

_TABLET = 500  # x and y run from 0 to this, and y runs upwards.
_GREY_STEP = 15  # 18 shades of grey pack into far fewer bytes than 256.


def written(text: str) -> Iterator[tuple[list[np.ndarray], int, int]]:
    """Each digit's strokes as a pad would hold them, its label and its writer."""
    for segment in text.split(".SEGMENT")[1:]:
        heading, *pen_downs = segment.split(".PEN_DOWN")
        label, writer = heading.split(".COMMENT")[1].split()[:2]
        strokes = []
        for pen_down in pen_downs:
            x, y = np.array(pen_down.split(".PEN_UP")[0].split(), float).reshape(-1, 2).T
            if len(x):
                strokes.append(np.column_stack([x, _TABLET - y]) / _TABLET)
        yield strokes, int(label), int(writer)


def main(source: Path) -> None:
    text = gzip.decompress(source.read_bytes()).decode("ascii")
    strokes, labels, writers = zip(*written(text), strict=True)
    pictures = 255 * np.array([digits.picture_of(each) for each in strokes])
    pictures = _GREY_STEP * np.round(pictures / _GREY_STEP)
    target = LESSONS / "data" / digits.PEN_DIGITS
    np.savez_compressed(
        target,
        pictures=pictures.astype(np.uint8),
        labels=np.array(labels, np.uint8),
        writers=np.array(writers, np.uint8),
    )
    print(f"{target}: {len(labels):,} digits in {target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)))
