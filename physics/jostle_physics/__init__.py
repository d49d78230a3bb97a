"""Bodies, components and the engine-neutral world that they live in."""
