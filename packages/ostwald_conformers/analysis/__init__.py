"""What an ensemble looks like: families of shapes, statistics, and recall."""
