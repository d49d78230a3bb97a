"""Air, fields and water: what acts on many bodies at once, on arrays."""
