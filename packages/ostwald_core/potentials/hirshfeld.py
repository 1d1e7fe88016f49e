"""Each atom's volume in a molecule, as a share of the free atom's, from a PySCF density."""

import warnings
from functools import cache
from typing import Any

import numpy as np
from ase import Atoms
from ase.units import Bohr
from scipy.spatial.distance import cdist

RADII = np.geomspace(1e-4, 14, 400)  # bohr
# Near the limit, whatever basis the molecule has: a small one makes a free atom too compact.
FREE_ATOM_BASIS = "aug-cc-pvtz"
GRID = (30, 110)


def electrons_on_grid(molecule: Any, density: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points, in bohr, and the number of electrons that each stands for."""
    from pyscf import dft

    grid = dft.Grids(molecule).set(atom_grid=GRID).build()
    total = density.sum(axis=0) if density.ndim == 3 else density
    return grid.coords, grid.weights * dft.numint.NumInt().get_rho(molecule, total, grid)


def volume_ratios(
    atoms: Atoms, points: np.ndarray, electrons: np.ndarray, functional: str
) -> np.ndarray:
    distances = cdist(atoms.positions / Bohr, points)
    free = [_free_density(symbol, functional) for symbol in atoms.symbols]
    shares = np.exp([np.interp(r, RADII, np.log(f)) for r, f in zip(distances, free, strict=True)])
    volumes = (shares / shares.sum(axis=0) * distances**3) @ electrons
    return np.asarray(volumes / np.trapezoid(4 * np.pi * RADII**5 * np.array(free), RADII))


@cache
def _free_density(symbol: str, functional: str) -> np.ndarray:
    """Spherical and without spin polarisation, as in FHI-aims."""
    from pyscf import gto
    from pyscf.scf.atom_ks import get_atm_nrks

    atom = gto.M(atom=symbol, basis=FREE_ATOM_BASIS, spin=None, verbose=0)
    with warnings.catch_warnings(action="ignore"):
        _, _, orbitals, occupations = get_atm_nrks(atom, xc=functional, grid=(60, 50))[symbol]
    values = atom.eval_gto("GTOval", RADII[:, None] * [0, 0, 1]) @ orbitals
    return np.asarray(values**2 @ occupations + 1e-30)
