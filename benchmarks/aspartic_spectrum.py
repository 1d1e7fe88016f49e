"""Assign the six observed conformers of aspartic acid to those of a refined ensemble.

usage: ostwald conformers 'N[C@@H](CC(=O)O)C(=O)O' refine=dft stages.1.most=14 out=FOLDER
       python benchmarks/aspartic_spectrum.py FOLDER
"""

import csv
import sys
from pathlib import Path

import ase.io
import numpy as np
from ase import Atoms
from scipy.optimize import linear_sum_assignment

# A, B and C in MHz, from Sanz, López and Alonso, PCCP 12, 3573 (2010), and the labels of
# Mancini et al., doi:10.1039/d2dd00070a, Table 6.
OBSERVED = {
    ("II", "gtt"): (2612.209, 1191.011, 1057.332),
    ("II", "g⁻tt"): (3416.435, 902.904, 764.631),
    ("I", "gtt"): (2553.855, 1205.085, 1069.143),
    ("III′", "gtt"): (2651.953, 1183.517, 1054.989),
    ("I′", "g⁻tt"): (3378.209, 907.374, 780.042),
    ("I", "g⁻gc"): (3198.861, 945.848, 781.751),
}
# Atoms in the order of the SMILES string above, and then the hydrogens.
N, ALPHA, BETA, GAMMA, SIDE_O, CARBOXYL, MAIN_O = 0, 1, 2, 3, 5, 6, 8
AMINE_H, SIDE_H, MAIN_H = [9, 10], 14, 15


def label(atoms: Atoms) -> tuple[str, str]:
    """The backbone's type of hydrogen bond, and the side chain's three torsions."""
    atoms = atoms + Atoms("X", [2 * atoms.positions[N] - atoms.positions[AMINE_H].mean(axis=0)])

    def torsion(*indices: int) -> float:
        return float((atoms.get_dihedral(*indices) + 180) % 360 - 180)

    if abs(torsion(ALPHA, CARBOXYL, MAIN_O, MAIN_H)) < 90:
        kind = "II"  # O-H···N
    else:  # N-H···O=C, or N-H···O-H; primed if one hydrogen binds instead of both
        kind = "I" if abs(torsion(N, ALPHA, CARBOXYL, MAIN_O)) > 90 else "III"
        kind += "′" * (abs(torsion(len(atoms) - 1, N, ALPHA, CARBOXYL)) < 135)
    chain = (N, ALPHA, BETA, GAMMA, SIDE_O, SIDE_H)
    letters = ["g⁻", "c", "g", "t"]
    angles = [torsion(*chain[first : first + 4]) for first in range(3)]
    side = [3 if abs(a) > 120 else 1 if abs(a) < 30 else 2 if a > 0 else 0 for a in angles]
    return kind, "".join(letters[index] for index in side)


def _plain(each: tuple[str, str]) -> tuple[str, str]:
    """Without the prime, which marks a matter of degree."""
    return each[0].rstrip("′"), each[1]


def main() -> None:
    folder = Path(sys.argv[1])
    rows = list(csv.DictReader((folder / "results.csv").read_text(encoding="utf-8").splitlines()))
    labels = [label(atoms) for atoms in ase.io.read(folder / "structures.extxyz", ":")]
    computed = np.array([[float(row[f"{axis}_mhz"]) for axis in "abc"] for row in rows])
    errors = 100 * (computed / np.array(list(OBSERVED.values()))[:, None] - 1)
    other_type = np.array([[_plain(one) != _plain(own) for own in labels] for one in OBSERVED])
    _, chosen = linear_sum_assignment((errors**2).sum(axis=2) + 1000 * other_type)
    print("| Observed | Computed | ΔE | ΔG | A | B | C | Errors, % |")
    for n, (observed, index) in enumerate(zip(OBSERVED, chosen, strict=True)):
        row = rows[index]
        energies = (float(row[f"relative_{key}_kj_mol"]) for key in ("energy", "free_energy"))
        print(
            f"| {''.join(observed)} | {''.join(labels[index])} | "
            + " | ".join(f"{value:.1f}" for value in (*energies, *computed[index]))
            + f" | {' '.join(f'{error:+.2f}' for error in errors[n, index])} |"
        )
    others = [i for i in range(len(rows)) if i not in chosen]
    print(
        "Others:",
        *(f"{''.join(labels[i])} {rows[i]['relative_free_energy_kj_mol']}" for i in others),
    )


if __name__ == "__main__":
    main()
