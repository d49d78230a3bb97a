"""Rays and overlaps in a space."""

import math
from functools import lru_cache

import pymunk

from jostle_physics.backends.chipmunk.records import Fixture
from jostle_physics.vectors import Vec3
from jostle_physics.world import ALL_LAYERS, ColliderId, QueryFilter, RayHit

# A ray that starts less than this deep and heads out starts on the surface, as a ricochet does.
_SKIN = 1e-9


@lru_cache(maxsize=4096)
def _shape_filter(skip_body: int | None, layers: int) -> pymunk.ShapeFilter:
    return pymunk.ShapeFilter(0 if skip_body is None else skip_body + 1, ALL_LAYERS, layers)


class Casts:
    def __init__(self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture]) -> None:
        self._space = space
        self._fixtures = fixtures
        # Moving bodies that were put somewhere since the space last filed their shapes.
        self.misfiled: dict[pymunk.Body, None] = {}

    def refile(self) -> None:
        for body in self.misfiled:
            self._space.reindex_shapes_for_body(body)
        self.misfiled.clear()

    def _accepted(self, shape: pymunk.Shape, only: QueryFilter) -> ColliderId | None:
        fixture = self._fixtures.get(shape)
        if fixture is None or (fixture.definition.trigger and not only.triggers):
            return None
        return fixture.id if only.accept is None or only.accept(fixture.id) else None

    def _hit(
        self,
        found: pymunk.SegmentQueryInfo,
        origin: Vec3,
        x: float,
        y: float,
        reach: float,
        only: QueryFilter,
    ) -> RayHit | None:
        """`x` and `y` are the ray's unit direction."""
        shape, point, normal, alpha = found
        collider = self._accepted(shape, only)
        if collider is None:
            return None
        if alpha:
            normal_3d = Vec3(normal[0] + 0.0, normal[1] + 0.0, 0.0)
            return RayHit(collider, Vec3(point[0], point[1], 0.0), normal_3d, alpha * reach)
        return self._from_inside(shape, collider, origin, x, y)

    @staticmethod
    def _from_inside(
        shape: pymunk.Shape, collider: ColliderId, origin: Vec3, x: float, y: float
    ) -> RayHit | None:
        nearest = shape.point_query(origin[:2])
        if nearest.distance > -_SKIN and nearest.gradient.dot((x, y)) > 0:
            return None
        return RayHit(collider, Vec3(origin[0], origin[1], 0.0), -Vec3(x, y, 0.0), 0.0)

    def ray(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter, first: bool
    ) -> list[RayHit]:
        """The hits; if `first`, perhaps only the nearest."""
        if self.misfiled:
            self.refile()
        length = math.hypot(direction[0], direction[1])
        if not length:
            return []
        x, y = direction[0] / length, direction[1] / length
        reach += reach * _SKIN + _SKIN  # the engine leaves out a hit at the very end
        start, end = origin[:2], (origin[0] + x * reach, origin[1] + y * reach)
        shape_filter = _shape_filter(only.skip_body, only.layers)
        if first:
            found = self._space.segment_query_first(start, end, 0.0, shape_filter)
            if found is None:
                return []
            hit = self._hit(found, origin, x, y, reach, only)
            if hit is not None:
                return [hit]
        everything = self._space.segment_query(start, end, 0.0, shape_filter)
        hits = (self._hit(found, origin, x, y, reach, only) for found in everything)
        return [hit for hit in hits if hit is not None]

    def sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        self.refile()
        shape_filter = _shape_filter(only.skip_body, only.layers)
        reach = math.nextafter(radius, math.inf)  # the engine leaves out what just touches
        found = self._space.point_query(center[:2], reach, shape_filter)
        gaps = ((self._accepted(each.shape, only), max(each.distance, 0.0)) for each in found)
        return [(collider, gap) for collider, gap in gaps if collider is not None]
