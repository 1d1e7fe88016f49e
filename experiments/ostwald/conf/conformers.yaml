defaults:
  - conformers_schema
  - common
  - potential: gfn2
  - _self_
  - refine: null
  - experiment: null
