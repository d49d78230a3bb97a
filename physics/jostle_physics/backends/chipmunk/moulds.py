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
        # Each with the row that its shapes' filters are for, and its address.
        self._spares: list[tuple[pymunk.Body, list[pymunk.Shape], int, int]] = []
        # The world's arrays, in the form that is quickest for one number.
        self._moments: Any = world._moments.data
        self._centers: Any = world._exchange.centers.view(np.float64).data
        self._inertia: tuple[float, Point, float] | None = None  # of a dynamic body
        self._quick, self._careful = best_handling()(world._space), Handling(world._space)
        self._has_drag = body[:4] != BodyDef()[:4]

    def add(self, body: int, position: Vec3, rotation: Vec3) -> ColliderId:
        world = self._world
        number = ColliderId(next(world._numbers))
        if self._spares:
            native, shapes, last_row, address = self._spares.pop()
            if last_row != body:
                for shape in shapes:
                    shape.filter = shape_filter(body, self.collider)
            solid = world._enrol(body, self.body, native, address)
            fixture = Fixture(number, solid, self.collider, shapes)
        else:
            native = pymunk.Body(1.0, 1.0, BODY_TYPES[self.body.type])
            fixture = make_fixture(number, world._enrol(body, self.body, native), self.collider)
            if self.body.type == "dynamic":
                self._weigh(fixture)
        handling = self._careful if world.is_exposed else self._quick
        handling.add(native, fixture.shapes, position[0], position[1], rotation[2])
        world._install(fixture)
        if self._inertia:
            self._note_inertia(fixture.solid, *self._inertia)
        if self.body.ccd:
            world._ccd.update(fixture.solid)
        return number

    def _weigh(self, fixture: Fixture) -> None:
        if self._inertia is None:
            assert self._mass is not None
            center, size = self._center and self._center[:2], self._world._units_per_metre
            self._inertia = mass_properties([fixture], self._mass, center, size)
        native = fixture.solid.body
        native.mass, native.center_of_gravity, moment = self._inertia
        native.moment = math.inf if "z" in self.body.lock_rotation else moment

    def _note_inertia(self, solid: Solid, mass: float, center: Point, moment: float) -> None:
        row = solid.row
        solid.moment = self._moments[row] = moment
        solid.weighed = True
        self._centers[2 * row], self._centers[2 * row + 1] = center
        if self._has_drag:
            self._world._exchange.drag.update(solid, mass, moment)

    def remove(self, colliders: Mapping[int, ColliderId]) -> None:
        world, spares = self._world, self._spares
        if world.is_exposed:
            super().remove(colliders)
            return
        uninstall, unenrol, by_shape = world._uninstall, world._unenrol, world._by_shape
        take_out = self._quick.remove
        for body, collider in colliders.items():
            fixture = uninstall(collider)
            solid, shapes = fixture.solid, fixture.shapes
            take_out(solid.body, shapes)
            for shape in shapes:
                del by_shape[shape]
            unenrol(solid)
            spares.append((solid.body, shapes, body, solid.address))
        while len(spares) > _MOST_SPARES:
            for shape in spares.pop()[1]:
                shape.body = None
