"""The panels and labs of a page, as sources.js calls them."""

import json
import pickle
from typing import Any

from tools.website.in_browser.player import Player

_players: dict[str, Any] = {}


def open_parcel(name: str, parcel: bytes) -> None:
    """A parcel holds a panel's Player, or a Lab."""
    contents = pickle.loads(parcel)
    if isinstance(contents, Player):
        _players[name] = contents
    else:
        from tools.website.in_browser.lab import LabPlayer  # Most pages can spare the time.

        _players[name] = LabPlayer(contents)


def answer(name: str, message: str) -> str:
    return json.dumps(_players[name].answer(json.loads(message)), default=lambda a: a.tolist())


def save(name: str) -> bytes:
    return pickle.dumps(_players[name].console.lab)
