"""What a node's body stands on, and which way is up for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Never

from jostle.node_fields import NodeField, read_only
from jostle_physics import values
from jostle_physics.vectors import Vec3
from jostle_physics.walking import footing

if TYPE_CHECKING:
    from jostle.node import Node


def _footing(node: Node) -> footing.Footing:
    return footing.footing_of(node._game.physics, node._entity)


def _up(node: Node) -> Vec3:
    return footing.up_of(node._game.physics, node._entity)


def _resize(node: Node, height: float) -> None:
    footing.resize(node._game.physics, node._entity, values.positive(height))


def _up_part(axis: int) -> NodeField[float, Never]:
    return read_only("number", f"The {'xyz'[axis]} of `up`.", lambda node: _up(node)[axis])


class FootingFields:
    __slots__ = ()

    grounded = read_only(
        "bool",
        "Whether its body or character stands on something.",
        lambda node: _footing(node).ground is not None,
    )
    ground_normal = read_only(
        "vec?", "Of what it stands on, if anything.", lambda node: _footing(node).ground
    )
    wall_normal = read_only(
        "vec?", "Of a wall or a steep slope that it touches.", lambda node: _footing(node).wall
    )
    up = read_only("vec", "The world's up, or that of a gravity field that it is in.", _up)
    up_x, up_y, up_z = _up_part(0), _up_part(1), _up_part(2)
    height: NodeField[float | None, float] = NodeField(
        "number?",
        "Of its character or capsule collider. Writing it keeps the feet in place.",
        lambda node: footing.height_of(node._entity),
        _resize,
    )
