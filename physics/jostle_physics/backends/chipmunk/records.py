"""What the back end keeps for each body, collider and touching pair."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import pymunk

from jostle_physics.world import BodyDef, ColliderDef, ColliderId

if TYPE_CHECKING:
    from jostle_physics.backends.chipmunk.joints import Link
    from jostle_physics.backends.chipmunk.seams import Seams

BODY_TYPES: Final = {
    "dynamic": pymunk.Body.DYNAMIC,
    "kinematic": pymunk.Body.KINEMATIC,
    "static": pymunk.Body.STATIC,
}
# Each body's shapes have a group: this plus its row, which is clear of any that a game would pick.
FIRST_GROUP: Final = 0x4A000000
NOBODY: Final = frozenset[int]()


class Solid:
    """A body."""

    __slots__ = (
        "address",
        "body",
        "colliders",
        "definition",
        "ghost",
        "ignored",
        "links",
        "lock",
        "moment",
        "row",
        "weighed",
    )

    def __init__(self, row: int, definition: BodyDef, body: pymunk.Body) -> None:
        self.row, self.definition, self.body = row, definition, body
        self.address = 0  # of the engine's struct, once it has been needed
        self.colliders: dict[Fixture, None] = {}
        self.links: dict[Link, None] = {}
        self.moment = 0.0  # of a dynamic body, even while its rotation is locked
        self.ignored: frozenset[int] = NOBODY  # the rows of bodies that it passes through
        self.lock: pymunk.Constraint | None = None
        self.ghost: pymunk.Shape | None = None  # see `keep_a_shape`
        self.weighed = False  # whether a dynamic body's mass and moment suit its definition


class Fixture:
    """A collider: one engine shape, or several for a polyline or a concave shape."""

    __slots__ = ("definition", "id", "pairs", "seams", "shapes", "solid")

    def __init__(
        self, id: ColliderId, solid: Solid, definition: ColliderDef, shapes: list[pymunk.Shape]
    ) -> None:
        self.id, self.solid, self.definition, self.shapes = id, solid, definition, shapes
        self.pairs: dict[Pair, None] = {}
        self.seams: Seams | None = None

    @property
    def live_shapes(self) -> list[pymunk.Shape]:
        """The shapes that belong in the space."""
        return self.shapes if self.definition.enabled else []


class Pair:
    """Two colliders that touch, or did in this tick."""

    __slots__ = ("first", "key", "second", "shapes", "solid")

    def __init__(self, first: Fixture, second: Fixture) -> None:
        self.first, self.second = first, second
        self.key = (first.id, second.id)
        self.solid = not (first.definition.trigger or second.definition.trigger)
        # The pairs of shapes that touch, each with whether the engine is watching it.
        self.shapes: dict[tuple[pymunk.Shape, pymunk.Shape], bool] = {}
