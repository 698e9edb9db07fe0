"""What goes wrong on a visit: a load stalls or fails, Python dies, the reader comes Back."""

from collections.abc import Iterator

from playwright.sync_api import Page, Route

from tools.website.check_panels import drag_across
from tools.website.visit import frame_of, page_with, press, updates_of, wake

_WASM = "**/pyodide.asm.wasm"
_A_LONG_WAIT = "01:00"


def _hold_back(page: Page) -> list[Route]:
    """Leave the requests for Python's largest file unanswered, and collect them."""
    unanswered: list[Route] = []
    page.context.route(_WASM, lambda route: unanswered.append(route))
    return unanswered


def _hang_up(unanswered: list[Route]) -> None:
    for route in unanswered:
        route.abort()


def python_stalls_fails_and_dies(page: Page) -> Iterator[str]:
    page.clock.install()
    unanswered = _hold_back(page)
    page.goto("lab.html#target=spiral")
    lab = page.locator(".neuron-lab")
    lab.locator(".neuron-frame:visible", has_text="2-8-8-1").wait_for()
    lab.get_by_role("progressbar").wait_for()
    press(lab, "Step")
    while not (unanswered and lab.get_by_text("has stalled").count()):
        page.clock.fast_forward(_A_LONG_WAIT)
    _hang_up(unanswered)
    lab.get_by_text("could not load").wait_for()
    page.context.unroute(_WASM)
    press(lab, "Try again")
    wake(lab)
    frame_of(lab)
    if updates_of(lab) != 1:
        yield "a press during the load is lost"

    lab.evaluate("({lab}) => lab.copy()")  # As after a second's rest.
    page.workers[-1].evaluate("onmessage = null")
    lab.evaluate("({lab}) => lab.next()")
    page.clock.fast_forward(_A_LONG_WAIT)
    press(lab, "Try again")
    lab.get_by_role("progressbar").wait_for()
    wake(lab)
    press(lab, "Step")
    frame_of(lab)
    if updates_of(lab) != 2:
        yield "the training is lost with Python"
    with page.workers[-1].expect_event("close"):
        page.evaluate("dispatchEvent(new Event('pagehide'))")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    lab.get_by_role("progressbar").wait_for()


def coming_back(page: Page) -> Iterator[str]:
    if not (address := page_with("neuron-panel")):
        return
    page.goto(address)
    wake(panel := page.locator(".neuron-panel").first)
    panel.get_by_role("slider").first.press("End")
    frame, number = frame_of(panel), panel.locator("input.neuron-number").first.input_value()
    page.wait_for_function("Object.values(history.state ?? {}).some(Boolean)")
    page.goto("search.html")
    page.go_back()
    wake(panel)
    if (frame_of(panel), panel.locator("input.neuron-number").first.input_value()) != (
        frame,
        number,
    ):
        yield "the picture or the controls have lost their settings"


def clearing_the_pad_during_the_load(page: Page) -> Iterator[str]:
    if not (address := page_with("pads&quot;: [{", "Read as ")):  # A pad that starts with ink.
        return
    unanswered = _hold_back(page)
    page.goto(address)
    drawn = page.locator(".neuron-panel:has(.neuron-pad)", has_not_text="Draw here").first
    page.goto(drawn.get_by_text("Open on its own").get_attribute("href") or "")
    drag_across(pad := page.locator(".neuron-panel"))
    press(pad, "Clear")
    if pad.locator("polyline").count() or "Draw here" not in pad.inner_text():
        yield "Clear leaves ink"
    _hang_up(unanswered)


TOURS = [python_stalls_fails_and_dies, coming_back, clearing_the_pad_during_the_load]
