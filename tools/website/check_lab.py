"""Try each lab briefly, and lab.html in full, by mouse and by finger."""

import re
from collections.abc import Iterator

from playwright.sync_api import Locator, Page

from tools.website.panels import likeness
from tools.website.visit import PHONE, frame_of, press, updates_of, wake

# Shares of the picture's width and height.
_ON_THE_CURVES_PLOT, _ON_A_PHONES_PLANE = (0.15, 0.2), (0.55, 0.2)
_ON_A_NEURON = (0.56, 0.44)


def _position(lab: Locator, shares: tuple[float, float]) -> tuple[float, float]:
    lab.locator(".neuron-frame").scroll_into_view_if_needed()
    frame_of(lab)
    box = lab.locator(".neuron-frame").bounding_box()
    assert box
    return box["x"] + shares[0] * box["width"], box["y"] + shares[1] * box["height"]


def _message(lab: Locator) -> str:
    frame_of(lab)
    return lab.locator(".neuron-message").inner_text()


def _start(lab: Locator) -> None:
    """Return once it has made some updates."""
    caption = lab.locator(".neuron-caption")
    before = caption.inner_text().split()[0]
    press(lab, "Start")
    caption.filter(has_not_text=re.compile(f"^{before} ")).wait_for()


def faults(lab: Locator) -> Iterator[str]:
    built = frame_of(lab)
    wake(lab)
    lab.evaluate("({lab}) => lab.next()")
    if difference := likeness.difference(frame_of(lab), built):
        yield f"starts otherwise than in the kernel: {difference}"
    if "0 examples" in built:
        lab.page.mouse.click(*_position(lab, _ON_THE_CURVES_PLOT))
        frame_of(lab)
    _start(lab)
    press(lab, "Pause")
    frame_of(lab)
    updates = updates_of(lab)
    press(lab, "Step")
    frame_of(lab)
    if updates_of(lab) != updates + 1:
        yield "does not make one update at a step"


def a_lab_from_a_link(page: Page) -> Iterator[str]:
    page.goto("lab.html#target=x+1&neurons=3&controls=neurons,target,save")
    wake(lab := page.locator(".neuron-lab"))
    if "target='x+1'" not in _message(lab) or "1-3-1" not in frame_of(lab):
        yield "the address's settings are not the lab's"
    if lab.get_by_label("activation").count():
        yield "controls= does not hide a control"
    page.mouse.move(*_position(lab, _ON_A_NEURON))
    if "layer 1, neuron" not in frame_of(lab):
        yield "pointing at a neuron does not show it"
    page.mouse.click(*_position(lab, _ON_THE_CURVES_PLOT))
    lab.get_by_label("neurons, as a number").click()
    page.keyboard.type("12\n")
    page.wait_for_url(re.compile("neurons=12.*add="))
    call = _message(lab)
    page.reload()
    wake(lab)
    if _message(lab) != call:
        yield f"{page.url} does not give {call}"

    _start(lab)
    page.evaluate("document.body.style.marginTop = '200vh'; scrollTo(0, 0)")
    page.wait_for_function("!document.querySelector('.neuron-lab').lab.training")
    if frame_of(lab) != frame_of(lab):
        yield "it trains out of sight"
    page.evaluate("document.body.style.marginTop = ''")

    press(lab, "Copy the call")
    lab.get_by_role("button", name="Copied").wait_for()

    page.goto("lab.html#neurons=<b>1000</b>")
    lab.get_by_text("neurons must be a whole number from 1 to 64, not '<b>1000</b>'").wait_for()

    page.set_viewport_size(PHONE)
    page.goto("lab.html#target=empty%20plane")
    lab.get_by_text("0 examples").wait_for()
    page.touchscreen.tap(*_position(lab, _ON_A_PHONES_PLANE))
    if ".add(" not in _message(lab):
        yield "a finger cannot place an example"
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield "it is wider than a phone"


TOURS = [a_lab_from_a_link]
