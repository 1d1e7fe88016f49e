defaults:
  - extend_schema
  - common
  - _self_
  - experiment: null
