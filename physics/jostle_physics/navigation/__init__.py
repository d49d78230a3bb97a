"""Navigation meshes, and the crowds that walk on them. It needs the `nav` extra."""
