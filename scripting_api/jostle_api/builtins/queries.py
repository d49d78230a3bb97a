"""Rays and overlaps. They skip the calling script's own body, parts included.

Casts skip triggers, and overlaps include them, unless `triggers` says otherwise. `tag` and `layers`
narrow what can be found, and `ignore` takes a node or a list. A bare string as `opts` is a `tag`.
"""

from collections.abc import Iterable
from typing import TypedDict, Unpack

from jostle_api.declaration import builtin
from jostle_api.kinds import Direction, Layers, Nodes, NonNegative, Point
from jostle_api.protocol import Game
from jostle_api.values import Hit
from jostle_physics import queries
from jostle_physics.entity import Entity


class Only(TypedDict, total=False):
    caller: Entity | None
    tag: str | None
    layers: Layers | None
    ignore: Nodes | None
    triggers: bool | None


def _filter(game: Game, only: Only) -> queries.Filter:
    ignore: Iterable[Entity | None] = (*(only.get("ignore") or ()), *game.nodes.doomed.values())
    return queries.Filter(
        only.get("caller"),
        only.get("tag"),
        only.get("layers"),
        {entity for entity in ignore if entity is not None},
        only.get("triggers"),
    )


def _hit(found: queries.Hit) -> Hit:
    entity, part, point, normal, distance = found
    return Hit(entity.handle, part.handle, None, point, normal, distance)


@builtin("let ground = raycast(self, (0, -1), 20)")
def raycast(
    game: Game, point: Point, direction: Direction, max: NonNegative, **only: Unpack[Only]
) -> Hit | None:
    """The first hit within `max` metres, or nothing. From inside a collider, its distance is 0."""
    found = game.physics.queries.raycast(point, direction, max, _filter(game, only))
    return None if found is None else _hit(found)


@builtin('let foes = raycast_all(self, (1, 0), 50, "enemy")')
def raycast_all(
    game: Game, point: Point, direction: Direction, max: NonNegative, **only: Unpack[Only]
) -> list[Hit]:
    """The first hit on each body along a ray, nearest first."""
    found = game.physics.queries.raycast_all(point, direction, max, _filter(game, only))
    return [_hit(each) for each in found]


@builtin('let coin = overlap_sphere(self, 2, "coin")')
def overlap_sphere(
    game: Game, point: Point, radius: NonNegative, **only: Unpack[Only]
) -> Entity | None:
    """The nearest node that a sphere touches, or nothing."""
    return next(iter(overlap_sphere_all(game, point, radius, **only)), None)


@builtin("let near = overlap_sphere_all(self, 2)")
def overlap_sphere_all(
    game: Game, point: Point, radius: NonNegative, **only: Unpack[Only]
) -> list[Entity]:
    """The nodes that a sphere touches, nearest first."""
    return game.physics.queries.overlap_sphere(point, radius, _filter(game, only))
