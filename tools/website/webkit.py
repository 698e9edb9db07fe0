"""A short pass in Safari's engine: a slider, a typed number, an exercise, the pad and the lab.

It is Debian's WebKitGTK, on a display that nobody sees. Playwright cannot drive it; Selenium can.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tools.website import SITE
from tools.website.visit import DESKTOP, served

_PACKAGES = "webkit2gtk-driver and xvfb"
_FIRST_PAGE = "notebooks/00_start_here.html"
_PATIENCE_SECONDS = 120
_ENTER = "\ue007"  # WebDriver's code for that key.
_FRAME = """const {panel, lab} = document.querySelector(arguments[0]);
    return (panel ?? lab).picture.frame.innerHTML;"""


@contextmanager
def _display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def browser(program: Path, driver_program: str) -> Iterator[Any]:
    from selenium import webdriver  # The tests import this module without the website's packages.

    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    with _display() as display:
        service = webdriver.WebKitGTKService(driver_program, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            driver.set_window_size(DESKTOP["width"], DESKTOP["height"])
            yield driver


class _Visit:
    def __init__(self, driver: Any) -> None:
        self.driver = driver
        self.awaited = "a page"

    def until(self, awaited: str, condition: Callable[[], Any]) -> Any:
        from selenium.webdriver.support.wait import WebDriverWait

        self.awaited = awaited
        return WebDriverWait(self.driver, _PATIENCE_SECONDS).until(lambda _: condition())

    def find(self, selector: str) -> Any:
        element = self.until(selector, lambda: self.driver.find_element("css selector", selector))
        scroll = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        self.driver.execute_script(scroll, element)
        return element

    def frame(self, panel: str) -> str:
        return self.driver.execute_script(_FRAME, panel)

    def awake(self, panel: str) -> None:
        self.find(panel)
        self.find(f"{panel}.neuron-ready")

    def drag(self, selector: str, right: int, down: int) -> None:
        from selenium.webdriver import ActionChains

        mouse = ActionChains(self.driver).click_and_hold(self.find(selector))
        for _ in range(3):
            mouse.move_by_offset(right // 3, down // 3)
        mouse.release().perform()

    def changes(self, awaited: str, panel: str, act: Callable[[], None]) -> None:
        before = self.frame(panel)
        act()
        self.until(awaited, lambda: self.frame(panel) != before)


def _first_page(visit: _Visit) -> None:
    line, pad = ".neuron-panel:has(input.neuron-number)", ".neuron-panel:has(.neuron-pad)"
    visit.awake(line)
    visit.changes("a slider's frame", line, lambda: visit.drag(f"{line} [type=range]", 60, 0))
    number = visit.find(f"{line} input.neuron-number")
    number.click()
    visit.driver.switch_to.active_element.send_keys(f"-1.25{_ENTER}")
    visit.until("a typed number", lambda: "1.25 ·" in visit.frame(line))
    visit.awake(pad)
    paper = ".neuron-panel > .neuron-picture .neuron-pad"  # The other is for a phone.
    visit.changes("a stroke on the pad", pad, lambda: visit.drag(paper, 0, 60))
    visit.until("no selection", lambda: visit.driver.execute_script("return !`${getSelection()}`"))
    box = visit.find(".neuron-exercise textarea")
    box.clear()
    box.send_keys(f"if True:{_ENTER}my_w = 1{_ENTER}my_b = 3")
    visit.find(".neuron-exercise [name=check]").click()
    visit.find(".neuron-verdict[data-status=Right]")


def _lab(visit: _Visit) -> None:
    visit.awake(".neuron-lab")
    start = visit.find(".neuron-lab .neuron-above button")
    visit.changes("the lab's training", ".neuron-lab", start.click)


def faults() -> list[str]:
    program = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    driver_program = shutil.which("WebKitWebDriver")
    if not (program and driver_program and shutil.which("Xvfb")):
        missing = f"The pass in WebKit needs Debian's {_PACKAGES}"
        if os.environ.get("NEURON_LESSONS_REQUIRE_BROWSER"):
            return [f"{missing}."]
        print(f"{missing}, so it is skipped.")
        return []
    from selenium.common import WebDriverException

    with served() as address, browser(program, driver_program) as driver:
        visit = _Visit(driver)
        try:
            if "neuron-exercise" in (SITE / _FIRST_PAGE).read_text("utf-8"):
                driver.get(address + _FIRST_PAGE)
                _first_page(visit)
            driver.get(f"{address}lab.html")
            _lab(visit)
        except WebDriverException as error:
            return [f"WebKit, waiting for {visit.awaited}: {type(error).__name__} {error.msg}"]
    return []
