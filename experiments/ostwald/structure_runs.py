"""What `energy` and `relax` share: read structures, calculate each, and write the run folder."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ase import Atoms

from ostwald.inputs import chosen_potential
from ostwald.reports.structures import write_structures_report
from ostwald.results import Row, row_for, write_changed_bonds, write_results
from ostwald.run_folder import is_run_folder, open_run, say
from ostwald.settings import EnergySettings
from ostwald_core.batch.batch import Batch
from ostwald_core.batch.calculations import require_success
from ostwald_core.calculation import Calculation, Status
from ostwald_core.errors import InputError, UnsupportedError, require
from ostwald_core.potentials.base import Potential
from ostwald_core.structures.electrons import with_electrons
from ostwald_core.structures.molecules import split_molecules
from ostwald_core.structures.reading import Entry, read_structure, read_structures

Calculate = Callable[[Batch, Sequence[Atoms], Potential], list[Calculation]]
ROWS_SHOWN = 20


def run_on_structures(command: str, settings: EnergySettings, calculate: Calculate) -> None:
    potential = chosen_potential(settings.potential, settings.model)
    entries = _read(settings)
    refusals = [_refusal(entry, potential) for entry in entries]
    if all(refusals) and refusals[0]:
        others = f" ({len(entries) - 1} more cannot be used either)" if entries[1:] else ""
        raise InputError(f"{entries[0].name}: {refusals[0].message}{others}")
    molecule = _read_monomer(Path(settings.monomer), potential) if settings.monomer else None
    subject = {"structures": str(Path(settings.input).resolve()), "method": potential.name}
    with open_run(command, settings, subject) as this:
        monomer = None
        if molecule is not None:
            (monomer,) = calculate(this.batch, [molecule], potential)
            require_success([monomer], "monomer calculations")
        accepted = [
            entry.atoms for entry, refusal in zip(entries, refusals, strict=True) if not refusal
        ]
        calculated = calculate(this.batch, accepted, potential)
        in_order = iter(calculated)
        rows = [
            row_for(entry.name, refusal or next(in_order), potential, monomer)
            for entry, refusal in zip(entries, refusals, strict=True)
        ]
        write_results(this.folder, rows)
        write_changed_bonds(this.folder, rows, [entry.atoms for entry in entries])
        statuses = [row.cells["status"] for row in rows]
        summary = this.write_summary(statuses, [potential], potential=potential.name)
        write_structures_report(this.folder, rows, potential, monomer, summary)
    _print(rows)
    counts = ", ".join(f"{count} {status}" for status, count in Counter(statuses).items())
    say(f"{potential.name}: {counts}. See {this.folder / 'report.html'}")
    if not any(result.evaluation and not result.status.is_fault for result in calculated):
        require_success(calculated, "calculations")


def _read(settings: EnergySettings) -> list[Entry]:
    source, out = Path(settings.input).expanduser(), Path(str(settings.out))
    require(
        source.resolve() != out.resolve()
        and not (is_run_folder(out) and out.resolve() in source.resolve().parents),
        f"the input lies in {out}, where the results go: choose another out=",
    )

    def in_a_run_folder(file: Path) -> bool:
        return any(is_run_folder(source / part) for part in file.relative_to(source).parents[:-1])

    return [
        replace(entry, atoms=with_electrons(entry.atoms, settings.charge, settings.multiplicity))
        if entry.atoms is not None
        else entry
        for entry in read_structures(source, leave_out=in_a_run_folder)
    ]


def _refusal(entry: Entry, potential: Potential) -> Calculation | None:
    if entry.atoms is None:
        return Calculation(Status.UNREADABLE, Atoms(), message=entry.problem)
    try:
        potential.check(entry.atoms)
    except UnsupportedError as error:
        return Calculation(Status.CALCULATOR_ERROR, entry.atoms, message=str(error))
    return None


def _read_monomer(path: Path, potential: Potential) -> Atoms:
    """A molecule in a periodic box, as plane-wave codes have it, is taken out of the box."""
    molecules = split_molecules(read_structure(path.expanduser()))
    require(len(molecules) == 1, f"monomer={path} holds {len(molecules)} molecules, not one")
    potential.check(molecules[0])
    return molecules[0]


def _print(rows: Sequence[Row]) -> None:
    for cells in (row.cells for row in rows[:ROWS_SHOWN]):
        parts = [f"{cells['name']:<24} {cells['status']:<10}"]
        if "energy_ev" in cells:
            parts.append(f"{cells['energy_ev']:16.5f} eV")
        if "lattice_energy_kj_mol" in cells:
            parts.append(f"lattice energy {cells['lattice_energy_kj_mol']:8.2f} kJ/mol")
        say("  ".join([*parts, cells["message"], cells.get("extrapolation", "")]).rstrip())
    if rows[ROWS_SHOWN:]:
        say(f"and {len(rows) - ROWS_SHOWN} more, in results.csv")
