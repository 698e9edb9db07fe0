"""Try the exercises as a learner would: each one's stub and solution, and then some mishaps."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page

from neuron_lessons import course, progress
from tools.website import SITE, boxes
from tools.website.visit import frame_of, press, updates_of, wake

_NEEDS_A_LIBRARY = "cannot run in a browser"
_MOST_LEFT_OUT = 0.25  # Of all the course's exercises.
_FIRST_PAGE, _LAB_PAGE = "notebooks/00_start_here.html", "notebooks/05_live_lab.html"


def verdict_on(box: Locator, code: str | None = None) -> str:
    """Check the code, or else what the box holds. A slow machine gets the minute on offer."""
    if code is not None:
        box.get_by_role("textbox", name="Your answer").fill(code)
    press(box, "Check")
    verdict = box.locator(".neuron-verdict[data-status]")
    if "give it a minute" in verdict.inner_text():
        verdict.get_by_role("button").click()
    return verdict.inner_text()


def faults(page: Page) -> Iterator[str]:
    if not page.locator(".neuron-help").count():
        return
    for exercise in boxes.exercises_of(Path(page.url)):
        name, obstacle = exercise["name"], exercise["obstacle"]
        if obstacle:
            if _NEEDS_A_LIBRARY not in obstacle:
                yield f"the solution of {name} does not pass in a box: {obstacle}"
            continue
        box = page.locator(f'[id="{name}"]')
        if not (said := verdict_on(box)).startswith("Not tried yet."):
            yield f"the stub of {name} gets: {said}"
        solution = exercise["solution"]
        if solution and not (said := verdict_on(box, solution)).startswith("Right."):
            yield f"the solution of {name} gets: {said}"


def _is_built(address: str) -> bool:
    return "neuron-exercise" in (SITE / address).read_text("utf-8")


def enough_are_live(page: Page) -> Iterator[str]:
    page.goto("index.html")
    left_out = page.locator(".neuron-ticks a:not(:has([data-tick]))").count()
    if left_out > _MOST_LEFT_OUT * sum(map(len, course.exercises().values())):
        yield f"{left_out} exercises take no answer"


def typing(page: Page) -> Iterator[str]:
    if not _is_built(_FIRST_PAGE):
        return
    page.goto(_FIRST_PAGE)
    box = page.locator(".neuron-exercise")
    text = box.get_by_role("textbox")
    text.fill("")
    text.press_sequentially("if True:\nprint(“a”)\n")
    text.press("Backspace")
    text.press_sequentially("b")
    press(box, "Indent")
    if (typed := text.input_value()) != 'if True:\n    print("a")\n    b':
        yield f"the box holds {typed!r}"
    text.press("Tab")
    if not box.locator("button:focus").count():
        yield "Tab does not leave the box"


def answers_and_ticks_are_kept(page: Page) -> Iterator[str]:
    if not _is_built(_FIRST_PAGE):
        return
    page.goto(_FIRST_PAGE)
    box, wrong = page.locator(".neuron-exercise"), "print('<b>')\nmy_w = my_b = 0"
    verdict_on(box, "my_w, my_b = 0, 5")
    if "The line is: np.ptp" not in (said := verdict_on(box, "np.ptp([])")):
        yield f"an error inside NumPy does not name the learner's line: {said}"
    if "tick stays" not in (said := verdict_on(box, wrong)):
        yield f"a wrong answer after a right one gets: {said}"
    if box.locator(".neuron-printed").inner_text().strip() != "<b>":
        yield "what the code prints is not shown"
    page.reload()
    if box.get_by_role("textbox").input_value() != wrong:
        yield "a reload loses the answer"
    if not page.locator(".neuron-ticks .neuron-passed").count():
        yield "the first page shows no tick"
    page.goto("index.html")
    with page.expect_download() as download:
        press(page.locator(".neuron-ticks"), f"Download {progress.FILE}")
    mine = progress.read(download.value.path())
    if mine != progress.Progress({"start_here.hit_the_point": True}):
        yield f"the file of ticks reads as {mine}"


def an_endless_loop_spares_the_lab(page: Page) -> Iterator[str]:
    if not _is_built(_LAB_PAGE):
        return
    page.goto(_LAB_PAGE)
    lab = page.locator(".neuron-lab[data-variable=bends]")
    box = page.locator('[id="live_lab.thrifty"]')
    if "not been trained" not in (said := verdict_on(box, "my_lab = bends")):
        yield f"an untouched lab gets: {said}"
    wake(lab)
    press(lab, "Step")
    before = frame_of(lab)
    box.get_by_role("textbox").fill("while True: pass")
    press(box, "Check")
    if not box.locator(".neuron-verdict[data-status]").inner_text().startswith("Stopped."):
        yield "the loop is not stopped"
    verdict_on(box, "my_lab = bends\nprint(bends.updates)\nbends.train(7)")
    if int(box.locator(".neuron-printed").inner_text()) != updates_of(lab):
        yield "the judge gets another lab than the page shows"
    if frame_of(lab) != before or not updates_of(lab):
        yield "the lab has changed"


TOURS = [enough_are_live, typing, answers_and_ticks_are_kept, an_endless_loop_spares_the_lab]
