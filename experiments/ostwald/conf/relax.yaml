defaults:
  - relax_schema
  - common
  - potential: dftb
  - optimizer: model_hessian
  - _self_
