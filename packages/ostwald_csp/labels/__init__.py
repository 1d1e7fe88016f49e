"""Training sets: choosing monomers and X-mers, labelling them, and saving them."""
