"""Carry a panel's own functions over to the browser, if they draw there what they draw here."""

import gzip
import json
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from helpers.drawing.stand_in import StandIn
from helpers.sliders.live import Live
from helpers.sliders.pointer import Handlers
from tools.website.in_browser import players
from tools.website.in_browser.player import Player
from tools.website.panels import likeness
from tools.website.panels.controls import Control, NotLive
from tools.website.panels.parcel import TooLarge, pack
from tools.website.panels.recording import background_of, frame_at
from tools.website.panels.trials import Trial, gestures, settings_of, trial_at

_MOST_BYTES = 20e6  # A language model's weights must not come along.
_USUAL_MAPS = ("viridis", "gray_r")  # Those of `imshow` and `plots.image`.


def _colour_maps(parcel: bytes) -> dict[str, np.ndarray]:
    """Those that the parcel's code or values may name."""
    named = [
        name for name in matplotlib.colormaps if name in _USUAL_MAPS or name.encode() in parcel
    ]
    maps = {name: matplotlib.colormaps[name] for name in named}
    return {name: each(np.arange(each.N), bytes=True) for name, each in maps.items()}


def _parcel(live: Live, controls: Sequence[Control], lasting: dict[Axes, Any]) -> bytes:
    binding, stand_ins = live.binding, {}
    for ax, area in zip(live.figure.axes, live.areas(), strict=True):
        view = area.box, ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale()
        stand_ins[id(ax)] = StandIn(
            *view, aspect=ax.get_aspect(), axison=ax.axison, lasting=lasting.get(ax, [])
        )
    player = Player(
        draw=binding.draw,
        handlers=Handlers(binding.on_drag, binding.on_hover),
        ax=binding.ax,
        axes=list(stand_ins.values()),
        size=tuple(live.figure.bbox.size),
        description=live.description,
        starts={each.name: each.start for each in controls},
        options={each.name: each.options for each in controls if each.options is not None},
        ranges={each.name: each.steps for each in controls if "range" in each.details},
    )
    colour_maps = _colour_maps(pack(player, stand_ins, most_bytes=_MOST_BYTES))
    for stand_in in stand_ins.values():
        stand_in.colour_maps = colour_maps
    return pack(player, stand_ins, most_bytes=_MOST_BYTES)


def port(live: Live, controls: Sequence[Control]) -> tuple[bytes, list[Trial]]:
    """The parcel, and the trials that it has passed here and is to pass in a browser."""
    settings, lasting, trials = settings_of(controls), dict[Axes, Any](), list[Trial]()
    # matplotlib would drop the points of a line that lie in a row, and the stand-in keeps them.
    with matplotlib.rc_context({"path.simplify": False}):
        live.scene.floors = {}
        for values in settings:  # Whatever any frame lies under has to leave the background.
            frame_at(live, values)
        background = background_of(live)
        for values in settings:
            trial = trial_at(live, controls, values)
            for ax, parts in live.scene.lasting.items():
                lasting[ax] = max(lasting.get(ax, []), parts, key=len)
            trials.append(trial | {"steady": _is_steady(live, values, trial["frame"])})
            if background_of(live) != background:
                raise NotLive("its axes or its legend change from frame to frame")
        for events in gestures(live):
            live.receive({"view": "website", "number": 0, "pointer": events})
            frame = frame_at(live, {name: w.value for name, w in live.binding.controls.items()})
            trials.append({"message": {"pointer": events}, "frame": frame})
            for each in controls:
                live.binding.controls[each.name].value = each.start
    try:
        parcel = _parcel(live, controls, lasting)
    except TooLarge as error:
        raise NotLive(str(error)) from None
    players.open_parcel("trial", parcel)
    for trial in trials:
        frame = json.loads(players.answer("trial", json.dumps(trial["message"])))["html"]
        if difference := likeness.difference(frame, trial["frame"]):
            failed = "neuron-failed" in frame
            raise NotLive(likeness.caption(frame) if failed else f"in a browser, {difference}")
    return gzip.compress(parcel, mtime=0), [each for each in trials if each.pop("steady", True)]


def _is_steady(live: Live, values: dict[str, Any], frame: str) -> bool:
    """Whether rounding leaves the frame alone. A chaotic training differs between processors."""
    nudged = {k: v * (1 + 1e-14) if isinstance(v, float) else v for k, v in values.items()}
    return nudged == values or not likeness.difference(frame_at(live, nudged), frame)
