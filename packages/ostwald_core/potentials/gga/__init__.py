"""Closed-shell GGA calculations that keep their integrals, and share them between densities."""
