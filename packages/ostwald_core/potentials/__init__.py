"""Energy models. Each is a description that opens an ASE calculator."""
