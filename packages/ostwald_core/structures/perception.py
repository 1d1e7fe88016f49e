"""A drawing for a bare geometry: bond orders, formal charges and stereochemistry."""

from ase import Atoms
from rdkit import Chem, rdBase
from rdkit.Chem import rdDetermineBonds

from ostwald_core.errors import InputError
from ostwald_core.structures.bonds import bonding_radii, find_bonds
from ostwald_core.structures.drawings import with_geometry
from ostwald_core.structures.electrons import charge_of, multiplicity_of

NOBLE_GASES = (2, 10, 18, 36, 54, 86)
MOST_TRIES = 100_000  # of RDKit's search through valences, which a wrong charge makes endless


def perceive(atoms: Atoms) -> Chem.Mol:
    """The atoms keep their order. Metals are lone ions, which share the charge that is left."""
    numbers, charge = atoms.numbers, charge_of(atoms)
    lone = [i for i, z in enumerate(numbers) if bonding_radii()[z] < 0]
    metals = [i for i in lone if numbers[i] not in NOBLE_GASES]
    bonded = [i for i in range(len(atoms)) if i not in lone]
    unpaired = multiplicity_of(atoms) - 1
    if metals:
        charges = [0, *range(-1, -4 * len(metals) - 1, -1), 1]
    else:  # a radical is drawn from the nearest closed shell
        charges = sorted(range(charge - unpaired, charge + unpaired + 1), key=abs)
    drawings = [
        drawing
        for each in charges
        if (numbers[bonded].sum() - each) % 2 == 0
        and (drawing := _closed_shell(atoms[bonded], each)) is not None
    ]
    if not drawings:
        raise InputError(
            f"no molecule of charge {charge} fits this geometry of "
            f"{atoms.get_chemical_formula()}. Are hydrogens missing, or is charge= needed?"
        )
    whole = Chem.RWMol(min(drawings, key=_charged_atoms))
    left = charge - Chem.GetFormalCharge(whole)
    for index in lone:
        ion = Chem.Atom(int(numbers[index]))
        ion.SetNoImplicit(True)
        if index in metals:
            ion.SetFormalCharge((left + metals.index(index)) // len(metals))
        whole.AddAtom(ion)
    if not metals:
        _make_radicals(whole, left)
    order = bonded + lone
    drawing = Chem.RenumberAtoms(whole, sorted(range(len(order)), key=order.__getitem__))
    Chem.SanitizeMol(drawing, catchErrors=True)
    return with_geometry(drawing, atoms)


def _closed_shell(atoms: Atoms, charge: int) -> Chem.Mol | None:
    drawing = Chem.RWMol()
    if not len(atoms):
        return None if charge else drawing
    for number in atoms.numbers.tolist():
        atom = Chem.Atom(number)
        atom.SetNoImplicit(True)
        drawing.AddAtom(atom)
    bonds = find_bonds(atoms)
    for i, j in zip(bonds.first.tolist(), bonds.second.tolist(), strict=True):
        drawing.AddBond(i, j, Chem.BondType.SINGLE)
    try:
        with rdBase.BlockLogs():
            rdDetermineBonds.DetermineBondOrders(
                drawing, charge=charge, embedChiral=False, maxIterations=MOST_TRIES
            )
            Chem.SanitizeMol(drawing)
    except (ValueError, IndexError, RuntimeError):
        return None
    return drawing


def _charged_atoms(drawing: Chem.Mol) -> int:
    return sum(abs(a.GetFormalCharge()) + a.GetNumRadicalElectrons() for a in drawing.GetAtoms())


def _make_radicals(drawing: Chem.RWMol, change: int) -> None:
    """Neutralise the atoms that only the closed-shell stand-in has charged."""
    for atom in drawing.GetAtoms():
        if change * atom.GetFormalCharge() < 0:
            change += atom.GetFormalCharge()
            atom.SetFormalCharge(0)
