"""Pictures of a running game, in a window or in files. It needs the `viewer` extra."""
