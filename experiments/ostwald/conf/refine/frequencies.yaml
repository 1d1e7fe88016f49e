# @package _global_
# Free energies and populations with the search's own potential.
stages:
  - {step: frequencies}
