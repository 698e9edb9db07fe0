"""`python -m tools.website.panels.chapter NOTEBOOK FOLDER` writes the chapter's panels there.

A live panel gets a background (.svg) and a recording or a parcel (.bin); a lab only a parcel.
panels.json describes them all, and trials.json has the kernel's frames for the check.
"""

import json
import pickle
import sys
import time
from contextlib import chdir
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from helpers.gpt2 import NoModel
from helpers.lab import Lab
from helpers.sliders.live import Live
from neuron_lessons.server import PANEL_MARK
from tools.refresh import scratch_lessons
from tools.website.markup import FOR_A_PHONE, NO_MODEL
from tools.website.panels import labs, pieces, porting, recording
from tools.website.panels.controls import NotLive, control_of
from tools.website.panels.exercises import Collector
from tools.website.panels.trials import settings_of, trial_at

_NEEDS_A_FILE = "it works with a file on your own computer"


@dataclass
class Shown:
    """`live` is None for a panel that could not be made. Later cells may change a lab, so it is
    `pickled` as it is shown; its `variables` are the names that the notebook has for it then."""

    live: Live | None
    pickled: bytes = b""
    variables: list[str] = field(default_factory=list)


def run(path: Path, exercises: Collector) -> dict[str, list[Shown]]:
    """The panels of each cell, by the cell's id."""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    found: dict[str, list[Shown]] = {}
    lacks_model = False

    def show(live: Live, _: object) -> None:
        shown = Shown(live)
        if isinstance(lab := live.binding, Lab):
            names = [name for name, value in shell.user_ns.items() if value is lab]
            shown = Shown(live, pickle.dumps(lab), [each for each in names if each[0] != "_"])
        found[cell.id].append(shown)

    with mock.patch.object(Live, "show", show), mock.patch("helpers.pictures.publish"):
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type != "code":
                continue
            found[cell.id] = []
            with capture_output():
                result = shell.run_cell(cell.source, store_history=True)
            lacks_model |= isinstance(result.error_in_exec, NoModel)
            if lacks_model:  # The cells that need it fail, and the exercises may not need it.
                stored = [each for each in cell.outputs if PANEL_MARK in each.get("metadata", {})]
                found[cell.id] = [Shown(None) for _ in stored]
            else:
                result.raise_error()
            if "jupyter-only" in cell.metadata.get("tags", ()):
                del found[cell.id]
            else:
                exercises.after(cell, shell.user_ns)
    return found


def _bound(live: Live) -> dict[str, Any]:
    """Record it in full, or else run it in the browser, or else record it with coarser sliders."""
    controls = [control_of(name, widget) for name, widget in live.binding.controls.items()]
    touched = bool(live.binding.on_drag or live.binding.on_hover)
    count, about = recording.combinations(controls), dict[str, Any]()
    frames = partial(recording.affordable_frames, live, controls)
    if touched or count > recording.MOST_FRAMES or count > frames():
        try:
            data, trials = porting.port(live, controls)
            about = {"kind": "python", "data": data, "trials": trials, "touch": live.overlay.touch}
        except NotLive as reason:
            if touched:
                raise
            about = {"coarser": str(reason)}
    if "data" not in about:
        try:
            controls = recording.thinned(controls, frames())
        except NotLive as reason:
            raise NotLive(f"{reason}, and {about.get('coarser')}") from None
        about |= {"kind": "recorded", "data": recording.record(live, controls)}
        about["trials"] = [trial_at(live, controls, values) for values in settings_of(controls)]
    starts = {each.name: each.start for each in controls}
    if clear := live.binding.clear:
        values = {
            each.name: each.for_page(clear[each.name]) for each in controls if each.name in clear
        }
        about["clear"] = {"values": values, "frame": recording.frame_at(live, starts | clear)}
    about["frame"] = recording.frame_at(live, starts)
    about["controls"] = [each.describe() for each in controls]
    about |= {
        "size": list(map(float, live.figure.bbox.size)),
        "pieces": pieces.pieces_of(live.figure),
    }
    return about | {"background": recording.background_of(live)}


def convert(shown: Shown) -> dict[str, Any]:
    if not (live := shown.live):
        return {"kind": "still", "why": NO_MODEL, "description": ""}
    if shown.pickled:
        return labs.describe(shown.pickled) | {"variables": shown.variables}
    about = {"description": live.description, "width": live.width, "lines": live.caption_lines}
    about["ratio"] = live.figure.bbox.width / live.figure.bbox.height
    if not live.binding:
        return about | {"kind": "still", "why": _NEEDS_A_FILE}
    try:
        return about | _bound(live)
    except NotLive as reason:
        why = "it needs more of Python than a browser has"
        return about | {"kind": "still", "why": why, "reason": str(reason)}


def write(shown: Shown, name: str, folder: Path) -> dict[str, Any]:
    begun, about = time.process_time(), convert(shown)
    if "background" in about:
        (folder / f"{name}.svg").write_text(about.pop("background"), "utf-8")
    if "data" in about:
        about["bytes"] = (folder / f"{name}.bin").write_bytes(about.pop("data"))
    if shown.live and pieces.is_one_wide_piece(about.get("pieces", [])):
        pieces.narrow(shown.live)
        if (phone := write(shown, name + FOR_A_PHONE, folder))["kind"] != "still":
            about["phone"] = phone | {"trials": []}
    return about | {"name": name, "seconds": round(time.process_time() - begun, 1)}


def write_panels(path: Path, folder: Path) -> None:
    """A panel is named after its cell's id, which stays the same when other cells come or go."""
    panels, exercises = [], Collector()
    with scratch_lessons() as lessons, chdir(lessons):
        for cell, of_the_cell in run(path, exercises).items():
            for number, shown in enumerate(of_the_cell, 1):
                name = f"{path.stem}-{cell}" if number == 1 else f"{path.stem}-{cell}-{number}"
                panels.append(write(shown, name, folder) | {"cell": cell})
        exercises.write(folder)
    trials = {panel["name"]: panel.pop("trials", []) for panel in panels}
    (folder / "trials.json").write_text(json.dumps(trials))
    (folder / "panels.json").write_text(json.dumps(panels))


if __name__ == "__main__":
    write_panels(*(Path(each).resolve() for each in sys.argv[1:3]))
