"""The crystals, potentials and reference values that a benchmark's settings name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ostwald.comparison.tables import Table
from ostwald.inputs import read_entries, read_monomer, with_long_hydrogens
from ostwald.run_folder import say
from ostwald.settings import POTENTIALS, BenchmarkSettings, potential_named
from ostwald_benchmark.cases import Case, LeftOut, sort_out
from ostwald_benchmark.lattice import LatticeReference
from ostwald_benchmark.ranking import Pool
from ostwald_core.errors import InputError, require
from ostwald_core.potentials.base import Potential
from ostwald_core.potentials.universal import AseCalculator, Universal
from ostwald_core.structures.reading import Entry, read_structures
from ostwald_core.units import TO_KJ_MOL
from ostwald_csp.model.delta import DeltaModel

# Small crystals from PyXtal's own database: hydrogen-bonded, stacked, and with sulfur.
EXAMPLES = ("UREAXX02", "OXALAC11", "FORMAM", "NAPHTA15", "CYANAM01", "GUFJOG")
LATTICE_COLUMN = "lattice_energy_kj_mol"


def chosen_potentials(settings: BenchmarkSettings) -> dict[str, Potential]:
    """By label. Each is a name, or a mapping with `name`, `model` or `_target_` and settings."""
    require(settings.potentials, "potentials= is empty")
    chosen: dict[str, Potential] = {}
    for given in settings.potentials:
        require(isinstance(given, str | dict), f"{given!r} is no potential")
        options = {"name": given} if isinstance(given, str) else dict(given)
        label = options.pop("label", None)
        potential = _potential(options, settings.device)
        label = str(label or potential.name)
        require(label not in chosen, f"two potentials are called {label}: give one a label")
        chosen[label] = potential
    return chosen


def _potential(options: dict[str, Any], device: str) -> Potential:
    if "_target_" in options:
        own = {key: options.pop(key) for key in ("dispersion", "interpreter") if key in options}
        return AseCalculator(target=str(options.pop("_target_")), arguments=options, **own)
    if set(options) == {"model"}:
        return DeltaModel.load(str(options["model"]))
    require(
        "name" in options,
        f"a potential needs a name, a model or a _target_, and {options} has none",
    )
    name = str(options.pop("name"))
    kind = POTENTIALS.get(name)
    if isinstance(kind, type) and issubclass(kind, Universal):
        options.setdefault("device", device)
    require(name not in ("pyscf", "pm7"), f"{name} treats molecules and clusters, not crystals")
    return potential_named(name, options)


def read_crystals(settings: BenchmarkSettings, table: Table | None) -> list[Case | LeftOut]:
    if settings.input:
        entries = read_entries(
            settings.input,
            Path(str(settings.out)),
            lambda name: table.text(name, "smiles") if table else "",
        )
    else:
        entries = _examples()
    if settings.lengthen_hydrogens:
        entries = [with_long_hydrogens(entry) for entry in entries]
    return sort_out(entries)


def _examples() -> list[Entry]:
    pyxtal = find_spec("pyxtal")  # without importing it, which takes seconds
    assert pyxtal is not None and pyxtal.origin is not None
    entries = read_structures(Path(pyxtal.origin).parent / "database" / "test.db")
    return [entry for entry in entries if entry.name in EXAMPLES]


def lattice_references(
    cases: Sequence[Case], table: Table | None, column: str | None
) -> dict[int, LatticeReference]:
    require(table or not column, "reference_column= needs a table, as references=")
    if table is None:
        return {}
    if not column and not table.has(LATTICE_COLUMN) and table.has("smiles"):
        return {}
    energies, references = table.numbers(column or LATTICE_COLUMN), {}
    for index, case in enumerate(cases):
        name = case.name if case.name in energies else case.entry.refcode
        if name in energies:
            try:
                require(
                    energies[name] < 0, "it must be negative, unlike an enthalpy of sublimation"
                )
                file = table.text(name, "monomer")
                monomer = read_monomer(table.path.parent / file) if file else None
                references[index] = LatticeReference.of(case, energies[name], monomer)
            except InputError as error:
                raise InputError(f"cannot use the lattice energy of {name}: {error}") from None
    require(
        references, f"no name in {table.path} is that of a usable crystal, such as {cases[0].name}"
    )
    say(
        f"{len(references)} of the {len(energies)} lattice energies in {table.path} have a crystal."
    )
    return references


def read_pool(settings: BenchmarkSettings) -> Pool | None:
    if not settings.pool:
        others = settings.pool_energies or settings.pool_experimental or settings.pool_column
        require(not others, "the pool's settings need its structures, as pool=")
        return None
    require(settings.pool_energies, "pool= needs its reference energies, as pool_energies=TABLE")
    table = Table.read(str(settings.pool_energies))
    require(
        settings.pool_column or len(table.columns) == 1,
        f"choose the reference energies with pool_column=, from {', '.join(table.columns)}",
    )
    column = settings.pool_column or table.columns[0]
    energies, cases = table.numbers(column), []
    for each in sort_out(
        read_entries(settings.pool, Path(str(settings.out))), keep_duplicates=True
    ):
        if isinstance(each, LeftOut):
            say(f"The pool goes without {each.entry.name}: {each.reason}")
        elif each.name in energies:
            cases.append(each)
    names = [case.name for case in cases]
    require(len(cases) >= 2, f"fewer than two structures of the pool are named in {table.path}")
    require(
        len(set(names)) == len(names), f"the pool has two of {Counter(names).most_common(1)[0][0]}"
    )
    formulas = {case.atoms.get_chemical_formula(empirical=True) for case in cases}
    require(
        len(formulas) == 1, f"the pool must hold one compound, not {', '.join(sorted(formulas))}"
    )
    say(f"{len(cases)} of the {len(energies)} energies in {table.path} have a crystal.")
    unit = column.lower()
    require(
        "kj" in unit or not any(other in unit for other in ("kcal", "hartree", "mev", "mol")),
        f"pool energies are eV for the cell, or kJ/mol for a molecule, and {column} seems neither",
    )
    scales = [1.0 if "kj" in unit else TO_KJ_MOL / case.molecules for case in cases]
    per_molecule = [energies[name] * scale for name, scale in zip(names, scales, strict=True)]
    pool = Pool(cases, per_molecule, is_relaxed=settings.pool_relaxed)
    if settings.pool_experimental is None:
        return pool
    name = settings.pool_experimental
    name = name if name in names else Path(name).stem
    require(name in names, f"the pool has no {name} with a reference energy")
    return replace(pool, experimental=names.index(name))
