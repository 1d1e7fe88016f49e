"""Potentials that go wrong on purpose. They live here so that worker processes can import them."""

import os
import signal
import time
from dataclasses import dataclass

import numpy as np

from ostwald_core.calculation import Evaluation
from ostwald_core.potentials.base import Potential, PotentialCalculator
from ostwald_core.potentials.dftb import Dftb


@dataclass(frozen=True)
class Faulty(Potential):
    """DFTB, until the given call on a structure of the given size."""

    fault: str
    from_call: int = 1
    only_size: int | None = None

    @property
    def name(self):
        return f"faulty {self.fault}"

    def versions(self):
        return {}

    def calculator(self):
        return FaultyCalculator(self)


class FaultyCalculator(PotentialCalculator):
    def __init__(self, potential):
        super().__init__(potential)
        self.sound, self.calls = Dftb().calculator(), 0

    def close(self):
        self.sound.close()

    def evaluate(self, atoms):
        self.calls += 1
        settings, result = self.potential, self.sound.evaluate(atoms)
        if self.calls < settings.from_call or settings.only_size not in (None, len(atoms)):
            return result
        if settings.fault == "raise":
            raise RuntimeError("the licence server is down")
        if settings.fault == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if settings.fault == "hang":
            time.sleep(600)
        if settings.fault == "nan":
            return Evaluation(np.nan, result.forces, result.stress)
        if settings.fault == "hole":
            pressure = 50.0
            stress = pressure * np.array([1, 1, 1, 0, 0, 0])
            return Evaluation(pressure * atoms.get_volume(), 0 * result.forces, stress)
        # "proton": a spring that drags atom 1 over to atom 3
        arm = atoms.positions[1] - atoms.positions[3]
        stretch = np.linalg.norm(arm) - 0.95
        forces = np.zeros((len(atoms), 3))
        forces[1] = -40 * stretch * arm / np.linalg.norm(arm)
        forces[3] = -forces[1]
        forces[[0]] += [[-6, 0, 0]]
        forces[[3]] += [[6, 0, 0]]
        pull = 6 * (atoms.positions[0, 0] - atoms.positions[3, 0])
        return result + Evaluation(20 * stretch**2 + pull, forces)


@dataclass(frozen=True)
class NarrowWell(Potential):
    """Half an eV deep and 0.02 Å wide, in the distance between butane's end carbons."""

    distance: float

    @property
    def name(self):
        return "narrow well"

    def versions(self):
        return {}

    def calculator(self):
        return NarrowWellCalculator(self)


class NarrowWellCalculator(PotentialCalculator):
    def evaluate(self, atoms):
        arm = atoms.positions[3] - atoms.positions[0]
        offset = (np.linalg.norm(arm) - self.potential.distance) / 0.02
        energy, forces = -0.5 * np.exp(-(offset**2) / 2), np.zeros((len(atoms), 3))
        forces[3] = energy * offset / 0.02 * arm / np.linalg.norm(arm)
        forces[0] = -forces[3]
        return Evaluation(energy, forces)
