"""The conformers that `label` and `csp` start from, and the potential that shapes them."""

from functools import partial

from ostwald.first_release import random_start_conformers
from ostwald.run_folder import Run, say
from ostwald.settings import CspSettings, LabelRunSettings
from ostwald_conformers.search.basins import OVER_BUDGET
from ostwald_conformers.search.find import find_conformers, require_conformers
from ostwald_core.calculation import Calculation
from ostwald_core.potentials.base import Potential
from ostwald_core.structures.molecule_input import Molecule
from ostwald_csp.crystals import ring_shapes


def gas_phase_minima(
    molecule: Molecule, potential: Potential, settings: LabelRunSettings, run: Run
) -> list[Calculation]:
    """Lowest first."""
    if starts_per_rotor := run.first_settings().get("conformers.starts_per_rotor"):
        window, seed = settings.conformers.window, settings.seed
        return random_start_conformers(
            molecule, potential, starts_per_rotor, window, seed, run.batch
        )
    ensemble = find_conformers(molecule, potential, settings.conformers, settings.seed, run.batch)
    require_conformers(ensemble)
    if ensemble.stopped_because == OVER_BUDGET and ensemble.completeness:
        say(
            f"The conformer search ran out of budget at {ensemble.completeness.share:.0%} complete."
        )
    return [conformer.calculation for conformer in ensemble.conformers]


def with_true_shapes(
    molecule: Molecule, potential: Potential, settings: CspSettings, run: Run
) -> Potential:
    """The potential to search with: this one, or this one with its molecule corrected to DFT."""
    is_older = "shapes.correct" not in run.first_settings()  # it goes on as it began
    if is_older or not ring_shapes.wants_correction(molecule, potential, settings.shapes):
        return potential
    minima_of = partial(gas_phase_minima, molecule, settings=settings, run=run)
    counts = ring_shapes.label_counts(molecule, len(minima_of(potential)))
    minutes = ring_shapes.cpu_minutes(molecule, counts)
    if minutes > settings.shapes.cpu_minutes and not settings.shapes.correct:
        say(
            f"{potential.name} may flatten this molecule's rings. Correcting that takes about "
            f"{minutes:.0f} CPU minutes, over shapes.cpu_minutes. shapes.correct=true does it."
        )
        return potential
    say(f"Correcting the molecule's shapes with {sum(counts)} {ring_shapes.LEVEL.name} labels.")
    tutor = ring_shapes.tutor_for(molecule, potential, minima_of, settings.seed, run.batch)
    return tutor.teach(*counts)
