"""Many independent tasks: isolated from each other, stored as they finish, resumable."""
