"""What can move in a molecule or a cluster, and the moves that make new starts."""
