"""Puts a body and its shapes in a space, and takes them out.

pymunk's own methods spend several times the engine's work on checks that cannot fail here. So the
engine is called directly, and pymunk's private lists are kept as it would keep them. That is tried
once on a trial body, and if the outcome differs, the public methods are used.
"""

import weakref
from collections.abc import Sequence
from functools import cache
from typing import Any, Final

import pymunk

_STILL: Final = (0.0, 0.0)


class Handling:
    def __init__(self, space: pymunk.Space) -> None:
        self._space: Any = space

    def add(
        self, body: pymunk.Body, shapes: Sequence[pymunk.Shape], x: float, y: float, angle: float
    ) -> None:
        body.angle = angle
        body.position = x, y
        self._space.add(body, *shapes)

    def remove(self, body: pymunk.Body, shapes: Sequence[pymunk.Shape]) -> None:
        """The body is left at rest, as a new one is."""
        self._space.remove(*shapes, body)
        body.velocity = body.force = _STILL
        body.angular_velocity = body.torque = 0.0
        # This drops the push out of an overlap that the solver has left for the next step.
        pymunk.Body.update_position(body, 0.0)


class DirectHandling(Handling):
    """Never during a step, nor for objects that a game may have touched."""

    def __init__(self, space: pymunk.Space) -> None:
        super().__init__(space)
        from pymunk._chipmunk import ffi, lib

        self._lib, self._reference = lib, weakref.ref(space)
        self._native, self._bodies, self._shapes = space._space, space._bodies, space._shapes
        self._kept = ffi.new("cpVect *")
        self._still = self._kept[0]

    def add(
        self, body: pymunk.Body, shapes: Sequence[pymunk.Shape], x: float, y: float, angle: float
    ) -> None:
        lib, own = self._lib, body.__dict__
        native = own["_body"]
        lib.cpBodySetAngle(native, angle)
        lib.cpBodySetPosition(native, (x, y))
        own["_space"], self._bodies[body] = self._reference, None
        lib.cpSpaceAddBody(self._native, native)
        for shape in shapes:
            own = shape.__dict__
            own["_space"], self._shapes[shape] = self._reference, None
            lib.cpSpaceAddShape(self._native, own["_shape"])

    def remove(self, body: pymunk.Body, shapes: Sequence[pymunk.Shape]) -> None:
        lib = self._lib
        for shape in shapes:
            own = shape.__dict__
            own["_space"] = None
            lib.cpSpaceRemoveShape(self._native, own["_shape"])
            del self._shapes[shape]
        own = body.__dict__
        native, own["_space"] = own["_body"], None
        lib.cpSpaceRemoveBody(self._native, native)
        del self._bodies[body]
        lib.cpBodySetVelocity(native, self._still)
        lib.cpBodySetForce(native, self._still)
        lib.cpBodySetAngularVelocity(native, 0.0)
        lib.cpBodySetTorque(native, 0.0)
        lib.cpBodyUpdatePosition(native, 0.0)


def _trial(kind: type[Handling]) -> list[object]:
    """All that pymunk shows of a body that comes, goes, and comes again."""
    space, body, seen = pymunk.Space(), pymunk.Body(2.0, 3.0), list[object]()
    shape, handling = pymunk.Circle(body, 1.0), kind(space)

    def look() -> None:
        space.step(0.5)
        hit = space.point_query_nearest((4.0, 5.0), 9.0, pymunk.ShapeFilter())
        seen.append((body.space is space, shape.space is space, hit and hit.distance))
        seen.append((len(space.bodies), len(space.shapes), body.position, body.angle))
        seen.append((body.velocity, body.angular_velocity, body.force, body.torque))

    for remove in (handling.remove, lambda *_: space.remove(shape, body)):
        handling.add(body, [shape], 4.0, 5.0, 0.25)
        body.velocity, body.angular_velocity = (1.0, 2.0), 3.0
        look()
        body.force, body.torque = (6.0, 7.0), 8.0
        remove(body, [shape])
        look()
    return seen


@cache
def best_handling() -> type[Handling]:
    """The quickest way that works with the installed pymunk."""
    try:
        works = _trial(DirectHandling) == _trial(Handling)
    except (ImportError, AttributeError, KeyError, TypeError, AssertionError):
        works = False
    return DirectHandling if works else Handling
