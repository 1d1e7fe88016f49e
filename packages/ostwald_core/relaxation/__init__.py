"""Relaxing molecules, clusters and crystals. `relax.relax` is the way in."""
