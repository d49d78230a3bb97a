"""Translates a checked behavior file to Lua. `chunk.emit_chunk` is the way in."""
