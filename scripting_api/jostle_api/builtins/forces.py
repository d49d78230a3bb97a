"""Forces and velocities. Given a part, each acts on the body that it belongs to."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import Angle, BodyNode, Layers, Point, component, plain
from jostle_api.protocol import Game
from jostle_physics import values
from jostle_physics.components.body import Body
from jostle_physics.entity import Entity
from jostle_physics.queries import Filter, Nearby
from jostle_physics.settings import parse_gravity
from jostle_physics.state import INVERSE_MASS, STRIDE
from jostle_physics.vectors import Vec3

Gravity = Annotated[Vec3 | str, plain("vec|string", parse_gravity, loose=True)]


@builtin("apply_impulse(self, (0, 5))", aliases=["impulse"])
def apply_impulse(game: Game, node: BodyNode, v: Vec3, at: Point | None = None) -> None:
    """Change a body's momentum at once, by `v` N·s. Off its centre of mass, it also spins."""
    game.physics.motion.apply_impulse(node, v, at)


@builtin("apply_force(self, (0, 20))", aliases=["push"])
def apply_force(game: Game, node: BodyNode, v: Vec3, at: Point | None = None) -> None:
    """Push a body with `v` newtons for this tick."""
    game.physics.motion.apply_force(node, v, at)


@builtin("apply_torque(self, 3)", aliases=["torque"])
def apply_torque(game: Game, node: BodyNode, v: Angle) -> None:
    """Twist a body with `v` N·m for this tick. One number is about Z."""
    game.physics.motion.apply_torque(node, v)


@builtin("apply_torque_impulse(self, 0.5)")
def apply_torque_impulse(game: Game, node: BodyNode, v: Angle) -> None:
    """Change a body's angular momentum at once, by `v` N·m·s. One number is about Z."""
    game.physics.motion.apply_torque_impulse(node, v)


@builtin("log velocity(self).y", only_reads=True)
def velocity(node: BodyNode) -> Vec3:
    """A body's velocity in m/s. It shows an impulse at once."""
    return node.velocity


@builtin("set_velocity(self, (2, 0))")
def set_velocity(game: Game, node: BodyNode, v: Vec3) -> None:
    """Set a body's velocity, along the axes on which it can move."""
    game.physics.motion.set_velocity(node, v)


@builtin("set_angular_velocity(self, pi)")
def set_angular_velocity(game: Game, node: BodyNode, v: Angle) -> None:
    """Set a body's spin in rad/s. One number is about Z."""
    game.physics.motion.set_angular_velocity(node, v)


@builtin("set_gravity_scale(self, 0.5)")
def set_gravity_scale(node: BodyNode, scale: float) -> None:
    """Set how many times the world's gravity a body feels."""
    (node.body_entity or node).mover.gravity_scale = scale


@builtin("teleport(self, (0, 10))")
def teleport(game: Game, node: Entity, point: Point) -> None:
    """Put a node at a world point at once, whatever its type of body. It keeps its velocity."""
    game.physics.teleport(node, point)


@builtin("wake(self)")
def wake(game: Game, node: BodyNode) -> None:
    """Wake a sleeping body."""
    game.physics.motion.wake(node)


@builtin("sleep(self)")
def sleep(game: Game, node: BodyNode) -> None:
    """Put a body to sleep until something disturbs it."""
    game.physics.motion.sleep(node)


@builtin("clear_forces(self)")
def clear_forces(game: Game, node: BodyNode) -> None:
    """Drop the forces and torques that were applied to a body in this tick."""
    game.physics.motion.clear_forces(node)


@builtin("log gravity()", only_reads=True)
def gravity(game: Game) -> Vec3:
    """The world's gravity in m/s²."""
    return game.physics.gravity


@builtin("set_gravity((0, -1.62))")
def set_gravity(game: Game, v: Gravity) -> None:
    """Set the world's gravity, as a vector or by a name such as "moon"."""
    game.physics.gravity = game.settings.gravity_vector(v)


@builtin("explode(self, 5, 300)")
def explode(
    game: Game,
    point: Point,
    radius: Annotated[float, plain("number", values.positive)],
    strength: float,
    *,
    ignore_mass: bool = False,
    occlusion: bool = False,
    layers: Layers | None = None,
) -> list[Entity]:
    """Throw the bodies and characters within `radius` outward, and return them, nearest first.

    Each gets an impulse of `strength × (1 - d / radius)`, where d is the distance to its centre of
    mass; at d = 0 it goes straight up. With `ignore_mass`, that is a change of speed instead. With
    `occlusion`, static and kinematic colliders shield what is behind them.
    """
    physics = game.physics
    caught = [
        near
        for near in physics.queries.bodies_near(point, radius, layers)
        if near.entity.id not in game.nodes.doomed
        and not (occlusion and _is_shielded(game, point, near))
    ]
    for body, offset, distance in caught:
        size = strength * (1 - distance / radius)
        if ignore_mass:
            size /= physics.table.cells[body.row * STRIDE + INVERSE_MASS]
        outward = offset.normalized() if distance > values.SMALLEST else physics.up
        physics.motion.apply_impulse(body, outward * size)
    return [near.entity for near in caught]


def _is_shielded(game: Game, point: Vec3, near: Nearby) -> bool:
    if near.distance <= values.SMALLEST:
        return False
    only = Filter(ignore=(near.entity, *game.nodes.doomed.values()))
    hits = game.physics.queries.raycast_all(point, near.offset, near.distance, only)
    # A blast that starts inside a collider, such as the bomb's own, is not held in by it.
    return any(hit.distance > 0 and not _is_dynamic(hit.entity) for hit in hits)


def _is_dynamic(entity: Entity) -> bool:
    if "character" in entity.components:
        return True
    return "body" in entity.components and component(entity, Body).type == "dynamic"
