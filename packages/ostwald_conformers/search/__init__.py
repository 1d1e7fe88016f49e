"""The two searches: the default, which remembers basins, and the paper's island model."""
