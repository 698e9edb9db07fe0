"""Show a finished figure as a small, described picture."""

import base64
import html
import io
import sys
import threading
from collections.abc import Sequence
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

PIXELS_PER_INCH = 96
AxesOrList = Axes | Sequence[Axes]
# Hold it to lay out any figure: matplotlib has one parser of formulas for all threads.
LOCK = threading.RLock()


def figure_of(ax: AxesOrList) -> Figure:
    """The figure, taken from pyplot, which would show a copy and reset its scale after the cell."""
    figure = (ax if isinstance(ax, Axes) else ax[0]).get_figure(root=True)
    assert figure is not None
    if figure.canvas.manager:
        sys.modules["matplotlib.pyplot"].close(figure)
    return figure


def legend_entries(figure: Figure) -> dict[str, Any]:
    """Each label once, except from axes that have a legend of their own."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
                entries.setdefault(label, handle)
    return entries


def arrange(figure: Figure) -> None:
    """Put one legend above the axes, where it hides nothing, and fix the layout."""
    figure.legends.clear()
    if entries := legend_entries(figure):
        inches_each = 0.75 + 0.065 * sum(map(len, entries)) / len(entries)
        legend = figure.legend(
            entries.values(),
            entries.keys(),
            loc="outside upper center",
            ncols=max(1, int(figure.get_figwidth() / inches_each)),
            frameon=False,
            fontsize=9.5,
            columnspacing=1.4,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    figure.set_layout_engine("constrained")
    engine = figure.get_layout_engine()
    assert engine is not None
    with LOCK:
        engine.execute(figure)
    figure.set_layout_engine("none")


def with_palette(picture: Image.Image, colours: int = 256) -> Image.Image:
    reduced = picture.convert("RGB").quantize(colours, Image.Quantize.FASTOCTREE)
    # Quantising averages the background with its neighbours: make it white again.
    reduced.putpalette([255 if value > 250 else value for value in reduced.getpalette() or []])
    return reduced


def png(figure: Figure, footer: str = "") -> bytes:
    """The figure in 256 colours, which keeps a chapter small, with `footer` written under it."""
    width, height = figure.get_size_inches()
    footer_inches = 0.2 * len(footer.splitlines())
    text = figure.text(0.5, 0, footer, ha="center", va="top", size=9.5, parse_math=False)
    area = figure.bbox_inches.from_extents(0, -footer_inches, width, height) if footer else None
    plain, small = io.BytesIO(), io.BytesIO()
    with LOCK:
        options = {"compress_level": 0}
        figure.savefig(plain, format="png", dpi=168, bbox_inches=area, pil_kwargs=options)
    text.remove()
    with_palette(Image.open(plain)).save(small, format="png")
    return small.getvalue()


def publish(
    figure: Figure,
    description: str,
    footer: str = "",
    more_data: dict[str, Any] | None = None,
    more_metadata: dict[str, Any] | None = None,
) -> None:
    """Send the picture to the notebook, then its description, which every reader can see."""
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    data = {"image/png": base64.b64encode(png(figure, footer)).decode(), "text/plain": description}
    metadata = {"image/png": {"width": width, "alt": description}}
    display(data | (more_data or {}), metadata=metadata | (more_metadata or {}), raw=True)
    caption = f'<p style="max-width:{width}px"><em>{html.escape(description)}</em></p>'
    display({"text/html": caption}, raw=True)


def show(ax: AxesOrList, description: str) -> None:
    """Show the figure that `ax` belongs to. `description` says in words what is in it."""
    figure = figure_of(ax)
    arrange(figure)
    publish(figure, description)
