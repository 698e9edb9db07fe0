"""A panel or a lab as HTML: in a chapter, and as a page of its own."""

import gzip
import json
import pickle
from html import escape
from pathlib import Path
from typing import Any

from helpers.lab import Lab
from helpers.lab.settings import PLANES, RANGES
from tools.website.panels import labs

Panel = dict[str, Any]  # An entry of panels.json; see panels/chapter.py.
NO_MODEL = "the site was built without GPT-2"
FOR_A_PHONE = ".phone"  # Ends the name of a panel's narrow twin.
_FOR_THE_SCRIPT = [
    "previews",
    "name",
    "kind",
    "controls",
    "touch",
    "clear",
    "size",
    "pieces",
    "start",
]
_FRONT_CONTROLS = ["target", "activation", "neurons", "layers"]
_UNDER_THE_LAB = (
    '<p class="neuron-about">The lab for <a href="#target=sine">curves</a> and for '
    '<a href="#target=spiral">points in a plane</a>. Click the plot to add an example or to remove '
    "one. This page's address holds your settings and examples, so you can share it. "
    'From <a href="index.html">Neuron Lessons</a>.</p>'
)
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="{root}_static/icon.svg">
<link rel="stylesheet" href="{root}_static/panel.css">
<link rel="stylesheet" href="{root}_static/live.css">
<script type="module" src="{root}_static/panels.js"></script>
</head>
<body class="neuron-alone">
<main>{panel}</main>
</body>
</html>
"""


def note(panel: Panel, root: str) -> str:
    """Why a panel is a picture. `root` is the way from the page to the top of the site."""
    install = f'<a href="{root}index.html#train-your-own">Install the course</a>'
    words = f"This is only a picture, because {panel['why']}. {install} to use it."
    return f'<p class="neuron-note">{words}</p>'


def live(panel: Panel, root: str) -> str:
    """The first frame is part of the page, so it shows at once, in print, and with no script."""
    name, width = panel["name"].removesuffix(FOR_A_PHONE), panel["width"]
    about = {key: panel[key] for key in _FOR_THE_SCRIPT if key in panel}
    has_address = panel["kind"] == "lab" and panel["start"]["address"]
    about["page"] = "lab.html" if has_address else f"panels/{name}.html"
    attributes = {
        "class": "neuron-panel",
        "id": name,
        "role": "group",
        "aria-label": panel["description"],
        "style": f"--full:{width}px;--ratio:{panel['ratio']:.4f};--caption-lines:{panel['lines']}",
        "data-panel": json.dumps(about),
    }
    if panel["kind"] == "lab":
        attributes["class"] += " neuron-lab"
        attributes["data-variable"] = " ".join(panel.get("variables", ()))
        under = f"<template>{panel['narrow']}</template>"
    else:
        size = f'width="{width}" height="{round(width / panel["ratio"])}"'
        file = f"{root}panels/{panel['name']}.svg"
        under = f'<img class="dark-light" src="{file}" {size} alt="" loading="lazy">'
    twin = ""
    if "phone" in panel:
        twin = f'<template class="neuron-twin">{live(panel["phone"], root)}</template>'
    opening = " ".join(f'{key}="{escape(value)}"' for key, value in attributes.items())
    return (
        f'<div {opening}><div class="neuron-picture">{under}'
        f'<div class="neuron-overlay"><div>{panel["frame"]}</div></div></div>'
        f'<div class="neuron-controls"></div>{twin}</div>'
    )


def page(panel: Panel, chapter: str, title: str) -> str:
    back = f'<a href="../notebooks/{chapter}.html#{panel["name"]}">{escape(title)}</a>'
    about = f'<p class="neuron-about">{escape(panel["description"])} From {back}</p>'
    description = escape(panel["description"])
    return _PAGE.format(title=description, root="../", panel=live(panel, "../") + about)


def add_lab(site: Path) -> Panel:
    """Write lab.html, with a first picture for each target, and return the front page's lab."""

    def added(name: str, lab: Lab) -> Panel:
        panel: Panel = labs.describe(pickle.dumps(lab)) | {"name": name}
        (site / "panels" / f"{name}.bin").write_bytes(panel.pop("data"))
        return panel

    previews = {target: f"lab-{number}" for number, target in enumerate([*RANGES, *PLANES])}
    for target, name in previews.items():
        about = labs.describe(pickle.dumps(Lab(target=target)))
        frames = json.dumps({"wide": about["frame"], "narrow": about["narrow"]})
        (site / "panels" / f"{name}.bin").write_bytes(gzip.compress(frames.encode(), mtime=0))
    whole = live(added("lab", Lab()) | {"previews": previews}, "") + _UNDER_THE_LAB
    html = _PAGE.format(title="The live lab", root="", panel=whole)
    (site / "lab.html").write_text(html, "utf-8")
    return added("front-lab", Lab(target="spiral", speed=1000, controls=_FRONT_CONTROLS))
