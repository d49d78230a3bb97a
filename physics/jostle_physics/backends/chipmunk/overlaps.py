"""How two shapes lie against each other."""

import pymunk

from jostle_physics.backends.chipmunk.records import Pair
from jostle_physics.vectors import Vec3
from jostle_physics.world import Touch


def overlap(first: pymunk.Shape, second: pymunk.Shape) -> pymunk.ContactPointSet | None:
    try:
        found = first.shapes_collide(second)
    except AssertionError:  # how pymunk 7 says that there are no points
        return None
    # Under `python -O` that is junk with no normal, which otherwise only concentric shapes lack.
    real = __debug__ or found.normal != (0, 0) or first.bb.center() == second.bb.center()
    return found if real and found.points else None


def _corner_within(shape: pymunk.Shape, other: pymunk.Shape, gap: float) -> bool:
    assert isinstance(shape, pymunk.Segment | pymunk.Poly) and shape.body is not None
    corners = shape.get_vertices() if isinstance(shape, pymunk.Poly) else [shape.a, shape.b]
    points = map(shape.body.local_to_world, corners)
    return any(other.point_query(point).distance <= shape.radius + gap for point in points)


def within(first: pymunk.Shape, second: pymunk.Shape, gap: float) -> bool:
    """Whether two shapes overlap, or are no more than `gap` apart."""
    if isinstance(second, pymunk.Circle):
        first, second = second, first
    if isinstance(first, pymunk.Circle):
        left, bottom, right, top = first.bb
        center = ((left + right) / 2, (bottom + top) / 2)
        return second.point_query(center).distance <= first.radius + gap
    a, b = first.bb, second.bb
    if max(a.left - b.right, b.left - a.right, a.bottom - b.top, b.bottom - a.top) > gap:
        return False
    if overlap(first, second) is not None:
        return True
    # Between convex shapes that are apart, the shortest way starts at a corner.
    return gap > 0 and (_corner_within(first, second, gap) or _corner_within(second, first, gap))


def describe(pair: Pair, found: pymunk.ContactPointSet, sign: float) -> Touch:
    """A touch without its impulse. `sign` is -1 if `found` goes from the second to the first."""
    x = y = 0.0
    for each in found.points:
        x += each.point_a[0] + each.point_b[0]
        y += each.point_a[1] + each.point_b[1]
    point = (x / (2 * len(found.points)), y / (2 * len(found.points)))
    nx, ny = found.normal[0] * sign + 0.0, found.normal[1] * sign + 0.0
    if not (nx or ny):  # The shapes are concentric, so any way is as good.
        ny = 1.0
    ux, uy = pair.first.solid.body.velocity_at_world_point(point)
    vx, vy = pair.second.solid.body.velocity_at_world_point(point)
    speed = max(0.0, (ux - vx) * nx + (uy - vy) * ny)
    return Touch(*pair.key, Vec3(*point, 0.0), Vec3(nx, ny, 0.0), speed, 0.0)
