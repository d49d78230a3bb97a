"""The base of every component."""

from jostle_physics.fields import Declared


class Component(Declared):
    """One aspect of a node, such as its body."""
