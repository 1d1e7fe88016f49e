"""CIF files, expanded by their listed operators and checked against what they declare."""

import re
from collections import Counter
from collections.abc import Iterator

import gemmi
import numpy as np
from ase import Atoms
from ase.spacegroup.spacegroup import parse_sitesym

from ostwald_core.errors import InputError
from ostwald_core.structures.neighbours import find_pairs

# Images of a site closer than this, in Å, are one atom on a special position.
SAME_SITE = 0.4


def crystal_blocks(text: str) -> Iterator[gemmi.cif.Block]:
    for block in gemmi.cif.read_string(text, check_level=0):
        if len(block.find_values("_atom_site_fract_x")):
            yield block


def crystal_from_block(block: gemmi.cif.Block) -> Atoms:
    if any(block.find_value(f"_cell_length_{axis}") in (None, "?", ".") for axis in "abc"):
        raise InputError("the cell lengths are missing")
    if len(block.find_values("_cell_wave_vector_x")):
        raise InputError("it is a modulated structure")
    for angle in ("alpha", "beta", "gamma"):
        if block.find_value(f"_cell_angle_{angle}") is None:
            block.set_pair(f"_cell_angle_{angle}", "90")  # the CIF dictionary's default
    small = gemmi.make_small_structure_from_block(block)
    for site in small.sites:
        if site.element.atomic_number == 0:  # the type is "?", so the label has to tell
            site.element = gemmi.Element(re.split(r"[^A-Za-z]", site.label)[0])
    sites = [site for site in small.sites if site.occ > 0]
    if unknown := [site.label for site in sites if site.element.atomic_number == 0]:
        raise InputError(f"the element of site {unknown[0]} is unknown")
    if partial := [site.label for site in sites if site.occ < 0.99]:
        raise InputError(f"it is disordered: site {partial[0]} is partly occupied")

    # ASE parses the operators because gemmi refuses translations other than n/24.
    rotations, translations = parse_sitesym([op.replace(" ", "") for op in _operators(small)])
    fractional = np.array([site.fract.tolist() for site in sites])
    if not np.isfinite(fractional).all():
        raise InputError("a site has no coordinates")
    images = np.einsum("oij,sj->soi", rotations, fractional) + translations
    crystal = Atoms(
        numbers=np.repeat([site.element.atomic_number for site in sites], len(rotations)),
        scaled_positions=images.reshape(-1, 3) % 1,
        cell=small.cell.parameters,
        pbc=True,
    )
    pairs = find_pairs(crystal.positions, crystal.cell.array, True, SAME_SITE)
    pairs = pairs.select(crystal.numbers[pairs.first] == crystal.numbers[pairs.second])
    del crystal[np.unique(np.maximum(pairs.first, pairs.second))]
    _check_formula(crystal, block)
    return crystal


def _operators(small: gemmi.SmallStructure) -> list[str]:
    if small.symops:
        return list(small.symops)
    symbol = re.sub(r"[()_]", "", small.spacegroup_hm)
    group = small.spacegroup or gemmi.find_spacegroup_by_name(symbol, small.cell.alpha)
    if group is None:
        raise InputError("it lists no symmetry operators and names no known space group")
    return [operation.triplet() for operation in group.operations()]


def _check_formula(crystal: Atoms, block: gemmi.cif.Block) -> None:
    found = Counter(crystal.symbols)
    formula = gemmi.cif.as_string(block.find_value("_chemical_formula_sum") or "?")
    declared: dict[str, float] = {}
    for symbol, amount in re.findall(r"([A-Z][a-z]?)([\d.]*)", formula):
        element = "H" if symbol == "D" else symbol
        declared[element] = declared.get(element, 0) + float(amount or 1)
    if not declared:
        return
    units = {symbol: found[symbol] / amount for symbol, amount in declared.items() if amount}
    most = max(units.values())
    short = [symbol for symbol, count in units.items() if count < 0.99 * most]
    if short or set(found) - set(declared):
        cause = "hydrogens are missing" if short == ["H"] else "it contradicts its own formula"
        raise InputError(
            f"{cause}: the cell holds {crystal.get_chemical_formula()}, the formula is {formula}"
        )
