"""Continuous collision where the engine falls short.

The engine sweeps only a dynamic body, and only by its own move. Its soft contacts may then still
let a fast body sink through a thin wall.
"""

from collections.abc import Callable
from typing import Final

import rapier3d as rapier

from jostle_physics.backends.rapier.meetings import Motion, Pair, as_vector, cast, motion_now
from jostle_physics.backends.rapier.one_way import faces
from jostle_physics.backends.rapier.records import ColliderRecord, Engine
from jostle_physics.geometry import Box, Capsule, Cylinder, Hull, Sphere
from jostle_physics.world import Touch

_CONVEX: Final = (Box, Capsule, Cylinder, Hull, Sphere)
_CLEARANCE: Final = 0.95  # of its half thickness: how far out a body is put, so that it overlaps


def _is_dynamic(record: ColliderRecord) -> bool:
    return record.body.definition.type == "dynamic"


def _engine_sweeps(record: ColliderRecord) -> bool:
    return _is_dynamic(record) and isinstance(record.definition.geometry, _CONVEX)


class Ccd:
    def __init__(self, engine: Engine, passes: Callable[[int, int], bool]) -> None:
        self._engine, self._passes = engine, passes
        self._swept: dict[ColliderRecord, float] = {}  # with half of its thickness
        self._kinematic: dict[ColliderRecord, None] = {}
        self._movers: list[ColliderRecord] = []  # fast in this substep
        self._starts: dict[ColliderRecord, Motion] = {}

    def update(self, record: ColliderRecord) -> None:
        """Note a collider, or a change to its body's definition."""
        self.remove(record)
        body = record.body.definition
        record.body.native.ccd_enabled = body.ccd
        if body.ccd and body.type != "static" and record.definition.enabled:
            bounds = record.native.shape.compute_aabb(rapier.Isometry3.identity())
            self._swept[record] = min(bounds.half_extents)
        if body.type == "kinematic" and record.definition.enabled:
            self._kinematic[record] = None

    def remove(self, record: ColliderRecord) -> None:
        self._swept.pop(record, None)
        self._kinematic.pop(record, None)

    def before_substep(self, dt: float) -> None:
        self._movers, self._starts = [], {}
        if not self._swept:
            return
        # Each with the longest move that cannot take anything through anything.
        safe = self._swept | dict.fromkeys(self._kinematic, min(self._swept.values()) / 2)
        self._movers = [
            each for each, move in safe.items() if each.body.native.linvel.norm() * dt > move
        ]
        watched = self._swept if any(map(self._kinematic.__contains__, self._movers)) else ()
        self._starts = {each: motion_now(each) for each in (*self._movers, *watched)}

    def after_substep(self, dt: float) -> list[tuple[Pair, Touch]]:
        """Put back what went through a solid, and give the triggers' touches in passing."""
        brushes = []
        for mover in self._movers:
            for other in self._on_the_way(mover):
                pair = Pair(mover, other)
                if pair.solid:
                    for record, wall in ((mover, other), (other, mover)):
                        if _engine_sweeps(record) and not _is_dynamic(wall):
                            self._put_back(record, wall, dt)
                elif not _engine_sweeps(mover) and (touch := self._brush(pair, dt)):
                    brushes.append((pair, touch))
        return brushes

    def _on_the_way(self, mover: ColliderRecord) -> list[ColliderRecord]:
        self._engine.refresh_queries()
        shape, found = mover.native.shape, list[rapier.ColliderHandle]()
        old, new = shape.compute_aabb(self._starts[mover].pose), mover.native.compute_aabb()
        low = list(map(min, old.mins.to_tuple(), new.mins.to_tuple()))
        high = list(map(max, old.maxs.to_tuple(), new.maxs.to_tuple()))
        only = rapier.QueryFilter(groups=mover.native.collision_groups)
        queries = self._engine.native.query_pipeline
        queries.intersect_aabb_conservative(rapier.Aabb(low, high), found.append, only)
        others = filter(None, map(self._engine.by_handle.get, found))
        return [
            other
            for other in sorted(others, key=lambda each: each.id)
            if (mover in self._swept or other in self._swept)
            and not self._passes(mover.body.row, other.body.row)
        ]

    def _path(self, record: ColliderRecord, dt: float) -> Motion:
        """The steady motion that makes a collider's last move."""
        now = motion_now(record)
        if start := self._starts.get(record):
            return start._replace(linear=(now.pose.translation - start.pose.translation) / dt)
        return now.earlier(dt)

    def _brush(self, pair: Pair, dt: float) -> Touch | None:
        if cast(self._engine, pair, pair.motions_now(), 0.0):
            return None  # the engine will find this overlap
        paths = self._path(pair.first, dt), self._path(pair.second, dt)
        return cast(self._engine, pair, paths, dt)

    def _put_back(self, record: ColliderRecord, wall: ColliderRecord, dt: float) -> None:
        """If a collider's centre has gone into a wall, lay it against the side that it came by."""
        if record not in self._swept:
            return
        center = record.native.shape.compute_aabb(rapier.Isometry3.identity()).center
        carried = wall.native.position * self._path(wall, dt).pose.inverse()
        start = as_vector((carried * self._path(record, dt).pose).transform_point(center))
        move = as_vector(motion_now(record).pose.transform_point(center)) - start
        only = rapier.QueryFilter(predicate=lambda handle, _: handle == wall.handle)
        queries = self._engine.native.query_pipeline
        found = queries.cast_ray_and_get_normal(rapier.Ray(start, move), 1.0, True, only)
        if found is None or not found[1].time_of_impact:
            return
        normal, beyond = found[1].normal, move * (1 - found[1].time_of_impact)
        sides = ((wall, normal), (record, -normal))
        if all(faces(each.definition.one_way, each.body.native, way) for each, way in sides):
            depth = self._swept[record] * _CLEARANCE - normal.dot(beyond)
            record.body.native.translation += normal * depth
            self._engine.queries_stale = True
