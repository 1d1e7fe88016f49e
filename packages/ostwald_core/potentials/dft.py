"""Kohn-Sham DFT for molecules and clusters, through PySCF."""

import warnings
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from ase import Atoms
from ase.units import Bohr

from ostwald_core.calculation import Evaluation
from ostwald_core.errors import EngineError, InputError, UnsupportedError, require
from ostwald_core.potentials.base import PotentialCalculator
from ostwald_core.potentials.dispersion import DispersionCorrected, from_atomic_units
from ostwald_core.structures.electrons import charge_of, multiplicity_of
from ostwald_core.structures.molecules import find_molecules

BSSE_TREATMENTS = ("diffuse", "counterpoise", "none")
WITH_DIFFUSE = {
    "def2-svp": "def2-svpd",
    "def2-tzvp": "def2-tzvpd",
    "def2-tzvpp": "def2-tzvppd",
    "def2-qzvp": "def2-qzvpd",
    "def2-qzvpp": "def2-qzvppd",
    **{f"cc-pv{size}z": f"aug-cc-pv{size}z" for size in "dtq5"},
}
# Most cycles run on this grid, at a fifth of the cost; the result is that of the final grid.
ROUGH_GRID = (25, 86)


@dataclass(frozen=True)
class Dft(DispersionCorrected):
    """`bsse` is how basis-set superposition error is treated.

    diffuse: diffuse functions on every atom but hydrogen, which leaves little of it.
    counterpoise: Boys and Bernardi's correction for each molecule, at n times the cost.
    """

    dispersion: str = "d3zero"
    functional: str = "pbe"
    basis: str = "def2-tzvp"
    bsse: str = "diffuse"
    radial_points: int = 50
    angular_points: int = 194
    max_cycles: int = 60
    memory_mb: int = 4000

    def __post_init__(self) -> None:
        from pyscf.dft import gen_grid, libxc
        from pyscf.scf.dispersion import parse_dft

        try:
            _, _, own_dispersion = parse_dft(self.functional)
            require(not own_dispersion, f"give {self.functional}'s dispersion as dispersion=")
            libxc.parse_xc(self.functional)
        except (KeyError, ValueError, NotImplementedError) as error:
            raise InputError(f"PySCF does not know the functional {self.functional}") from error
        super().__post_init__()
        require(
            self.dispersion == "none" or not libxc.is_nlc(self.functional),
            f"{self.functional} has dispersion already: set dispersion=none",
        )
        require(self.bsse in BSSE_TREATMENTS, f"bsse must be one of {', '.join(BSSE_TREATMENTS)}")
        require(
            self.bsse != "diffuse" or self._heavy_basis in WITH_DIFFUSE.values(),
            f"{self.basis} has no known diffuse form: set bsse=counterpoise or bsse=none",
        )
        require(self.radial_points >= 10, "radial_points must be at least 10")
        require(
            self.angular_points in gen_grid.LEBEDEV_NGRID, "angular_points must be a Lebedev size"
        )

    @property
    def method(self) -> str:
        return self.functional.lower()

    @property
    def name(self) -> str:
        treatment = {"diffuse": " with diffuse functions", "counterpoise": " with counterpoise"}
        level = f"{self.functional.upper()}{self.dispersion_suffix}/{self.basis}"
        return level + treatment.get(self.bsse, "")

    @property
    def has_dispersion(self) -> bool:
        from pyscf.dft import libxc

        return super().has_dispersion or bool(libxc.is_nlc(self.functional))

    def engine_versions(self) -> dict[str, str]:
        return {"pyscf": version("pyscf")}

    def check(self, atoms: Atoms) -> None:
        if atoms.pbc.any():
            raise UnsupportedError("PySCF is used for molecules and clusters, not for crystals")
        super().check(atoms)
        is_simple = charge_of(atoms) == 0 and multiplicity_of(atoms) == 1
        if self.bsse == "counterpoise" and not is_simple and len(find_molecules(atoms).members) > 1:
            raise UnsupportedError("counterpoise needs neutral, closed-shell molecules")
        self.pyscf_molecule(atoms)

    def nominal_seconds(self, molecule: Atoms) -> float:
        from pyscf.dft import libxc

        size = self.pyscf_molecule(molecule).nao / 100
        seconds = 2.0 * size**2 + 0.55 * size**3
        repeats = 1 + len(find_molecules(molecule).members) if self.bsse == "counterpoise" else 1
        return float(seconds * repeats * (3 if libxc.is_hybrid_xc(self.functional) else 1))

    def electronic_calculator(self) -> PotentialCalculator:
        return _DftCalculator(self)

    @property
    def _heavy_basis(self) -> str:
        plain = self.basis.lower()
        return WITH_DIFFUSE.get(plain, plain) if self.bsse == "diffuse" else plain

    def pyscf_molecule(self, atoms: Atoms, real: np.ndarray | None = None) -> Any:
        """Atoms that are not listed in `real` lend their basis functions and nothing else."""
        from pyscf import gto
        from pyscf.lib.exceptions import BasisNotFoundError

        labels = [
            s if real is None or i in real else f"ghost-{s}" for i, s in enumerate(atoms.symbols)
        ]
        has_core_potentials = self.basis.lower().startswith("def2")
        heavy = {atom.symbol for atom in atoms if atom.number > 36 and has_core_potentials}
        try:
            with warnings.catch_warnings(action="ignore"):
                return gto.M(
                    atom=list(zip(labels, atoms.positions / Bohr, strict=True)),
                    unit="bohr",
                    basis={s: self.basis if s == "H" else self._heavy_basis for s in atoms.symbols},
                    ecp=dict.fromkeys(heavy, "def2-svp"),
                    charge=charge_of(atoms),
                    spin=multiplicity_of(atoms) - 1,
                    max_memory=self.memory_mb,
                    verbose=0,
                )
        except (BasisNotFoundError, KeyError) as error:
            formula = atoms.get_chemical_formula()
            raise UnsupportedError(f"PySCF has no {self.basis} basis for {formula}") from error


class _DftCalculator(PotentialCalculator):
    potential: Dft

    def evaluate(self, atoms: Atoms) -> Evaluation:
        total = self._solve(atoms)
        members = find_molecules(atoms).members if self.potential.bsse == "counterpoise" else []
        for member in members if len(members) > 1 else []:
            alone, with_ghosts = self._solve(atoms[member]), self._solve(atoms, real=member)
            forces = -with_ghosts.forces
            forces[member] += alone.forces
            total += Evaluation(alone.energy - with_ghosts.energy, forces)
        return total

    def _solve(self, atoms: Atoms, real: np.ndarray | None = None) -> Evaluation:
        from pyscf import dft

        settings = self.potential
        molecule = settings.pyscf_molecule(atoms, real)
        hybrid = dft.libxc.is_hybrid_xc(settings.functional)
        fitting_basis = None if hybrid else "def2-universal-jfit"
        field = dft.KS(molecule, xc=settings.functional).density_fit(auxbasis=fitting_basis)
        field.chkfile, field.conv_check, field.max_cycle = None, False, settings.max_cycles
        field.with_df.build()  # keeps the integrals, which PySCF would recompute in every cycle
        density = None
        final_grid = (settings.radial_points, settings.angular_points)
        for grid, tolerance, gradient_tolerance in (
            (ROUGH_GRID, 1e-5, 1e-3),
            (final_grid, 1e-7, 1e-4),
        ):
            field.grids.reset().atom_grid = grid
            field.conv_tol, field.conv_tol_grad = tolerance, gradient_tolerance
            field.kernel(density)
            density = field.make_rdm1()
        if not field.converged:
            raise EngineError(f"PySCF's SCF did not converge in {settings.max_cycles} cycles")
        gradient = field.nuc_grad_method().kernel()
        return from_atomic_units({"energy": field.e_tot, "gradient": gradient}, atoms)
