"""Self-consistent fields for a molecule or cluster, and for its parts in the basis of the whole."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ostwald_core.errors import EngineError
from ostwald_core.potentials.gga.coulomb import Coulomb
from ostwald_core.potentials.gga.quadrature import Quadrature

# Most cycles run on this grid, at a fifth of the cost; the result is that of the final grid.
ROUGH_GRID = (25, 86)
ROUGH_NEGLIGIBLE = 1e-4
ROUGH_TOLERANCES = (1e-4, 3e-3)


class Precision(NamedTuple):
    negligible: float
    highest_fitting_shell: int
    tolerances: tuple[float, float]  # of the energy, and of the orbitals' gradient


TOTAL = Precision(1e-6, 6, (1e-7, 1e-4))
# Errors cancel between a cluster and its parts, on one grid and with one fitting basis.
DIFFERENCE = Precision(1e-5, 2, (1e-6, 3e-4))


class Solved(NamedTuple):
    """In atomic units."""

    energy: float
    density: np.ndarray
    plain_gradient: np.ndarray  # all but the Coulomb, exchange and correlation terms


def megabytes(molecule: Any, size: tuple[int, int]) -> float:
    """Roughly what a Solver keeps. A function overlaps a few hundred others at most."""
    pairs = molecule.nao * min(molecule.nao, 350) / 2
    values = 4 * min(molecule.nao, 250) * 0.7 * molecule.natm * size[0] * size[1]
    return float(8e-6 * (pairs * 49 * molecule.natm + values))


class Solver:
    def __init__(
        self,
        whole: Any,
        functional: str,
        size: tuple[int, int] | None,
        cycles: int,
        precision: Precision,
    ) -> None:
        """Without a `size`, the rough grid is the final one."""
        self._coulomb = Coulomb(whole, precision.negligible, precision.highest_fitting_shell)
        self.quadrature = Quadrature(whole, functional, ROUGH_GRID, ROUGH_NEGLIGIBLE)
        self._stages, self._cycles = [(self.quadrature, ROUGH_TOLERANCES)], cycles
        if size:
            self.quadrature = Quadrature(whole, functional, size, precision.negligible)
            self._stages.append((self.quadrature, precision.tolerances))

    def solve(self, molecule: Any, density: np.ndarray | None = None) -> Solved:
        """`molecule` is the whole, perhaps with some atoms as ghosts."""
        field = self.converged_field(molecule, density)
        gradient = field.nuc_grad_method()
        gradient.get_veff = lambda *_: np.zeros((3, molecule.nao, molecule.nao))
        return Solved(float(field.e_tot), np.asarray(field.make_rdm1()), gradient.kernel())

    def converged_field(self, molecule: Any, density: np.ndarray | None = None) -> Any:
        from pyscf import dft, lib, scf

        field = scf.hf.RHF(molecule).set(chkfile=None, conv_check=False, max_cycle=self._cycles)
        core = field.get_hcore()
        field.get_hcore = lambda *_: core
        field.energy_elec = lambda *given: dft.rks.energy_elec(field, *given)
        for grid, tolerances in self._stages:

            def potential(_: Any, matrix: np.ndarray, *__: Any, grid: Quadrature = grid) -> Any:
                repulsion, coulomb = self._coulomb.potential(np.asarray(matrix))
                rest, exchange = grid.potential(np.asarray(matrix))
                return lib.tag_array(coulomb + exchange, ecoul=repulsion, exc=rest)

            field.get_veff, (field.conv_tol, field.conv_tol_grad) = potential, tolerances
            field.kernel(density)
            density = field.make_rdm1()
        require_converged(field)
        return field

    def gradients(self, solved: Sequence[Solved]) -> np.ndarray:
        densities = np.array([one.density for one in solved])
        plain = np.array([one.plain_gradient for one in solved])
        return np.asarray(
            plain + self._coulomb.gradients(densities) + self.quadrature.gradients(densities)
        )


def require_converged(field: Any) -> None:
    if not field.converged:
        raise EngineError(f"PySCF's SCF did not converge in {field.max_cycle} cycles")
