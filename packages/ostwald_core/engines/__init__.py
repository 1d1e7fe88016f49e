"""Programs and parameter files, installed into a user cache on first need."""
