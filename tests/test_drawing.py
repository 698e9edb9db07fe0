"""Whatever a learner draws in a panel looks as matplotlib would draw it, frame after frame."""

import base64
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.patches import Circle
from PIL import Image, ImageFilter
from playwright.sync_api import sync_playwright

from helpers import pictures, plots
from helpers.drawing import svg
from helpers.sliders import panel
from helpers.sliders.page import Overlay
from tools.browser import find_browser

X = np.linspace(0, 1, 21)
GRID = np.add.outer(X**2, X)
DRAWINGS = {
    "colour cycle": lambda ax, k: [ax.plot(X, k * X**n, lw=4) for n in (1, 2)],
    "bars": lambda ax, k: [ax.bar([0.2, 0.6], [k, 1 - k / 2], 0.2), ax.bar(0.85, k, 0.1)],
    "markevery": lambda ax, k: ax.plot(X, k * X, "o-", markevery=5, ms=14),
    "markers": lambda ax, k: [
        ax.plot(X[::4], k * X[::4] ** n, m, ms=16, mec="k") for n, m in [(1, "^"), (3, "o")]
    ],
    "dashes": lambda ax, k: ax.plot(X, k * X, dashes=(5, 4, 1, 4), lw=5),
    "steps": lambda ax, k: ax.step(X[::4], k * X[::4], lw=4),
    "far and gaps": lambda ax, k: ax.plot(
        [0, 0.4, 1e30, np.nan, -1e9, 0.9], [0.1, k, 1e30, 0, 1e9, 0.1], lw=4
    ),
    "long line": lambda ax, k: ax.plot(
        np.linspace(0, 1, 900), k * np.sin(np.linspace(0, 9, 900)), "--", lw=3
    ),
    "faint text": lambda ax, k: ax.text(0.1, k, "faint", alpha=0.3, size=40, weight="bold"),
    "aligned text": lambda ax, k: [
        ax.text(n / 3, k, "Hg", va=va, size=28) for n, va in enumerate(["top", "center", "bottom"])
    ],
    "formula": lambda ax, k: ax.text(k / 2, 0.1, "$x^2$\nturned", rotation=20, size=24),
    "arrow": lambda ax, k: ax.annotate("here", (0.8, k), (0.1, 0.1), arrowprops={"width": 6}),
    "image": lambda ax, k: ax.imshow(
        k * GRID[::4, ::5], extent=(0, 1, 0, 1), vmax=2, aspect="auto"
    ),
    "faint image": lambda ax, k: ax.imshow(
        GRID[::4, ::5], extent=(1, 0, 0, k), origin="lower", alpha=0.5
    ),
    "filled contours": lambda ax, k: ax.contourf(X, X, k * GRID, [0, 0.3, 0.6, 2]),
    "regions": lambda ax, k: plots.regions(ax, X, X, (k * GRID).clip(0, 1)),
    "surface": lambda ax, k: plots.surface(ax, X, X, k * GRID, [0.2, 0.5, 1]),
    "new levels": lambda ax, k: plots.surface(ax, X, X, GRID, [k / 2, k, 1]),
    "colour bar": lambda ax, k: ax.figure.colorbar(ax.contourf(X, X, k * GRID), ax=ax),
    "fill": lambda ax, k: ax.fill_between(X, k * X, alpha=0.5),
    "hatch": lambda ax, k: ax.add_patch(Circle((0.5, 0.5), k / 2, hatch="//")),
    "scatter": lambda ax, k: ax.scatter(X, k * X, s=200 * X, c=X),
    "clear": lambda ax, k: [ax.clear(), ax.plot(X, k * X, lw=4), ax.set_title(f"{k}")],
    "legend": lambda ax, k: [ax.plot(X, X, label=f"{k}", lw=6), ax.legend(loc="center")],
    "twin": lambda ax, k: ax.twinx().plot(X, k * X**2, lw=4),
    "ticks": lambda ax, k: ax.set_xticks([k], [f"at {k}"], size=24),
    "changed line": lambda ax, k: ax.lines[0].set_ydata([k, k]),
}
QUICK = ["colour cycle", "bars", "markers", "dashes", "faint text", "image", "filled contours"]


def new_axes():
    ax = plots.axes(size=(4, 3), xlim=(0, 1), ylim=(0, 1))
    ax.plot([0, 1], [0.9, 0.2], lw=5)
    return ax


def third_frame(panels, name):
    panel(lambda ax, k: DRAWINGS[name](ax, k) and None, new_axes(), name, k=(0, 1, 0.3))
    assert panels[0].set("k", 0.5) == panels[0].set("k", 0.7) == ""
    return panels[0].live


@pytest.fixture(scope="module")
def photograph(needs_browser):
    def photograph(background, frame=""):
        source = base64.b64encode(background).decode()
        page.set_content(
            f'<style>body {{margin: 0}} {Overlay._css}</style><div class="neuron-picture">'
            f'<img src="data:image/svg+xml;base64,{source}"><div>{frame}</div></div>'
        )
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        return np.asarray(picture.filter(ImageFilter.BoxBlur(2)), float)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(viewport={"width": 400, "height": 300})
        yield photograph


@pytest.mark.parametrize("name", DRAWINGS)
def test_it_looks_as_matplotlib_draws_it(panels, photograph, name):
    live, fresh, file = third_frame(panels, name), new_axes(), io.BytesIO()
    DRAWINGS[name](fresh, 0.7)
    fresh.figure.set_dpi(72)
    pictures.arrange(fresh.figure)
    fresh.figure.savefig(file, format="svg")
    misses = abs(
        photograph(live.background.value, live.overlay.value) - photograph(file.getvalue())
    )
    assert np.sum(misses.max(axis=-1) > 60) < 40


@pytest.mark.parametrize("name", [*QUICK, "regions", "surface"])
def test_usual_drawings_keep_their_background_and_pile_nothing_up(panels, name):
    live = third_frame(panels, name)
    (ax, *_), background = live.figure.axes, live.background.value
    counts = len(ax.get_children()), len(ax.containers)
    panels[0].set("k", 0.6)
    assert live.background.value is background and "<defs>" not in live.frame
    assert (len(ax.get_children()), len(ax.containers)) == counts


def test_an_image_over_a_lasting_one_stays_out_of_the_background(panels):
    def background_after(pixels):
        ax = plots.axes()
        plots.image(ax, 0 * GRID)
        panel(lambda ax, k: plots.image(ax, pixels), ax, "", k=(0, 1))
        return re.findall(rb"base64,[^\"]*", panels[-1].live.scene.background)

    assert background_after(GRID) == background_after(1 - GRID) != []


def test_text_keeps_its_style():
    text = svg.text(1, 2, "a<b", (0, 0, 0, 0.5), 10, style="italic")
    assert 'font-style="italic"' in text and 'fill-opacity="0.5"' in text and "a&lt;b" in text


def test_the_writer_needs_numpy_alone():
    code = f"import runpy, sys; runpy.run_path({str(Path(svg.__file__))!r})\n"
    code += "print({'helpers', 'matplotlib', 'PIL'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
