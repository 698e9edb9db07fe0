"""Have a frame made 60 times a second, while the kernel stays free and someone watches."""

import asyncio
import time
from collections.abc import Callable

from helpers.lab.console import Console
from helpers.sliders.live import Live

FRAME_SECONDS = 1 / 60
LONGEST_RUN_SECONDS = 30 * 60
_MOST_UNSEEN = 16  # Frames: enough to bridge a slow link, and too few to clog a slow browser.
_NAP_SECONDS, _MOST_NAPS = 0.02, 300


class Player:
    """`frame` gets the seconds since the last one. `stopped` is called after the last."""

    def __init__(
        self,
        console: Console,
        live: Live,
        frame: Callable[[float], None],
        stopped: Callable[[], None],
    ) -> None:
        self._console, self._live, self._frame, self._stopped = console, live, frame, stopped
        self.playing = False
        try:
            # Handlers may run on a subshell's thread, whose own loop can end at any time.
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        live.receipts()

    def follow(self) -> None:
        """Start to play, if the console has been started."""
        if self.playing or not self._console.running:
            return
        if self._loop is None:
            self._console.pause("Live training needs a notebook. Elsewhere, use lab.train(1000).")
        else:
            self.playing = True
            asyncio.run_coroutine_threadsafe(self._play(), self._loop)

    async def _play(self) -> None:
        try:
            await self._make_frames()
        except Exception as error:
            self._console.pause(f"Paused by an error ({type(error).__name__}: {error}).")
        self.playing = False
        self._stopped()

    async def _make_frames(self) -> None:
        begun = last = due = time.perf_counter()
        naps = 0  # Counted, not timed, so that another cell's long work is no silence.
        while self._console.running:
            now = time.perf_counter()
            if naps > _MOST_NAPS:
                self._console.pause("Paused, because the lab was out of sight.")
            elif now - begun > LONGEST_RUN_SECONDS:
                self._console.pause("Paused after half an hour.")
            elif self._live.unseen > _MOST_UNSEEN:
                naps += 1
                await asyncio.sleep(_NAP_SECONDS)
            else:
                self._frame(now - last)
                naps, last, due = 0, now, max(due + FRAME_SECONDS, now)
                await asyncio.sleep(max(0.002, due - time.perf_counter()))
