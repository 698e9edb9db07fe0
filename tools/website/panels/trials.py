"""Settings and gestures to try a panel with. A browser has to draw what the kernel draws."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.sliders.live import Live
from tools.website.panels.controls import Control
from tools.website.panels.recording import frame_at

_RANDOM_SETTINGS = 4
Trial = dict[str, Any]  # A `message` as the page would send it, and the kernel's `frame` for it.


def settings_of(controls: Sequence[Control]) -> list[dict[str, Any]]:
    """The start, each control at both ends, and a few settings at random."""
    starts, chance = {each.name: each.start for each in controls}, random.Random(0)
    counted = [each for each in controls if 1 < each.count < np.inf]
    ends = [{each.name: each.nth(end)} for each in counted for end in (0, int(each.count) - 1)]
    typed = [{each.name: text} for each in controls if each.kind == "text" for text in ("12", "<")]
    mixed = [
        {each.name: each.nth(chance.randrange(int(each.count))) for each in counted}
        for _ in range(_RANDOM_SETTINGS)
    ]
    return [starts | changes for changes in [{}, *ends, *typed, *mixed]]


def gestures(live: Live) -> list[list[Any]]:
    """A drag and a hover across each axes, as pointer.js would report them."""
    kinds = ["press", "drag", "drag", "release"] * bool(live.binding.on_drag)
    found = []
    for left, top, width, height in (area.box for area in live.areas()):
        shares = np.array([(0.31, 0.27), (0.68, 0.23), (0.52, 0.61), (0.46, 0.83)])
        points = (shares * [width, height] + [left, top]).round(1).tolist()
        found.append([[kind, [point]] for kind, point in zip(kinds, points, strict=False)])
        found.append([["hover", points[2:3]]] * bool(live.binding.on_hover))
    return list(filter(None, found))


def trial_at(live: Live, controls: Sequence[Control], values: dict[str, Any]) -> Trial:
    shown = {each.name: each.for_page(values[each.name]) for each in controls}
    return {"message": {"values": shown}, "frame": frame_at(live, values)}
