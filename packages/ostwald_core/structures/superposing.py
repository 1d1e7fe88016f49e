"""Laying one set of points on another."""

import numpy as np


def best_rotation(moving: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """The proper rotation R that brings centred points `moving @ R` nearest to `fixed`."""
    left, _, right = np.linalg.svd(moving.T @ fixed)
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    return np.asarray(left @ right)
