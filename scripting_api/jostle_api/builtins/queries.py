"""Rays, sweeps and overlaps. They skip the calling script's own body, parts included.

Casts skip triggers, and overlaps include them, unless `triggers` says otherwise. `tag` and `layers`
narrow what can be found, and `ignore` takes a node or a list. A bare string as `opts` is a `tag`.
"""

import math
from collections.abc import Mapping
from typing import Annotated, TypedDict, Unpack

from jostle_api.declaration import builtin
from jostle_api.kinds import Direction, Kind, Layers, Nodes, NonNegative, Point, kind_of, plain
from jostle_api.protocol import Game
from jostle_api.values import Handle, Hit, Opaque
from jostle_physics import queries, values
from jostle_physics.components.character import Character
from jostle_physics.components.collider import Collider
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError, FieldError
from jostle_physics.geometry import Box, Sphere
from jostle_physics.probes import described_probe, probe_of
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import Probe


def _shape(game: Game, value: object) -> tuple[Probe, Entity | None]:
    """A shape about the origin, and the node that it was taken from."""
    if isinstance(value, Mapping):
        try:
            return described_probe(game.physics, value), None
        except FieldError as error:
            raise BadValueError(f"is wrong: {error}") from None
    if isinstance(value, Opaque) and "source" in vars(value):
        node, section = vars(value)["source"]
        value = game.nodes.resolve(node).components.get(section)
    if isinstance(value, Collider | Character):
        value._require_alive()
        return probe_of(value), value._entity
    if not isinstance(value, Handle | str | int):
        problem = f"must be a collider, a map of its fields or a node, not {values.describe(value)}"
        raise BadTypeError(problem)
    entity = game.nodes.resolve(value)
    own = entity.components.get("character") or entity.components.get("collider")
    if own is None:
        raise BadValueError(f"must have a collider, and '{entity.name}' has none")
    return _shape(game, own)


def _end(game: Game, value: object) -> tuple[Vec3, Entity | None]:
    """A point, and the node that it was given as."""
    point = kind_of(Point).convert(game, value)
    return point, game.nodes.resolve(value) if isinstance(value, Handle | str | int) else None


def _extents(value: object) -> Vec3:
    return values.size(values.vector(value))


Shape = Annotated[tuple[Probe, Entity | None], Kind("any", _shape)]
End = Annotated[tuple[Vec3, Entity | None], Kind("point", _end, loose=True)]
Size = Annotated[Vec3, plain("vec", _extents, loose=True)]


class Only(TypedDict, total=False):
    caller: Entity | None
    tag: str | None
    layers: Layers | None
    ignore: Nodes | None
    triggers: bool | None


def _filter(game: Game, only: Only, *own: Entity | None) -> queries.Filter:
    """`own` are nodes whose bodies the query is about, and so never finds."""
    ignore = {each.body_entity or each for each in own if each} if own else set()
    ignore.update(filter(None, only.get("ignore") or ()))
    return queries.Filter(
        only.get("caller"),
        only.get("tag"),
        only.get("layers"),
        ignore,
        only.get("triggers"),
        game.nodes.doomed,
    )


def _hit(found: queries.Hit) -> Hit:
    entity, part, point, normal, distance = found
    return Hit(entity.handle, part.handle, None, point, normal, distance)


@builtin("let ground = raycast(self, (0, -1), 20)", only_reads=True)
def raycast(
    game: Game, point: Point, direction: Direction, max: NonNegative, **only: Unpack[Only]
) -> Hit | None:
    """The first hit within `max` metres, or nothing. From inside a collider, its distance is 0."""
    found = game.physics.queries.raycast(point, direction, max, _filter(game, only))
    return None if found is None else _hit(found)


@builtin('let foes = raycast_all(self, (1, 0), 50, "enemy")', only_reads=True)
def raycast_all(
    game: Game, point: Point, direction: Direction, max: NonNegative, **only: Unpack[Only]
) -> list[Hit]:
    """The first hit on each body along a ray, nearest first."""
    found = game.physics.queries.raycast_all(point, direction, max, _filter(game, only))
    return [_hit(each) for each in found]


@builtin("let bump = spherecast(self, 0.5, (1, 0), 10)", only_reads=True)
def spherecast(
    game: Game,
    point: Point,
    radius: NonNegative,
    direction: Direction,
    max: NonNegative,
    **only: Unpack[Only],
) -> Hit | None:
    """The first hit of a moving sphere, or nothing. `distance` is how far its centre got."""
    if not radius:
        return raycast(game, point, direction, max, **only)
    return shapecast(game, (Probe(Sphere(radius), ZERO), None), point, direction, max, **only)


@builtin("let landing = shapecast({size: (1, 2)}, self, (0, -1), 10)", only_reads=True)
def shapecast(
    game: Game,
    collider: Shape,
    point: Point,
    direction: Direction,
    max: NonNegative,
    **only: Unpack[Only],
) -> Hit | None:
    """The first hit of a moving shape, or nothing.

    `collider` is a map of a collider's fields, or else a collider, a character or a node with
    either, which is cast as it is turned and scaled now and does not hit its own body.
    """
    probe, own = collider
    probe = probe._replace(position=point + probe.position)
    found = game.physics.queries.sweep(probe, direction, max, _filter(game, only, own))
    return None if found is None else _hit(found)


@builtin("let clear = line_of_sight(self, (10, 2))", only_reads=True)
def line_of_sight(game: Game, a: End, b: End, **only: Unpack[Only]) -> bool:
    """Whether nothing solid lies between two points. A node given as either is not in the way."""
    (start, seer), (end, seen) = a, b
    wanted, way = _filter(game, only, seer, seen), end - start
    if game.settings.dimensions == 2:
        way = Vec3(way.x, way.y, 0.0)
    reach = math.sqrt(way.dot(way))  # as lua/rays.lua rounds it
    found = game.physics.queries.raycast(start, way, reach, wanted) if reach else None
    # A point on a surface, such as a hit's, can be seen.
    return found is None or found.distance >= reach * (1 - 1e-6)


@builtin('let coin = overlap_sphere(self, 2, "coin")', only_reads=True)
def overlap_sphere(
    game: Game, point: Point, radius: NonNegative, **only: Unpack[Only]
) -> Entity | None:
    """The nearest node that a sphere touches, or nothing."""
    return next(iter(overlap_sphere_all(game, point, radius, **only)), None)


@builtin("let near = overlap_sphere_all(self, 2)", only_reads=True)
def overlap_sphere_all(
    game: Game, point: Point, radius: NonNegative, **only: Unpack[Only]
) -> list[Entity]:
    """The nodes that a sphere touches, nearest first."""
    return game.physics.queries.overlap_sphere(point, radius, _filter(game, only))


@builtin('let foe = overlap_box(self, (4, 2), "enemy")', only_reads=True)
def overlap_box(game: Game, point: Point, size: Size, **only: Unpack[Only]) -> Entity | None:
    """The nearest node that a box of these full extents touches, or nothing."""
    return next(iter(overlap_box_all(game, point, size, **only)), None)


@builtin("let inside = overlap_box_all(self, (4, 2))", only_reads=True)
def overlap_box_all(game: Game, point: Point, size: Size, **only: Unpack[Only]) -> list[Entity]:
    """The nodes that a box touches, nearest to its centre first."""
    return game.physics.queries.overlap(Probe(Box(size), point), _filter(game, only))
