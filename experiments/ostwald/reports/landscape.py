"""The report of a crystal search."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ostwald.reports.page import write_page
from ostwald.reports.plots import landscape_plot
from ostwald.reports.scenes import SCENES, scene_of
from ostwald.results import Row
from ostwald_core.potentials.base import Potential
from ostwald_core.units import TO_KJ_MOL, TO_MEV
from ostwald_csp.model.delta import DeltaModel


def write_landscape_report(
    folder: Path, rows: Sequence[Row], potential: Potential, summary: Mapping[str, Any]
) -> None:
    minima = [row for row in rows if row.calculation.succeeded]
    write_page(
        folder,
        "landscape.html",
        summary=summary,
        minima=[row.cells for row in minima],
        failures=[row.cells for row in rows if not row.calculation.succeeded],
        plot=landscape_plot([row.cells for row in minima], SCENES),
        scenes=[scene_of(row.calculation.atoms) for row in minima[:SCENES]],
        card=potential.card if isinstance(potential, DeltaModel) else None,
        kj_mol_per_mev=TO_KJ_MOL / TO_MEV,
    )
