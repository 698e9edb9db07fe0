"""Dragging the steps of sigmoid neurons by their rings."""

import re

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

from helpers import steps
from helpers.sliders.pointer import Pointer
from tests.chapter_run import NOTEBOOKS
from tools import browser

STEEPNESSES = np.arange(-100, 101) / 10
ONE = {"w": 2, "b": -2, "s": 2}
TWO = {"w1": 5, "b1": 0, "s1": 1, "w2": 5, "b2": -15, "s2": -2}


def drag(weights, start, moved):
    pointer = Pointer("drag", 0, np.array([start, np.add(start, moved)]))
    return steps.drag(pointer, weights, STEEPNESSES)


def ring_places(weights):
    return np.column_stack(steps.rings(weights))


@pytest.mark.parametrize("weights", [ONE, ONE | {"w": -2, "s": -1}, TWO])
@pytest.mark.parametrize("moved", [(0.5, 0), (0, -0.3), (-0.2, 0.4)])
def test_each_ring_stays_under_the_pointer(weights, moved):
    for ring, start in enumerate(ring_places(weights)):
        after = ring_places(weights | drag(weights, start, moved))
        assert after[ring] == approx(start + moved, abs=0.04)


def test_the_shoulder_sharpens_and_flips_a_step_without_moving_it():
    shoulder = ring_places(ONE)[1]
    assert drag(ONE, shoulder, (-0.75, 0)) == approx({"w": 8, "b": -8, "s": 2})
    assert drag(ONE, shoulder, (-0.99, 0)) == approx({"w": 10, "b": -10, "s": 2})
    assert drag(ONE, shoulder, (-2, 0)) == approx({"w": -2, "b": 2, "s": 2})


def test_a_press_off_the_rings_moves_the_nearest_step():
    assert drag(TWO, (4.5, -1), (1, 0)) == approx({"b2": -20, "s2": -2})


def test_a_click_changes_nothing_and_a_flat_neuron_has_no_rings():
    assert drag(ONE | {"b": -2.03}, (1, 1), (0, 0)) is None
    assert np.isnan(ring_places(ONE | {"w": 0})).all()
    assert drag(ONE | {"w": 0}, (1, 1), (1, 1)) is None


@pytest.mark.thorough
@pytest.mark.usefixtures("needs_browser")
def test_a_mouse_drags_chapter_1s_step_and_a_finger_one_of_chapter_2s():
    def open_drag_panel(path, ax, start, end, **options):
        cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        last = next(index for index, source in enumerate(cells) if "on_drag" in source)
        page = session.open(session.write(f"short_{path.name}", *cells[: last + 1]), **options)
        browser.run_all(page)
        *_, panel = browser.panels(page)
        ends = [browser.place_on_page(page, panel, ax, *place) for place in (start, end)]
        return page, panel, np.linspace(*ends, 8).tolist()

    def expect_sliders(panel, caption, values):
        expect(panel.locator(".neuron-caption")).to_contain_text(caption, timeout=60_000)
        for index, value in values.items():
            shown = re.compile(rf"^{value}(\.0+)?$".replace("-", "[-−]"))
            expect(panel.locator(".widget-readout").nth(index)).to_have_text(shown, timeout=30_000)

    with browser.jupyterlab() as session:
        page, panel, way = open_drag_panel(NOTEBOOKS[1], "ax", (1.5, 1.25), (-2, 0.5))
        page.mouse.move(*way[0])
        page.mouse.down()
        page.mouse.move(*way[-1], steps=8)
        page.mouse.up()
        expect_sliders(panel, "= -2", {0: 2, 1: 4, 2: 1})
        page, panel, way = open_drag_panel(NOTEBOOKS[2], "ax[1]", (1.5, 1.5), (2, 1), touch=True)
        browser.swipe(page, *way)
        expect_sliders(panel, "0.00, 2.00, 3.50", {3: 30, 4: -60, 5: 1})
