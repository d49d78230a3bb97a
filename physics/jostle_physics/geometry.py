"""The shapes that a collider can have, each in its own frame."""

from typing import NamedTuple, TypeAlias

from jostle_physics.vectors import ONE, Vec3


class Box(NamedTuple):
    size: Vec3 = ONE  # full extents


class Sphere(NamedTuple):
    radius: float = 0.5


class Capsule(NamedTuple):
    radius: float = 0.5
    height: float = 2.0  # end to end, along Y; one no taller than it is wide is a sphere


class Polyline(NamedTuple):
    points: tuple[Vec3, ...]


class Hull(NamedTuple):
    vertices: tuple[Vec3, ...]


class Cylinder(NamedTuple):
    radius: float = 0.5
    height: float = 2.0  # along Y


class Outline(NamedTuple):
    points: tuple[Vec3, ...]  # closed, in the XY plane, and solid inside; it may be concave


class TriangleMesh(NamedTuple):
    """A hollow surface, in 3D only. Every index names a vertex, and there is a triangle."""

    vertices: tuple[Vec3, ...]
    triangles: tuple[tuple[int, int, int], ...]  # counter-clockwise, seen from outside


class Heightfield(NamedTuple):
    """It has 2 or more columns, from -X to +X, and in 3D 2 or more rows, from -Z to +Z."""

    heights: tuple[tuple[float, ...], ...]  # rows along X, spread over Z, centred on the origin
    size: Vec3 = ONE  # the extents along X and Z; Y multiplies the heights. Negative ones mirror
    depth: float = 1.0  # how far it is solid beyond its lowest point


Geometry: TypeAlias = (
    Box | Sphere | Capsule | Cylinder | Polyline | Hull | Outline | TriangleMesh | Heightfield
)
