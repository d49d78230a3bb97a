"""Draws three dimensions, with a depth buffer in numpy."""
