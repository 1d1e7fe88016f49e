"""ostwald csp: from a molecule to ranked crystal structures."""

import json
from dataclasses import fields, replace
from pathlib import Path

from ostwald.commands import fit, label
from ostwald.gas_phase import gas_phase_minima
from ostwald.inputs import chosen_potential, molecule_to_pack
from ostwald.reports.landscape import write_landscape_report
from ostwald.results import Row, row_for, write_results
from ostwald.run_folder import Run, open_run, say
from ostwald.settings import CspSettings, FitRunSettings, LabelRunSettings
from ostwald_core.batch.calculations import require_success
from ostwald_core.calculation import Calculation
from ostwald_core.cpu_time import cpu_seconds
from ostwald_core.errors import require
from ostwald_core.potentials.base import Potential
from ostwald_csp.crystals.packing import in_a_box
from ostwald_csp.crystals.search import Landscape, search_crystals
from ostwald_csp.model.delta import DeltaModel

ROWS_SHOWN = 10


def run(settings: CspSettings) -> None:
    molecule, seed = molecule_to_pack(settings), settings.seed
    training = settings.model == "train"
    if settings.dry_run:
        require(training, "dry_run shows the cost of training, and needs model=train")
        return label.run(_label_settings(settings))
    potential = chosen_potential(settings.potential, None if training else settings.model)
    potential.check(in_a_box(molecule.atoms))
    subject = {"molecule": molecule.smiles, "method": "train" if training else potential.name}
    with open_run("csp", settings, subject) as this:
        if training:
            potential = _train(settings, this)
        minima = gas_phase_minima(molecule, potential, settings, this)
        landscape = search_crystals(
            molecule,
            [conformer.atoms for conformer in minima],
            potential,
            settings.packing,
            settings.optimizer,
            settings.trials,
            seed,
            this.batch,
        )
        rows = _ranked_rows(landscape, potential, minima[0])
        write_results(this.folder, rows)
        statuses = [
            row.cells["status"] for row in rows for _ in range(row.cells.get("times_found", 1))
        ]
        summary = this.write_summary(
            statuses + ["not_packed"] * landscape.unpacked,
            [potential],
            potential=potential.name,
            molecule=molecule.smiles,
            racemic=molecule.is_chiral and settings.packing.racemic,
            trials=landscape.trials,
            distinct=len(landscape.minima),
            conformers=len(minima),
            gas_phase_energy_ev=minima[0].energy,
        )
        require_success([row.calculation for row in rows], "crystal relaxations")
        write_landscape_report(this.folder, rows, potential, summary)
    _print(rows[: min(ROWS_SHOWN, len(landscape.minima))])
    say(
        f"{landscape.trials} trials: {landscape.unpacked} could not be packed, "
        f"{len(landscape.failures)} failed, "
        f"and the rest gave {len(landscape.minima)} distinct crystals."
    )
    if isinstance(potential, DeltaModel):
        say(f"Ranked with {potential.name}.")
    else:
        say(f"Ranked on the baseline, {potential.name}, with no Δ-ML model. model=train fits one.")
    say(f"See {this.folder / 'report.html'}")


def _label_settings(settings: CspSettings) -> LabelRunSettings:
    shared = {field.name: getattr(settings, field.name) for field in fields(LabelRunSettings)}
    return replace(LabelRunSettings(**shared), out=str(Path(str(settings.out)) / "labels"))


def _train(settings: CspSettings, this: Run) -> DeltaModel:
    labelling, folder = _label_settings(settings), Path(str(settings.out)) / "model"
    began = cpu_seconds()
    label.run(labelling)
    # The labels count in this run's cost, whenever they were computed.
    cost = json.loads(Path(str(labelling.out), "summary.json").read_bytes())
    this.batch.gradient_calls += cost["gradient_calls"]
    this.batch.reused_cpu_seconds += max(0, cost["cpu_seconds"] - (cpu_seconds() - began))
    fit.run(FitRunSettings(input=str(labelling.out), out=str(folder), fit=settings.fit))
    return DeltaModel.load(folder)


def _ranked_rows(landscape: Landscape, potential: Potential, monomer: Calculation) -> list[Row]:
    """Ranked minima, then those on which the model extrapolates, then failures.

    A model can have deep false minima outside its training data, so these get no rank.
    """
    minima = [row_for(c.name, c.calculation, potential, monomer) for c in landscape.minima]
    for row, candidate in zip(minima, landscape.minima, strict=True):
        row.cells["times_found"] = candidate.times_found
    minima.sort(key=lambda row: bool(row.cells.get("extrapolation")))
    for rank, row in enumerate(minima, start=1):
        above = row.cells["lattice_energy_kj_mol"] - minima[0].cells["lattice_energy_kj_mol"]
        row.cells["relative_energy_kj_mol"] = round(above, 4)
        row.cells["rank"] = None if row.cells.get("extrapolation") else rank
    return minima + [row_for(c.name, c.calculation, potential, None) for c in landscape.failures]


def _print(rows: list[Row]) -> None:
    say("rank  lattice energy  density  space group  Z  found")
    say("              kJ/mol    g/cm³")
    for cells in (row.cells for row in rows):
        line = (
            f"{cells['rank'] or '-':>4}  {cells['lattice_energy_kj_mol']:14.2f}  "
            f"{cells['density_g_cm3']:7.3f}  {cells['space_group']:<10} {cells['molecules']:2d}  "
            f"{cells['times_found']:5d}  {cells.get('extrapolation', '')}"
        )
        say(line.rstrip())
