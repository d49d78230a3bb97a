"""A node's transform and motion. lua/node_motion.lua does the plain cases, to the same bits."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from jostle.node_fields import NodeField, read_only
from jostle_physics import values
from jostle_physics.errors import BadValueError
from jostle_physics.vectors import Vec3, VecLike

if TYPE_CHECKING:
    from jostle.node import Node

_DEGREES: Final = 180 / math.pi
_RADIANS: Final = math.pi / 180


def _with(vector: Vec3, axis: int, value: object) -> Vec3:
    parts = list(vector)
    parts[axis] = values.number(value)
    return Vec3(*parts)


def _pose_part(vector: str, axis: int, doc: str) -> NodeField[float, float]:
    return NodeField(
        "number",
        doc,
        lambda node: getattr(node._entity, vector)[axis],
        lambda node, value: setattr(
            node._entity, vector, _with(getattr(node._entity, vector), axis, value)
        ),
    )


def _position(doc: str, name: str = "position") -> NodeField[Vec3, VecLike]:
    return NodeField(
        "vec",
        doc,
        lambda node: getattr(node._entity, name),
        lambda node, value: setattr(node._entity, name, values.vector(value)),
    )


def _require_body(node: Node) -> None:
    if node._entity.body_entity is None:
        raise BadValueError("cannot be set, as it has no body")


def _set_velocity(node: Node, value: VecLike) -> None:
    _require_body(node)
    node._game.physics.motion.set_velocity(node._entity, values.vector(value))


def _set_spin(node: Node, value: VecLike | float) -> None:
    _require_body(node)
    node._game.physics.motion.set_angular_velocity(node._entity, values.rotation(value))


def _velocity_part(axis: int) -> NodeField[float, float]:
    return NodeField(
        "number",
        f"The {'xyz'[axis]} of `velocity`.",
        lambda node: node._entity.velocity[axis],
        lambda node, value: _set_velocity(node, _with(node._entity.velocity, axis, value)),
    )


class MotionFields:
    __slots__ = ()

    position = _position("Relative to the parent, in metres. Writing it keeps the velocity.")
    pos = _position("The same as `position`.")
    world_position = _position("In the world.", "world_position")
    x = _pose_part("position", 0, "The x of `position`.")
    y = _pose_part("position", 1, "The y of `position`.")
    z = _pose_part("position", 2, "The z of `position`.")
    rotation: NodeField[Vec3, VecLike | float] = NodeField(
        "vec",
        "Euler angles in degrees, relative to the parent. One number turns about Z.",
        lambda node: node._entity.rotation * _DEGREES,
        lambda node, value: setattr(node._entity, "rotation", values.rotation(value) * _RADIANS),
    )
    pitch = _pose_part("rotation", 0, "About X, in radians.")
    yaw = _pose_part("rotation", 1, "About Y, in radians.")
    roll = _pose_part("rotation", 2, "About Z, in radians: the angle of a 2D node.")
    scale: NodeField[Vec3, VecLike | float] = NodeField(
        "vec",
        "Relative to the parent. One number scales every axis.",
        lambda node: node._entity.scale,
        lambda node, value: setattr(node._entity, "scale", values.scale(value)),
    )
    velocity = NodeField(
        "vec",
        "Of the body that it moves with, in m/s; zero without one.",
        lambda node: node._entity.velocity,
        _set_velocity,
    )
    vx, vy, vz = _velocity_part(0), _velocity_part(1), _velocity_part(2)
    angular_velocity = NodeField(
        "vec",
        "In rad/s. One number is about Z.",
        lambda node: node._entity.angular_velocity,
        _set_spin,
    )
    asleep = read_only("bool", "Whether its body is asleep.", lambda node: node._entity.asleep)
