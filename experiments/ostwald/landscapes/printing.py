"""What `csp` prints when it ends."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ostwald.results import Row
from ostwald.run_folder import say
from ostwald_core.potentials.base import Potential
from ostwald_csp.model.delta import DeltaModel

ROWS_SHOWN = 10
CLEARLY_CLOSER = 0.1  # Å


def print_landscape(
    minima: Sequence[Row], potential: Potential, summary: Mapping[str, Any], folder: Path
) -> None:
    say("rank  lattice energy  density  space group  Z  found")
    say("              kJ/mol    g/cm³")
    for cells in (row.cells for row in minima[:ROWS_SHOWN]):
        remarks = filter(None, (cells.get("experimental_form"), cells.get("extrapolation")))
        line = (
            f"{cells['rank'] or '-':>4}  {cells['lattice_energy_kj_mol']:14.2f}  "
            f"{cells['density_g_cm3']:7.3f}  {cells['space_group']:<10} {cells['molecules']:2d}  "
            f"{cells['times_found']:5d}  {'; '.join(remarks)}"
        )
        say(line.rstrip())
    for sentence in (*finding_sentences(summary), *extent_sentences(summary)):
        say(sentence)
    if isinstance(potential, DeltaModel):
        say(f"Ranked with {potential.name}.")
    else:
        say(f"Ranked on the baseline, {potential.name}, with no Δ-ML model. model=train fits one.")
    say(f"See {folder / 'report.html'}")


def finding_sentences(summary: Mapping[str, Any]) -> list[str]:
    sentences = []
    for finding in summary["experimental"]:
        form, rmsd = finding["form"], finding["packing_rmsd_a"]
        which = f"rank {finding['rank']}" if finding["rank"] else f"the unranked {finding['name']}"
        if finding["found"]:
            above = f"{finding['relative_energy_kj_mol']:.1f} kJ/mol above the best"
            sentences.append(f"{form} is {which}, {above}, with a packing RMSD of {rmsd:.2f} Å.")
            rank, least = finding["closest_rank"], finding["closest_rmsd_a"]
            if rank and least < rmsd - CLEARLY_CLOSER:
                sentences.append(f"Rank {rank} is closer to it, at {least:.2f} Å.")
        else:
            nearest = f" The nearest is {which}, at {rmsd:.2f} Å." if rmsd else ""
            sentences.append(f"{form} was not found.{nearest}")
    return sentences


def extent_sentences(summary: Mapping[str, Any]) -> list[str]:
    funnel, low = summary["funnel"], summary["low"]
    sentences = [f"{summary['trials']:,} trials gave {summary['distinct']} distinct crystals."]
    if funnel:
        sentences = [
            f"{summary['trials']:,} trials gave {funnel['rigid_minima']:,} low rigid minima. "
            f"Refining {funnel['refined']}, down to number {funnel['deepest_rank']:,}, gave "
            f"{summary['distinct']} distinct crystals; then {funnel['stopped_because']}.",
            f"The two stages differ by {funnel['scatter_kj_mol']:.1f} kJ/mol beyond their trend. "
            f"About {funnel['expected_missed']:.0f} of the rest would beat the present tenth.",
        ]
    return [
        *sentences,
        f"Within {low['window_kj_mol']:g} kJ/mol of the best, {low['found']} were found, and about "
        f"{low['unseen']:.0f} more are likely to have been hit by no trial.",
    ]
