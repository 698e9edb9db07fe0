"""Draw a panel's frames ahead of time, for every setting of its controls."""

import gzip
import itertools
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from helpers.sliders.live import Live
from tools.website.panels.controls import Control, NotLive

MOST_FRAMES, MOST_BYTES = 1250, 2_500_000
_FEWEST_STOPS = 25  # A slider with fewer is a slide show.


def background_of(live: Live) -> str:
    """Without the date and random ids that make equal pictures differ, and with fewer digits."""
    picture = re.sub(r"(?s)<metadata>.*?</metadata>", "", live.scene.background.decode())
    picture = re.sub(r' d="[^"]*', lambda path: re.sub(r"(\.\d\d)\d+", r"\1", path[0]), picture)
    ids: dict[str, str] = {}
    return re.sub(
        r"\b[a-z]+[0-9a-f]{10}\b", lambda m: ids.setdefault(m[0], f"i{len(ids)}"), picture
    )


def frame_at(live: Live, values: dict[str, Any]) -> str:
    live.redraw(lambda: live.binding.draw(live.binding.ax, **values))
    return live.overlay.value


def combinations(controls: Sequence[Control]) -> float:
    return math.prod(control.count for control in controls)


def _film(live: Live, controls: Sequence[Control], numbers: Iterable[Sequence[int]]) -> bytes:
    """Frames, and the backgrounds under them. The page finds both by their `shots`."""
    frames: dict[str, int] = {}
    backgrounds: dict[str, int] = {}
    shots, last, under = [], None, 0
    for row in numbers:
        values = {each.name: each.nth(i) for each, i in zip(controls, row, strict=True)}
        frame = frames.setdefault(frame_at(live, values), len(frames))
        if last is not live.scene.background:
            last = live.scene.background
            under = backgrounds.setdefault(background_of(live), len(backgrounds))
        shots.append((frame, under))
    film: dict[str, Any] = {"shots": shots, "frames": list(frames)}
    film["backgrounds"] = list(backgrounds) if len(backgrounds) > 1 else []
    return gzip.compress(json.dumps(film, ensure_ascii=False).encode(), 6, mtime=0)


def affordable_frames(live: Live, controls: Sequence[Control]) -> float:
    """Judged by the size of a few frames from the middle."""
    if combinations(controls) == math.inf:
        return 0
    counts, tried = [int(each.count) for each in controls], 8
    rows = [[(count // 2 + step) % count for count in counts] for step in range(tried + 1)]
    each = (len(_film(live, controls, rows)) - len(_film(live, controls, rows[:1]))) / tried
    return min(MOST_FRAMES, MOST_BYTES / max(1, each))


def thinned(controls: Sequence[Control], frames: float) -> list[Control]:
    """The controls for a recording of at most so many frames, with coarser sliders if need be."""
    strides = [1] * len(controls)
    while True:
        listed = [each.listed(stride) for each, stride in zip(controls, strides, strict=True)]
        if combinations(listed) <= frames + len(controls):  # A start may lie between two stops.
            return listed
        sliders = [i for i, each in enumerate(listed) if "stops" in each.details]
        longest = max(sliders, key=lambda i: listed[i].count, default=None)
        if longest is None or listed[longest].count < 2 * _FEWEST_STOPS:
            raise NotLive("it has too many settings to record")
        stride = strides[longest]  # 1, 2, 5, 10, 20, ... keep the stops on round numbers.
        strides[longest] = stride * 5 // 2 if str(stride)[0] == "2" else stride * 2


def record(live: Live, controls: Sequence[Control]) -> bytes:
    """The last control's number changes fastest."""
    return _film(live, controls, itertools.product(*(range(int(each.count)) for each in controls)))
