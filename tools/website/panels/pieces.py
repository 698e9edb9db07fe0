"""Make a wide figure large enough to read on a phone.

It is cut into pieces, which the page shows one after another. One that cannot be cut is drawn a
second time, narrower.
"""

from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from helpers.plots import KEY
from helpers.sliders.live import Live
from helpers.sliders.scene import Scene

# In points. A phone shows the widest at nearly a pixel for each.
_WIDEST, _NARROW = 400, 350
_AROUND_AN_ENTRY, _BESIDE_AXES = 2, 15  # Another frame's ticks or notes may be wider.


def pieces_of(figure: Figure) -> list[dict[str, Any]]:
    """Each entry of the legend, then each column of axes; nothing if the figure fits as it is.

    A `box` is left, top, width and height in points. What `moves` needs the frames.
    """
    if figure.bbox.width <= _WIDEST:
        return []

    def piece(box: Bbox, moves: bool) -> dict[str, Any]:
        place = box.x0, figure.bbox.height - box.y1, box.width, box.height
        return {"box": [round(float(each), 1) for each in place], "moves": moves}

    entries = [box for legend in figure.legends for box in _entries(legend)]
    top = min([figure.bbox.height, *(box.y0 for box in entries)])
    columns = [Bbox.from_extents(left, 0, right, top) for left, right in _columns(figure)]
    return [piece(box, False) for box in entries] + [piece(box, True) for box in columns]


def is_one_wide_piece(pieces: list[dict[str, Any]]) -> bool:
    widths = [each["box"][2] for each in pieces if each["moves"]]
    return len(widths) == 1 and widths[0] > _WIDEST


def narrow(live: Live) -> None:
    """Have the panel's next frames laid out for a phone."""
    live.redraw(lambda: None)  # A new scene would take the last frame's parts for lasting ones.
    live.width = round(live.width * _NARROW / live.figure.bbox.width)
    live.figure.set_figwidth(_NARROW / live.figure.dpi)
    live.scene = Scene(live.figure)


def _entries(legend: Any) -> list[Bbox]:
    """Around each label, and the line or marker to its left."""
    points = legend.get_texts()[0].get_fontsize()
    handle = (legend.handlelength + legend.handletextpad + legend.columnspacing / 2) * points
    labels = [text.get_window_extent() for text in legend.get_texts()]
    return [
        Bbox.from_extents(box.x0 - handle, box.y0, box.x1, box.y1).padded(_AROUND_AN_ENTRY)
        for box in labels
    ]


def _columns(figure: Figure) -> list[tuple[float, float]]:
    """From where to where each group of overlapping parts reaches. A map keeps its key."""
    parts: list[Any] = [each for each in [*figure.axes, *figure.texts] if each.get_visible()]
    groups: list[list[float]] = []
    for part in sorted(parts, key=lambda each: each.get_tightbbox().x0):
        left, right = part.get_tightbbox().intervalx
        if groups and (left < groups[-1][1] or part.get_gid() == KEY):
            groups[-1][1] = max(groups[-1][1], right)
        else:
            groups.append([left, right])
    cuts = [0, *((one[1] + other[0]) / 2 for one, other in pairwise(groups)), figure.bbox.width]
    return [
        (max(low, left - _BESIDE_AXES), min(high, right + _BESIDE_AXES))
        for (left, right), (low, high) in zip(groups, pairwise(cuts), strict=True)
    ]
