"""The regularised least-squares solve of a sparse Gaussian process, on energies and forces."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from ostwald_csp.labels.training_set import Dropped, Sample
from ostwald_csp.model.basis import Basis
from ostwald_csp.model.settings import GapSettings

FOLDS = 5
SIGMA_FACTORS = (0.25, 1.0, 4.0)
# An energy is an outlier beyond both of these.
OUTLIER_EV = 0.03
OUTLIER_TIMES_TYPICAL = 25.0


@dataclass(frozen=True)
class Solution:
    weights: np.ndarray
    # A prediction's standard deviation is the norm of `features @ spread`.
    spread: np.ndarray
    energy_sigma: float
    force_sigma: float
    # The cross-validated error, in eV for each molecule, by sample name.
    validation: dict[str, float]
    outliers: list[Dropped]


class Regression:
    """Features are computed once, and serve every level of theory that the samples have."""

    def __init__(self, basis: Basis, samples: Sequence[Sample]) -> None:
        self.samples = samples
        rows = [basis.rows(sample.atoms) for sample in samples]
        self._energy_rows = np.array([block[0] for block in rows])
        self._force_rows = [block[1:] for block in rows]
        self._sizes = np.array([sample.molecules for sample in samples])
        # By parent, since X-mers of one crystal are near copies of each other.
        parents = sorted({s.parent for s in samples}, key=lambda name: zlib.crc32(name.encode()))
        self._folds = np.array([parents.index(sample.parent) % FOLDS for sample in samples])

    def solve(self, level: str, settings: GapSettings, offset: float = 0.0) -> Solution:
        """Fit the corrections to `level`, less a constant, with cross-validated noise levels."""
        corrections = [sample.correction(level) for sample in self.samples]
        energies = np.array([correction.energy - offset for correction in corrections])
        forces = [correction.forces.ravel() for correction in corrections]
        used, outliers = np.ones(len(energies), dtype=bool), []
        while True:
            folds = [
                self._normal(used & (self._folds == k), energies, forces) for k in range(FOLDS)
            ]
            total = sum(folds[1:], folds[0])
            worst = self._outlier(total, used, energies, settings)
            if worst is None:
                break
            used[worst[0]] = False
            reason = f"its energy is {worst[1]:.2f} eV from what the other labels predict"
            outliers.append(Dropped(self.samples[worst[0]].name, reason))

        trials = {}
        for for_energy, for_force in product(SIGMA_FACTORS, repeat=2):
            sigmas = for_energy * settings.energy_sigma, for_force * settings.force_sigma
            errors = -energies
            for k, fold in enumerate(folds):
                weights, _ = _solve(total - fold, *sigmas)
                errors[self._folds == k] += self._energy_rows[self._folds == k] @ weights
            trials[sigmas] = errors
        # Whole errors, not errors per molecule, so that the large X-mers have the most say.
        sigmas = min(trials, key=lambda trial: float(np.abs(trials[trial][used]).mean()))
        weights, factor = _solve(total, *sigmas)
        validation = {
            self.samples[i].name: float(trials[sigmas][i] / self._sizes[i])
            for i in np.flatnonzero(used).tolist()
        }
        return Solution(weights, _inverse_transpose(factor), *sigmas, validation, outliers)

    def _normal(
        self, chosen: np.ndarray, energies: np.ndarray, forces: list[np.ndarray]
    ) -> np.ndarray:
        """[A y]ᵀ[A y] for the energies and for the forces: (2, m + 1, m + 1)."""
        scale = np.sqrt(self._sizes[chosen, None])
        of_energies = np.c_[self._energy_rows[chosen], energies[chosen]] / scale
        blocks = [np.c_[self._force_rows[i], forces[i]] for i in np.flatnonzero(chosen)]
        of_forces = np.vstack([of_energies[:0], *blocks])
        return np.array([of_energies.T @ of_energies, of_forces.T @ of_forces])

    def _outlier(
        self, normal: np.ndarray, used: np.ndarray, energies: np.ndarray, settings: GapSettings
    ) -> tuple[int, float] | None:
        """The index and leave-one-out error of the least credible energy, if it is an outlier."""
        weights, factor = _solve(normal, settings.energy_sigma, settings.force_sigma)
        noise = settings.energy_sigma * np.sqrt(self._sizes)
        leverage = (solve_triangular(factor, self._energy_rows.T, lower=True) ** 2).sum(
            axis=0
        ) / noise**2
        freedom = np.clip(1 - leverage, 1e-9, None)
        residuals = np.abs(self._energy_rows @ weights - energies) * used
        scores = residuals / (noise * np.sqrt(freedom))
        worst = int(scores.argmax())
        error = float(residuals[worst] / freedom[worst])
        suspect = scores[worst] > OUTLIER_TIMES_TYPICAL * max(np.median(scores[used]), 0.5)
        return (worst, error) if suspect and error > OUTLIER_EV else None


def _solve(
    normal: np.ndarray, energy_sigma: float, force_sigma: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and the Cholesky factor of their precision."""
    system = normal[0] / energy_sigma**2 + normal[1] / force_sigma**2
    factor = cholesky(system[:-1, :-1] + np.eye(len(system) - 1), lower=True)
    return cho_solve((factor, True), system[:-1, -1]), factor


def _inverse_transpose(factor: np.ndarray) -> np.ndarray:
    return np.asarray(solve_triangular(factor, np.eye(len(factor)), lower=True).T)
