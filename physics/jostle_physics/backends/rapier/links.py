"""The joints that hold a frame on each body together, leaving some of its axes free.

The target is the engine's first body, and the frames' X is the axis of turning or of travel.
"""

import math
from typing import Final

import rapier3d as rapier

from jostle_physics import state
from jostle_physics.backends.drives import LIMIT_SLACK, arrive, narrowed, wanted_drive
from jostle_physics.backends.rapier.ends import End, Spring, frame_along
from jostle_physics.backends.rapier.loads import impulses_of, linear_impulse
from jostle_physics.backends.rapier.records import Engine, to_vec3
from jostle_physics.backends.rapier.rotations import to_rotation
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, JointDef, JointReading, Motor

Axis, Axes = rapier.JointAxis, rapier.JointAxesMask

UNBOUNDED: Final = 1e30
# So much gain that only its greatest force keeps a motor from its speed.
RIGID: Final = 1e9
_SERVO_DEAD_BAND: Final = 1e-4
# The engine's angles wrap, so it is told only of the limits within this many radians.
_WINDOW: Final = 2.5
# A limit acts only while it is passed, so a load chatters on one that does not yield at all.
_YIELDING: Final = rapier.SpringCoefficients(100.0, 30.0)


class Link:
    """A fixed joint, and what every kind shares."""

    locked = Axes.LOCKED_FIXED_AXES

    def __init__(self, engine: Engine, definition: JointDef, target: End, body: End) -> None:
        self.definition, self.motor = definition, Motor()
        self.ends = self._target, self._body = target, body
        self.substep = 0.0  # the length of the solver's step that its impulses are from
        self.force: float | None = None  # in the last tick; None until it is asked for
        self._engine = engine
        self._handles: list[rapier.ImpulseJointHandle] = []
        self._parts: list[rapier.ImpulseJoint] = []
        self._make()
        self._review_contacts()

    def _make(self) -> None:
        definition = self.definition
        self._frame = self._axes()
        self._own_frame = to_rotation(definition.rest_rotation).inverse() * self._frame
        joint = rapier.GenericJoint(self.locked)
        joint.local_frame1 = rapier.Isometry3(self._target.anchor, self._frame)
        joint.local_frame2 = rapier.Isometry3(self._body.anchor, self._own_frame)
        bounds = (definition.limits, definition.swing_limit, definition.twist_limit)
        if any(each is not None for each in bounds):
            joint.softness = _YIELDING
        self._joint = self._insert(joint)

    def _axes(self) -> rapier.Rotation3:
        return frame_along(self.definition.axis)

    def _insert(self, joint: rapier.GenericJoint) -> rapier.GenericJoint:
        """Add a part, and return the view through which it is changed."""
        joints = self._engine.native.impulse_joints
        joint.contacts_enabled = self.definition.collide_connected
        self._handles.append(joints.insert(self._target.handle, self._body.handle, joint))
        self._parts.append(joints[self._handles[-1]])
        return self._parts[-1].data

    def dismantle(self) -> None:
        for handle in self._handles:
            self._engine.native.impulse_joints.remove(handle)
        self._handles, self._parts = [], []
        self._review_contacts()

    def _review_contacts(self) -> None:
        """The engine keeps a resting pair's contacts as they are until a collider changes."""
        if self.definition.collide_connected or not (self._body.record and self._target.record):
            return
        for collider in self._body.record.colliders:
            groups = collider.native.collision_groups
            collider.native.collision_groups = rapier.InteractionGroups.none()
            collider.native.collision_groups = groups

    @property
    def holds(self) -> bool:
        """Whether it is whole, and either body can respond."""
        return bool(self._parts) and (self._body.dynamic or self._target.dynamic)

    @property
    def awake(self) -> bool:
        return self._body.awake or self._target.awake

    def wake(self) -> None:
        for end in self.ends:
            if end.record is not None and end.dynamic:
                self._engine.wake(end.record.row)

    def tune(self, substep: float) -> None:
        """Suit itself to the solver's step, and to its bodies' masses."""

    def begin_tick(self, dt: float) -> None:
        """Act once before a tick in which it is awake."""

    def steer(self, dt: float) -> None:
        """Act before each of the engine's steps, while it is awake."""

    def end_tick(self, dt: float) -> None:
        """Act once after a tick in which it was awake."""

    def set_length(self, length: float) -> None:
        raise NotImplementedError

    def impulses(self) -> Floats:
        """The engine's, in its solver's latest step. Those of several steps may be added."""
        return impulses_of(self._parts[0])

    def borne(self, impulses: Floats) -> float:
        """The impulse that it bore, in N·s."""
        return linear_impulse(impulses, self._joint, self.ends)

    def _force(self) -> float:
        if not self.holds or not self.substep:
            return 0.0
        if self.force is None:
            self.force = self.borne(self.impulses()) / self.substep
        return self.force

    def _position(self) -> float:
        return 0.0

    def _speed(self, motions: list[tuple[Vec3, Vec3]]) -> float:
        """From the velocity and the spin of the target, then of the body."""
        return 0.0

    def _actual_speed(self) -> float:
        return self._speed(
            [(to_vec3(e.native.linvel), to_vec3(e.native.angvel)) for e in self.ends]
        )

    def _relative_velocity(self, motions: list[tuple[Vec3, Vec3]], *points: Vec3) -> Vec3:
        """Of a world point on the body, from one on the target."""
        target, own = (
            velocity + spin.cross(point - to_vec3(end.native.center_of_mass))
            for end, (velocity, spin), point in zip(self.ends, motions, points, strict=True)
        )
        return own - target

    def read(self) -> JointReading:
        """Its speed comes from the table, which has any impulse since the step."""
        motions = [(end.cells(state.VX), end.cells(state.WX)) for end in self.ends]
        return JointReading(self._position(), self._speed(motions), self._force())


class Driven(Link):
    """A joint with a motor on one axis."""

    driven = Axis.ANG_X
    _given = (0.0, 0.0)  # the speed and the force that the engine's motor has

    @property
    def _limits(self) -> tuple[float, float] | None:
        """Those on the position that the motor drives."""
        return self.definition.limits

    @property
    def _unit(self) -> float:
        return 1.0

    @property
    def _world_axis(self) -> Vec3:
        return to_vec3((self._target.native.rotation * self._frame).transform_vector((1, 0, 0)))

    def _inverse_inertia(self) -> float:
        """The acceleration that one unit of the motor's force gives."""
        raise NotImplementedError

    def steer(self, dt: float) -> None:
        motor, limits = self.motor, self._limits
        position = 0.0 if limits is None and motor.goal is None else self._position()
        near = _SERVO_DEAD_BAND * self._unit
        wanted = wanted_drive(motor, position, dt, self._inverse_inertia, near)
        if limits is not None:
            room = (limits[0] - position, limits[1] - position)
            wanted = arrive(wanted, room, self._actual_speed(), dt, LIMIT_SLACK * self._unit)
        speed, force = wanted if abs(wanted[0]) > near else (0.0, wanted[1])
        if (speed, force) != self._given:
            self._given = (speed, force)
            self._joint.set_motor_velocity(self.driven, speed, RIGID)
            self._joint.set_motor_max_force(self.driven, min(force, UNBOUNDED))
        arrived = motor.goal is not None and abs(motor.goal - position) < LIMIT_SLACK * self._unit
        if speed and force and not arrived:  # a running motor stays awake, however slow it is
            self.wake()


class Hinge(Driven):
    locked = Axes.LOCKED_REVOLUTE_AXES

    def _make(self) -> None:
        super()._make()
        self._angle = self.definition.wound
        self._angle = self._position()
        self._window: tuple[float, float] | None = None
        self._show_limits()

    def _show_limits(self) -> None:
        if (limits := self._limits) is None:
            return
        middle = round(self._angle)
        low, high = (min(max(end, middle - _WINDOW), middle + _WINDOW) for end in limits)
        if (low, high) != self._window:
            self._window = (low, high)
            turns = math.tau * round((low + high) / 2 / math.tau)
            self._joint.set_limits(Axis.ANG_X, low - turns, high - turns)

    def end_tick(self, dt: float) -> None:
        self._angle += self._actual_speed() * dt / 2  # so that a fast turn is not taken backwards
        self._angle = self._position()
        self._show_limits()

    def _position(self) -> float:
        held = self._target.native.rotation * self._frame
        turn = held.inverse() * self._body.native.rotation * self._own_frame
        return self._angle + math.remainder(2 * math.atan2(turn.i, turn.w) - self._angle, math.tau)

    def _speed(self, motions: list[tuple[Vec3, Vec3]]) -> float:
        return self._world_axis.dot(motions[1][1] - motions[0][1])

    def _inverse_inertia(self) -> float:
        axis = self._world_axis
        return sum(1 / end.moment_about(axis) for end in self.ends if end.dynamic)


class Ball(Hinge):
    """Its position, motor and limits are its twist about the axis, which swings inside a cone."""

    locked = Axes.LOCKED_SPHERICAL_AXES

    def _make(self) -> None:
        super()._make()
        swing = self.definition.swing_limit
        if swing == 0:
            self._joint.locked_axes = Axes.LOCKED_REVOLUTE_AXES
        elif swing is not None and swing < math.pi:
            self._joint.coupled_axes = Axes.ANG_Y | Axes.ANG_Z
            self._joint.set_limits(Axis.ANG_Y, -swing, swing)

    @property
    def _limits(self) -> tuple[float, float] | None:
        return narrowed(self.definition.limits, self.definition.twist_limit)


class Wheel(Hinge):
    """A hinge about the axle, whose pivot is sprung along Y. Its limits are on that travel."""

    locked = Axes.LOCKED_REVOLUTE_AXES - Axes.LIN_Y

    def _axes(self) -> rapier.Rotation3:
        return frame_along(self.definition.axle, self.definition.axis)

    def _make(self) -> None:
        super()._make()
        self._spring = Spring(self._joint, Axis.LIN_Y, self.definition, self.ends)
        if self.definition.limits is not None:
            self._joint.set_limits(Axis.LIN_Y, *self.definition.limits)

    @property
    def _limits(self) -> None:
        return None

    def tune(self, substep: float) -> None:
        self._spring.tune(substep)


class Slider(Driven):
    locked = Axes.LOCKED_PRISMATIC_AXES
    driven = Axis.LIN_X

    def _make(self) -> None:
        super()._make()
        if self._limits is not None:
            self._joint.set_limits(Axis.LIN_X, *self._limits)

    @property
    def _unit(self) -> float:
        return self._engine.settings.units_per_metre

    def _position(self) -> float:
        return self._world_axis.dot(self._body.point - self._target.point)

    def _speed(self, motions: list[tuple[Vec3, Vec3]]) -> float:
        point = self._body.point
        return self._world_axis.dot(self._relative_velocity(motions, point, point))

    def _inverse_inertia(self) -> float:
        return sum(1 / end.native.mass for end in self.ends if end.dynamic)
