# @package _global_
# The island model with the moves of the paper's Table 7. Its two templates are in data/examples.
input: "[Ag+].O.O.O.O.O.O"
conformers:
  method: islands
  moves: {rattle: 0.15, rotate: 0.15, swap: 0.15, mirror: 0.15, orbit: 0.2, displace: 0.2, twist: 0}
