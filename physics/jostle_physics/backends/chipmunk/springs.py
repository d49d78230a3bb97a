"""Joints with a length or a spring: ropes, rods, springs and wheels."""

import math
from typing import Final

import pymunk
from pymunk import Vec2d

from jostle_physics.backends.chipmunk.callbacks import Uncopied
from jostle_physics.backends.chipmunk.joints import Hinge, Link

# Stiffness is measured here as (angular frequency * step)². The engine's springs are explicit, and
# blow up at 4, or sooner when several share a body. Above the first number a spring gets the
# damping that an implicit step would add, and it is never made stiffer than the second.
_EXPLICIT_UP_TO: Final = 0.25
_STIFFEST: Final = 16.0
# Writing to a constraint keeps its bodies awake, so a spring is retuned only for this much change.
_RETUNE_AT: Final = 0.02
# The engine lets a rope of exactly its length fall for a step, and then jerks it.
_TAUT: Final = 1 - 1e-9


def _inverse_mass(body: pymunk.Body, anchor: Vec2d, direction: Vec2d) -> float:
    """The acceleration of an anchor under a unit force."""
    arm = (anchor - body.center_of_gravity).rotated(body.angle)
    return 1 / body.mass + arm.cross(direction) ** 2 / body.moment


def stable_spring(
    link: Link, target_anchor: Vec2d, anchor: Vec2d, length: float
) -> pymunk.DampedSpring:
    """A spring between a joint's bodies that suits itself to the mass that it moves."""
    stiffness, damping = link.definition.stiffness, link.definition.damping
    target, body = link.ends
    tuned_for = 0.0

    def tune(spring: pymunk.Constraint, space: pymunk.Space) -> None:
        nonlocal tuned_for
        assert isinstance(spring, pymunk.DampedSpring)
        dt = space.current_time_step
        along = (body.local_to_world(anchor) - target.local_to_world(target_anchor)).normalized()
        give = dt * (
            _inverse_mass(target, target_anchor, along) + _inverse_mass(body, anchor, along)
        )
        if abs(give - tuned_for) <= _RETUNE_AT * give:
            return
        tuned_for = give
        hardness = min(stiffness * give * dt, _STIFFEST)
        spring.stiffness = hardness / (give * dt)
        # The engine's damper leaves e^-x of the speed, where an implicit one leaves 1 / (1 + x).
        spring.damping = math.log1p(damping * give + max(hardness - _EXPLICIT_UP_TO, 0)) / give

    spring = pymunk.DampedSpring(target, body, target_anchor, anchor, length, 0.0, 0.0)
    spring.pre_solve = Uncopied(tune)
    return spring


class Span(Link):
    """A joint whose position is the distance between its anchors. Both ends turn freely."""

    def _between(self, least: float, most: float) -> pymunk.SlideJoint:
        anchors = (self._target_anchor, self._anchor)
        return pymunk.SlideJoint(*self.ends, *anchors, max(least, 0), max(most, 0) * _TAUT)

    def _tie(self, length: float) -> pymunk.Constraint:
        raise NotImplementedError

    def _resize(self, tie: pymunk.Constraint, length: float) -> None:
        raise NotImplementedError

    def _make(self, turns: bool) -> list[pymunk.Constraint]:
        length, limits = self.definition.length, self.definition.limits
        self._bearers = [] if length is None else [self._tie(length)]
        if limits is not None:
            self._bearers.append(self._between(*limits))
        return list(self._bearers)

    def set_length(self, length: float) -> None:
        self.definition = self.definition._replace(length=length)
        if self._bearers:
            self._resize(self._bearers[0], length)

    def _impulse(self) -> float:
        return sum(abs(each.impulse) for each in self._bearers)

    def _points(self) -> tuple[Vec2d, Vec2d]:
        target, body = self.ends
        return target.local_to_world(self._target_anchor), body.local_to_world(self._anchor)

    def _position(self) -> float:
        start, end = self._points()
        return (end - start).length

    def _speed(self, motions: list[tuple[Vec2d, float]]) -> float:
        start, end = self._points()
        return (end - start).normalized().dot(self._relative_velocity(motions, (start, end)))


class Rope(Span):
    def _tie(self, length: float) -> pymunk.Constraint:
        return self._between(0.0, length)

    def _resize(self, tie: pymunk.Constraint, length: float) -> None:
        assert isinstance(tie, pymunk.SlideJoint)
        tie.max = length * _TAUT


class Rod(Span):
    def _tie(self, length: float) -> pymunk.Constraint:
        rod = pymunk.PinJoint(*self.ends, self._target_anchor, self._anchor)
        rod.distance = length
        return rod

    def _resize(self, tie: pymunk.Constraint, length: float) -> None:
        assert isinstance(tie, pymunk.PinJoint)
        tie.distance = length


class Spring(Span):
    def _tie(self, length: float) -> pymunk.Constraint:
        return stable_spring(self, self._target_anchor, self._anchor, length)

    def _resize(self, tie: pymunk.Constraint, length: float) -> None:
        assert isinstance(tie, pymunk.DampedSpring)
        tie.rest_length = length


class Wheel(Hinge):
    """A hinge whose pivot is sprung along the axis. Its limits are on that travel."""

    @property
    def _limits(self) -> None:
        return None

    def _hold_anchor(self) -> list[pymunk.Constraint]:
        spring = stable_spring(self, self._behind, self._anchor, self._far)
        self._bearers = [spring, *self._rail()]
        return self._bearers
