"""What `ostwald benchmark` reads and writes around its calculations."""
