"""A lab for the website: the lab itself, pickled, and all that a page shows before Python runs."""

import gzip
import pickle
from typing import Any

from helpers import pictures
from tools.website.in_browser.lab import LabPlayer

_CAPTION_LINES = 3


def describe(pickled: bytes) -> dict[str, Any]:
    player = LabPlayer(pickle.loads(pickled))
    _, (width, height), description, _ = player.console.frame()
    about: dict[str, Any] = {"kind": "lab", "description": description}
    about["data"] = gzip.compress(pickled, mtime=0)
    about |= {"width": round(width / 72 * pictures.PIXELS_PER_INCH), "ratio": width / height}
    about |= {"lines": _CAPTION_LINES, "start": player.state(), "frame": player.frame()}
    player.console.narrow = True
    return about | {"narrow": player.frame()}
