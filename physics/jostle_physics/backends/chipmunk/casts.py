"""Rays and overlaps in a space. rays.lua repeats `first`, and must change with it."""

import math
from collections.abc import Iterator
from functools import lru_cache

import pymunk

from jostle_physics.backends.chipmunk.callbacks import is_calling_back
from jostle_physics.backends.chipmunk.ray_notes import RayNotes
from jostle_physics.backends.chipmunk.records import FIRST_GROUP, Fixture, Solid
from jostle_physics.vectors import Vec3, rotate
from jostle_physics.world import ALL_LAYERS, ONE_WAY_FACING, ColliderId, QueryFilter, RayHit

# A ray that starts less than this deep and heads out starts on the surface, as a ricochet does.
SKIN = 1e-9

# A ray's start and end, the x and y of its unit direction, and its length.
_Ray = tuple[tuple[float, float], tuple[float, float], float, float, float]

_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


@lru_cache(maxsize=4096)
def _shape_filter(skip_body: int | None, layers: int) -> pymunk.ShapeFilter:
    group = 0 if skip_body is None else FIRST_GROUP + skip_body
    return pymunk.ShapeFilter(group, ALL_LAYERS, layers)


def open_side(fixture: Fixture) -> Vec3 | None:
    """The side from which a one-way collider blocks, in world space."""
    side = fixture.definition.one_way
    return side and rotate(side, Vec3(0.0, 0.0, fixture.solid.body.angle))


def _passes_through(solid: Solid, row: int | None) -> bool:
    ends = (end for link in solid.links if link.keeps_apart for end in link.solids)
    return row in solid.ignored or any(end.row == row for end in ends)


class Casts:
    def __init__(self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture]) -> None:
        self._space = space
        self._fixtures = fixtures
        # Moving bodies that were put somewhere since the space last filed their shapes.
        self._misfiled: dict[pymunk.Body, None] = {}
        # Layers that the engine cannot judge: all, if a game's own shapes bring their own filters.
        self.unfiltered = 0
        self.notes = RayNotes()

    def misfile(self, body: pymunk.Body) -> None:
        self._misfiled[body] = None
        self.notes.set_misfiled(True)

    def forget(self, body: pymunk.Body) -> None:
        if body in self._misfiled:
            del self._misfiled[body]
            self.notes.set_misfiled(bool(self._misfiled))

    def count_as_filed(self) -> None:
        self._misfiled.clear()
        self.notes.set_misfiled(False)

    def refile(self) -> None:
        if not self._misfiled or is_calling_back(self._space):
            return
        for body in self._misfiled:
            self._space.reindex_shapes_for_body(body)
        self.count_as_filed()

    def _accepted(self, shape: pymunk.Shape, only: QueryFilter) -> ColliderId | None:
        fixture = self._fixtures.get(shape)
        if fixture is None or (fixture.definition.trigger and not only.triggers):
            return None
        if self.unfiltered and (
            fixture.solid.row == only.skip_body or not fixture.definition.layer & only.layers
        ):
            return None
        if only.as_body and _passes_through(fixture.solid, only.skip_body):
            return None
        return fixture.id if only.accept is None or only.accept(fixture.id) else None

    def _hit(self, found: pymunk.SegmentQueryInfo, ray: _Ray, only: QueryFilter) -> RayHit | None:
        shape, point, normal, alpha = found
        collider = self._accepted(shape, only)
        if collider is None:
            return None
        start, _, x, y, reach = ray
        fixture = self._fixtures[shape]
        side = fixture.definition.one_way and open_side(fixture)
        if side is not None and (not alpha or side.dot(normal) < ONE_WAY_FACING):
            return None
        if not alpha:  # From inside, the engine's point and normal mean nothing.
            nearest = shape.point_query(start)
            if nearest.distance > -SKIN and nearest.gradient.dot((x, y)) > 0:
                return None
            point, normal = pymunk.Vec2d(*start), pymunk.Vec2d(-x, -y)
        point_3d = _new_tuple(Vec3, (point[0] + 0.0, point[1] + 0.0, 0.0))
        normal_3d = _new_tuple(Vec3, (normal[0] + 0.0, normal[1] + 0.0, 0.0))
        return _new_tuple(RayHit, (collider, point_3d, normal_3d, alpha * reach))

    def _aim(self, origin: Vec3, direction: Vec3, reach: float) -> _Ray | None:
        if self._misfiled:
            self.refile()
        x, y = direction[0], direction[1]
        length = math.sqrt(x * x + y * y)  # Lua has no `hypot` that rounds as Python's does
        if not length:
            return None
        x, y = x / length, y / length
        reach += reach * SKIN + SKIN  # the engine leaves out a hit at the very end
        return origin[:2], (origin[0] + x * reach, origin[1] + y * reach), x, y, reach

    def first(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> RayHit | None:
        ray = self._aim(origin, direction, reach)
        if ray is None:
            return None
        shape_filter = _shape_filter(only.skip_body, only.layers | self.unfiltered)
        found = self._space.segment_query_first(ray[0], ray[1], 0.0, shape_filter)
        if found is None:
            return None
        # The engine knows nothing of triggers or tags. If its nearest will not do, look at all.
        return self._hit(found, ray, only) or min(
            self.every(origin, direction, reach, only),
            key=lambda hit: (hit.distance, hit.collider),
            default=None,
        )

    def every(self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter) -> list[RayHit]:
        ray = self._aim(origin, direction, reach)
        if ray is None:
            return []
        shape_filter = _shape_filter(only.skip_body, only.layers | self.unfiltered)
        found = self._space.segment_query(ray[0], ray[1], 0.0, shape_filter)
        return list(filter(None, (self._hit(each, ray, only) for each in found)))

    def sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        self.refile()
        shape_filter = _shape_filter(only.skip_body, only.layers | self.unfiltered)
        reach = math.nextafter(radius, math.inf)  # the engine leaves out what just touches
        found = self._space.point_query(center[:2], reach, shape_filter)
        gaps = ((self._accepted(each.shape, only), max(each.distance, 0.0)) for each in found)
        return [(collider, gap) for collider, gap in gaps if collider is not None]

    def inside(
        self, bounds: pymunk.BB, only: QueryFilter
    ) -> Iterator[tuple[pymunk.Shape, Fixture]]:
        """The shapes whose bounding boxes reach into this one."""
        self.refile()
        shape_filter = _shape_filter(only.skip_body, only.layers | self.unfiltered)
        for shape in self._space.bb_query(bounds, shape_filter):
            if self._accepted(shape, only) is not None:
                yield shape, self._fixtures[shape]

    def shapes_within(self, bounds: pymunk.BB, only: QueryFilter) -> list[pymunk.Shape]:
        """Those that are `inside`, in the order of their colliders."""
        found = sorted(self.inside(bounds, only), key=lambda each: (each[1].id, each[0].bb))
        return [shape for shape, _ in found]
