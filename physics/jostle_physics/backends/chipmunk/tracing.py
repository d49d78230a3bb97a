"""The game's own shapes in Jostle's terms, for drawing."""

import math

import pymunk

from jostle_physics.geometry import Capsule, Outline, Polyline, Sphere
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderDef


def trace(shape: pymunk.Shape, frame: pymunk.Body) -> ColliderDef:
    """Its geometry as seen from `frame`, which need not be its own body."""

    def seen(point: pymunk.Vec2d) -> Vec3:
        if shape.body is not None and shape.body is not frame:
            point = frame.world_to_local(shape.body.local_to_world(point))
        return Vec3(*point)

    if isinstance(shape, pymunk.Circle):
        return ColliderDef(Sphere(shape.radius), seen(shape.offset), trigger=shape.sensor)
    if isinstance(shape, pymunk.Poly):
        return ColliderDef(Outline(tuple(map(seen, shape.get_vertices()))), trigger=shape.sensor)
    assert isinstance(shape, pymunk.Segment)
    a, b = seen(shape.a), seen(shape.b)
    if not shape.radius:
        return ColliderDef(Polyline((a, b)), trigger=shape.sensor)
    capsule = Capsule(shape.radius, a.distance(b) + 2 * shape.radius)
    turn = Vec3(z=math.atan2(a.x - b.x, b.y - a.y))
    return ColliderDef(capsule, a.lerp(b, 0.5), turn, trigger=shape.sensor)
