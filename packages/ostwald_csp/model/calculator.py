"""A model's corrections, evaluated by QUIP."""

from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
from ase import Atoms
from ase.stress import full_3x3_to_voigt_6_stress

from ostwald_core.calculation import Evaluation
from ostwald_core.errors import UnsupportedError
from ostwald_core.potentials.base import Potential, PotentialCalculator
from ostwald_core.structures.bonds import Bond, bond_set, find_bonds
from ostwald_core.structures.molecules import Partition, find_molecules, is_made_of
from ostwald_core.structures.symmetry import Symmetry
from ostwald_csp.model.fragments import Fragmenter, Fragments
from ostwald_csp.model.gap import LABEL
from ostwald_csp.model.kernels import quip_form
from ostwald_csp.model.settings import FitSettings


class Gaps(NamedTuple):
    """QUIP's potentials, named as their files are."""

    intra: Any
    inter: Any
    inter_dimers: Any

    @classmethod
    def load(cls, folder: Path) -> "Gaps":
        from quippy.potential import Potential as Quip

        texts = ((folder / f"{name}.xml").read_text() for name in cls._fields)
        return cls(*(Quip(f"IP GAP label={LABEL}", param_str=text) for text in texts))


class CorrectionCalculator(PotentialCalculator):
    """Σ intra(i) + [inter(all) - Σ inter(i)] + Σ [dimers(i, j) - dimers(i) - dimers(j)]."""

    def __init__(
        self, model: Potential, gaps: Gaps, settings: FitSettings, graph: nx.Graph
    ) -> None:
        super().__init__(model)
        self._gaps, self._graph = gaps, graph
        self._dimer_reach = settings.inter.dimers.cutoff
        self._reach = max(settings.intra.reach, settings.inter.reach, self._dimer_reach)
        self._partition: Partition | None = None
        self._bonds: frozenset[Bond] | None = None

    def evaluate(self, atoms: Atoms) -> Evaluation:
        gaps, periodic = self._gaps, atoms.pbc.all()
        symmetry = Symmetry.of(atoms) if periodic else None
        fragmenter = Fragmenter(atoms, self._molecules_of(atoms), symmetry)
        monomers = fragmenter.monomers(self._reach)
        total = self._on(gaps.intra, monomers, atoms) - self._on(gaps.inter, monomers, atoms)
        dimers = fragmenter.dimers(self._dimer_reach)
        if len(dimers.atoms):
            total += self._on(gaps.inter_dimers, dimers, atoms)
        whole = self._run(gaps.inter, atoms, "stress")
        total += Evaluation(whole["energy"], whole["forces"], whole["stress"])
        return symmetry.project(total) if symmetry else total

    def close(self) -> None:
        self._partition = self._bonds = None

    def _on(self, gap: Any, fragments: Fragments, atoms: Atoms) -> Evaluation:
        results, stress = self._run(gap, fragments.atoms, "energies"), None
        if atoms.pbc.all():
            # No fragment feels a net force, so the virial does not depend on where it was put.
            virial = fragments.atoms.positions.T * fragments.weights @ results["forces"]
            stress = -full_3x3_to_voigt_6_stress(virial) / atoms.get_volume()
        energy = float(fragments.weights @ results["energies"])
        return Evaluation(energy, fragments.gather(results["forces"], len(atoms)), stress)

    def _run(self, gap: Any, atoms: Atoms, extra: str) -> dict[str, Any]:
        gap.reset()
        gap.calculate(quip_form(atoms, self._reach), ["energy", "forces", extra])
        return dict(gap.results)

    def _molecules_of(self, atoms: Atoms) -> Partition:
        """Keeps the last sound partition through a step that stretches a bond too far."""
        bonds = bond_set(find_bonds(atoms))
        if bonds != self._bonds and is_made_of(atoms, self._graph):
            self._partition, self._bonds = find_molecules(atoms), bonds
        if self._partition is None:
            raise UnsupportedError("the structure is not made of the model's molecule")
        return self._partition
