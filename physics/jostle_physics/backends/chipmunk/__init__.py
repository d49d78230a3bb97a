"""The 2D back end, on pymunk and the Chipmunk engine inside it."""
