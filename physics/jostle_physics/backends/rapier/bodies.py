"""Bodies and their colliders: making, redefining, weighing and placing them."""

import math
from itertools import count
from typing import Final

import numpy as np
import rapier3d as rapier

from jostle_physics import state
from jostle_physics.backends.rapier import masses
from jostle_physics.backends.rapier.exchange import Exchange
from jostle_physics.backends.rapier.glides import Glides
from jostle_physics.backends.rapier.records import BodyRecord, ColliderRecord, Engine
from jostle_physics.backends.rapier.rotations import matrices, to_isometry
from jostle_physics.backends.rapier.shapes import make_collider
from jostle_physics.backends.rapier.sleep import Sleep
from jostle_physics.vectors import Vec3
from jostle_physics.world import BodyDef, ColliderDef, ColliderId, Floats, Rows

_TYPES: Final = {
    "dynamic": rapier.RigidBodyType.DYNAMIC,
    "kinematic": rapier.RigidBodyType.KINEMATIC_VELOCITY_BASED,
    "static": rapier.RigidBodyType.FIXED,
}
_MOST_DECAY: Final = 40.0  # e to minus this is as good as nothing


def _free(locked: str) -> tuple[bool, bool, bool]:
    return ("x" not in locked, "y" not in locked, "z" not in locked)


class Bodies:
    def __init__(self, engine: Engine, exchange: Exchange, glides: Glides, sleep: Sleep) -> None:
        self._engine, self._exchange, self._glides, self._sleep = engine, exchange, glides, sleep
        self._numbers = count(1)
        self._damped: dict[int, BodyRecord] = {}
        self._dt = 1 / engine.settings.tick_rate  # the substep that their damping suits
        # Dynamic bodies' centres of mass and inertia tensors, in their own frames.
        self._centers: Floats = np.zeros((len(engine.table.rows), 3))
        self._tensors: Floats = np.zeros((len(engine.table.rows), 3, 3))

    def add(self, row: int, definition: BodyDef, position: Vec3, rotation: Vec3) -> None:
        world = self._engine.native
        builder = rapier.RigidBody.new_body(_TYPES[definition.type]).user_data(row)
        builder = builder.position(to_isometry(position, rotation)).allow_fast_rotation(True)
        handle = world.add_body(builder)
        body = BodyRecord(row, definition, handle, world.rigid_bodies[handle])
        self._engine.bodies[row] = body
        self._exchange.note_pose(row, position, rotation)
        self._define(body)

    def _define(self, body: BodyRecord) -> None:
        native, definition = body.native, body.definition
        self._exchange.add(body)
        self._damped.pop(body.row, None)
        dynamic = definition.type == "dynamic"
        if dynamic and (definition.linear_damping or definition.angular_damping):
            self._damped[body.row] = body
            self._damp(body)
        else:
            native.linear_damping = native.angular_damping = 0.0
        native.gravity_scale = definition.gravity_scale
        native.enabled_translations = _free(definition.lock_position if dynamic else "")
        native.enabled_rotations = _free(definition.lock_rotation if dynamic else "")

    def _damp(self, body: BodyRecord) -> None:
        """The engine divides by 1 + rate * dt, where the contract decays exponentially."""
        body.native.linear_damping, body.native.angular_damping = (
            math.expm1(min(rate * self._dt, _MOST_DECAY)) / self._dt
            for rate in (body.definition.linear_damping, body.definition.angular_damping)
        )

    def suit_substep(self, dt: float) -> None:
        if dt != self._dt:
            self._dt = dt
            for body in self._damped.values():
                self._damp(body)

    def change(self, row: int, definition: BodyDef) -> None:
        body = self._engine.bodies[row]
        self._exchange.remove(body)
        if definition.type != body.definition.type:
            self._sleep.wake_neighbours(body)
            if goal := self._glides.cancel(row):
                self.place(row, *goal)
            body.native.body_type = _TYPES[definition.type]
            self._give_mass(body, rapier.MassProperties.zero())  # it turns about its origin
            body.mass = 0.0
        body.definition = definition
        self._define(body)
        self._engine.wake(row)

    def remove(self, row: int) -> None:
        body = self._engine.bodies.pop(row)
        self._glides.cancel(row)
        self._damped.pop(row, None)
        self._sleep.forget(body)
        self._exchange.remove(body)
        self._engine.native.remove_body(body.handle)

    def place(self, row: int, position: Vec3, rotation: Vec3) -> None:
        body, exchange = self._engine.bodies[row], self._exchange
        self._glides.cancel(row)
        if (*position, *rotation) == (*exchange.positions[row], *exchange.rotations[row]):
            return
        body.native.position = to_isometry(position, rotation)
        exchange.note_pose(row, position, rotation)
        self._engine.queries_stale = True
        self._engine.wake(row)
        self._sleep.wake_neighbours(body)

    def add_collider(self, row: int, definition: ColliderDef) -> ColliderRecord:
        engine, builder = self._engine, make_collider(definition)
        body, number = engine.bodies[row], ColliderId(next(self._numbers))
        handle = engine.native.add_collider(builder.user_data(number), body.handle)
        collider = ColliderRecord(number, body, definition, handle, engine.native.colliders[handle])
        engine.colliders[number] = engine.by_handle[handle] = collider
        body.colliders.append(collider)
        engine.queries_stale = True
        return collider

    def remove_collider(self, number: ColliderId) -> None:
        collider = self._engine.colliders.pop(number)
        self._sleep.lose_support(collider.body)
        del self._engine.by_handle[collider.handle]
        collider.body.colliders.remove(collider)
        self._engine.native.remove_collider(collider.handle)

    def set_mass(self, row: int, own: float, center: Vec3 | None) -> None:
        body = self._engine.bodies[row]
        if body.definition.type != "dynamic":
            self._sleep.tune(body, 0.0)
            return
        mass, middle, tensor = masses.weigh(
            body.colliders, own, self._engine.settings.units_per_metre
        )
        moments, axes = masses.principal(tensor)
        body.mass = mass
        self._centers[row] = middle if center is None else center
        self._tensors[row] = np.diag(moments) if axes is None else (axes * moments) @ axes.T
        frame = None if axes is None else masses.frame(axes)
        self._give_mass(
            body, rapier.MassProperties(self._centers[row].tolist(), mass, moments.tolist(), frame)
        )
        # Precession takes no notice of locks, and gives a cube or a ball only rounding errors.
        uneven = not math.isclose(moments.min(), moments.max(), rel_tol=1e-5)
        body.native.gyroscopic_forces_enabled = uneven and not body.definition.lock_rotation
        self._sleep.tune(body, math.sqrt(moments.max() / mass))
        self._engine.wake(row)

    def _give_mass(self, body: BodyRecord, properties: rapier.MassProperties) -> None:
        body.native.set_additional_mass_properties(properties)
        # The engine would otherwise wait for the next step.
        body.native.recompute_mass_properties_from_colliders(self._engine.native.colliders)

    def _turns(self, rows: Rows) -> Floats:
        return matrices(self._exchange.quaternions[rows])

    def mass_centers(self, rows: Rows) -> Floats:
        centers, offsets = self._exchange.positions[rows], self._centers[rows]
        if offsets.any():
            centers += np.einsum("nij,nj->ni", self._turns(rows), offsets)
        return centers

    def inertias(self, rows: Rows) -> Floats:
        turns = self._turns(rows)
        return turns @ self._tensors[rows] @ turns.transpose(0, 2, 1)

    def near(self, point: Vec3, radius: float) -> list[tuple[int, Vec3]]:
        rows = self._exchange.dynamic
        offsets = self.mass_centers(rows) - point
        near = np.linalg.norm(offsets, axis=1) <= radius
        found = zip(rows[near].tolist(), offsets[near].tolist(), strict=True)
        return [(row, Vec3(*offset)) for row, offset in found]

    def spin_from(self, row: int, angular_impulse: Vec3) -> Vec3:
        free = np.array(_free(self._engine.bodies[row].definition.lock_rotation))
        spin = np.linalg.solve(self.inertias(np.array([row]))[0], free * angular_impulse)
        return Vec3(*np.where(free, spin, 0.0).tolist())

    def push_locally(self, rows: Rows, forces: Floats, torques: Floats) -> None:
        table, turns = self._engine.table.rows, self._turns(rows)
        about_center = torques - np.cross(self._centers[rows], forces)
        for column, local in ((state.FX, forces), (state.TX, about_center)):
            np.add.at(table[:, column : column + 3], rows, np.einsum("nij,nj->ni", turns, local))
        table[rows, state.PUSHED] = 1.0
