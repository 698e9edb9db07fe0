"""The moments that a training has passed through, in bounded memory."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from helpers.lab.network import Arrays
from helpers.lab.settings import Settings

MOST_MOMENTS, MOST_CHANGES, MOST_ABANDONED = 200, 80, 5


@dataclass(frozen=True, eq=False)
class Moment:
    """All that is needed to go on from here. `changed` names the settings that were just set."""

    settings: Settings
    weights: Arrays
    memory: Arrays
    updates: int = 0
    examples_seen: int = 0
    changed: tuple[str, ...] = ()
    loss: float = np.nan
    held_out_loss: float = np.nan
    variance: float = np.nan


class Timeline:
    """`moments[place]` is the present. Later ones stay until something else takes their place."""

    def __init__(self, start: Moment) -> None:
        self.moments, self.place = [start], 0
        self.abandoned: deque[np.ndarray] = deque(maxlen=MOST_ABANDONED)  # Rows of updates, loss.

    @property
    def now(self) -> Moment:
        return self.moments[self.place]

    def go_to(self, updates: float) -> None:
        """Go to the nearest moment that is kept; of two equally near, the later."""
        distances = [abs(moment.updates - updates) for moment in self.moments]
        self.place = len(distances) - 1 - int(np.argmin(distances[::-1]))

    def add(self, moment: Moment, in_place_of_now: bool = False) -> None:
        if left := self.moments[self.place + 1 :]:
            self.abandoned.append(np.array([(m.updates, m.loss) for m in [self.now, *left]]).T)
        self.moments[self.place + (not in_place_of_now) :] = [moment]
        if len(self.moments) > MOST_MOMENTS:
            del self.moments[self._least_missed()]
        self.place = len(self.moments) - 1

    def since_last_change(self) -> list[Moment]:
        past = self.moments[: self.place + 1]
        return past[max((i for i, moment in enumerate(past) if moment.changed), default=0) :]

    def _least_missed(self) -> int:
        """The moment whose neighbours are closest. Changes go only when there are too many."""
        updates = np.array([moment.updates for moment in self.moments], float)
        gaps = updates[2:] - updates[:-2]
        is_change = np.array([bool(moment.changed) for moment in self.moments[1:-1]])
        gaps[is_change != (is_change.sum() > MOST_CHANGES)] = np.inf
        return 1 + int(gaps.argmin())
