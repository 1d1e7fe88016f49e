# @package _global_
# The paper's funnel as far as its hybrid functional. PySCF has no double-hybrid forces.
stages:
  - {step: cluster, families: 30}
  - step: optimize
    potential: pyscf
    options: {functional: b3lyp, dispersion: d3, basis: "6-311++g(d,p)", bsse: none}
  - step: frequencies
    window_kj_mol: 12
    potential: pyscf
    options: ${stages.1.options}
