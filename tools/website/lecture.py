"""The page for a lecturer: every panel by chapter, with its picture and its prediction."""

import base64
import io
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from PIL import Image

from tools.website import chapters
from tools.website.markup import Panel

INTRODUCTION = """# Panels for a lecture

Every panel of the course, with the question to put to the room before you show it. A picture opens
its panel on a page of its own, which fills a projector and keeps its settings in its address.
[Teaching](../docs/teaching.md) has routes and times, and <a href="../lab.html">the lab</a> has a
page of its own.
"""
_SHOWN_WIDTH, _PIXELS_ACROSS, _COLOURS = 300, 480, 48
_QUESTION = re.compile(r"\*\*(Predict|Try it)\.\*\*.*?(?=<details|^#|\Z)", re.DOTALL | re.MULTILINE)
_ANSWER = re.compile(r"<details>.*?</details>", re.DOTALL)


def prediction(cells: list[Any], place: int) -> str:
    """The question that leads up to the cell at `place`, with its folded answer."""
    texts = [cell.source if cell.cell_type == "markdown" else "" for cell in cells]
    for earlier in reversed(range(place)):
        if questions := list(_QUESTION.finditer(texts[earlier])):
            question = questions[-1]
            rest = "\n\n".join([texts[earlier][question.end() :], *texts[earlier + 1 :]])
            answer = _ANSWER.search(_QUESTION.split(rest)[0]) if question[1] == "Predict" else None
            return f"{question[0].strip()}\n\n{answer[0] if answer else ''}"
        if chapters.ends_a_prediction(cells[earlier]):
            break
    return ""


def _thumbnail(output: Any, file: Path) -> str:
    picture = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
    picture.thumbnail((_PIXELS_ACROSS, _PIXELS_ACROSS))
    picture.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, optimize=True)
    height = round(_SHOWN_WIDTH * picture.height / picture.width)
    return (
        f'<img class="dark-light" src="../pictures/{file.name}" width="{_SHOWN_WIDTH}" '
        f'height="{height}" alt="Open this panel" loading="lazy">'
    )


def entries(path: Path, panels: list[Panel], pictures: Path) -> Iterator[str]:
    """One chapter's part of the page, as Markdown."""
    cells = chapters.for_visitors(nbformat.read(path, 4).cells)
    yield f"## {chapters.title_of(path)}"
    heading = ""
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"^##+ (.*)", cell.source, re.MULTILINE)][-1]
        own = [panel for panel in panels if panel["cell"] == cell.id]
        for panel, output in zip(own, chapters.stored_panels(cell), strict=True):
            name = panel["name"]
            in_the_chapter, alone = f"{path.stem}.html#{name}", f"../panels/{name}.html"
            about = escape(panel["description"])
            if panel["kind"] == "still":
                alone, about = in_the_chapter, f"{about} On this site it is only a picture."
            picture = _thumbnail(output, pictures / f"{name}-small.png")
            yield f'<div class="neuron-entry"><a class="neuron-figure" href="{alone}">{picture}</a>'
            yield "<div>"
            yield f'<a href="{in_the_chapter}">{heading or "At the start"}</a>'
            yield f'<p class="neuron-about">{about}</p>'
            yield prediction(cells, place)
            yield "</div></div>"
