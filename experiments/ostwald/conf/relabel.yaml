defaults:
  - relabel_schema
  - common
  - _self_
  - experiment: null
