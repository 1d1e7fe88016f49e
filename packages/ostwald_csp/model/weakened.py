"""The baseline with only a share of its interaction between molecules.

Where much of that interaction is wrong, as DFTB's is between sulfur and nitrogen, it is easier to
learn the right one than to learn the error and undo it.
"""

from collections import Counter

import numpy as np
from ase import Atoms
from ase.stress import full_3x3_to_voigt_6_stress

from ostwald_core.calculation import Evaluation
from ostwald_core.potentials.base import Potential, PotentialCalculator
from ostwald_core.structures.symmetry import Symmetry
from ostwald_csp.model.template import Matcher, Template


class WeakenedCalculator(PotentialCalculator):
    def __init__(self, baseline: Potential, template: Template, share: float) -> None:
        super().__init__(baseline)
        self._template, self._share, self._matcher = template, share, Matcher(template)
        self._whole, self._alone = baseline.calculator(), baseline.calculator()

    def evaluate(self, atoms: Atoms) -> Evaluation:
        whole = self._whole.evaluate(atoms)
        if len(atoms) == len(self._template.numbers) and not atoms.pbc.all():
            return whole
        return whole.times(self._share) + self._apart(atoms).times(1 - self._share)

    def close(self) -> None:
        self._matcher.forget()
        self._whole.close()
        self._alone.close()

    def _apart(self, atoms: Atoms) -> Evaluation:
        """Of molecules that symmetry relates, one stands for all."""
        match, symmetry = (
            self._matcher.follow(atoms),
            Symmetry.of(atoms) if atoms.pbc.all() else None,
        )
        images = symmetry.images if symmetry else np.arange(len(atoms))[None]
        originals = match.partition.owners[images[:, match.order[:, 0]]].min(axis=0)
        positions, energy, forces = match.positions(atoms), 0.0, np.zeros((len(atoms), 3))
        for molecule, count in Counter(originals.tolist()).items():
            alone = self._alone.evaluate(Atoms(self._template.numbers, positions[molecule]))
            energy += count * alone.energy
            forces[match.order[molecule]] = count * alone.forces
        if not symmetry:
            return Evaluation(energy, forces)
        virial = np.tensordot(positions, forces[match.order], ((0, 1), (0, 1)))
        stress = -full_3x3_to_voigt_6_stress(virial) / atoms.get_volume()
        return symmetry.project(Evaluation(energy, forces, stress))
