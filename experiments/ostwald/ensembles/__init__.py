"""What `ostwald conformers` reads, works out and writes around its search."""
