"""The part of the `World` contract that only asks: about bodies, and about what is in the way."""

from functools import cached_property

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk import access
from jostle_physics.backends.chipmunk.barriers import bounds, stop_at
from jostle_physics.backends.chipmunk.callbacks import is_calling_back
from jostle_physics.backends.chipmunk.casts import Casts
from jostle_physics.backends.chipmunk.exchange import Exchange
from jostle_physics.backends.chipmunk.native_rays import ChipmunkRays, can_cast_natively
from jostle_physics.backends.chipmunk.records import Fixture, Solid
from jostle_physics.backends.chipmunk.sweeps import Sweeps
from jostle_physics.backends.chipmunk.volumes import volumes
from jostle_physics.backends.rows import pairs
from jostle_physics.vectors import Vec3
from jostle_physics.world import (
    ColliderId,
    Floats,
    Gap,
    Probe,
    QueryFilter,
    RayHit,
    Rows,
    Volume,
    World,
)


class WorldQueries(World):
    _space: pymunk.Space
    _solids: dict[int, Solid]
    _by_shape: dict[pymunk.Shape, Fixture]
    _moments: Floats
    _exchange: Exchange
    _casts: Casts
    _sweeps: Sweeps

    @property
    def is_calling_back(self) -> bool:
        return is_calling_back(self._space)

    def poses(self, bodies: Rows) -> tuple[Floats, Floats]:
        natives, poses = self._exchange.access.bodies(bodies), np.zeros((len(bodies), 6))
        pairs(poses, 0)[:], poses[:, 5] = natives.read(access.ORIGIN), natives.read(access.ANGLE)
        return poses[:, :3], poses[:, 3:]

    def center_of_mass(self, body: int) -> Vec3:
        native = self._solids[body].body
        return Vec3(*native.local_to_world(native.center_of_gravity), 0.0)

    def mass_centers(self, bodies: Rows) -> Floats:
        centers, rotations = self.poses(bodies)
        offsets = self._exchange.centers[bodies] * np.exp(1j * rotations[:, 2])
        centers[:, 0] += offsets.real
        centers[:, 1] += offsets.imag
        return centers

    def inertias(self, bodies: Rows) -> Floats:
        return np.multiply.outer(self._moments[bodies], np.eye(3))

    def volumes(self, body: int) -> list[Volume]:
        return volumes(self._solids[body])

    def bodies_near(self, point: Vec3, radius: float) -> list[tuple[int, Vec3]]:
        rows = self._exchange.dynamic
        positions, rotations = self.poses(rows)
        offsets = self._exchange.centers[rows] * np.exp(1j * rotations[:, 2])
        offsets += (positions[:, 0] - point.x) + 1j * (positions[:, 1] - point.y)
        near = abs(offsets) <= radius
        found = zip(rows[near].tolist(), offsets[near].tolist(), strict=True)
        return [(row, Vec3(offset.real, offset.imag, 0.0)) for row, offset in found]

    def spin_from(self, body: int, angular_impulse: Vec3) -> Vec3:
        return Vec3(0.0, 0.0, angular_impulse.z / self._solids[body].body.moment)

    def raycast(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> RayHit | None:
        return self._casts.first(origin, direction, reach, only)

    @cached_property
    def native_rays(self) -> ChipmunkRays | None:
        if not can_cast_natively():
            return None
        return ChipmunkRays(self._space, self._by_shape, self._casts)

    def raycast_all(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> list[RayHit]:
        return self._casts.every(origin, direction, reach, only)

    def stop_points(self, starts: Floats, ends: Floats, margin: float, only: QueryFilter) -> Floats:
        shapes = self._casts.shapes_within(bounds(starts, ends, margin), only)
        return stop_at(shapes, starts, ends, margin)

    def sweep(
        self,
        probe: Probe,
        direction: Vec3,
        reach: float,
        only: QueryFilter,
        *,
        escape: bool = False,
    ) -> RayHit | None:
        return self._sweeps.sweep(probe, direction, reach, only, escape)

    def overlap(self, probe: Probe, margin: float, only: QueryFilter) -> list[Gap]:
        return self._sweeps.overlap(probe, margin, only)

    def overlap_sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        return self._casts.sphere(center, radius, only)
