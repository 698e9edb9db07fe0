"""Try a panel: its controls, a drag, its frames against the kernel's, and its own page."""

import json
from collections.abc import Iterator

from playwright.sync_api import Locator, Page

from tools.website import WORK
from tools.website.panels import likeness
from tools.website.visit import PHONE, frame_of, page_with, wake

_LEAST_SCALE = 0.85  # Pixels for a point. Ticks have letters of 9 points.
_SCALE = "frame => frame.getBoundingClientRect().width / frame.viewBox.baseVal.width"


def _move(control: Locator) -> Iterator[None]:
    """Take an input through its ends with the keyboard, pausing at each."""
    kind = control.get_attribute("type")
    for key in {"checkbox": ["Space"] * 2, "text": ["Backspace", "1"]}.get(
        kind or "", ["End", "Home"]
    ):
        control.press(key)
        yield


def drag_across(panel: Locator) -> None:
    mouse, kinds = panel.page.mouse, (".neuron-pad", ".neuron-grip circle", "img")
    parts = [panel.locator(f"{kind}:visible") for kind in kinds]
    box = next(each for each in parts if each.count()).first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 30, y - 40, steps=4)
    mouse.up()


def faults(panel: Locator) -> Iterator[str]:
    about = json.loads(panel.get_attribute("data-panel") or "")
    wake(panel)
    seen = {frame_of(panel)}
    if about.get("touch", {}).get("drag"):
        drag_across(panel)
        if frame_of(panel) in seen:
            yield "does not answer a drag"
    if any(control["kind"] == "held" for control in about["controls"]):
        yield from _address_faults(panel)  # What was drawn must come along.
    for control in panel.locator(".neuron-control :is(input, select):not(.neuron-number)").all():
        seen |= {frame_of(panel) for _ in _move(control)}
    for box in panel.locator("input.neuron-number").all()[:1]:
        track, lowest = box.locator("..").get_by_role("slider"), box.input_value()
        track.press("End")
        box.focus()
        box.press_sequentially(f"{lowest}\n")
        if track.input_value() != "0":
            yield "does not take a typed number"
    if about["controls"] and len(seen) == 1:
        yield "does not answer its controls"
    yield from (f"fails: {likeness.caption(each)}" for each in seen if "neuron-failed" in each)
    trials = WORK / "panels" / about["name"].partition("-")[0] / "trials.json"
    for trial in json.loads(trials.read_text())[about["name"]]:
        ask = "async ({panel}, message) => (await panel.source.answer(message)).html"
        if fault := likeness.difference(panel.evaluate(ask, trial["message"]), trial["frame"]):
            yield f"differs from the kernel at {trial['message']}: {fault}"
    if about["kind"] == "recorded":  # Each further page with Python would take seconds.
        panel.locator(".neuron-control :is(input, select)").first.press("ArrowRight")
        yield from _address_faults(panel)


def _address_faults(panel: Locator) -> Iterator[str]:
    """A panel's own page has to open at the settings that its link was taken with."""
    with panel.page.context.new_page() as alone:
        alone.goto(panel.get_by_text("Open on its own").get_attribute("href") or "")
        wake(alone.locator(".neuron-panel"))
        if frame_of(alone.locator(".neuron-panel")) != frame_of(panel):
            yield "opens on its own with other settings"


def panels_on_a_phone(page: Page) -> Iterator[str]:
    if not (address := page_with("neuron-twin")):
        return
    page.set_viewport_size(PHONE)
    page.goto(address)
    for panel in page.locator(".neuron-panel:not(.neuron-lab)").all():
        wake(panel)
        name, frame = panel.get_attribute("id"), panel.locator(".neuron-frame:visible").first
        if frame.evaluate(_SCALE) < _LEAST_SCALE:
            yield f"{name} is too small to read"
        control = panel.locator(".neuron-control :is(input, select)").first
        seen = set()
        for _ in _move(control):
            frame_of(panel)
            seen.add(frame.inner_html())
        if len(seen) == 1:
            yield f"{name} does not answer its controls"


TOURS = [panels_on_a_phone]
