"""What the back end keeps for each body and collider."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pymunk

from jostle_physics.world import BodyDef, ColliderDef, ColliderId

if TYPE_CHECKING:
    from jostle_physics.backends.chipmunk.joints import Link
    from jostle_physics.backends.chipmunk.touches import Pair


class Solid:
    """A body."""

    __slots__ = ("body", "colliders", "definition", "links", "lock", "row", "weighed")

    def __init__(self, row: int, definition: BodyDef, body: pymunk.Body) -> None:
        self.row, self.definition, self.body = row, definition, body
        self.colliders: dict[Fixture, None] = {}
        self.links: dict[Link, None] = {}
        self.lock: pymunk.Constraint | None = None
        self.weighed = False  # whether a dynamic body's mass and moment suit its definition


class Fixture:
    """A collider: one engine shape, or several for a polyline."""

    __slots__ = ("definition", "id", "pairs", "shapes", "solid")

    def __init__(
        self, id: ColliderId, solid: Solid, definition: ColliderDef, shapes: list[pymunk.Shape]
    ) -> None:
        self.id, self.solid, self.definition, self.shapes = id, solid, definition, shapes
        self.pairs: dict[Pair, None] = {}

    @property
    def live_shapes(self) -> list[pymunk.Shape]:
        """The shapes that belong in the space."""
        return self.shapes if self.definition.enabled else []
