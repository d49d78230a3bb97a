"""The room that a body's shapes take up."""

import math
from typing import Final

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Volume

_ARC: Final = np.linspace(-math.pi / 2, math.pi / 2, 13)  # the corners of a capsule's end


def volumes(solid: Solid) -> list[Volume]:
    enabled = [fixture for fixture in solid.colliders if fixture.definition.enabled]
    blocking = [fixture for fixture in enabled if not fixture.definition.trigger]
    return [_volume(shape) for fixture in blocking or enabled for shape in fixture.shapes]


def _volume(shape: pymunk.Shape) -> Volume:
    center = Vec3(*shape.center_of_gravity, 0.0)
    if isinstance(shape, pymunk.Circle):
        return Volume(shape.area, center, shape.radius, np.zeros((0, 2, 3)))
    flat = _outline(shape)
    corners = np.column_stack([flat, np.zeros(len(flat))])
    edges = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    radius = float(np.linalg.norm(corners - center, axis=1).max())
    return Volume(shape.area, center, radius, edges)


def _outline(shape: pymunk.Shape) -> Floats:
    """Counter-clockwise."""
    if isinstance(shape, pymunk.Poly):
        return np.array(shape.get_vertices())
    assert isinstance(shape, pymunk.Segment)
    angles = _ARC + (shape.b - shape.a).angle
    end = np.column_stack([np.cos(angles), np.sin(angles)]) * shape.radius
    return np.concatenate([end + shape.b, -end + shape.a])
