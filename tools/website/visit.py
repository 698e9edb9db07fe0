"""Serve the built site on loopback, from a subfolder, and open it in Chromium."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from playwright.sync_api import Browser, Locator, sync_playwright

from tools.browser import QUIET_BROWSER, find_browser
from tools.website import SITE

DESKTOP: Any = {"width": 1280, "height": 900}
PHONE: Any = {"width": 390, "height": 844}


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, directory=str(SITE.parent))

    def log_message(self, *_: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_: Any) -> None:
        """A page that is closed hangs up in the middle of a download."""


@contextmanager
def served() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    if not find_browser():
        raise SystemExit("Trying the website needs Chromium or Chrome, and neither was found.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=QUIET_BROWSER)


def page_with(*wanted: str) -> str | None:
    """The address of the first chapter whose HTML has all these. A partial build may have none."""
    for page in sorted(SITE.glob("notebooks/[0-9]*.html")):
        html = page.read_text("utf-8")
        if all(words in html for words in wanted):
            return f"notebooks/{page.name}"
    return None


def wake(panel: Locator) -> None:
    """Do as a reader does: scroll to the panel, uncover it, and wait until it has loaded."""
    panel.evaluate(
        """panel => {
            panel.closest(".neuron-covered")?.querySelector(".neuron-cover").click();
            panel.scrollIntoView({block: "center", behavior: "instant"});
        }"""
    )
    panel.and_(panel.page.locator(".neuron-ready")).wait_for()


def frame_of(panel: Locator) -> str:
    """What a panel, or a lab that is not training, shows once it has caught up."""
    return panel.evaluate(
        """async ({panel, lab}) => {
            const live = panel ?? lab;
            while (live.drawing || live.unpainted) await new Promise(done => setTimeout(done, 5));
            return live.picture.frame.innerHTML;
        }"""
    )


def updates_of(lab: Locator) -> int:
    return int(lab.locator(".neuron-caption").inner_text().split()[0].replace(",", ""))


def press(panel: Locator, label: str) -> None:
    panel.get_by_role("button", name=label, exact=True).click()
