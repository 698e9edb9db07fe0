"""The lab in real JupyterLab, with widget messages on the main shell and on subshells."""

import time

import pytest
from playwright.sync_api import expect

from tools import browser

# A thread writes down which labs are running, so that a closed page can be checked too.
SETUP = """import pathlib, threading, time
from helpers.lab import Lab
panels = []
def keep(lab):
    panels.append(lab.panel)
    return lab
def report():
    while True:
        running = "".join(str(int(each.player.playing)) for each in panels)
        pathlib.Path("running").write_text(running)
        time.sleep(0.1)
threading.Thread(target=report, daemon=True).start()"""
PATIENCE = 120


def until(page, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize(
    "subshells", ["disabled", pytest.param("perCommTarget", marks=pytest.mark.thorough)]
)
def test_two_labs_in_jupyterlab(needs_browser, subshells):
    expect.set_options(timeout=PATIENCE * 1000)
    plugin = "@jupyterlab/apputils-extension:kernels-settings"
    with browser.jupyterlab(settings={plugin: {"commsOverSubshells": subshells}}) as session:
        cells = SETUP, "keep(Lab(speed=1000))", "display(keep(Lab(controls=[])))", "print(1)"
        page = session.open(session.write("lab.ipynb", *cells), (1366, 2400))
        browser.run_all(page)
        first, second = browser.panels(page)
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        assert page.evaluate(f"{kernel}.commsOverSubshells") == subshells
        box = first.bounding_box()
        assert box["width"] <= 950 and box["height"] <= 580

        def running():
            return (session.folder / "running").read_text()

        # Both train, far beyond the frames that may go unacknowledged, and one is changed.
        press(first, "Start")
        press(second, "Start")
        until(page, lambda: updates(first) > 2500 and updates(second) > 0)
        first.get_by_label("activation").select_option("none")
        expect(first).to_contain_text("Only a line")
        expect(second).not_to_contain_text("Only a line")
        browser.drag(page, first.locator(".widget-slider", has_text="neurons"), 0.3)
        expect(first.locator(".neuron-message")).to_contain_text("neurons=")
        first.get_by_placeholder("or a formula").fill("sin(<b>")
        page.keyboard.press("Enter")
        expect(first.locator(".neuron-message")).to_contain_text("sin(<b>")
        assert first.bounding_box()["y"] == box["y"]

        # Another cell runs, undisturbed and disturbing nothing.
        browser.run_cell(page, 3)
        reached = updates(first)
        until(page, lambda: updates(first) > reached)
        expect(page.locator(".jp-Cell-outputArea").nth(3)).to_have_text("1")

        # The timeline pauses one lab, and brings back its old settings.
        press(first, "Pause")
        until(page, lambda: running() == "01")
        first.locator(".widget-slider", has_text="timeline").locator(".noUi-base").click(
            position={"x": 14, "y": 2}
        )
        expect(first.get_by_label("activation")).to_have_value("tanh")
        until(page, lambda: updates(first) < reached)

        # A refused formula leaves its box. A click adds an example, and a neuron can be pointed at.
        expect(first.get_by_placeholder("or a formula")).to_have_value("")
        first.get_by_label("activation").select_option("sine")
        first.locator(".neuron-overlay").click(position={"x": 120, "y": 60})
        expect(first.locator(".neuron-message")).to_contain_text(".add([")
        first.locator(".neuron-overlay").hover(position={"x": 511, "y": 150})
        expect(first).to_contain_text("layer 1, neuron")

        # Running a cell again, and leaving the page, leave no loop.
        press(first, "Start")
        until(page, lambda: running() == "11")
        browser.run_cell(page, 1)
        until(page, lambda: running() == "010")
        page.reload()
        until(page, lambda: running() == "000")


def test_the_controls_wrap_in_a_narrow_window(needs_browser):
    with browser.jupyterlab() as session:
        cells = "from helpers.lab import Lab\nLab()", 'Lab(target="spiral")'
        page = session.open(session.write("lab.ipynb", *cells), (1366, 1600))
        browser.run_all(page)
        for width, tallest in (1366, 570), (1024, 735), (960, 735):
            page.set_viewport_size({"width": width, "height": 1600})
            for panel in browser.panels(page):
                box = panel.bounding_box()
                assert box["height"] <= tallest
                for track in panel.locator(".noUi-base").all():
                    assert track.bounding_box()["width"] >= 79.5
                for control in panel.locator("select, input, .widget-readout:visible").all():
                    place = control.bounding_box()
                    assert place["x"] + place["width"] <= box["x"] + box["width"] + 1


@pytest.mark.thorough
def test_a_divergence_stays_explained_and_a_reload_loses_nothing(needs_browser):
    expect.set_options(timeout=PATIENCE * 1000)
    cells = (
        "from helpers.lab import Lab\n"
        'rates = Lab(activation="ReLU", optimizer="SGD", batch_size=1, speed=300)\nrates.show()',
        'rings = Lab(target="circle", activation="none", layers=1, neurons=1)\nrings.show()',
    )
    with browser.jupyterlab() as session:
        page = session.open(session.write("lab.ipynb", *cells, "pass"), (1366, 1700))
        browser.run_all(page)
        rates, rings = browser.panels(page)
        press(rates, "Start")
        until(page, lambda: updates(rates) > 100)
        track = rates.locator(".widget-slider", has_text="rate").locator(".noUi-base")
        box, handle = track.bounding_box(), track.locator(".noUi-handle")
        handle.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] + 9, box["y"], steps=40)
        page.mouse.up()
        expect(rates.locator(".neuron-message")).to_contain_text("learning_rate=10")
        expect(rates.get_by_role("button", name="Start", exact=True)).to_be_visible()
        expect(rates).to_contain_text("Diverged")

        press(rings, "Start")
        expect(rings).to_contain_text("Only a line")
        for name in "x₁²", "x₂²":
            rings.get_by_role("checkbox", name=name).check()
        expect(rings).to_contain_text("(accuracy 100.0%)")
        press(rings, "Pause")
        press(rings, "Save model")
        expect(rings).to_contain_text("load_model('lab-1.keras')")
        reached = updates(rings)

        browser.command(page, "docmanager:save")
        until(page, lambda: ".show()`" in (session.folder / "lab.ipynb").read_text("utf-8"))
        page.close()
        page = session.open("lab.ipynb", (1366, 1700))
        expect(page.get_by_text("still holds this lab").first).to_be_visible()
        cell = "jupyterapp.shell.currentWidget.content.widgets[2].model.sharedModel"
        page.evaluate(f"{cell}.setSource('rings.show()')")
        browser.run_cell(page, 2)
        again = page.locator(".neuron-lab")
        assert updates(again) == reached
        press(again, "Start")
        until(page, lambda: updates(again) > reached + 500)


def updates(panel):
    return int(panel.locator(".neuron-caption").inner_text().split()[0].replace(",", ""))
