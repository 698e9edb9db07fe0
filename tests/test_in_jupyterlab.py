"""Panels in real JupyterLab."""

import json
import re

import pytest
from playwright.sync_api import expect

from neuron_lessons.server import ONLY_A_PICTURE, WIDGET_VIEW
from tools import browser
from tools.browser import watch_drag

expect.set_options(timeout=60_000)
PANEL = """import numpy as np
from helpers.sliders import explore
def line(x, w, b):
    return x * (1 / w) + b
explore(line, np.linspace(-1, 1, 50), w=(0, 4, 1), b=(-2, 2, 0), description="A line")"""


@pytest.fixture(scope="module")
def session(needs_browser):
    with browser.jupyterlab() as running:
        yield running


@pytest.fixture
def page(session, request):
    name = f"{request.node.name}.ipynb"
    opened = session.open(session.write(name, PANEL, "import ipywidgets; ipywidgets.Button()"))
    browser.run_all(opened)
    yield opened
    browser.close(opened)


def type_over(readout, text):
    readout.fill(text)
    readout.press("Enter")


def test_a_drag_redraws_without_blanks_or_jumps_and_ends_on_the_last_value(page):
    panel = next(browser.panels(page))
    slider = panel.locator(".widget-slider").first
    seen = watch_drag(page, panel, slider)
    assert (seen["blank"], seen["heights"]) == (0, 1)
    w = float(slider.locator(".widget-readout").inner_text())
    assert w != 1
    expect(panel.locator(".neuron-caption")).to_contain_text(f"(1 / {w:g})")


def test_the_tabs_busy_icon_rests_only_while_a_slider_moves(page):
    expect(page.locator("link[rel=icon].idle.favicon")).to_have_count(1)
    handle = next(browser.panels(page)).locator(".noUi-handle").first
    assert handle.evaluate(
        """handle => {
            handle.dispatchEvent(new KeyboardEvent("keydown", {key: "Right", bubbles: true}));
            return !document.querySelector("link.idle.favicon");
        }"""
    )
    expect(page.locator("link.idle.favicon")).to_have_count(1)


def test_typing_keys_errors_and_reset(page):
    panel = next(browser.panels(page))
    caption, readout = panel.locator(".neuron-caption"), panel.locator(".widget-readout").first
    type_over(readout, "0")
    expect(caption).to_contain_text("divides by zero")
    type_over(readout, "2.5")
    expect(caption).to_contain_text("(1 / 2.5)")
    panel.locator(".noUi-handle").first.press("ArrowRight")
    expect(caption).to_contain_text("(1 / 2.51)")
    panel.get_by_role("button", name="Reset").press("Enter")
    expect(caption).to_contain_text("(1 / 1)")
    expect(readout).to_have_text("1.00")


def test_keys_in_a_menu_choose_from_it_and_are_not_jupyters_shortcuts(session):
    code = PANEL.replace("b=(-2, 2, 0)", 'b={"a": 0, "r": 7, "x": 8}')
    page = session.open(session.write("menu.ipynb", code))
    browser.run_all(page)
    panel = next(browser.panels(page))
    for key, value in [("x", 8), ("ArrowUp", 7)]:
        panel.locator("select").press(key)
        expect(panel.locator(".neuron-caption")).to_contain_text(f"+ {value}")
    browser.close(page)


def test_a_saved_panel_reopens_as_a_picture_and_other_widgets_are_left_alone(session, page):
    next(browser.panels(page))
    browser.command(page, "docmanager:save")
    (file,) = session.folder.glob("test_a_saved_panel*.ipynb")
    ours, other = (cell["outputs"][0]["data"] for cell in json.loads(file.read_bytes())["cells"])
    assert WIDGET_VIEW not in ours and WIDGET_VIEW in other
    reopened = session.open(file.rename(file.with_name("reopened.ipynb")).name)
    output = reopened.locator(".jp-Cell-outputArea").first
    expect(output.locator("img")).to_be_visible()
    expect(output).to_have_text(re.compile(rf"^A line\s*{ONLY_A_PICTURE}\s*$"))
    browser.close(reopened)


def test_the_first_action_leaves_the_sliders_in_view_on_a_laptop(session):
    page = session.open("00_start_here.ipynb", (1366, 657))
    cell = page.locator(".jp-CodeCell").first
    cell.locator(".jp-InputArea-editor").click()
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".widget-readout")).to_have_count(2)
    page.wait_for_timeout(1500)  # For JupyterLab to scroll, and to ask about its news.
    for part in [".neuron-frame", ".noUi-handle", ".widget-readout", "button"]:
        for each in cell.locator(f".neuron-panel {part}").all():
            expect(each).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".Toastify__toast")).to_have_count(0)
    assert "1.5" not in cell.inner_text()
    browser.close(page)


SLIDERS = """from helpers import plots
from helpers.sliders import panel, slider
w, b, rate = slider(-20, 20), slider(-40, 40, -17), slider(0.001, 10, 0.1, log=True)
count, fine = slider(5, 2000, 30, step=5), slider(-5, 0.4, -0.3, step=0.1)
panel(lambda ax, **values: repr(list(values.values())), plots.axes(), "Numbers",
      w=w, b=b, rate=rate, count=count, fine=fine)"""


def opened(session, name, *cells, **window):
    page = session.open(session.write(name, *cells), **window)
    browser.run_all(page)
    return page, next(browser.panels(page))


def test_typed_numbers_are_used_exactly_or_put_back(session):
    page, panel = opened(session, "typed.ipynb", SLIDERS)
    caption, boxes = panel.locator(".neuron-caption"), panel.locator(".widget-readout").all()

    def shows(values, texts):
        expect(caption).to_have_text(repr(values))
        expect(panel.locator(".widget-readout")).to_have_text(texts.split())

    boxes[1].dblclick()
    page.keyboard.type("18\n")
    shows([1.0, 18.0, 0.1, 30, -0.3], "1.0 18.0 0.100 30 −0.3")
    for box, text in zip(boxes, ["1,55", "−18", "0.003", "33", "-1e-3\n"], strict=True):
        box.click()
        page.keyboard.insert_text(text.strip())
    page.keyboard.press("Enter")
    shows([1.55, -18.0, 0.003, 35, -0.001], "1.55 −18.0 0.00300 35 −0.001")
    for box, text in zip(boxes, ["21", "1x", "0", "1,000", ""], strict=True):
        type_over(box, text)
        refusal = box.locator("..").get_by_role("alert")
        expect(refusal).to_have_text(re.compile(r"Type a (whole )?number from \S+ to \S+\."))
        expect(refusal).to_be_in_viewport()
    shows([1.55, -18.0, 0.003, 35, -0.001], "1.55 −18.0 0.00300 35 −0.001")
    boxes[0].fill("7")
    panel.get_by_role("button", name="Reset").click()
    shows([1.0, -17.0, 0.1, 30, -0.3], "1.0 −17.0 0.100 30 −0.3")
    for _ in range(3):
        panel.locator(".noUi-handle").last.press("ArrowRight")
    panel.locator(".noUi-handle").nth(2).press("ArrowRight")
    shows([1.0, -17.0, 0.102, 30, 0.0], "1.0 −17.0 0.102 30 0.0")
    browser.evaluate_in_kernel(page, "[setattr(w, 'value', 1.234)]")
    shows([1.234, -17.0, 0.102, 30, 0.0], "1.234 −17.0 0.102 30 0.0")
    browser.close(page)


def test_a_second_click_on_a_number_replaces_it_too_and_handles_have_names(page):
    panel = next(browser.panels(page))
    for digit in "32":
        panel.get_by_role("textbox", name="weight w").click()
        page.keyboard.type(f"{digit}\n")
        expect(panel.locator(".neuron-caption")).to_contain_text(f"(1 / {digit})")
    expect(panel.get_by_role("slider", name="bias b")).to_have_count(1)


PYPLOT = """import matplotlib.pyplot as plt, numpy as np, weakref
from helpers.sliders import panel
fig, ax = plt.subplots(figsize=(6, 2.6))
ax.set(xlim=(0, 4), ylim=(0, 4))
heights = np.array([0, 4.0])
arrays = [*globals().get("arrays", []), weakref.ref(heights)]
def draw(ax, place):
    (plt if place == 3 else ax).plot([place, place], heights, color="#123456")
    return f"at {place}"
panel(draw, ax, "A post", place=(0, 4, 1))"""


def test_pyplots_axes_work_its_plot_is_explained_and_a_replaced_panel_is_freed(session):
    page, panel = opened(session, "pyplot.ipynb", PYPLOT, "print(1)")
    caption, box = panel.locator(".neuron-caption"), panel.locator(".widget-readout")
    type_over(box, "2")
    expect(caption).to_have_text("at 2.0")
    post = panel.locator('.neuron-frame path[stroke="#123456"]').bounding_box()
    middle, _ = browser.place_on_page(page, panel, "ax", 2, 2)
    assert post["x"] + post["width"] / 2 == pytest.approx(middle, abs=2)
    type_over(box, "3")
    expect(caption).to_contain_text("use ax")
    browser.run_cell(page, 1)
    expect(page.locator(".jp-RenderedImage")).to_have_count(0)
    for _ in range(2):
        browser.run_cell(page, 0)
    alive = "__import__('gc').collect(), [each() is not None for each in arrays]"
    assert browser.evaluate_in_kernel(page, alive)[1] == [False, False, True]
    type_over(box, "0.5")
    expect(caption).to_have_text("at 0.5")
    browser.close(page)


def test_three_columns_stand_side_by_side_on_a_laptop(session):
    code = """from helpers import plots
from helpers.sliders import panel
rows, columns = ["top", "middle", "bottom"], ["left", "middle", "right"]
nine = {f"{row}_{column}": (-1, 1) for row in rows for column in columns}
panel(lambda ax, **values: "", plots.axes(), "Nine", columns=3, **nine)"""
    page, panel = opened(session, "columns.ipynb", code)
    lefts = {round(each.bounding_box()["x"]) for each in panel.locator(".widget-slider").all()}
    assert len(lefts) == 3
    browser.close(page)


def test_a_slow_draw_skips_to_the_newest_value(session):
    code = """import time
from helpers import plots
from helpers.sliders import panel
drawn = []
def draw(ax, w):
    time.sleep(0.5 * bool(drawn))
    drawn.append(w)
    return str(w)
panel(draw, plots.axes(), "Slow", w=(0, 99, 0))"""
    page, panel = opened(session, "slow.ipynb", code)
    panel.locator(".noUi-handle").evaluate(
        """handle => { for (let press = 0; press < 50; press++)
            handle.dispatchEvent(new KeyboardEvent("keydown", {key: "Right", bubbles: true})) }"""
    )
    expect(panel.locator(".neuron-caption")).to_have_text("5.0")
    assert len(browser.evaluate_in_kernel(page, "drawn")) < 9  # A queue would draw 14.
    browser.close(page)


def test_tracks_stay_usable_in_a_narrow_window_and_a_restart_leaves_a_picture(session):
    code = SLIDERS.replace("w=w,", "columns=3, w=w,")
    page, panel = opened(session, "narrow.ipynb", code, size=(960, 768))
    for width in (960, 700):
        page.set_viewport_size({"width": width, "height": 768})
        page.wait_for_timeout(500)
        assert min(each.bounding_box()["width"] for each in panel.locator(".noUi-base").all()) >= 80
        lefts = {round(each.bounding_box()["x"]) for each in panel.locator(".widget-slider").all()}
        assert len(lefts) == 1  # Two columns would mix up the rows of three.
        assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth + 1")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(panel.locator(".widget-slider:visible, button:visible")).to_have_count(0)
    assert "Run the cell" in panel.evaluate("each => getComputedStyle(each, '::after').content")
    axes, frame = (panel.locator(part).bounding_box() for part in ("img", ".neuron-frame"))
    assert axes == pytest.approx(frame, abs=1)
    browser.close(page)


TOUCH = """from helpers import plots
from helpers.sliders import Held, panel
def draw(ax, x, y, strokes, over):
    plots.grip(ax[0], x, y)
    plots.ink(ax[1], strokes)
    return f"{x} {y}, {len(strokes)} strokes, over {over}"
def drag(pointer, x, y, strokes, over):
    if pointer.axes == 1:
        return {"strokes": (*strokes, pointer.path.tolist())}
    return {"x": x + pointer.moved[0], "y": y + pointer.moved[1]}
def hover(pointer, **values):
    return {"over": None if pointer.kind == "leave" else round(pointer.x)}
ax = plots.axes(2, xlim=(0, 10), ylim=(0, 10))
plots.pad(ax[1])
whole = {"x": (0, 100, 2), "y": (0, 100, 2)}
panel(draw, ax, "Touch", on_drag=drag, on_hover=hover, **whole, strokes=Held(()), over=Held())"""


def test_the_mouse_and_a_finger_drag_and_a_finger_elsewhere_scrolls(session):
    page, panel = opened(session, "touch.ipynb", TOUCH, "print('\\n' * 80)", touch=True)
    caption = panel.locator(".neuron-caption")

    def at(x, y, axes=0):
        return browser.place_on_page(page, panel, f"ax[{axes}]", x, y)

    page.mouse.move(*at(2, 2))
    expect(caption).to_contain_text("over 2")
    page.mouse.down()
    page.mouse.move(*at(5, 4), steps=5)
    page.mouse.up()
    page.mouse.move(1, 1)
    expect(caption).to_have_text("5.0 4.0, 0 strokes, over None")
    expect(panel.locator(".widget-readout")).to_have_text(["5", "4"])
    before = panel.bounding_box()["y"]
    browser.swipe(page, *(at(5 + step / 2, 4 + step) for step in range(5)))
    expect(caption).to_contain_text("7.0 8.0")
    pad = panel.get_by_role("img", name="drawing pad").bounding_box()
    assert (pad["x"], pad["y"]) == pytest.approx(at(0, 0, 1), abs=1.5)
    browser.swipe(page, *(at(0.5, height, 1) for height in (0.9, 0.7, 0.4, 0.1)))
    expect(caption).to_contain_text("1 strokes")
    assert panel.bounding_box()["y"] == before
    browser.swipe(page, *(at(1, height) for height in range(1, 10)))
    page.wait_for_timeout(500)
    assert panel.bounding_box()["y"] < before - 50
    expect(caption).to_contain_text("7.0 8.0")
    browser.close(page)
