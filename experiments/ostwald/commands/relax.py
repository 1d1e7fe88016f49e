"""ostwald relax: relaxations. The monomer, if there is one, is relaxed too."""

from functools import partial

from ostwald.settings import RelaxSettings
from ostwald.structure_runs import run_on_structures
from ostwald_core.batch.calculations import relax_all


def run(settings: RelaxSettings) -> None:
    run_on_structures("relax", settings, partial(relax_all, relaxer=settings.optimizer))
