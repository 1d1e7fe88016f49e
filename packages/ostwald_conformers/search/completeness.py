"""How many minima a search has not seen, judged by those that it has seen only once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Level:
    """The minima up to some energy above the lowest."""

    energy: float
    found: int
    unseen: float

    @property
    def share(self) -> float:
        return self.found / (self.found + self.unseen) if self.found else 1.0


@dataclass(frozen=True)
class Completeness:
    levels: list[Level]  # rising to the whole window

    @classmethod
    def of(cls, energies: Sequence[float], hits: Sequence[int], window: float) -> "Completeness":
        above, times = np.subtract(energies, min(energies)), np.array(hits)
        tops = np.linspace(0, window, 6)[1:].tolist()
        return cls([Level(t, int((above <= t).sum()), _unseen(times[above <= t])) for t in tops])

    @property
    def share(self) -> float:
        return self.levels[-1].share

    def first_short_of(self, target: float) -> Level | None:
        return next((level for level in self.levels if level.share < target), None)


def _unseen(hits: np.ndarray) -> float:
    """The larger of Chao's estimate and the jackknife's.

    Chao's is a lower bound when basins differ in size, as they do. The jackknife's, which is the
    number seen once, falls short early in a search.
    """
    once, twice = int((hits == 1).sum()), int((hits == 2).sum())
    return float(max(once, once * (once - 1) / (2 * (twice + 1))))
