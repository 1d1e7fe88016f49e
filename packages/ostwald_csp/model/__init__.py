"""The Δ-ML model: its kernels, its fit, its folder and its calculator."""
