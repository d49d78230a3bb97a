"""Finding, making and measuring nodes."""

import math
from collections.abc import Mapping
from typing import Any

from jostle_api.declaration import builtin
from jostle_api.kinds import NodeOrGone, NonNegative, Point, Unchecked
from jostle_api.protocol import Game
from jostle_physics.entity import Entity
from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3, rotate


@builtin('let door = find("door")', steady=True, only_reads=True)
def find(game: Game, name: str) -> Entity | None:
    """The first node with a name, or nothing."""
    return next(iter(game.nodes.named(name)), None)


@builtin('let crates = find_all("crate")', only_reads=True)
def find_all(game: Game, name: str) -> list[Entity]:
    """Every node with a name, oldest first."""
    return list(game.nodes.named(name))


@builtin('let foes = find_tagged("enemy")', only_reads=True)
def find_tagged(game: Game, tag: str) -> list[Entity]:
    """Every node with a tag, oldest first."""
    return list(game.nodes.tagged(tag))


@builtin('let foe = nearest("enemy", 10)', only_reads=True)
def nearest(
    game: Game, tag: str, radius: NonNegative | None = None, *, caller: Entity | None
) -> Entity | None:
    """The nearest other enabled node with a tag, or nothing. Python measures from the origin."""
    here = ZERO if caller is None else caller.world_position
    best, least = None, math.inf if radius is None else math.nextafter(radius, math.inf)
    for entity in game.nodes.tagged(tag):
        if entity is not caller and entity.active:
            gap = math.dist(here, entity.world_position)
            if gap < least:
                best, least = entity, gap
    return best


@builtin('log count("enemy")', steady=True, only_reads=True)
def count(game: Game, tag: str) -> int:
    """How many nodes have a tag."""
    return len(game.nodes.tagged(tag))


@builtin('log exists(find("boss"))', only_reads=True)
def exists(game: Game, node: Unchecked = None) -> bool:
    """Whether this is a node that has not been destroyed. Nothing is not."""
    return game.nodes.exists(node)


@builtin('let crate = spawn("crate", (0, 5), {name: "loot"})')
def spawn(
    game: Game,
    prefab: str | Mapping[str, Any],
    point: Point | None = None,
    *,
    parent: Entity | None = None,
    **overrides: Any,
) -> Entity:
    """Make a node from a prefab's name or from a description, at a world point.

    `opts` overrides the node's fields, as in a scene. Its scripts start in the next tick, or sooner
    if something touches it.
    """
    game.physics.refuse_in_mid_step("spawn")
    return game.population.spawn(prefab, point, overrides, parent)


@builtin("destroy(self)")
def destroy(game: Game, node: NodeOrGone) -> None:
    """Destroy a node with its children. It stops existing at once, and leaves as the tick ends."""
    if node is not None:
        game.population.destroy(node)


@builtin("log distance(self, (3, 4))", only_reads=True)
def distance(a: Point, b: Point) -> float:
    """The distance between two points or nodes."""
    return _length(b - a)


@builtin("let way = direction(self, (3, 4))", only_reads=True)
def direction(a: Point, b: Point) -> Vec3:
    """The unit vector from `a` to `b`, or zero if they are at one place."""
    return (b - a) / (_length(b - a) or 1.0)


def _length(v: Vec3) -> float:
    """To the bit as scripts work it out, which `Vec3.length` is not."""
    return math.sqrt(v.dot(v))


@builtin("apply_force(self, forward(self) * 10)", only_reads=True)
def forward(game: Game, node: Entity) -> Vec3:
    """The way that a node faces, as a unit vector in the world: its local +X in 2D, -Z in 3D."""
    return rotate(UNIT_X if game.settings.dimensions == 2 else -UNIT_Z, node.world_pose.rotation)


@builtin("apply_force(self, right(self) * 10)", only_reads=True)
def right(node: Entity) -> Vec3:
    """A node's local +X, as a unit vector in the world."""
    return rotate(UNIT_X, node.world_pose.rotation)


@builtin("apply_force(self, up(self) * 10)", only_reads=True)
def up(node: Entity) -> Vec3:
    """A node's local +Y, as a unit vector in the world."""
    return rotate(UNIT_Y, node.world_pose.rotation)
