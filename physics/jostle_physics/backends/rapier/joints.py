"""Keeps the world's joints, runs them through a tick, and breaks them."""

from itertools import count
from typing import Final

import numpy as np
import rapier3d as rapier

from jostle_physics.backends.chains import Effort, strained_chains
from jostle_physics.backends.rapier.ends import End
from jostle_physics.backends.rapier.links import Ball, Hinge, Link, Slider, Wheel
from jostle_physics.backends.rapier.records import Engine
from jostle_physics.backends.rapier.spans import Coil, Rod, Rope
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, JointDef, JointId, JointReading, Motor

# For the islands with joints in them. With one pass, long chains stretch and servos hunt.
_EXTRA_PASSES: Final = 7
# A motor's error falls slowly, pass by pass, where its body is far from the anchor for its size.
_PASSES_PER_LEVERAGE: Final = 6
_MOST_PASSES: Final = 200
_KINDS: Final[dict[str, type[Link]]] = {
    "fixed": Link,
    "hinge": Hinge,
    "ball": Ball,
    "slider": Slider,
    "rope": Rope,
    "distance": Rod,
    "spring": Coil,
    "wheel": Wheel,
}


class Joints:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._links: dict[JointId, Link] = {}
        self._by_row: dict[int, list[Link]] = {}
        self._numbers = count(1)
        self._ground: rapier.RigidBodyHandle | None = None
        self._strained: list[tuple[int, Effort]] | None = []
        self._awake: list[Link] = []
        self._borne: dict[JointId, list[Floats]] = {}  # by breakable joints, since a check
        self._broken: list[tuple[JointId, float]] = []
        self._dt = self._substep = 0.0
        self._slices = 1  # of the engine's steps, in each of the scene's substeps
        self._sliced = 0
        parameters = engine.native.integration_parameters
        parameters.warmstart_joints = True
        self._usual = (parameters.num_solver_iterations, parameters.num_internal_pgs_iterations)

    def _end(self, row: int | None, anchor: Vec3) -> End:
        if row is not None:
            record = self._engine.bodies[row]
            return End(self._engine, record, record.handle, anchor)
        if self._ground is None:
            self._ground = self._engine.native.add_body(rapier.RigidBody.fixed())
        return End(self._engine, None, self._ground, anchor)

    def add_joint(self, definition: JointDef, motor: Motor) -> JointId:
        target = self._end(definition.target, definition.target_anchor)
        body = self._end(definition.body, definition.anchor)
        joint = JointId(next(self._numbers))
        link = self._links[joint] = _KINDS[definition.kind](self._engine, definition, target, body)
        for row in (definition.body, definition.target):
            if row is not None:
                self._by_row.setdefault(row, []).append(link)
        if definition.break_force:
            self._borne[joint] = []
        self._strained = None
        self.set_motor(joint, motor)
        return joint

    def set_motor(self, joint: JointId, motor: Motor) -> None:
        link = self._links[joint]
        was_powered, link.motor = link.motor.powered, motor
        if link.motor.powered != was_powered:
            self._strained = None
        link.wake()

    def set_joint_length(self, joint: JointId, length: float) -> None:
        self._links[joint].set_length(length)
        self._links[joint].wake()

    def read_joint(self, joint: JointId) -> JointReading:
        return self._links[joint].read()

    def remove_joint(self, joint: JointId) -> None:
        link = self._links.pop(joint)
        link.dismantle()
        link.wake()
        for row in (link.definition.body, link.definition.target):
            if row is not None:
                self._by_row[row].remove(link)
                if not self._by_row[row]:
                    del self._by_row[row]
                    self._engine.bodies[row].native.additional_pgs_iterations = 0
        self._borne.pop(joint, None)
        self._strained = None

    def body_changed(self, row: int) -> None:
        """Note that a body has a new type or mass."""
        if row in self._by_row:
            self._strained = None

    def _mass_of(self, row: int) -> float:
        return self._engine.bodies[row].mass

    def _share_out_passes(self) -> None:
        for row, links in self._by_row.items():
            body = self._engine.bodies[row]
            gives = [
                e.give()
                for link in links
                if link.motor.powered
                for e in link.ends
                if e.record is body
            ]
            needed = round(_PASSES_PER_LEVERAGE * body.mass * max(gives, default=0.0))
            body.native.additional_pgs_iterations = min(max(needed, _EXTRA_PASSES), _MOST_PASSES)

    def _effort(self) -> Effort:
        """The solver's steps and iterations, raised to what the chains that are awake need."""
        if self._strained is None:
            ends = (link.ends for link in self._links.values() if link.holds)
            rows = ([e.record.row for e in pair if e.record and e.dynamic] for pair in ends)
            self._strained = list(strained_chains(rows, self._mass_of))
            self._share_out_passes()
            self._substep = 0.0  # so that springs are tuned again
        steps, iterations = self._usual
        for row, needed in self._strained:
            if any(link.awake for link in self._by_row[row]):
                steps = max(steps, self._usual[0] * needed.substeps)
                iterations = max(iterations, needed.iterations // self._usual[0])
        return Effort(steps, iterations)

    def begin_tick(self, dt: float, substeps: int) -> int:
        """Set the solver for a tick, and return how many of the engine's steps it must take.

        The engine tells a joint's impulse only for the last of its solver's steps. So while a joint
        can break, each of those is a step of its own.
        """
        if not self._links and self._strained is not None:
            return substeps
        steps, iterations = self._effort()
        self._slices, self._sliced, self._dt = steps if self._borne else 1, 0, dt
        parameters = self._engine.native.integration_parameters
        parameters.num_solver_iterations = steps // self._slices
        parameters.num_internal_pgs_iterations = iterations
        substep = dt / (substeps * steps)
        if substep != self._substep:
            self._substep = substep
            for link in self._links.values():
                link.tune(substep)
        self._awake = [link for link in self._links.values() if link.awake]
        for link in self._awake:
            link.begin_tick(dt)
        return substeps * self._slices

    def before_substep(self, dt: float) -> None:
        for link in self._awake:
            link.steer(dt)

    def after_substep(self, dt: float) -> None:
        if not self._borne:
            return
        self._sliced += 1
        for joint in list(self._borne):
            link = self._links[joint]
            if link.awake:
                self._borne[joint].append(link.impulses())
                if not self._sliced % self._slices:
                    self._check(joint, dt * self._slices)
            else:  # it may have fallen asleep between two checks
                self._borne[joint].clear()

    def _check(self, joint: JointId, dt: float) -> None:
        link = self._links[joint]
        link.force, self._borne[joint] = link.borne(np.sum(self._borne[joint], axis=0)) / dt, []
        if link.force > link.definition.break_force:
            self._broken.append((joint, link.force))
            del self._borne[joint]
            link.dismantle()
            self._awake = [each for each in self._awake if each is not link]

    def take_broken(self) -> list[tuple[JointId, float]]:
        """End the tick."""
        for joint, link in self._links.items():
            if link.awake and link.holds:
                if joint not in self._borne:
                    link.force = None
                link.substep = self._substep
                link.end_tick(self._dt)
        broken, self._broken, self._awake = self._broken, [], []
        return broken
