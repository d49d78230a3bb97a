"""Bodies that are alike, made from the engine objects of those that have left.

Making and freeing pymunk's objects costs more than all else in a bullet's life, and only Python's
cyclic collector can free them. A reused body behaves to the bit as a new one does.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.handling import Handling, best_handling
from jostle_physics.backends.chipmunk.records import BODY_TYPES, Fixture, Solid
from jostle_physics.backends.chipmunk.shapes import make_fixture, mass_properties, shape_filter
from jostle_physics.outlines import Point
from jostle_physics.vectors import Vec3
from jostle_physics.world import BodyDef, ColliderDef, ColliderId, Mould

if TYPE_CHECKING:
    from jostle_physics.backends.chipmunk.world import ChipmunkWorld

_MOST_SPARES: Final = 2048


class ReusingMould(Mould):
    """A part of the world, which keeps the same records for these bodies as for any other."""

    _world: ChipmunkWorld

    def __init__(
        self,
        world: ChipmunkWorld,
        body: BodyDef,
        collider: ColliderDef,
        mass: float | None,
        center: Vec3 | None,
    ) -> None:
        super().__init__(world, body, collider, mass, center)
        self._spares: list[Fixture] = []  # each with its body, and the row that it had
        # The world's arrays, in the form that is quickest for one number.
        self._moments: Any = world._moments.data
        self._centers: Any = world._exchange.centers.view(np.float64).data
        self._inertia: tuple[float, Point, float] | None = None  # of a dynamic body
        self._quick, self._careful = best_handling()(world._space), Handling(world._space)
        self._has_drag = body[:4] != BodyDef()[:4]
        self._is_swept, self._is_off_center = body.ccd, False

    def add(self, body: int, position: Vec3, rotation: Vec3) -> ColliderId:
        world = self._world
        number = ColliderId(next(world._numbers))
        if self._spares:
            fixture = self._spares.pop()
            fixture.id, solid = number, fixture.solid
            if solid.row != body:
                solid.row = body
                for shape in fixture.shapes:
                    shape.filter = shape_filter(body, self.collider)
        else:
            solid = Solid(body, self.body, pymunk.Body(1.0, 1.0, BODY_TYPES[self.body.type]))
            fixture = make_fixture(number, solid, self.collider)
            if self.body.type == "dynamic":
                self._weigh(fixture)
        world._enrol(solid)
        handling = self._careful if world.is_exposed else self._quick
        if self._is_off_center:
            self._add_off_center(handling, fixture, position, rotation)
        else:
            handling.add(solid.body, fixture.shapes, position[0], position[1], rotation[2])
        world._install(fixture)
        if self._inertia:
            mass, center, moment = self._inertia
            self._moments[body] = moment
            self._centers[2 * body], self._centers[2 * body + 1] = center
            if self._has_drag:
                world._exchange.drag.update(solid, mass, moment)
        if self._is_swept:
            world._ccd.update(solid)
        return number

    @staticmethod
    def _add_off_center(
        handling: Handling, fixture: Fixture, position: Vec3, rotation: Vec3
    ) -> None:
        """Any other body is weighed after its shapes are filed, and that rounds their places."""
        native = fixture.solid.body
        center, native.center_of_gravity = native.center_of_gravity, (0.0, 0.0)
        handling.add(native, fixture.shapes, position[0], position[1], rotation[2])
        native.center_of_gravity, native.position = center, position[:2]

    def _weigh(self, fixture: Fixture) -> None:
        if self._inertia is None:
            assert self._mass is not None
            center, size = self._center and self._center[:2], self._world._units_per_metre
            self._inertia = mass_properties([fixture], self._mass, center, size)
            self._is_off_center = any(self._inertia[1])
        native = fixture.solid.body
        native.mass, native.center_of_gravity, moment = self._inertia
        native.moment = math.inf if "z" in self.body.lock_rotation else moment
        fixture.solid.moment, fixture.solid.weighed = moment, True

    def remove(self, colliders: Mapping[int, ColliderId]) -> None:
        world, spares = self._world, self._spares
        if world.is_exposed:
            super().remove(colliders)
            return
        uninstall, unenrol, by_shape = world._uninstall, world._unenrol, world._by_shape
        take_out = self._quick.remove
        for collider in colliders.values():
            fixture = uninstall(collider)
            solid, shapes = fixture.solid, fixture.shapes
            take_out(solid.body, shapes)
            for shape in shapes:
                del by_shape[shape]
            unenrol(solid)
            spares.append(fixture)
        while len(spares) > _MOST_SPARES:
            for shape in spares.pop().shapes:
                shape.body = None
