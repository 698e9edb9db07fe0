"""The moments that a training has passed through, in bounded memory."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from helpers.lab.examples import Edits
from helpers.lab.loop import Memory
from helpers.lab.network import Arrays
from helpers.lab.settings import LEARNING, Settings

MOST_MOMENTS, MOST_CHANGES, MOST_ABANDONED = 200, 80, 5


@dataclass(frozen=True, eq=False)
class Moment:
    """All that is needed to go on from here. `changed` names the settings that were just set."""

    settings: Settings
    weights: Arrays
    memory: Memory = field(default_factory=Memory)
    edits: Edits = field(default_factory=Edits)
    updates: int = 0
    examples_seen: int = 0
    changed: tuple[str, ...] = ()
    loss: float = np.nan
    held_out_loss: float = np.nan
    accuracy: float = np.nan
    held_out_accuracy: float = np.nan
    baseline: float = np.nan


def loss_curves(moments: list[Moment]) -> np.ndarray:
    """A row of updates, one of losses and one of held-out losses."""
    return np.array([(each.updates, each.loss, each.held_out_loss) for each in moments]).T


class Timeline:
    """The present is `moments[place]`, or a draft: that moment with changes, not yet trained.

    Nothing is given up until the first update after a draft, or after going back.
    """

    def __init__(self, start: Moment) -> None:
        self.moments, self.place = [start], 0
        self.abandoned: deque[np.ndarray] = deque(maxlen=MOST_ABANDONED)  # Their `loss_curves`.
        self._drafts: dict[int, Moment] = {}

    @property
    def now(self) -> Moment:
        return self._drafts.get(self.place) or self.moments[self.place]

    @property
    def past(self) -> list[Moment]:
        """Up to and including the present."""
        earlier, base = self.moments[: self.place], self.moments[self.place]
        if self.now.changed and self.now is not base:
            earlier.append(base)
        return [*earlier, self.now]

    def draft(self, moment: Moment) -> None:
        self._drafts[self.place] = moment

    def go_to(self, place: int) -> None:
        """Changes made at the last moment are kept for a return there. Others are dropped."""
        last = len(self.moments) - 1
        self.place, self._drafts = place, {last: self._drafts[last]} if last in self._drafts else {}

    def nearest(self, updates: float) -> int:
        """The place of the nearest moment; of two equally near, the later."""
        distances = [abs(moment.updates - updates) for moment in self.moments]
        return len(distances) - 1 - int(np.argmin(distances[::-1]))

    def add(self, moment: Moment) -> None:
        if self.place < len(self.moments) - 1:
            self.abandoned.append(loss_curves(self.moments[self.place :]))
        self.moments, self._drafts = [*self.past, moment], {}
        while len(self.moments) > MOST_MOMENTS:
            del self.moments[self._least_missed()]
        self.place = len(self.moments) - 1

    def since_change(self, apart_from: Collection[str] = ()) -> list[Moment]:
        past = self.past
        changes = [i for i, moment in enumerate(past) if {*moment.changed}.difference(apart_from)]
        return past[max(changes, default=0) :]

    def last_sound(self) -> Moment:
        """Where to go on from after diverging: before the loss ran wild and neurons died."""
        moments = self.since_change(apart_from=LEARNING)
        best, baseline = min(moment.loss for moment in moments), self.now.baseline
        if not best < baseline / 2:  # Nothing was learnt, and a wrecked network can score as well.
            return moments[0]
        sound = [moment for moment in moments if moment.loss < best + baseline / 20]
        return min((m for m in sound if m.settings == sound[-1].settings), key=lambda m: m.loss)

    def _least_missed(self) -> int:
        """The moment whose neighbours are closest. Changes go only when there are too many."""
        updates = np.array([moment.updates for moment in self.moments], float)
        gaps = updates[2:] - updates[:-2]
        is_change = np.array([bool(moment.changed) for moment in self.moments[1:-1]])
        spared = ~is_change if is_change.sum() > MOST_CHANGES else is_change
        gaps[spared] = np.inf
        return 1 + int(gaps.argmin())
