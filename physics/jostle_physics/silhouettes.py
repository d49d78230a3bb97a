"""What each geometry looks like in the XY plane, for drawing."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Geometry,
    Heightfield,
    Hull,
    Sphere,
    TriangleMesh,
)
from jostle_physics.outlines import Point, fill_heightfield, half_hull
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

_SIDES: Final = 32  # of a whole circle
_ANGLES: Final = np.linspace(0, np.pi, _SIDES // 2 + 1)
_UPPER_ARC: Final = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SQUARE: Final[Floats] = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def silhouette(geometry: Geometry) -> Floats:
    """Points in order, shaped (n, 2). Except for a polyline's, the last joins the first."""
    if isinstance(geometry, Box):
        return _SQUARE * geometry.size[:2]
    if isinstance(geometry, Cylinder):
        return _SQUARE * (2 * geometry.radius, geometry.height)
    if isinstance(geometry, Sphere | Capsule):
        reach = geometry.height / 2 - geometry.radius if isinstance(geometry, Capsule) else 0.0
        arc = _UPPER_ARC * geometry.radius
        top = np.add(arc, (0.0, reach)) if reach > 0 else arc[:-1]
        return np.concatenate([top, -top])
    if isinstance(geometry, Heightfield):
        return np.array(fill_heightfield(geometry).ring)
    if isinstance(geometry, Hull | TriangleMesh):
        return np.array(_wrapped(geometry.vertices))
    return np.array(geometry.points)[:, :2]


def _wrapped(vertices: Sequence[Vec3]) -> list[Point]:
    points = sorted({vertex[:2] for vertex in vertices})
    return half_hull(points) + half_hull(points[::-1]) or points
