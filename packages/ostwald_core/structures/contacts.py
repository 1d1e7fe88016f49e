"""How close molecules come to each other, measured against their van der Waals radii."""

import numpy as np
from ase import Atoms
from ase.data.vdw_alvarez import vdw_radii
from scipy.spatial.distance import cdist

from ostwald_core.structures.molecules import Partition, find_molecules
from ostwald_core.structures.neighbours import Pairs, find_pairs


def van_der_waals_radii(atoms: Atoms) -> np.ndarray:
    return np.asarray(np.nan_to_num(vdw_radii[atoms.numbers], nan=2.0))


def van_der_waals_volume(molecule: Atoms, spacing: float = 0.3) -> float:
    radii, positions = van_der_waals_radii(molecule), molecule.positions
    low, high = positions.min(axis=0) - radii.max(), positions.max(axis=0) + radii.max()
    grid = np.stack(np.meshgrid(*map(np.arange, low, high, [spacing] * 3)), axis=-1).reshape(-1, 3)
    return float((cdist(grid, positions) < radii).any(axis=1).sum() * spacing**3)


def intermolecular_pairs(atoms: Atoms, partition: Partition, cutoff: float) -> Pairs:
    """Pairs in different molecules. Their shifts are those between the whole molecules."""
    pairs = find_pairs(partition.whole_positions(atoms), atoms.cell.array, atoms.pbc.all(), cutoff)
    owners = partition.owners
    return pairs.select((owners[pairs.first] != owners[pairs.second]) | pairs.shifts.any(axis=1))


def closest_contact(atoms: Atoms) -> float:
    """The least intermolecular distance as a share of the radii's sum; 1 if nothing overlaps."""
    radii = van_der_waals_radii(atoms)
    pairs = intermolecular_pairs(atoms, find_molecules(atoms), 2 * radii.max())
    return float((pairs.distances / (radii[pairs.first] + radii[pairs.second])).min(initial=1.0))
