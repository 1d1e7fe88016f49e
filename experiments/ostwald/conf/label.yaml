defaults:
  - label_schema
  - common
  - potential: dftb
  - reference: pyscf
  - intra_reference: null
  - experiment: null
  - _self_
