"""Compare potentials on experimental crystals: reliability, accuracy, ranking and smoothness."""
