"""How characters move, and what any body stands on."""
