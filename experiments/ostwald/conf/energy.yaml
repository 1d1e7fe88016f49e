defaults:
  - energy_schema
  - common
  - potential: dftb
  - _self_
