"""Joints, each built from several of the engine's constraints."""

import math
from typing import Final

import pymunk
from pymunk import Vec2d

from jostle_physics import state
from jostle_physics.backends.chipmunk.callbacks import Uncopied
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.drives import LIMIT_SLACK, arrive, narrowed, wanted_drive
from jostle_physics.state import StateTable
from jostle_physics.world import JointDef, JointReading, Motor

# The share of an overlap or of a joint's stretch that is left after a second: a fifth goes a tick.
ERROR_BIAS: Final = 0.8**60
# The engine has no constraint along one direction, but a rod this many metres long is one.
_FAR: Final = 1e8
_SERVO_DEAD_BAND: Final = 1e-6


def discard(space: pymunk.Space, constraint: pymunk.Constraint) -> None:
    if constraint in space.constraints:  # the game may have removed it
        space.remove(constraint)
    # pymunk's bodies list a constraint until it is collected, and will not change type meanwhile.
    for body in (constraint.a, constraint.b):
        del body._constraints[constraint]


class Link:
    """A fixed joint, and what every kind shares. The target is the engine's body `a`."""

    def __init__(
        self,
        definition: JointDef,
        motor: Motor,
        solids: tuple[Solid | None, Solid | None],
        space: pymunk.Space,
        table: StateTable,
        units_per_metre: float,
    ) -> None:
        self.definition, self.motor = definition, motor
        self.solids = [solid for solid in solids if solid is not None]
        self.broken = False
        self._space, self._table = space, table
        self._units_per_metre = units_per_metre
        # A body of its own for the world's end: the engine searches all of a body's constraints.
        ground = pymunk.Body(body_type=pymunk.Body.STATIC)
        self._target, self._body = (ground if solid is None else solid.body for solid in solids)
        self._ground = [ground] if len(self.solids) < 2 else []
        self._anchor = Vec2d(*definition.anchor[:2])
        self._target_anchor = Vec2d(*definition.target_anchor[:2])
        self._constraints: list[pymunk.Constraint] = []
        self._bearers: list[pymunk.Constraint] = []  # those whose impulses make up its force
        self._drive: pymunk.Constraint | None = None
        self._driven = (0.0, 0.0)  # the speed and the force that the drive was last given

    def build(self) -> None:
        """Put it in the space, if either body can respond."""
        dynamic = [solid for solid in self.solids if solid.definition.type == "dynamic"]
        ready = dynamic and all(solid.weighed for solid in dynamic)
        if self._constraints or self.broken or not ready:
            return
        # A constraint on an angle divides by zero if neither body can turn.
        self._constraints = self._make(any(solid.body.moment < math.inf for solid in dynamic))
        for constraint in self._constraints:
            constraint.collide_bodies = self.definition.collide_connected
            if constraint is not self._drive:
                constraint.error_bias = ERROR_BIAS
        self._driven = (0.0, 0.0)
        if self._drive is not None:
            self._set_drive(0.0, 0.0)
        self._space.add(*self._ground, *self._constraints)
        self.set_motor(self.motor)

    def dismantle(self) -> None:
        for constraint in self._constraints:
            discard(self._space, constraint)
        if self._constraints:
            self._space.remove(*(body for body in self._ground if body.space))
        self._constraints, self._bearers, self._drive = [], [], None

    @property
    def ends(self) -> tuple[pymunk.Body, pymunk.Body]:
        return self._target, self._body

    @property
    def keeps_apart(self) -> bool:
        """Whether it stops its bodies from meeting."""
        return bool(self._constraints) and not self.definition.collide_connected

    def _make(self, turns: bool) -> list[pymunk.Constraint]:
        return [*self._hold_angle(turns), *self._hold_anchor()]

    def _hold_anchor(self) -> list[pymunk.Constraint]:
        self._bearers = [pymunk.PivotJoint(*self.ends, self._target_anchor, self._anchor)]
        return self._bearers

    @property
    def _axis(self) -> Vec2d:
        return Vec2d(*self.definition.axis[:2]).normalized()

    @property
    def _far(self) -> float:
        return _FAR * self._units_per_metre

    @property
    def _behind(self) -> Vec2d:
        """A point of the target from which distances are positions along the axis."""
        return self._target_anchor - self._axis * self._far

    def _rail(self) -> list[pymunk.Constraint]:
        """What keeps the anchor on the axis, and within its limits."""
        beside = self._target_anchor - self._axis.perpendicular() * self._far
        rail = pymunk.PinJoint(*self.ends, beside, self._anchor)
        rail.distance = self._far
        if self.definition.limits is None:
            return [rail]
        low, high = (max(self._far + end, 0) for end in self.definition.limits)
        return [rail, pymunk.SlideJoint(*self.ends, self._behind, self._anchor, low, high)]

    def _relative_velocity(
        self, motions: list[tuple[Vec2d, float]], points: tuple[Vec2d, Vec2d]
    ) -> Vec2d:
        """Of a world point on the body, from one on the target."""
        target, own = (
            velocity + (point - body.local_to_world(body.center_of_gravity)).perpendicular() * spin
            for body, (velocity, spin), point in zip(self.ends, motions, points, strict=True)
        )
        return own - target

    @property
    def _limits(self) -> tuple[float, float] | None:
        """Those on the position that the motor drives."""
        return self.definition.limits

    def _hold_angle(self, turns: bool) -> list[pymunk.Constraint]:
        rest = self.definition.rest_rotation.z
        return [pymunk.GearJoint(self._target, self._body, rest, 1.0)] if turns else []

    @property
    def _slack(self) -> float:
        return LIMIT_SLACK

    def _position(self) -> float:
        return 0.0

    def _speed(self, motions: list[tuple[Vec2d, float]]) -> float:
        """From the velocity and the spin of the target, then of the body."""
        return 0.0

    def _inverse_inertia(self) -> float:
        """The acceleration that one unit of the motor's force gives."""
        raise NotImplementedError

    def _set_drive(self, speed: float, force: float) -> None:
        raise NotImplementedError

    def set_length(self, length: float) -> None:
        raise NotImplementedError

    def _impulse(self) -> float:
        return math.hypot(*(each.impulse for each in self._bearers))

    def force(self) -> float:
        dt = self._space.current_time_step
        return self._impulse() / dt if dt else 0.0

    def read(self) -> JointReading:
        """Its speed comes from the table, which has any impulse since the step."""
        motions = {body: (Vec2d(0.0, 0.0), 0.0) for body in (self._target, self._body)}
        for solid in self.solids:
            velocity = Vec2d(*self._table.vector(solid.row, state.VX)[:2])
            motions[solid.body] = (velocity, self._table.vector(solid.row, state.WX).z)
        return JointReading(self._position(), self._speed(list(motions.values())), self.force())

    def set_motor(self, motor: Motor) -> None:
        self.motor = motor
        if self._drive is not None:
            steered = motor.powered or self._limits is not None
            self._drive.pre_solve = Uncopied(self._steer) if steered else None
            self._driven = (0.0, 0.0)
            self._set_drive(0.0, 0.0)

    def _steer(self, drive: pymunk.Constraint, space: pymunk.Space) -> None:
        """In each substep while awake, once the bodies have moved: set the drive for the solver."""
        motor, limits = self.motor, self._limits
        position, dt = self._position(), space.current_time_step
        speed, force = wanted_drive(motor, position, dt, self._inverse_inertia, _SERVO_DEAD_BAND)
        if limits is not None:
            actual = self._speed([(body.velocity, body.angular_velocity) for body in self.ends])
            room = (limits[0] - position, limits[1] - position)
            speed, force = arrive((speed, force), room, actual, dt, self._slack)
        if abs(speed) < _SERVO_DEAD_BAND:
            speed = 0.0
        # Setting the drive keeps the bodies awake, as a running motor should however slow it is.
        if (speed and force) or (speed, force) != self._driven:
            self._driven = (speed, force)
            self._set_drive(speed, force)


class Hinge(Link):
    def _make(self, turns: bool) -> list[pymunk.Constraint]:
        parts: list[pymunk.Constraint] = []
        if turns:
            self._drive = pymunk.SimpleMotor(self._target, self._body, 0.0)
            parts.append(self._drive)
            if self._limits is not None:
                low, high = (end + self.definition.rest_rotation.z for end in self._limits)
                parts.append(pymunk.RotaryLimitJoint(self._target, self._body, low, high))
        return [*parts, *self._hold_anchor()]

    def _position(self) -> float:
        return self._body.angle - self._target.angle - self.definition.rest_rotation.z

    def _speed(self, motions: list[tuple[Vec2d, float]]) -> float:
        return motions[1][1] - motions[0][1]

    def _inverse_inertia(self) -> float:
        ends = ((self._target, self._target_anchor), (self._body, self._anchor))
        return sum(
            1 / (body.moment + body.mass * (anchor - body.center_of_gravity).length_squared)
            for body, anchor in ends
            if body.body_type == pymunk.Body.DYNAMIC
        )

    def _set_drive(self, speed: float, force: float) -> None:
        assert isinstance(self._drive, pymunk.SimpleMotor)
        self._drive.rate, self._drive.max_force = -speed, force


class Ball(Hinge):
    """In a plane it is a hinge, whose swing limit bounds the angle on both sides."""

    @property
    def _limits(self) -> tuple[float, float] | None:
        return narrowed(self.definition.limits, self.definition.swing_limit)


class Slider(Link):
    @property
    def _slack(self) -> float:
        return LIMIT_SLACK * self._units_per_metre

    def _make(self, turns: bool) -> list[pymunk.Constraint]:
        self._drive = pymunk.PinJoint(*self.ends, self._behind, self._anchor)
        self._bearers = [self._drive, *self._rail()]
        return [*self._hold_angle(turns), *self._bearers]

    def _position(self) -> float:
        anchor = self._target.world_to_local(self._body.local_to_world(self._anchor))
        return self._axis.dot(anchor - self._target_anchor)

    def _speed(self, motions: list[tuple[Vec2d, float]]) -> float:
        point = self._body.local_to_world(self._anchor)
        velocity = self._relative_velocity(motions, (point, point))
        return self._axis.rotated(self._target.angle).dot(velocity)

    def _inverse_inertia(self) -> float:
        return 1 / self._target.mass + 1 / self._body.mass

    def _set_drive(self, speed: float, force: float) -> None:
        # A rod of far too wrong a length corrects itself at its greatest rate: that is a motor.
        assert isinstance(self._drive, pymunk.PinJoint)
        self._drive.distance = 2 * self._far if speed > 0 else 0.0
        self._drive.max_bias, self._drive.max_force = abs(speed), force


def position_lock(body: pymunk.Body, axes: str) -> pymunk.Constraint:
    """A constraint that keeps a body's centre of mass where it is, along the given world axes."""
    center = body.center_of_gravity
    place, ground = body.local_to_world(center), pymunk.Body(body_type=pymunk.Body.STATIC)
    if "x" in axes and "y" in axes:
        return pymunk.PivotJoint(ground, body, place, center)
    reach = Vec2d(0.0, _FAR**2) if "x" in axes else Vec2d(_FAR**2, 0.0)
    return pymunk.GrooveJoint(ground, body, place - reach, place + reach, center)
