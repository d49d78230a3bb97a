"""A joint's two ends, the frames on them, and a spring between them."""

from typing import Final

import rapier3d as rapier

from jostle_physics.backends.rapier.records import BodyRecord, Engine, to_vec3
from jostle_physics.vectors import UNIT_X, UNIT_Y, ZERO, Vec3
from jostle_physics.world import JointDef

# Stiffness is measured here as (angular frequency * step)². The engine's springs are implicit, and
# so lose energy. Up to this stiffness, nearly all of that loss is taken off their damping.
_EXPLICIT_UP_TO: Final = 0.25
_NEARLY_ALL: Final = 0.995


def frame_along(x: Vec3, y: Vec3 | None = None) -> rapier.Rotation3:
    """A frame with this X. If a Y is given it is kept, and X is made square to it."""
    if y is None:
        y = x.cross(UNIT_Y if abs(x.normalized().y) < 0.9 else UNIT_X)
    z = x.cross(y).normalized()
    return rapier.Rotation3.face_toward(z, y.normalized())


class End:
    """A body with an anchor on it. The world's end has no record."""

    def __init__(
        self,
        engine: Engine,
        record: BodyRecord | None,
        handle: rapier.RigidBodyHandle,
        anchor: Vec3,
    ) -> None:
        self.record, self.handle, self.anchor = record, handle, anchor
        self.native = engine.native.rigid_bodies[handle]
        self._table = engine.table

    @property
    def dynamic(self) -> bool:
        return self.record is not None and self.record.definition.type == "dynamic"

    @property
    def awake(self) -> bool:
        return self.dynamic and not self.native.is_sleeping

    @property
    def point(self) -> Vec3:
        """The anchor, in world space."""
        return to_vec3(self.native.position.transform_point(self.anchor))

    def cells(self, column: int) -> Vec3:
        return ZERO if self.record is None else self._table.vector(self.record.row, column)

    def moment_about(self, axis: Vec3) -> float:
        """About a line through the anchor, whose direction is in world space."""
        mass = self.native.mass_properties
        principal = self.native.rotation * mass.principal_inertia_local_frame
        along = to_vec3(principal.inverse().transform_vector(axis))
        arm = axis.cross(self.point - to_vec3(self.native.center_of_mass))
        return (along * along).dot(to_vec3(mass.principal_inertia)) + mass.mass * arm.dot(arm)

    def give(self) -> float:
        """The most that a unit force can accelerate the anchor."""
        mass = self.native.mass_properties
        if not self.dynamic or not mass.mass:
            return 0.0
        arm, least = self.anchor - to_vec3(mass.local_com), min(to_vec3(mass.principal_inertia))
        return 1 / mass.mass + (arm.dot(arm) / least if least else 0.0)


class Spring:
    """The engine's motor on one axis, as a spring."""

    def __init__(
        self,
        joint: rapier.GenericJoint,
        axis: rapier.JointAxis,
        made: JointDef,
        ends: tuple[End, End],
    ) -> None:
        self._joint, self._axis, self._ends = joint, axis, ends
        self._stiffness, self._damping = made.stiffness, made.damping
        self._length, self._given = made.length or 0.0, made.damping
        joint.set_motor_model(axis, rapier.MotorModel.FORCE_BASED)

    def tune(self, substep: float) -> None:
        hardness = self._stiffness * substep**2 * sum(end.give() for end in self._ends)
        share = _EXPLICIT_UP_TO / max(hardness, _EXPLICIT_UP_TO / _NEARLY_ALL)
        damping = self._damping - self._stiffness * substep * share
        if damping != self._given or self._joint.motor(self._axis) is None:
            self._given = damping
            self.set_length(self._length)

    def set_length(self, length: float) -> None:
        self._length = length
        if self._stiffness or self._damping:  # to the engine, a motor with neither is rigid
            self._joint.set_motor(self._axis, length, 0.0, self._stiffness, self._given)
