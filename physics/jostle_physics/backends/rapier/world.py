"""The `World` contract, on a rapier3d world."""

from typing import Final

import rapier3d as rapier

from jostle_physics.backends.rapier.barriers import stop_points
from jostle_physics.backends.rapier.bodies import Bodies
from jostle_physics.backends.rapier.exchange import RUNAWAY, Exchange
from jostle_physics.backends.rapier.finder import Finder
from jostle_physics.backends.rapier.glides import Glides
from jostle_physics.backends.rapier.joints import Joints
from jostle_physics.backends.rapier.rays import Rays
from jostle_physics.backends.rapier.records import Engine, to_vec3
from jostle_physics.backends.rapier.sleep import Sleep
from jostle_physics.backends.rapier.sweeps import Sweeps
from jostle_physics.backends.rapier.touches import Touches
from jostle_physics.backends.rapier.volumes import Volumes
from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.vectors import Vec3
from jostle_physics.world import (
    BodyDef,
    ColliderDef,
    ColliderId,
    Floats,
    Gap,
    JointDef,
    JointId,
    JointReading,
    Motor,
    Probe,
    QueryFilter,
    RayHit,
    Rows,
    StepEvents,
    Touch,
    Volume,
    World,
)

_ITERATIONS: Final = 4


class RapierWorld(World):
    def __init__(self, settings: WorldSettings, table: StateTable) -> None:
        self._engine = engine = Engine(settings, table)
        parameters = engine.native.integration_parameters
        parameters.dt = 1 / (settings.tick_rate * settings.substeps)
        parameters.length_unit = settings.units_per_metre
        parameters.num_solver_iterations = settings.iterations or _ITERATIONS
        parameters.normalized_max_linear_velocity = RUNAWAY / settings.units_per_metre
        self._exchange = Exchange(engine)
        self._glides = Glides(engine, self._exchange)
        self._sleep = Sleep(engine, self._exchange)
        self._bodies = Bodies(engine, self._exchange, self._glides, self._sleep)
        self._joints = Joints(engine)
        self._touches = Touches(engine)
        self._finder = Finder(engine, self._touches.passes)
        self._rays = Rays(engine, self._finder)
        self._sweeps = Sweeps(self._finder, settings.units_per_metre)
        self._volumes = Volumes(engine)
        self.set_gravity(settings.gravity)

    @property
    def native(self) -> rapier.PhysicsWorld:
        return self._engine.native

    def set_gravity(self, gravity: Vec3) -> None:
        self._engine.native.gravity = rapier.Vec3(*gravity)
        self._sleep.set_gravity(gravity)

    def step(self, dt: float, substeps: int) -> StepEvents:
        self._exchange.take_pushes()
        self._sleep.before_step()
        substeps = self._joints.begin_tick(dt, substeps)
        slice_dt = self._engine.native.integration_parameters.dt = dt / substeps
        self._bodies.suit_substep(slice_dt)
        self._glides.start(dt)
        for _ in range(substeps):
            self._joints.before_substep(slice_dt)
            self._touches.before_substep(slice_dt)
            self._engine.step()
            self._exchange.revive()
            self._touches.after_substep(slice_dt)
            self._joints.after_substep(slice_dt)
        self._glides.finish()
        self._exchange.read_back(self._sleep.after_step())
        return StepEvents(*self._touches.report(), self._joints.take_broken())

    # Bodies.

    def add_body(self, body: int, definition: BodyDef, position: Vec3, rotation: Vec3) -> None:
        self._bodies.add(body, definition, position, rotation)

    def change_body(self, body: int, definition: BodyDef) -> None:
        self._bodies.change(body, definition)
        self._joints.body_changed(body)
        self._touches.review(self._engine.bodies[body])

    def remove_body(self, body: int) -> None:
        self._bodies.remove(body)

    def native_body(self, body: int) -> rapier.RigidBody:
        return self._engine.bodies[body].native

    def set_mass(self, body: int, own: float, center: Vec3 | None) -> None:
        self._bodies.set_mass(body, own, center)
        self._joints.body_changed(body)

    def place(self, body: int, position: Vec3, rotation: Vec3) -> None:
        self._bodies.place(body, position, rotation)

    def glide(self, body: int, position: Vec3, rotation: Vec3) -> None:
        self._glides.set(body, position, rotation)

    def poses(self, bodies: Rows) -> tuple[Floats, Floats]:
        return self._exchange.positions[bodies], self._exchange.rotations[bodies]

    def center_of_mass(self, body: int) -> Vec3:
        record = self._engine.bodies[body]
        if record.definition.type != "dynamic" or not any(record.native.local_center_of_mass):
            return Vec3(*self._exchange.positions[body].tolist())
        return to_vec3(record.native.center_of_mass)

    def mass_centers(self, bodies: Rows) -> Floats:
        return self._bodies.mass_centers(bodies)

    def inertias(self, bodies: Rows) -> Floats:
        return self._bodies.inertias(bodies)

    def volumes(self, body: int) -> list[Volume]:
        return self._volumes.volumes(body)

    def bodies_near(self, point: Vec3, radius: float) -> list[tuple[int, Vec3]]:
        return self._bodies.near(point, radius)

    def spin_from(self, body: int, angular_impulse: Vec3) -> Vec3:
        return self._bodies.spin_from(body, angular_impulse)

    def push_locally(self, bodies: Rows, forces: Floats, torques: Floats) -> None:
        self._bodies.push_locally(bodies, forces, torques)

    def wake(self, body: int) -> None:
        self._engine.wake(body)

    def sleep(self, body: int) -> None:
        self._sleep.sleep(body)

    def settle(self, bodies: Rows) -> None:
        self._sleep.settle(bodies.tolist())

    def ignore_pair(self, first: int, second: int, ignored: bool) -> None:
        self._touches.ignore_pair(first, second, ignored)

    # Colliders.

    def add_collider(self, body: int, definition: ColliderDef) -> ColliderId:
        record = self._bodies.add_collider(body, definition)
        self._touches.add(record)
        self._finder.add(record)
        return record.id

    def remove_collider(self, collider: ColliderId) -> None:
        self._touches.forget(self._engine.colliders[collider])
        self._finder.remove(collider)
        self._bodies.remove_collider(collider)

    def volume(self, collider: ColliderId) -> float:
        return self._volumes.volume(collider)

    def touch(self, first: ColliderId, second: ColliderId) -> Touch | None:
        return self._touches.touch(first, second)

    # Joints.

    def add_joint(self, definition: JointDef, motor: Motor) -> JointId:
        joint = self._joints.add_joint(definition, motor)
        if definition.body is not None:
            self._touches.joined(definition.body)
        return joint

    def set_motor(self, joint: JointId, motor: Motor) -> None:
        self._joints.set_motor(joint, motor)

    def set_joint_length(self, joint: JointId, length: float) -> None:
        self._joints.set_joint_length(joint, length)

    def read_joint(self, joint: JointId) -> JointReading:
        return self._joints.read_joint(joint)

    def remove_joint(self, joint: JointId) -> None:
        self._joints.remove_joint(joint)

    # Queries.

    def raycast(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> RayHit | None:
        return self._rays.first(origin, direction, reach, only)

    def raycast_all(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> list[RayHit]:
        return self._rays.every(origin, direction, reach, only)

    def stop_points(self, starts: Floats, ends: Floats, margin: float, only: QueryFilter) -> Floats:
        return stop_points(self._finder, starts, ends, margin, only)

    def sweep(
        self,
        probe: Probe,
        direction: Vec3,
        reach: float,
        only: QueryFilter,
        *,
        escape: bool = False,
    ) -> RayHit | None:
        return self._sweeps.sweep(probe, direction, reach, only, escape=escape)

    def overlap(self, probe: Probe, margin: float, only: QueryFilter) -> list[Gap]:
        return self._sweeps.overlap(probe, margin, only)

    def overlap_sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        return self._sweeps.sphere(center, radius, only)
