"""The report of single points or relaxations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ostwald.reports.page import write_page
from ostwald.reports.plots import energy_density_plot
from ostwald.reports.scenes import SCENES, scene_of
from ostwald.results import Row
from ostwald_core.calculation import Calculation
from ostwald_core.potentials.base import Potential
from ostwald_csp.model.delta import DeltaModel


def write_structures_report(
    folder: Path,
    rows: Sequence[Row],
    potential: Potential,
    monomer: Calculation | None,
    summary: Mapping[str, Any],
) -> None:
    cells = [row.cells for row in rows]
    write_page(
        folder,
        "structures.html",
        summary=summary,
        rows=cells,
        succeeded=sum(row.calculation.succeeded for row in rows),
        has_crystals=any(row.calculation.atoms.pbc.all() for row in rows),
        monomer=monomer,
        plot=energy_density_plot(cells[:SCENES]),
        scenes=[scene_of(row.calculation.atoms) for row in rows[:SCENES]],
        card=potential.card if isinstance(potential, DeltaModel) else None,
    )
