"""Conversions for the edge of the program: multiply an internal value to get the named unit."""

from ase import Atoms, units

TO_KJ_MOL: float = units.mol / units.kJ
TO_MEV: float = 1000.0
TO_GPA: float = 1 / units.GPa


def density_g_cm3(crystal: Atoms) -> float:
    return float(crystal.get_masses().sum() / units.mol / (crystal.get_volume() * 1e-24))
