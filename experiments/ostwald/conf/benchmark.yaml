defaults:
  - benchmark_schema
  - common
  - optimizer: model_hessian
  - _self_
  - experiment: null
