"""The step from a training set's reference to its higher labels, as a second, small correction.

It has some or all of the first one's features, so the two add up to one set of weights.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ostwald_core.errors import require
from ostwald_csp.labels.training_set import BASELINE, HIGHER, REFERENCE, Sample
from ostwald_csp.model.basis import Basis
from ostwald_csp.model.correction import Correction
from ostwald_csp.model.regression import Regression, Solution
from ostwald_csp.model.settings import GapSettings, InterSettings

FEWEST_LABELS = 5


def with_step(
    first: Correction, samples: Sequence[Sample], settings: GapSettings
) -> tuple[Correction, Solution]:
    """`samples` have both labels. The variance stays the first fit's."""
    require(
        len(samples) >= FEWEST_LABELS,
        f"only {len(samples)} training monomers or X-mers have a sound higher label, "
        f"and a fit needs {FEWEST_LABELS} of each",
    )
    steps = [
        replace(sample, labels={BASELINE: sample.labels[REFERENCE], HIGHER: sample.labels[HIGHER]})
        for sample in samples
    ]
    basis, offset, internal_share = first.basis, 0.0, 1.0
    if not isinstance(settings, InterSettings):
        offset = float(np.median([step.correction(HIGHER).energy for step in steps]))
    elif basis.bonded:  # so few labels cannot teach SOAP
        basis, internal_share = Basis.around(basis.bonded, []), settings.internal_share
    solution = Regression(basis, steps, internal_share).solve(HIGHER, settings, offset)
    weights = first.weights.copy()
    weights[-len(solution.weights) :] += solution.weights
    per_atom = first.energy_per_atom + offset / len(samples[0].atoms)
    return replace(first, weights=weights, energy_per_atom=per_atom), solution
