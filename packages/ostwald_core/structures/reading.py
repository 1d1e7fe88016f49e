"""Structures from a file, a folder or an ASE database. An unreadable one costs only itself."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ase.db
import ase.io
from ase import Atoms
from ase.io.aims import parse_geometry_lines

from ostwald_core.errors import InputError, describe, require
from ostwald_core.structures.cif import crystal_blocks, crystal_from_block
from ostwald_core.structures.drawings import molecule_from_molfile, molfile_records
from ostwald_core.structures.electrons import with_electrons
from ostwald_core.structures.sanity import check_geometry, check_hydrogens
from ostwald_core.structures.xyz import atoms_from_frame, xyz_frames

MAX_FILE_BYTES = 500_000_000
FORMATS = {
    ".cif": "cif",
    ".xyz": "xyz",
    ".extxyz": "xyz",
    ".vasp": "vasp",
    ".poscar": "vasp",
    ".in": "aims",
    ".pdb": "proteindatabank",
    ".sdf": "molfile",
    ".mol": "molfile",
    ".db": "db",
}


@dataclass(frozen=True)
class Entry:
    """A structure, or the reason why there is none."""

    name: str
    atoms: Atoms | None
    problem: str = ""


def format_of(path: Path) -> str | None:
    is_vasp = path.name.upper().startswith(("POSCAR", "CONTCAR"))
    return FORMATS.get(path.suffix.lower(), "vasp" if is_vasp else None)


def read_structures(path: Path, leave_out: Callable[[Path], bool] = lambda _: False) -> list[Entry]:
    """Folders are searched recursively, hidden files aside."""
    require(path.exists(), f"{path} does not exist")
    known = f"Known formats: {', '.join(FORMATS)}, POSCAR"
    if not path.is_dir():
        require(format_of(path), f"the format of {path} is unknown. {known}")
        return _read_file(path)
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and format_of(file)
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not leave_out(file)
    ]
    require(found, f"{path} holds no structure files. {known}")
    return [entry for file in found for entry in _read_file(file)]


def read_structure(path: Path) -> Atoms:
    """The one structure in a file."""
    entries = read_structures(path)
    require(len(entries) == 1, f"{path} holds {len(entries)} structures, and one is needed")
    if entries[0].atoms is None:
        raise InputError(f"cannot read {path}: {entries[0].problem}")
    return entries[0].atoms


def read_text(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    require("\0" not in text, "it is binary or UTF-16: save it as UTF-8 text")
    require(text.strip(), "it is empty")
    return text


def _read_file(path: Path) -> list[Entry]:
    try:
        require(path.stat().st_size <= MAX_FILE_BYTES, "it is larger than the limit of 500 MB")
        parsers = list(_parsers(path))
        require(parsers, "it holds no structure")
    except Exception as error:  # parsers raise all kinds
        return [Entry(path.stem, None, describe(error))]
    entries = []
    for number, parse in enumerate(parsers, start=1):
        name = path.stem if len(parsers) == 1 else f"{path.stem}_{number}"
        try:
            entries.append(Entry(name, _checked(parse(), path)))
        except Exception as error:
            entries.append(Entry(name, None, describe(error)))
    return entries


def _parsers(path: Path) -> Iterator[Callable[[], Atoms]]:
    """For each structure in the file, a function that builds it."""
    kind = format_of(path)
    if kind == "db":
        for row in ase.db.connect(path.absolute(), type="db").select():
            yield partial(_from_row, row)
        return
    text = read_text(path)
    if kind == "cif":
        yield from (partial(crystal_from_block, block) for block in crystal_blocks(text))
    elif kind == "xyz":
        yield from (partial(atoms_from_frame, frame) for frame in xyz_frames(text))
    elif kind == "molfile":
        yield from (partial(molecule_from_molfile, record) for record in molfile_records(text))
    elif kind == "aims":
        yield partial(parse_geometry_lines, text.splitlines())
    else:
        stream = io.StringIO(text.rstrip() + "\n")
        yield from (atoms.copy for atoms in ase.io.read(stream, ":", format=kind))


def _from_row(row: ase.db.row.AtomsRow) -> Atoms:
    stated = row.key_value_pairs.get("multiplicity")
    return with_electrons(row.toatoms(), round(row.charge), stated)


def _checked(read: Atoms, path: Path) -> Atoms:
    """Only what defines the structure: no constraints, velocities or stale results."""
    atoms = Atoms(read.numbers, read.positions, cell=read.cell, pbc=read.pbc)
    for key in ("charge", "multiplicity"):
        if key in read.info:
            require(float(read.info[key]).is_integer(), f"its {key} is not a whole number")
            atoms.info[key] = int(read.info[key])
    if format_of(path) == "proteindatabank" and atoms.cell.volume <= 1:
        atoms.pbc = False  # a unit cube is the format's way to say that there is no cell
    check_geometry(atoms)
    if format_of(path) in ("cif", "proteindatabank"):
        check_hydrogens(atoms)
    return atoms
