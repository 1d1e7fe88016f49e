"""ASE calculators that cost nothing, for `_target_`. Most are built to fail in one way."""

import os
import signal
import tempfile
import time
from pathlib import Path

import numpy as np
from ase.calculators.calculator import Calculator


class Content(Calculator):
    """Happy with any structure. Crystals of `on` atoms meet its fault from the second step."""

    implemented_properties = ("energy", "forces", "stress")

    def __init__(self, fault="", on=None, weights=None, log=None):
        self.fault, self.on, self.first = fault, on, None
        self.energy = float(Path(weights).read_text()) if weights else -1.0
        if log:
            tempfile.mkdtemp(prefix="loaded", dir=log)
        super().__init__()

    def reset(self):
        super().reset()
        self.first = None

    def calculate(self, atoms, properties, system_changes):
        super().calculate(atoms, properties, system_changes)
        forces, stress, energy = np.zeros((len(atoms), 3)), np.zeros(6), self.energy * len(atoms)
        if self.fault and len(atoms) in (self.on or [len(atoms)]):
            is_first = self.first is None
            self.first = atoms.copy() if is_first else self.first
            if self.fault == "hole":
                stress[:3], energy = 50, 50 * atoms.get_volume()
            else:
                energy, forces = self.pull(atoms)
            if not is_first:
                energy = self.misbehave(energy)
        self.results = {"energy": energy, "forces": forces, "stress": stress}

    def pull(self, atoms):
        """Springs to the first positions, but for one hydrogen of `small_ice`."""
        goal = self.first.positions.copy()
        if self.fault == "proton":
            goal[1] += 0.5 * self.first.get_distance(1, 3, mic=True, vector=True)
        else:
            goal[2] += 0.4 * self.first.get_distance(0, 2, mic=True, vector=True)
        return 5 * ((atoms.positions - goal) ** 2).sum(), 10 * (goal - atoms.positions)

    def misbehave(self, energy):
        if self.fault == "raise":
            raise RuntimeError("out of memory")
        if self.fault == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if self.fault == "hang":
            time.sleep(600)
        return np.nan if self.fault == "nan" else energy
