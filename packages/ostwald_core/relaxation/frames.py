"""What an optimizer yields after each gradient call."""

from typing import NamedTuple

import numpy as np
from ase import Atoms

from ostwald_core.calculation import Evaluation


class Frame(NamedTuple):
    """The best structure so far. Where symmetry is kept, its forces and stress are symmetrised."""

    atoms: Atoms
    evaluation: Evaluation
    bonds_changed: bool
    planned: np.ndarray | None = None  # the positions to be tried next, where they are known
