"""Conformers of a molecule."""
