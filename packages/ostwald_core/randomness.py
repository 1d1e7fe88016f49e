"""A generator for each item, so that neither workers nor restarts change a result."""

import zlib

import numpy as np


def generator_for(seed: int, purpose: str, *indices: int) -> np.random.Generator:
    spawn_key = (zlib.crc32(purpose.encode()), *indices)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=spawn_key))
