"""Questions about what is where, asked of nodes."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from jostle_physics import state
from jostle_physics.contacts import Owner
from jostle_physics.entity import Entity
from jostle_physics.layers import Layers
from jostle_physics.state import StateTable
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import Vec3
from jostle_physics.world import ALL_LAYERS, ColliderId, Probe, QueryFilter, RayHit, World

_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


class Filter(NamedTuple):
    """What a query may find."""

    caller: Entity | None = None  # its own body is skipped, parts included
    tag: str | None = None  # on the body or on the part
    layers: Iterable[str] | int | None = None  # names, or their bits
    ignore: Collection[Entity] = ()  # bodies, each with its parts, or single parts
    triggers: bool | None = None  # by default casts skip them and overlaps include them
    doomed: Collection[int] = ()  # the ids of more to ignore


ANYTHING: Final = Filter()


class Hit(NamedTuple):
    entity: Entity  # a body or a lone collider
    part: Entity  # the node whose collider was hit
    point: Vec3
    normal: Vec3
    distance: float


# Told of a ray's origin, its direction, how far it went and what it hit.
RayListener: TypeAlias = Callable[[Vec3, Vec3, float, Sequence[Hit]], None]


class Nearby(NamedTuple):
    entity: Entity
    offset: Vec3  # from the point to the body's centre of mass
    distance: float


class Queries:
    def __init__(
        self,
        world: World,
        table: StateTable,
        layers: Layers,
        owners: dict[ColliderId, Owner],
        by_row: dict[int, Entity],
        sync: Callable[[], None],
    ) -> None:
        self._world = world
        self._table = table
        self._layers = layers
        self._owners = owners
        self._by_row = by_row
        self._sync = sync
        self._listener: RayListener | None = None

    def listen(self, listener: RayListener | None) -> None:
        """Have every ray told to `listener` from now on, in place of any other."""
        self._listener = listener
        if native := self._world.native_rays:
            native.suspend(listener is not None)

    def _prepare(self, only: Filter, triggers_by_default: bool) -> QueryFilter:
        self._sync()
        caller, tag, layers, ignore, triggers, doomed = only
        rig = None if caller is None else caller.rig
        if layers is None:
            layers = ALL_LAYERS
        prepared = (
            layers if isinstance(layers, int) else self._layers.mask(layers),
            triggers_by_default if triggers is None else triggers,
            None if rig is None else rig.row,
            self._acceptor(tag, ignore, doomed) if ignore or doomed or tag is not None else None,
            False,
        )
        return _new_tuple(QueryFilter, prepared)

    def _acceptor(
        self, tag: str | None, ignore: Collection[Entity], doomed: Collection[int]
    ) -> Callable[[ColliderId], bool]:
        def accept(collider: ColliderId) -> bool:
            body, part, _ = self._owners[collider]
            if body.id in doomed or part.id in doomed:
                return False
            tagged = tag is None or tag in body.tags or tag in part.tags
            return tagged and body not in ignore and part not in ignore

        return accept

    def _hit(self, found: RayHit) -> Hit:
        collider, point, normal, distance = found
        body, part, _ = self._owners[collider]
        return _new_tuple(Hit, (body, part, point, normal, distance))

    def raycast(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = ANYTHING
    ) -> Hit | None:
        """The first hit. `direction` need not be a unit vector."""
        found = self._world.raycast(origin, direction, reach, self._prepare(only, False))
        hit = None if found is None else self._hit(found)
        if self._listener:
            self._listener(origin, direction, hit.distance if hit else reach, [hit] if hit else [])
        return hit

    def raycast_all(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = ANYTHING
    ) -> list[Hit]:
        """The first hit on each body, nearest first."""
        found = self._world.raycast_all(origin, direction, reach, self._prepare(only, False))
        firsts: dict[Entity, Hit] = {}
        for hit in sorted(map(self._hit, found), key=lambda hit: (hit.distance, hit.part.id)):
            firsts.setdefault(hit.entity, hit)
        if self._listener:
            self._listener(origin, direction, reach, list(firsts.values()))
        return list(firsts.values())

    def sweep(
        self, probe: Probe, direction: Vec3, reach: float, only: Filter = ANYTHING
    ) -> Hit | None:
        """The first hit of a moving shape. Its distance is how far the shape got."""
        found = self._world.sweep(probe, direction, reach, self._prepare(only, False))
        return None if found is None else self._hit(found)

    def overlap(self, probe: Probe, only: Filter = ANYTHING) -> list[Entity]:
        """The bodies and lone colliders that a shape touches, by their nearness to its centre."""
        prepared = self._prepare(only, True)
        touched = self._world.overlap(probe, 0.0, prepared)
        if not touched:
            return []
        colliders = {gap.collider for gap in touched}
        # Each has a known point, so a sphere that holds those measures them all.
        reach = max(probe.position.distance(gap.point) for gap in touched)
        near = prepared._replace(accept=colliders.__contains__)
        return self._ranked(
            probe.position, self._world.overlap_sphere(probe.position, 2 * reach + SMALLEST, near)
        )

    def overlap_sphere(self, center: Vec3, radius: float, only: Filter = ANYTHING) -> list[Entity]:
        """The bodies and lone colliders that a sphere touches, nearest surface first."""
        found = self._world.overlap_sphere(center, radius, self._prepare(only, True))
        return self._ranked(center, found)

    def _ranked(self, center: Vec3, found: list[tuple[ColliderId, float]]) -> list[Entity]:
        ranked = []
        for collider, gap in found:
            body = self._owners[collider].body
            tie_break = 0.0 if gap else center.distance(body.world_position)
            ranked.append((gap, tie_break, body.id, body.row))
        return list(dict.fromkeys(self._by_row[rank[-1]] for rank in sorted(ranked)))

    def bodies_near(
        self, point: Vec3, radius: float, layers: Iterable[str] | None = None
    ) -> list[Nearby]:
        """The dynamic bodies and characters centred within `radius`, nearest first."""
        mask = self._prepare(Filter(layers=layers), False).layers
        walking = np.flatnonzero(self._table.rows[: self._table.top, state.CHARACTER]).tolist()
        characters = [(row, self._by_row[row].mover._center() - point) for row in walking]
        found = [
            Nearby(self._by_row[row], offset, offset.length())
            for row, offset in (*self._world.bodies_near(point, radius), *characters)
            if self._layers.bits[self._by_row[row].layer] & mask
            and (row not in walking or offset.length() <= radius)
        ]
        return sorted(found, key=lambda near: (near.distance, near.entity.id))
