"""Try the built site as a reader would: every link, every page at two widths, every panel."""

from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Error, Page

from tools.website import (
    SITE,
    check_exercises,
    check_lab,
    check_mishaps,
    check_pages,
    check_panels,
    webkit,
)
from tools.website.visit import DESKTOP, PHONE, chromium, served

_PATIENCE_MS = 60_000
_PICTURES = ".neuron-picture:has(img:visible):has(.neuron-frame)"
_FRAMES_FIT = """pictures => pictures.every(picture => {
    const [under, over] = picture.querySelectorAll("img, .neuron-frame");
    const [a, b] = [under, over].map(each => each.getBoundingClientRect());
    return getComputedStyle(under).padding === "0px"
        && ["left", "top", "right", "bottom"].every(side => Math.abs(a[side] - b[side]) < 1.5);
})"""
_HAS_A_NAMELESS_CONTROL = """panel => [...panel.querySelectorAll("input, select, button")]
    .some(each => !each.ariaLabel && !each.matches("button:not(:empty)"))"""


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.ids: set[str | None] = set()
        self.links: list[tuple[str, str]] = []
        self.undescribed: list[str | None] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self.ids.add(given.get("id"))
        self.links += [(tag, link) for key in ("href", "src") if (link := given.get(key))]
        if tag == "img" and "alt" not in given:
            self.undescribed.append(given.get("src"))


def link_faults(site: Path) -> Iterator[str]:
    @cache
    def read(page: Path) -> _Links:
        links = _Links()
        links.feed(page.read_text("utf-8"))
        return links

    for page in _pages(site):
        where = page.relative_to(site)
        yield from (f"{where}: {name} has no description" for name in read(page).undescribed)
        for tag, link in read(page).links:
            scheme, host, path, _, anchor = urlsplit(link)
            target = (page.parent / unquote(path)).resolve() if path else page
            if scheme or host:
                if tag != "a" and scheme != "data":
                    yield f"{where} loads {link} from another host"
            elif not (target.is_file() and target.is_relative_to(site)):
                yield f"{where} links to {link}, which is not in the site"
            elif "=" in anchor:  # It holds settings.
                continue
            elif anchor and target.suffix == ".html" and unquote(anchor) not in read(target).ids:
                yield f"{where} links to {link}, which has no such place"


def _pages(site: Path) -> list[Path]:
    return sorted(page for page in site.rglob("*.html") if "_static" not in page.parts)


def _page_faults(page: Page) -> Iterator[str]:
    for panel in page.locator(".neuron-panel").all():
        name = panel.get_attribute("id")
        is_lab = panel.evaluate("panel => 'lab' in panel")
        found = check_lab.faults(panel) if is_lab else check_panels.faults(panel)
        yield from (f"{name} {fault}" for fault in found)
        if panel.evaluate(_HAS_A_NAMELESS_CONTROL):
            yield f"{name} has a control without a name"
    yield from check_exercises.faults(page)
    for size, colours in [(PHONE, "dark"), (DESKTOP, "light")]:
        page.set_viewport_size(size)
        page.evaluate("colours => document.documentElement.dataset.theme = colours", colours)
        if not page.locator(_PICTURES).evaluate_all(_FRAMES_FIT):
            yield f"has a frame that is not over its background, in the {colours} theme"
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            yield f"is wider than a window of {size['width']} px"


def faults() -> list[str]:
    found = list(link_faults(SITE))
    with served() as address, chromium() as browser:
        context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()

        def complain(fault: str) -> None:
            found.append(f"{page.url.removeprefix(address)}: {fault}")

        def watch(request: Any) -> None:
            if not request.url.startswith((address, "data:", "blob:")):
                complain(f"requests {request.url}")

        context.on("request", watch)
        context.on("console", lambda said: complain(said.text) if said.type == "error" else None)
        context.on("weberror", lambda thrown: complain(str(thrown.error)))
        for file in (each for each in _pages(SITE) if each.parent.name != "panels"):
            page.goto(address + file.relative_to(SITE).as_posix())
            try:
                for fault in _page_faults(page):
                    complain(fault)
            except Error as error:  # The console's complaint, if there is one, gives the cause.
                complain(error.message)
        page.goto(f"{address}search.html?q=sigmoid")
        page.locator("#search-results a[href*=glossary]").first.wait_for()
        context.close()
        parts = check_panels, check_lab, check_mishaps, check_exercises, check_pages
        for tour in (each for part in parts for each in part.TOURS):
            with browser.new_context(viewport=DESKTOP, base_url=address, has_touch=True) as context:
                context.set_default_timeout(_PATIENCE_MS)
                try:
                    found += (f"{tour.__name__}: {fault}" for fault in tour(context.new_page()))
                except Error as error:
                    found.append(f"{tour.__name__}: {error.message}")
    return found + webkit.faults()
