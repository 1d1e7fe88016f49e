"""ostwald energy: single points."""

from ostwald.settings import EnergySettings
from ostwald.structure_runs import run_on_structures
from ostwald_core.batch.calculations import evaluate_all


def run(settings: EnergySettings) -> None:
    run_on_structures("energy", settings, evaluate_all)
