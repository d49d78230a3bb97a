"""Changes to a user's files that leave the rest of them as they were written."""
