"""Whether a search without a model first corrects DFTB's molecule, and how.

DFTB flattens puckered rings, and a crystal of the true shape may then be no minimum at all. Other
molecules are left alone, since DFTB's errors within and between molecules partly cancel.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rdkit import Chem

from ostwald_core.batch.batch import Batch
from ostwald_core.calculation import Calculation
from ostwald_core.errors import require
from ostwald_core.potentials.base import Potential
from ostwald_core.potentials.dft import Dft
from ostwald_core.potentials.dftb import Dftb
from ostwald_core.structures.drawings import drawn_graph
from ostwald_core.structures.molecule_input import Molecule
from ostwald_csp.labels.labelling import add_labels
from ostwald_csp.labels.screening import screen
from ostwald_csp.labels.shapes import MOST_CONFORMERS
from ostwald_csp.labels.training_set import BASELINE, REFERENCE, Sample
from ostwald_csp.labels.tutoring import Tutor

LEVEL = Dft("d4", "pbe", "def2-svp", "none", heteroatom_basis="def2-svpd")
TEMPERATURE_K = 400.0
PUCKERING_BOND = Chem.MolFromSmarts("[!a]-;@*")


@dataclass(frozen=True)
class ShapeSettings:
    # By default, for DFTB on a molecule with a ring that can pucker, if the budget suffices.
    correct: bool | None = None
    cpu_minutes: float = 20.0

    def __post_init__(self) -> None:
        require(self.cpu_minutes > 0, "shapes.cpu_minutes must be positive")


def wants_correction(molecule: Molecule, potential: Potential, settings: ShapeSettings) -> bool:
    if settings.correct is not None:
        return settings.correct
    rings = molecule.drawing.GetRingInfo()
    puckers = any(
        max(rings.BondRingSizes(molecule.drawing.GetBondBetweenAtoms(*pair).GetIdx())) > 3
        for pair in molecule.drawing.GetSubstructMatches(PUCKERING_BOND)
    )
    return puckers and isinstance(potential, Dftb)


def label_counts(molecule: Molecule, conformers: int) -> tuple[int, int]:
    """For the two rounds."""
    first = 10 + len(molecule.atoms) // 3 + 2 * min(conformers, MOST_CONFORMERS)
    return first, 2 * first // 3


def cpu_minutes(molecule: Molecule, counts: tuple[int, int]) -> float:
    return sum(counts) * LEVEL.nominal_seconds(molecule.atoms) / 60


def tutor_for(
    molecule: Molecule,
    baseline: Potential,
    minima_of: Callable[[Potential], list[Calculation]],
    seed: int,
    batch: Batch,
) -> Tutor:
    label = partial(_labelled, molecule, baseline, batch)
    return Tutor(molecule, baseline, LEVEL, TEMPERATURE_K, seed, batch, minima_of, label)


def _labelled(
    molecule: Molecule, baseline: Potential, batch: Batch, monomers: list[Sample]
) -> list[Sample]:
    for level, potential in (BASELINE, baseline), (REFERENCE, LEVEL):
        monomers, _ = add_labels(monomers, level, potential, batch, "monomers")
    return screen(monomers, drawn_graph(molecule.drawing))[0]
