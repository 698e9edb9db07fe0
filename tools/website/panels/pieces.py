"""Cut a wide figure into pieces that a phone can show one after another, large enough to read."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from helpers.plots import KEY

_WIDEST_WHOLE = 400  # Points. A phone shows this at nearly a pixel for each.
_MARGIN = 2


def pieces_of(figure: Figure) -> list[dict[str, Any]]:
    """Each entry of the legend, then each column of axes; nothing if the figure fits as it is.

    A `box` is left, top, width and height in points. What `moves` needs the frames.
    """
    if figure.bbox.width <= _WIDEST_WHOLE:
        return []

    def piece(box: Bbox, moves: bool) -> dict[str, Any]:
        place = box.x0, figure.bbox.height - box.y1, box.width, box.height
        return {"box": [round(float(each), 1) for each in place], "moves": moves}

    entries = [box for legend in figure.legends for box in _entries(legend)]
    top = min([figure.bbox.height, *(box.y0 for box in entries)])
    cuts = _cuts(figure)
    spans = zip([0, *cuts], [*cuts, figure.bbox.width], strict=True)
    columns = [Bbox.from_extents(left, 0, right, top) for left, right in spans]
    return [piece(box, False) for box in entries] + [piece(box, True) for box in columns]


def _entries(legend: Any) -> list[Bbox]:
    """Around each label, and the line or marker to its left."""
    points = legend.get_texts()[0].get_fontsize()
    handle = (legend.handlelength + legend.handletextpad + legend.columnspacing / 2) * points
    labels = [text.get_window_extent() for text in legend.get_texts()]
    return [
        Bbox.from_extents(box.x0 - handle, box.y0, box.x1, box.y1).padded(_MARGIN) for box in labels
    ]


def _cuts(figure: Figure) -> list[float]:
    """Where a line from top to bottom crosses nothing. A map keeps its key."""
    parts: list[Any] = [*figure.axes, *figure.texts]
    boxes = [(part.get_tightbbox(), part.get_gid()) for part in parts if part.get_visible()]
    first, *others = sorted(boxes, key=lambda each: each[0].x0)
    cuts, reach = [], first[0].x1
    for box, gid in others:
        if box.x0 > reach and gid != KEY:
            cuts.append((reach + box.x0) / 2)
        reach = max(reach, box.x1)
    return cuts
