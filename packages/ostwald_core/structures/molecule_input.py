"""The molecule that a job is about, from a SMILES string or a file."""

import os
from dataclasses import dataclass
from pathlib import Path

from ase import Atoms
from rdkit import Chem

from ostwald_core.errors import require
from ostwald_core.structures.drawings import (
    MAX_MOLECULE_ATOMS,
    embed,
    parse_smiles,
    perceive,
    smiles_of,
)
from ostwald_core.structures.electrons import check_electrons, with_electrons
from ostwald_core.structures.molecules import find_molecules
from ostwald_core.structures.reading import format_of, read_structure


@dataclass(frozen=True)
class Molecule:
    """One geometry, and the bonds and stereochemistry, with the atoms in the same order."""

    atoms: Atoms
    drawing: Chem.Mol
    stereo_was_chosen: bool = False  # the input left stereocentres open

    @property
    def smiles(self) -> str:
        return smiles_of(self.drawing)

    @property
    def is_chiral(self) -> bool:
        mirror = Chem.Mol(self.drawing)
        for atom in mirror.GetAtoms():
            atom.InvertChirality()
        return Chem.CanonSmiles(smiles_of(mirror)) != Chem.CanonSmiles(self.smiles)

    def stereo_smiles(self, geometry: Atoms) -> str:
        """The SMILES of this molecule with the stereochemistry that a geometry has."""
        return smiles_of(_with_stereo_of(self.drawing, geometry))


def read_molecule(text: str, charge: int | None = None) -> Molecule:
    if os.path.isfile(text) or format_of(Path(text)):
        atoms = with_electrons(read_structure(Path(text)), charge, None)
        count = len(find_molecules(atoms).members)
        require(count == 1, f"{text} holds {count} molecules, and one is needed")
        require(len(atoms) <= MAX_MOLECULE_ATOMS, f"the limit is {MAX_MOLECULE_ATOMS} atoms")
        atoms = Atoms(atoms.numbers, find_molecules(atoms).whole_positions(atoms), info=atoms.info)
        check_electrons(atoms)
        return Molecule(atoms, _with_stereo_of(perceive(atoms), atoms))
    drawing = parse_smiles(text.strip())
    stated = Chem.GetFormalCharge(drawing)
    require(charge in (None, stated), f"charge={charge}, but the SMILES has charge {stated}")
    atoms = embed(drawing, count=1, seed=0)[0]
    complete = _with_stereo_of(drawing, atoms)
    return Molecule(atoms, complete, smiles_of(complete) != smiles_of(drawing))


def _with_stereo_of(drawing: Chem.Mol, geometry: Atoms) -> Chem.Mol:
    copy, conformer = Chem.Mol(drawing), Chem.Conformer(len(geometry))
    conformer.SetPositions(geometry.positions)
    copy.RemoveAllConformers()
    copy.AddConformer(conformer)
    Chem.AssignStereochemistryFrom3D(copy)
    return copy
