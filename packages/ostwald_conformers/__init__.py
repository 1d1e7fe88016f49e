"""Conformers of a molecule, and arrangements of a cluster. `search.find` is the way in."""
