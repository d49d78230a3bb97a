"""Lua and behavior scripts that drive a physics world, edited while a Python game runs."""
