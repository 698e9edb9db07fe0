"""Turn a notebook, with the outputs that it was committed with, into the website's version."""

import base64
import io
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from PIL import Image

from neuron_lessons.server import PANEL_MARK
from tools.website import boxes, markup
from tools.website.boxes import Exercise
from tools.website.markup import Panel

_JUPYTER_ONLY = re.compile(r'<span class="jupyter-only">.*?</span> *', re.DOTALL)
_NEW_TOPIC = re.compile(r"^#+ |^\*\*Exercise", re.MULTILINE)
_PREDICT = "**Predict.**"


def title_of(path: Path) -> str:
    return nbformat.read(path, 4).cells[0].source.splitlines()[0].lstrip("# ")


def for_visitors(cells: list[Any]) -> list[Any]:
    """Without the cells and sentences that are meant for JupyterLab."""
    kept = [cell for cell in cells if "jupyter-only" not in cell.metadata.get("tags", ())]
    for cell in kept:
        if cell.cell_type == "markdown":
            cell.source = _JUPYTER_ONLY.sub("", cell.source)
    return kept


def stored_panels(cell: Any) -> list[Any]:
    return [each for each in cell.get("outputs", ()) if each.get("metadata", {}).get(PANEL_MARK)]


def ends_a_prediction(cell: Any) -> bool:
    """A question reaches as far as the first picture, the next heading or the next exercise."""
    if cell.cell_type == "markdown":
        return bool(_NEW_TOPIC.search(cell.source))
    return any(output.output_type == "display_data" for output in cell.outputs)


def _picture(output: Any, file: Path) -> str:
    png, about = base64.b64decode(output.data["image/png"]), output.metadata["image/png"]
    file.write_bytes(png)
    across, down = Image.open(io.BytesIO(png)).size
    address = f"../pictures/{file.name}"
    return (
        f'<a class="neuron-figure" href="{address}"><img class="dark-light" src="{address}" '
        f'width="{about["width"]}" height="{round(about["width"] * down / across)}" '
        f'alt="{escape(about["alt"])}" loading="lazy"></a>'
    )


def _convert_outputs(cell: Any, panels: list[Panel], pictures: Path, name: str) -> None:
    stored = stored_panels(cell)
    if len(stored) != len(panels):
        raise SystemExit(
            f"A cell of {name} shows {len(panels)} panels, but was saved with {len(stored)}. "
            f"Run: python -m tools.refresh notebooks/{name}.ipynb"
        )
    for number, output in enumerate(cell.outputs):
        data = output.get("data", {})
        panel = panels.pop(0) if output.get("metadata", {}).get(PANEL_MARK) else None
        if panel and panel["kind"] != "still":
            html = markup.live(panel, "../")
        elif "image/png" in data:
            html = _picture(output, pictures / f"{name}-{cell.id}-{number}.png")
            if panel:
                html = f'<div id="{panel["name"]}">{html}{markup.note(panel, "../")}</div>'
        elif "text/html" in data:
            html = data["text/html"]
        else:
            continue
        output.data, output.metadata = {"text/html": html}, {}


def _html(html: str) -> Any:
    return nbformat.v4.new_output("execute_result", {"text/html": html})


def for_the_site(
    path: Path,
    panels: list[Panel],
    pictures: Path,
    exercises: Sequence[Exercise] = (),
    ticks: str = "",
) -> Any:
    """`ticks` is the HTML that takes the place of the cell that calls `my_progress`."""
    notebook, predicted = nbformat.read(path, 4), False
    notebook.cells = for_visitors(notebook.cells)
    numbered = {each["cell"]: (each, number) for number, each in enumerate(exercises, 1)}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            predicted = _PREDICT in cell.source or predicted and not ends_a_prediction(cell)
            cell.source = cell.source.replace(_PREDICT, f"[{_PREDICT}]{{.neuron-predict}}")
            continue
        tags = []
        if cell.id in numbered:
            exercise, number = numbered[cell.id]
            if exercise["obstacle"]:
                cell.outputs = [_html(boxes.needs_the_course(exercise))]
            else:
                cell.outputs, tags = [_html(boxes.box(exercise, number))], ["remove-input"]
        elif cell.source.endswith("my_progress()"):
            cell.outputs, tags = [_html(ticks)], ["remove-input"]
        else:
            own = [panel for panel in panels if panel["cell"] == cell.id]
            _convert_outputs(cell, own, pictures, path.stem)
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                tags.append("hide-input")
            if predicted and cell.outputs:
                tags.append("result")
        summary = cell.source.partition("\n")[0].lstrip("# ")
        prompts = dict.fromkeys(["code_prompt_show", "code_prompt_hide"], summary.replace("{", "("))
        cell.metadata = nbformat.from_dict({"tags": tags, "mystnb": prompts})
        predicted &= not ends_a_prediction(cell)
    return notebook
