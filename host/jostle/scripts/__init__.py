"""Script files: compiling them, attaching them to nodes, and reloading them."""
