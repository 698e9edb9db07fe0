"""How training is cut into parts, whichever loop does the arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from helpers._checks import whole_number
from helpers.backend import keras
from helpers.training import checks
from helpers.training.update import State


class Rounds(ABC):
    """Trains in rounds. A round goes once through `round_size` examples, in batches."""

    def __init__(self, model: keras.Model, batch_size: int, round_size: int) -> None:
        checks.build_optimizer(model)
        self.round_size = round_size
        self.batch_size = min(whole_number("batch_size", batch_size), round_size)
        size = model.count_params()
        # One call stays brief and small, so that Python soon notices an interrupt.
        limits = (512, 2**18 // round_size, 2**28 // (round_size * size), 2**20 // size)
        self.capacity = max(1, min(limits))

    @abstractmethod
    def run(self, state: State, order: np.ndarray) -> tuple[State, np.ndarray, np.ndarray]:
        """Train one round for each row of example numbers, up to `capacity` of them.

        Returns the new state and, for each round, its loss and the weights after it.
        """

    def epochs(
        self, state: State, epochs: int, seed: int | None
    ) -> Iterator[tuple[State, np.ndarray, np.ndarray]]:
        """`run` for whole epochs, a few at a time. A seed of None keeps the examples in order."""
        random = np.random.default_rng(seed)
        for done in range(0, epochs, self.capacity):
            order = np.tile(np.arange(self.round_size), (min(self.capacity, epochs - done), 1))
            if seed is not None and self.batch_size < self.round_size:
                random.permuted(order, axis=1, out=order)
            state, losses, weights = self.run(state, order)
            yield state, losses, weights
