"""Structures, potentials, relaxation and batches of work. Units are eV, Å and radians."""
