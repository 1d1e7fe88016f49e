"""Crystal structure prediction with a Δ-ML model that is trained on molecules and clusters."""
