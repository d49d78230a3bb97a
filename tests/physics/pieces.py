"""Nodes for the physics tests."""

G = 9.81
GROUND = {"name": "ground", "position": [0, -1], "collider": {"size": [400, 2]}}


def crate(name, position=(0, 0), **fields):
    """A dynamic 1 m, 1 kg box."""
    return {"name": name, "position": position, "body": {}, "collider": {}, **fields}


def disc(name, position=(0, 0), **fields):
    return crate(name, position, **{"collider": {"shape": "circle"}, **fields})


def fixture(name, position=(0, 0), **collider):
    """A node with a collider and no body: static alone, a part under a body."""
    return {"name": name, "position": position, "collider": collider}


def sensor(name, position=(0, 0), size=(2, 2)):
    return fixture(name, position, size=size, trigger=True)
