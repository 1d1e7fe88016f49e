# @package _global_
# The benchmark paper's potentials and protocol: FIRE, from hydrogens where the files have them.
defaults:
  - override /optimizer: fire

potentials: [mace_mp, mace_off, uma]
lengthen_hydrogens: false
