"""Closed-shell GGAs and their hybrids, with integrals kept and shared between densities."""
