"""The built website: the front page's start, the lab's speed, and frames during a drag.

Build it first, with `python start.py website`. `python -m tools.benchmarks.website lab` times only
the lab, for which a build of any one chapter will do.
"""

import json
import statistics
import sys
import time
from typing import Any

from playwright.sync_api import Browser, Locator

from tools.website import SITE
from tools.website.visit import chromium, press, served, wake

_LAPTOP: Any = {"width": 1366, "height": 768}
# The page moves the slider itself, 60 times a second, so that a slow page gets no slow mouse.
_DRAG = """async track => {
    const frame = track.closest(".neuron-panel").panel.picture.frame, begun = performance.now();
    let frames = 0, before = frame.innerHTML;
    for (let share = 0; share < 1; share = (performance.now() - begun) / 2000) {
        const last = track.value;
        track.value = Math.round(track.max * (1 - Math.abs(2 * share - 1)));
        if (track.value !== last) track.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
        if (frame.innerHTML !== before) [frames, before] = [frames + 1, frame.innerHTML];
    }
    return frames;
}"""
_LABS = {
    "The spiral": "target=spiral&neurons=8&layers=2&batch_size=10&speed=full",
    "A curve": "target=sine&speed=full",
    "The largest network": "target=spiral&neurons=64&layers=3&batch_size=256&points=500&speed=full",
}
# A frame counts if the screen's next refresh shows it.
_TRAIN = """async ({lab: {picture: {frame}}}) => {
    const updates = () => parseInt(frame.lastElementChild.textContent.replaceAll(",", ""));
    await new Promise(done => setTimeout(done, 1000));
    const first = updates(), begun = performance.now();
    let frames = 0, last = first;
    while (performance.now() - begun < 5000) {
        await new Promise(requestAnimationFrame);
        if (updates() !== last) [frames, last] = [frames + 1, updates()];
    }
    const seconds = (performance.now() - begun) / 1000;
    return [frames / seconds, (last - first) / seconds];
}"""
_STEER = """async element => {
    const menu = element.querySelector("[aria-label=activation]"), begun = performance.now();
    menu.value = "ReLU";
    menu.dispatchEvent(new Event("change"));
    do await new Promise(requestAnimationFrame);
    while (!element.querySelector(".neuron-message").textContent.includes("relu"));
    await new Promise(requestAnimationFrame);
    return performance.now() - begun;
}"""


def time_the_lab(browser: Browser, address: str) -> None:
    print("| Lab at full speed | Frames a second | Updates a second | A change shows after |")
    print("|---|---|---|---|")
    for name, settings in _LABS.items():
        with browser.new_page(viewport=_LAPTOP) as page:
            page.goto(f"{address}lab.html#{settings}")
            wake(lab := page.locator(".neuron-lab"))
            press(lab, "Start")
            frames, updates = lab.evaluate(_TRAIN)
            print(f"| {name} | {frames:.0f} | {updates:,.0f} | {lab.evaluate(_STEER):.0f} ms |")
    print()


def front_page_start(browser: Browser, address: str) -> float:
    """Seconds until the front page's lab can train, with nothing cached."""
    with browser.new_page() as page:
        page.goto(address, wait_until="commit")
        wake(page.locator(".neuron-lab"))
        return page.evaluate("performance.now()") / 1000


def frames_in_a_drag(panel: Locator) -> float | None:
    """On its first slider with a stop for every frame, if it has one."""
    tracks = panel.locator("[type=range]").all()
    track = next((each for each in tracks if int(each.get_attribute("max") or 0) >= 60), None)
    return track.evaluate(_DRAG) if track else None


def main() -> None:
    if not SITE.exists():
        return print("There is no website yet. Run: python start.py website")
    counts: dict[str, dict[str, float]] = {}
    with served() as address, chromium() as browser:
        time_the_lab(browser, address)
        if sys.argv[1:] == ["lab"]:
            return None
        seconds = statistics.median(front_page_start(browser, address) for _ in range(5))
        print(f"The front page's lab is ready after {seconds:.2f} s.")
        page, starts = browser.new_page(viewport=_LAPTOP), []
        for file in sorted(SITE.glob("notebooks/*.html")):
            page.goto(f"{address}notebooks/{file.name}")
            waits = []
            for panel in page.locator(".neuron-panel:not(.neuron-lab)").all():
                about, begun = json.loads(panel.get_attribute("data-panel") or ""), time.monotonic()
                wake(panel)
                if about["kind"] == "python":
                    waits.append(time.monotonic() - begun)
                if (frames := frames_in_a_drag(panel)) is not None:
                    counts.setdefault(about["kind"], {})[about["name"]] = frames
            starts += waits[:1]
    print(f"Python starts in {statistics.median(starts):.1f} s.\n")
    print("| Panels | Count | Median frames of 120 | Fewest |\n|---|---|---|---|")
    for kind, each in counts.items():
        slowest = ", ".join(
            f"{each[name]} ({name})" for name in sorted(each, key=each.__getitem__)[:4]
        )
        print(f"| {kind} | {len(each)} | {statistics.median(each.values()):g} | {slowest} |")


if __name__ == "__main__":
    main()
