"""Joints with a length: ropes, rods and springs. Both ends turn freely."""

from typing import Final

import numpy as np
import rapier3d as rapier

from jostle_physics.backends.rapier.ends import Spring, frame_along
from jostle_physics.backends.rapier.links import RIGID, UNBOUNDED, Axes, Axis, Link
from jostle_physics.backends.rapier.loads import impulses_of
from jostle_physics.backends.rapier.records import to_vec3
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

_ROD_RECOVERY: Final = 0.02  # seconds, from a stretch
# A new length is approached by this share a tick, so that a winch's load has its true speed.
_WINDING_SHARE: Final = 0.2
_NEAR: Final = 1e-3  # metres
_AIMED_WITHIN: Final = 1e-4  # radians


class Span(Link):
    """Its position is the distance between its anchors."""

    _stop: rapier.GenericJoint | None = None
    _aim = Vec3()

    def _make(self) -> None:
        length, limits = self.definition.length, self.definition.limits
        if length is not None:
            self._joint = self._between(Axes.LIN_AXES)
            self._tie(length)
        if limits is None:
            return
        self._between(Axes.LIN_AXES).set_limits(Axis.LIN_X, 0.0, max(limits[1], 0.0))
        if limits[0] > 0:
            # The engine has no least distance, so this is a stop on one axis, which is kept aimed.
            self._stop = self._between(Axes.empty())
            self._stop.set_limits(Axis.LIN_X, limits[0], UNBOUNDED)
            self.steer(0.0)

    def _between(self, coupled: rapier.JointAxesMask) -> rapier.GenericJoint:
        joint = rapier.GenericJoint(Axes.empty())
        joint.coupled_axes = coupled
        joint.local_anchor1, joint.local_anchor2 = self._target.anchor, self._body.anchor
        return self._insert(joint)

    def _tie(self, length: float) -> None:
        raise NotImplementedError

    def set_length(self, length: float) -> None:
        self.definition = self.definition._replace(length=length)

    def impulses(self) -> Floats:
        return np.array([np.abs(impulses_of(part)).sum() for part in self._parts])

    def borne(self, impulses: Floats) -> float:
        return float(impulses.sum())

    def steer(self, dt: float) -> None:
        if self._stop is not None:
            way = (self._body.point - self._target.point).normalized()
            aim = to_vec3(self._target.native.rotation.inverse().transform_vector(way))
            if any(aim) and aim.distance(self._aim) > _AIMED_WITHIN:
                self._aim = aim
                self._stop.local_frame1 = rapier.Isometry3(self._target.anchor, frame_along(aim))

    def _position(self) -> float:
        return self._body.point.distance(self._target.point)

    def _speed(self, motions: list[tuple[Vec3, Vec3]]) -> float:
        start, end = self._target.point, self._body.point
        return (end - start).normalized().dot(self._relative_velocity(motions, start, end))


class Rod(Span):
    _tied: float | None = None  # the length that the engine holds; None while it is winding

    @property
    def _near(self) -> float:
        return _NEAR * self._engine.settings.units_per_metre

    def _tie(self, length: float) -> None:
        self._tied = length
        self._joint.set_motor(Axis.LIN_X, length, 0.0, RIGID / _ROD_RECOVERY, RIGID)

    def _wind(self, length: float, speed: float, dt: float) -> None:
        self._tied = None
        self._joint.set_motor(Axis.LIN_X, 0.0, speed, 0.0, RIGID)

    def begin_tick(self, dt: float) -> None:
        length = self.definition.length
        if length is None or length == self._tied:
            return
        gap = length - self._position()
        if abs(gap) < self._near:
            self._tie(length)
        else:
            self._wind(length, gap * _WINDING_SHARE / dt, dt)


class Rope(Rod):
    def _tie(self, length: float) -> None:
        self._tied = length
        self._joint.set_limits(Axis.LIN_X, 0.0, length)
        self._joint.set_motor_max_force(Axis.LIN_X, 0.0)

    def _wind(self, length: float, speed: float, dt: float) -> None:
        if (speed - self._actual_speed()) * dt > self._near:  # the motor would push
            self._tie(max(length, self._position()))
            return
        self._joint.set_limits(Axis.LIN_X, 0.0, UNBOUNDED)
        self._joint.set_motor_max_force(Axis.LIN_X, UNBOUNDED)
        super()._wind(length, speed, dt)


class Coil(Span):
    def _tie(self, length: float) -> None:
        self._spring = Spring(self._joint, Axis.LIN_X, self.definition, self.ends)

    def set_length(self, length: float) -> None:
        super().set_length(length)
        self._spring.set_length(length)

    def tune(self, substep: float) -> None:
        self._spring.tune(substep)
