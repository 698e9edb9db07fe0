"""Try what surrounds the panels: a prediction's cover, printing, and the search box."""

from collections.abc import Iterator

from playwright.sync_api import Page

from tools.website import SITE
from tools.website.visit import DESKTOP, PHONE

_TEXT_COLOUR = "getComputedStyle(document.querySelector('article p')).color"
_ICON_IS_CLEAR = """input => {
    const icon = input.form.querySelector("i").getBoundingClientRect();
    const padding = parseFloat(getComputedStyle(input).paddingLeft);
    return icon.right <= input.getBoundingClientRect().left + padding;
}"""


def a_cover_keeps_the_focus(page: Page) -> Iterator[str]:
    pages = sorted(SITE.glob("notebooks/*.html"))
    for file in [each for each in pages if "tag_result" in each.read_text("utf-8")][:1]:
        page.goto(f"notebooks/{file.name}")
        if page.locator(".neuron-covered .neuron-frame:visible").count():
            yield "a covered picture is in sight"
        if page.locator(".neuron-covered .neuron-controls").filter(visible=False).count():
            yield "a cover hides a panel's controls"
        page.locator(".neuron-cover").first.press("Enter")
        if not page.locator(".cell_output:focus:not(.neuron-covered)").count():
            yield "the focus is lost when a cover is opened by keyboard"


def printing_is_light(page: Page) -> Iterator[str]:
    page.goto("notebooks/glossary.html")
    light = page.evaluate(_TEXT_COLOUR)
    page.emulate_media(color_scheme="dark")
    page.reload()
    page.emulate_media(media="print")
    page.wait_for_function(f"{_TEXT_COLOUR} === '{light}'")
    page.emulate_media(media="screen")
    page.wait_for_function(f"{_TEXT_COLOUR} !== '{light}'")
    yield from ()  # A wait that never ends is the fault.


def the_magnifier_leaves_room(page: Page) -> Iterator[str]:
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        page.goto("search.html")
        page.keyboard.press("Control+k")
        for box in page.locator("input[type=search]:visible").all():
            if not box.evaluate(_ICON_IS_CLEAR):
                yield f"the magnifier covers the text at {size['width']} px"


TOURS = [a_cover_keeps_the_focus, printing_is_light, the_magnifier_leaves_room]
