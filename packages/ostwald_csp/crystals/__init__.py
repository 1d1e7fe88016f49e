"""Trial crystals, and the search that ranks them."""
