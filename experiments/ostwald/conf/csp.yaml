defaults:
  - csp_schema
  - common
  - potential: dftb
  - optimizer: model_hessian
  - reference: pyscf
  - intra_reference: null
  - experiment: null
  - _self_
