"""A class on one JupyterHub: all log in, run a chapter and drag a slider at the same moment.

It runs as root on Linux, makes a system account for each learner, and removes them afterwards.
"""

import argparse
import os
import signal
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page

from tools import browser
from tools.benchmarks.hub_learner import Learner
from tools.benchmarks.hub_machine import Account, Hub, running_hub
from tools.benchmarks.link import delayed
from tools.website.visit import chromium

_ROUND_TRIP_MS = 30
_DRAG_SECONDS = 15
_EXTENSION_LOADED = "neuron_lessons.server | extension was successfully loaded"


def _total(processes: Iterable[psutil.Process], measure: Callable[[Any], float]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def _megabytes(process: psutil.Process) -> float:
    """A library that many processes share is divided among them."""
    return float(process.memory_full_info().pss / 1e6)


def _cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))


class Watcher:
    """One more learner, in a real browser and behind a slow link."""

    def __init__(self, window: Browser, url: str, account: Account, chapter: str) -> None:
        self.page: Page = window.new_page(viewport={"width": 1366, "height": 768})
        self.page.set_default_timeout(300_000)
        self.page.goto(url)
        self.page.locator("#username_input").fill(account.name)
        self.page.locator("#password_input").fill(account.password)
        self.page.locator("#login_submit").click()
        self.page.wait_for_url("**/lab/tree/*.ipynb")
        self.page.goto(f"{url}user/{account.name}/lab/workspaces/watch/tree/{chapter}")
        self.page.wait_for_function(f"{browser.KERNEL}?.status === 'idle'")
        browser.run_all(self.page)
        self.panel = next(browser.panels(self.page))

    def frames(self, drags: int) -> str:
        slider = self.panel.locator(".widget-slider:visible").first
        seen = [browser.watch_drag(self.page, self.panel, slider) for _ in range(drags)]
        return f"{statistics.median(each['frames'] for each in seen):g} frames of at most 120"


class Lesson:
    """The class, and for each row of the table a figure for each learner."""

    def __init__(self, hub: Hub, accounts: list[Account]) -> None:
        self.hub, self.learners = hub, [Learner(hub.url, account) for account in accounts]
        self.rows: dict[str, list[float]] = {}
        self.cpu: dict[str, float] = {}

    def usage(self, measure: Callable[[Any], float]) -> list[float]:
        return [_total(self.hub.processes(each.account), measure) for each in self.learners]

    def together(
        self, step: str, act: Callable[[Learner], Any], meanwhile: Callable[[], None] = lambda: None
    ) -> list[tuple[float, Any]]:
        """All do the same at once. Return each one's seconds and result."""

        def spent() -> float:
            return sum(self.usage(_cpu_seconds)) + _total(self.hub.processes(), _cpu_seconds)

        def timed(learner: Learner) -> tuple[float, Any]:
            result = act(learner)
            return time.monotonic() - begun, result

        print(f"{step}...", file=sys.stderr, flush=True)
        before, begun = spent(), time.monotonic()
        pool = ThreadPoolExecutor(len(self.learners))
        running = pool.map(timed, self.learners)
        pool.shutdown(wait=False)  # After a failure, stopping the hub ends the others.
        meanwhile()
        results = list(running)
        self.cpu[step] = (spent() - before) / len(self.learners)
        return results

    def wait_for(self, step: str, act: Callable[[Learner], None], **options: Any) -> None:
        self.rows[f"{step}, s"] = [seconds for seconds, _ in self.together(step, act, **options)]
        self.rows[f"Memory after {step}, MB"] = self.usage(_megabytes)

    def check(self) -> None:
        """Each still has the first kernel and our extension, and is kept out of the next folder."""
        everyone = self.hub.accounts
        for learner, other in zip(self.learners, everyone[1:], strict=False):
            assert learner.evaluate("__import__('os').getpid()") == learner.kernel_pid
            assert learner.evaluate("'glossary.md' in __import__('os').listdir()") == "True"
            theirs = str(other.home / "lessons")
            assert learner.evaluate(f"__import__('os').listdir({theirs!r})") == "PermissionError"
            their_server = f"{self.hub.url}user/{other.name}/"
            assert learner.api("contents").ok
            assert learner.api("contents", server=their_server).status_code == 403
        assert self.hub.log.read_text().count(_EXTENSION_LOADED) == len(everyone)
        assert not Learner(self.hub.url, everyone[0]).submit_password("not the password")


def measure(hub: Hub, window: Browser, slow_url: str, chapter: str) -> None:
    *accounts, own = hub.accounts
    watcher, lesson = Watcher(window, slow_url, own, chapter), Lesson(hub, accounts)
    seen = {"alone": watcher.frames(3)}
    lesson.wait_for("login", Learner.log_in)
    lesson.wait_for("opening the chapter", lambda learner: learner.open(chapter))
    lesson.wait_for(
        "Run All",
        Learner.run_all,
        meanwhile=lambda: seen.update({"during the class's Run All": watcher.frames(1)}),
    )
    lesson.rows["Run All until the first panel, s"] = [e.first_panel for e in lesson.learners]
    seen["beside the resting class"] = watcher.frames(3)
    stop = threading.Event()

    def watch() -> None:
        begun = time.monotonic()
        try:
            seen["while all drag"] = watcher.frames(3)
            time.sleep(max(0, begun + _DRAG_SECONDS - time.monotonic()))
        finally:
            stop.set()

    drags = lesson.together("dragging", lambda each: each.drag(lambda: not stop.is_set()), watch)
    lesson.rows["Dragging, frames a second"] = [rate for _, (rate, _) in drags]
    lesson.rows["Dragging, lag of a frame, ms"] = [1000 * lag for _, (_, lag) in drags]
    lesson.rows["Memory after dragging, MB"] = lesson.usage(_megabytes)
    frames = statistics.mean(seconds * rate for seconds, (rate, _) in drags)
    lesson.check()

    cores = len(psutil.Process().cpu_affinity())
    print(f"{len(accounts)} learners, {chapter}, {cores} cores (shared with the benchmark)\n")
    print("| For each learner | Least | Median | Most |\n|---|---|---|---|")
    for row, values in lesson.rows.items():
        figures = [min(values), statistics.median(values), max(values)]
        print(f"| {row} | " + " | ".join(f"{v:.{int(v < 100)}f}" for v in figures) + " |")
    print(f"\nThe browser, over a {_ROUND_TRIP_MS} ms link:")
    print("\n".join(f"- {when}: {what}" for when, what in seen.items()))
    print("\nFor sizing:")
    print(f"- the hub and its proxy: {_total(hub.processes(), _megabytes):.0f} MB")
    print(f"- a learner with this chapter: {max(lesson.usage(_megabytes)):.0f} MB")
    print(f"- a frame: {1000 * lesson.cpu.pop('dragging') / max(frames, 1):.1f} ms of one core")
    print(
        "\n".join(
            f"- one learner's {step}: {s:.1f} s of one core" for step, s in lesson.cpu.items()
        )
    )
    print("\nNo kernel died, and each learner was refused the next one's folder and server.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="as installed by docs/jupyterhub.md")
    parser.add_argument("--make-accounts", action="store_true", help="allow the system accounts")
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--chapter", default="01_one_step.ipynb")
    options = parser.parse_args()
    if not options.make_accounts or sys.platform != "linux" or os.geteuid():
        parser.error("this needs Linux, root and --make-accounts")
    if not (options.environment / "bin" / "jupyterhub").exists() or options.learners < 1:
        parser.error("this needs an environment with jupyterhub, and at least one learner")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that it still cleans up.
    with (
        running_hub(options.environment.resolve(), options.learners + 1) as hub,
        delayed(hub.url, _ROUND_TRIP_MS) as slow_url,
        chromium() as window,
    ):
        measure(hub, window, slow_url, options.chapter)


if __name__ == "__main__":
    main()
