"""Molecules given by their bonds, as SMILES or MOL/SDF, and their passage to and from RDKit."""

import networkx as nx
from ase import Atoms
from rdkit import Chem, rdBase
from rdkit.Chem import rdDetermineBonds, rdDistGeom

from ostwald_core.errors import InputError, require
from ostwald_core.structures.electrons import charge_of

MAX_MOLECULE_ATOMS = 300


def parse_smiles(smiles: str) -> Chem.Mol:
    require(len(smiles) <= 10 * MAX_MOLECULE_ATOMS, "the SMILES string is too long")
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles, sanitize=False)
        if molecule is None or not molecule.GetNumAtoms():
            raise InputError(f"{smiles!r} is neither a file nor a valid SMILES string")
        if problems := Chem.DetectChemistryProblems(molecule):
            raise InputError(f"{smiles!r} is not a valid molecule: {problems[0].Message()}")
        return Chem.AddHs(Chem.MolFromSmiles(smiles))


def molfile_records(text: str) -> list[str]:
    return [record for record in text.replace("$$$$\n", "$$$$").split("$$$$") if record.strip()]


def molecule_from_molfile(record: str) -> Atoms:
    with rdBase.BlockLogs():
        molecule = Chem.MolFromMolBlock(record, removeHs=False)
    if molecule is None:
        raise InputError("it is not a valid MOL record")
    if not molecule.GetConformer().Is3D():
        return embed(Chem.AddHs(molecule), count=1, seed=0)[0]
    complete = Chem.AddHs(molecule, addCoords=True)
    return _to_atoms(complete, complete.GetConformer())


def embed(molecule: Chem.Mol, count: int, seed: int) -> list[Atoms]:
    """Up to `count` random 3D geometries by ETKDG."""
    size = molecule.GetNumAtoms()
    require(size <= MAX_MOLECULE_ATOMS, f"{size} atoms exceed the limit of {MAX_MOLECULE_ATOMS}")
    require(len(Chem.GetMolFrags(molecule)) == 1, "give one molecule, not several fragments")
    copy, parameters = Chem.Mol(molecule), rdDistGeom.ETKDGv3()
    # RDKit multiplies the seed by the conformer's number, so zero would repeat one geometry.
    parameters.randomSeed = seed % 1_000_000 + 1
    with rdBase.BlockLogs():
        rdDistGeom.EmbedMultipleConfs(copy, count, parameters)
    require(copy.GetNumConformers(), "no 3D geometry fits the molecule's bonds and stereocentres")
    return [_to_atoms(copy, conformer) for conformer in copy.GetConformers()]


def perceive(atoms: Atoms) -> Chem.Mol:
    """Bond orders and stereochemistry from a 3D geometry, with the atoms in the same order."""
    rows = (f"{atom.symbol} {atom.x:.6f} {atom.y:.6f} {atom.z:.6f}" for atom in atoms)
    molecule = Chem.MolFromXYZBlock("\n".join([str(len(atoms)), "", *rows, ""]))
    try:
        with rdBase.BlockLogs():
            rdDetermineBonds.DetermineBonds(molecule, charge=charge_of(atoms))
    except (ValueError, IndexError) as error:
        raise InputError(
            f"no closed-shell molecule of charge {charge_of(atoms)} fits this geometry of "
            f"{atoms.get_chemical_formula()}. Are hydrogens missing?"
        ) from error
    return molecule


def drawn_graph(molecule: Chem.Mol) -> nx.Graph:
    graph = nx.Graph()
    graph.add_nodes_from((a.GetIdx(), {"element": a.GetSymbol()}) for a in molecule.GetAtoms())
    graph.add_edges_from((b.GetBeginAtomIdx(), b.GetEndAtomIdx()) for b in molecule.GetBonds())
    return graph


def smiles_of(molecule: Chem.Mol) -> str:
    return str(Chem.MolToSmiles(Chem.RemoveHs(molecule)))


def _to_atoms(molecule: Chem.Mol, conformer: Chem.Conformer) -> Atoms:
    unpaired = sum(atom.GetNumRadicalElectrons() for atom in molecule.GetAtoms())
    return Atoms(
        [atom.GetAtomicNum() for atom in molecule.GetAtoms()],
        conformer.GetPositions(),
        info={"charge": Chem.GetFormalCharge(molecule), "multiplicity": unpaired + 1},
    )
