# @package _global_
# The island model with the settings of the paper's Table 1, which are the defaults of `islands`.
input: "N[C@@H](CC(=O)O)C(=O)O"
conformers:
  method: islands
