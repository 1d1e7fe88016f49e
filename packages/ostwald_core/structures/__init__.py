"""Reading structures, and what can be told from their geometry alone."""
