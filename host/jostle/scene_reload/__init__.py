"""Applies the edits in a scene's files to the running world."""
