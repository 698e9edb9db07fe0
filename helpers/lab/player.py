"""Call a function once a frame while the kernel stays free, and only while someone watches."""

import asyncio
import time
from collections.abc import Callable

import ipywidgets

FRAME_SECONDS = 1 / 32
LONGEST_RUN_SECONDS = 30 * 60
_FRAMES_A_RECEIPT, _RECEIPTS_OWED = 4, 2
_NAP_SECONDS, _MOST_NAPS = 0.02, 500


class Player:
    """`frame` gets the seconds since the last one. `stopped` hears why it stopped by itself."""

    def __init__(self, frame: Callable[[float], None], stopped: Callable[[str], None]) -> None:
        self._frame, self._stopped = frame, stopped
        self._run: object | None = None
        try:
            # Handlers may run on a subshell's thread, whose own loop can end at any time.
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        # The browser copies one counter to the other, which shows that it is there and keeps up.
        self._sent, self._seen = ipywidgets.IntText(), ipywidgets.IntText()
        self._link = ipywidgets.jsdlink((self._sent, "value"), (self._seen, "value"))

    @property
    def running(self) -> bool:
        return self._run is not None

    def start(self) -> None:
        if self._loop is None:
            raise ValueError("Live training needs a notebook. Elsewhere, use lab.train(updates).")
        if not self.running:
            self._run = run = object()
            self._task = asyncio.run_coroutine_threadsafe(self._play(run), self._loop)

    def pause(self) -> None:
        self._run = None

    async def _play(self, run: object) -> None:
        begun = last = time.perf_counter()
        frames = naps = 0
        why = ""
        self._sent.value += 1
        try:
            while self._run is run and not why:
                if self._sent.value - self._seen.value > _RECEIPTS_OWED:
                    # Naps are counted, not timed, so that another cell's long work is no silence.
                    naps += 1
                    why = "Paused, because the page stopped answering." * (naps > _MOST_NAPS)
                    await asyncio.sleep(_NAP_SECONDS)
                    continue
                now, frames, naps = time.perf_counter(), frames + 1, 0
                self._frame(now - last)
                last = now
                if frames % _FRAMES_A_RECEIPT == 0:
                    self._sent.value += 1
                why = "Paused after half an hour." * (now - begun > LONGEST_RUN_SECONDS)
                await asyncio.sleep(max(0.003, now + FRAME_SECONDS - time.perf_counter()))
        except Exception as error:
            why = f"Paused by an error ({type(error).__name__}: {error})."
        if self._run is run:
            self.pause()
            self._stopped(why)
