"""Pairs of atoms within a distance, across cell faces."""

from typing import NamedTuple

import numpy as np
from vesin import NeighborList


class Pairs(NamedTuple):
    """Each pair once. `vectors` is positions[second] - positions[first] + shifts @ cell."""

    first: np.ndarray
    second: np.ndarray
    shifts: np.ndarray
    vectors: np.ndarray
    distances: np.ndarray

    def select(self, chosen: np.ndarray) -> "Pairs":
        return Pairs(*(column[chosen] for column in self))


def find_pairs(positions: np.ndarray, cell: np.ndarray, periodic: bool, cutoff: float) -> Pairs:
    search = NeighborList(cutoff=cutoff, full_list=False, n_threads=1)
    first, second, *rest = search.compute(positions, cell, bool(periodic), quantities="ijSDd")
    return Pairs(first.astype(np.int64), second.astype(np.int64), *rest)
