"""The game's own bodies and shapes, as the back end reads and moves them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import pymunk

from jostle_physics import values
from jostle_physics.backends.chipmunk.idle_joints import IdleJoints
from jostle_physics.backends.chipmunk.records import BODY_TYPES, Fixture
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.geometry import Geometry, Hull, Polyline, Sphere
from jostle_physics.shared import Arrival
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import ALL_LAYERS, ColliderDef

TYPE_NAMES: Final = {number: name for name, number in BODY_TYPES.items()}


class Guest:
    def __init__(self, native: pymunk.Body | pymunk.Shape | None) -> None:
        self.native = native
        self.body = native if isinstance(native, pymunk.Body) else None
        self.fixtures: dict[Fixture, None] = {}
        self.layer, self.meets = 1, ALL_LAYERS
        self.frame: pymunk.Body | None = None  # holds the pose of one that is not a body
        self.mass, self.moment = 1.0, 0.0  # the game's, from when it was last dynamic
        self.is_locked = False  # whether a script has stopped it from turning
        self.inertia: object = None  # what `inertia_of` last gave
        # What left the space with it when its node was disabled.
        self.luggage: list[pymunk.Body | pymunk.Shape | pymunk.Constraint] = []

    def take_out(self, space: pymunk.Space) -> None:
        if self.body is not None:
            body = self.body
            body.activate()  # the engine keeps a sleeper's constraints aside
            joints = [each for each in body.constraints if each in space.constraints]
            self.luggage = [*joints, *(each for each in body.shapes if each.space is space)]
        if self.native is not None and self.native.space is space:
            self.luggage.append(self.native)
        with keeping_inertia(self.body):
            for each in self.luggage:
                # A `separate` callback of the game's may have removed it by now.
                if each in space.constraints or getattr(each, "space", None) is space:
                    space.remove(each)

    def put_back(self, space: pymunk.Space, joints: IdleJoints) -> None:
        luggage, self.luggage = self.luggage, []
        with keeping_inertia(self.body):
            for each in reversed(luggage):
                if isinstance(each, pymunk.Constraint):
                    joints.add(each)
                elif each.space is None:
                    space.add(each)


@contextmanager
def keeping_inertia(body: pymunk.Body | None) -> Iterator[None]:
    """The engine weighs a body anew whenever a shape with a density comes or goes."""
    if body is None or not has_mass(body):
        yield
        return
    before, position = inertia_of(body), body.position
    yield
    if inertia_of(body) != before:
        _, body.mass, body.moment, body.center_of_gravity = before
        body.position = position


def inertia_of(body: pymunk.Body) -> tuple[int, float, float, pymunk.Vec2d]:
    return body.body_type, body.mass, body.moment, body.center_of_gravity


def has_mass(body: pymunk.Body) -> bool:
    return body.body_type == pymunk.Body.DYNAMIC and 0 < body.mass < math.inf


def allow_new_type(body: pymunk.Body) -> None:
    """pymunk refuses a jointed body any change between static and kinematic."""
    if body.constraints:
        body.body_type = pymunk.Body.DYNAMIC


def inspect(native: object, space: pymunk.Space) -> Arrival:
    if not isinstance(native, pymunk.Body | pymunk.Shape):
        raise BadTypeError(f"it must be a pymunk body or shape, not {values.describe(native)}")
    if native.space is None:
        raise BadValueError("it is not in the space; add it first")
    if native.space is not space:
        raise BadValueError("it is in another space")
    if isinstance(native, pymunk.Shape):
        if native.body is None or native.body.body_type != pymunk.Body.STATIC:
            raise BadValueError("the shape is on a body that moves; adopt `shape.body` instead")
        center = native.body.local_to_world(native.center_of_gravity)
        return Arrival(Vec3(*center), ZERO, None, native.sensor)
    if native not in space.bodies:
        raise BadValueError("it is the space's static body; adopt its shapes one by one")
    fields: dict[str, object] = {
        "type": TYPE_NAMES[native.body_type],
        "velocity": Vec3(*native.velocity),
        "angular_velocity": Vec3(0.0, 0.0, native.angular_velocity),
    }
    if has_mass(native):
        fields["mass"] = native.mass
    elif native.body_type == pymunk.Body.DYNAMIC:
        raise BadValueError("the body has no mass; give it or its shapes one first")
    trigger = bool(native.shapes) and all(shape.sensor for shape in native.shapes)
    return Arrival(Vec3(*native.position), Vec3(0.0, 0.0, native.angle), fields, trigger)


def describe(shape: pymunk.Shape, guest: Guest) -> ColliderDef:
    geometry: Geometry
    position = ZERO
    if isinstance(shape, pymunk.Circle):
        geometry, position = Sphere(shape.radius), Vec3(*shape.offset)
    elif isinstance(shape, pymunk.Segment):
        geometry = Polyline((Vec3(*shape.a), Vec3(*shape.b)))
    else:
        assert isinstance(shape, pymunk.Poly)
        geometry = Hull(tuple(Vec3(*corner) for corner in shape.get_vertices()))
    return ColliderDef(
        geometry,
        position,
        friction=shape.friction,
        restitution=shape.elasticity,
        trigger=shape.sensor,
        layer=guest.layer,
        meets=guest.meets,
    )


def carry(shape: pymunk.Shape, frame: pymunk.Body, position: Vec3, angle: float) -> None:
    """Move a shape on its static body, as if it were on `frame` and that went to a new place."""
    body = shape.body
    assert body is not None

    def moved(point: pymunk.Vec2d) -> pymunk.Vec2d:
        local = frame.world_to_local(body.local_to_world(point))
        return body.world_to_local(local.rotated(angle) + position[:2])

    if isinstance(shape, pymunk.Circle):
        shape.unsafe_set_offset(moved(shape.offset))
    elif isinstance(shape, pymunk.Segment):
        shape.unsafe_set_endpoints(moved(shape.a), moved(shape.b))
    else:
        assert isinstance(shape, pymunk.Poly)
        shape.unsafe_set_vertices([moved(corner) for corner in shape.get_vertices()])
    if shape.space is not None:
        shape.space.reindex_shape(shape)
