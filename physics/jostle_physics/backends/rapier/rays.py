"""Rays: the engine casts them, and the contract's rules are applied to what it finds."""

from collections.abc import Iterator
from typing import Final

import rapier3d

from jostle_physics.backends.rapier import convex
from jostle_physics.backends.rapier.finder import FARTHEST, Finder, Found
from jostle_physics.backends.rapier.forms import Surface
from jostle_physics.backends.rapier.records import ColliderRecord, Engine, to_vec3
from jostle_physics.vectors import ONE, ZERO, Vec3
from jostle_physics.world import ONE_WAY_FACING, QueryFilter, RayHit

# A ray that starts less than this deep and heads out starts on the surface, as a ricochet does.
_SKIN: Final = 1e-4
_NO_SENSORS: Final = rapier3d.QueryFilterFlags.EXCLUDE_SENSORS


def _stretched(reach: float) -> float:
    """So that rounding loses no hit at the very end."""
    return min(reach * (1 + 2e-7) + 1e-7, FARTHEST)


def _is_leaving(found: Found, origin: Vec3, heading: Vec3) -> bool:
    local, way = found.frame.local_point(origin), Vec3(*found.frame.local_direction(heading))
    pad = ONE * _SKIN
    for piece in found.form.near(local - pad, local + pad):
        distance, normal, _ = convex.separation(piece, convex.Piece((local,)))
        if isinstance(found.form, Surface) and piece.faces:
            normal = piece.faces[0]
        if abs(distance) < _SKIN and way.dot(normal) > 0:
            return True
    return False


class Rays:
    def __init__(self, engine: Engine, finder: Finder) -> None:
        self._engine, self._finder = engine, finder

    def _filter(self, only: QueryFilter) -> rapier3d.QueryFilter:
        skipped = None if only.skip_body is None else self._engine.bodies.get(only.skip_body)
        return rapier3d.QueryFilter(
            None if only.triggers else _NO_SENSORS,
            exclude_rigid_body=None if skipped is None else skipped.handle,
        )

    def _buried(self, origin: Vec3, heading: Vec3, only: QueryFilter) -> Iterator[RayHit]:
        for record, form, frame, side in self._finder.terrains(only):
            burial = form.burial(frame.local_point(origin))
            if burial and burial[0] > _SKIN and side is None:
                yield RayHit(record.id, origin, -heading, 0.0)

    def _judged(
        self,
        record: ColliderRecord,
        met: rapier3d.RayIntersection,
        origin: Vec3,
        heading: Vec3,
        reach: float,
    ) -> RayHit | None:
        distance = met.toi  # From inside, the engine's normal means nothing.
        normal = (to_vec3(met.normal) + ZERO).normalized() if distance else -heading
        if distance * abs(normal.dot(heading)) < _SKIN or record.definition.one_way:
            found = self._finder.place(record)
            if _is_leaving(found, origin, heading):
                is_surface = isinstance(found.form, Surface)
                return (
                    self._beyond(record, distance, origin, heading, reach) if is_surface else None
                )
            if found.side and (not distance or found.side.dot(normal) < ONE_WAY_FACING):
                return None
        return RayHit(record.id, origin + heading * distance, normal, distance)

    def _beyond(
        self, record: ColliderRecord, left_at: float, origin: Vec3, heading: Vec3, reach: float
    ) -> RayHit | None:
        """Where a ray that leaves a surface meets it again."""
        skipped = left_at + 10 * _SKIN
        start = origin + heading * skipped
        itself = rapier3d.QueryFilter(predicate=lambda handle, _: handle == record.handle)
        found = reach > skipped and self._finder.pipeline.cast_ray_and_get_normal(
            rapier3d.Ray(start, heading), _stretched(reach - skipped), True, itself
        )
        hit = found and self._judged(record, found[1], start, heading, reach - skipped)
        return hit._replace(distance=hit.distance + skipped) if hit else None

    def first(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> RayHit | None:
        heading = direction.normalized()
        if heading == ZERO:
            return None
        for buried in self._buried(origin, heading, only):
            return buried
        found = self._finder.pipeline.cast_ray_and_get_normal(
            rapier3d.Ray(origin, heading), _stretched(reach), True, self._filter(only)
        )
        if found is None:
            return None
        record = self._engine.by_handle.get(found[0])
        if record and self._finder.accepts(record, only):
            hit = self._judged(record, found[1], origin, heading, reach)
            if hit and hit.distance == found[1].toi > 0:
                return hit
        # The engine knows nothing of layers or tags. If its nearest will not do, look at all.
        hits = self.every(origin, direction, reach, only)
        return min(hits, key=lambda hit: (hit.distance, hit.collider), default=None)

    def every(self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter) -> list[RayHit]:
        heading = direction.normalized()
        if heading == ZERO:
            return []
        met: list[tuple[rapier3d.ColliderHandle, rapier3d.RayIntersection]] = []
        ray = rapier3d.Ray(origin, heading)
        self._finder.pipeline.intersect_ray(
            ray, _stretched(reach), True, lambda *each: met.append(each), self._filter(only)
        )
        hits = {hit.collider: hit for hit in self._buried(origin, heading, only)}
        for handle, each in met:
            record = self._engine.by_handle.get(handle)
            wanted = record and record.id not in hits and self._finder.accepts(record, only)
            if record and wanted and (hit := self._judged(record, each, origin, heading, reach)):
                hits[record.id] = hit
        return list(hits.values())
