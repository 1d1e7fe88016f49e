defaults:
  - fit_schema
  - common
  - _self_
