"""Physics' view of a node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from jostle_physics import state
from jostle_physics.errors import RemovedError
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import ZERO, Vec3

if TYPE_CHECKING:
    from jostle_physics.component import Component
    from jostle_physics.rigs import Rig
    from jostle_physics.templates import Template
    from jostle_physics.world import ColliderId


class Entity:
    """A row of the state table, a place in the tree, and components.

    The host may write `name`, `tags`, `handle` and the pose. Everything else changes through the
    `Simulation`. Rotations here are in radians, and values are taken as checked.
    """

    __slots__ = (
        "_table",
        "active",
        "adopted",
        "alive",
        "body_entity",
        "children",
        "chosen_layer",
        "components",
        "enabled",
        "handle",
        "id",
        "name",
        "parent",
        "rig",
        "row",
        "sketch",
        "tags",
        "watchers",
    )

    def __init__(self, table: StateTable, id: int, name: str, tags: list[str]) -> None:
        self._table = table
        self.row = table.take_row()
        self.id, self.name, self.tags = id, name, tags
        self.handle: Any = None  # what a field that names this node reads as
        self.alive = True  # until it is removed
        self.enabled = True
        self.adopted = False  # its body or shapes are the game's own
        self.active = False  # activated, and enabled along with all its ancestors
        self.chosen_layer: str | None = None
        self.parent: Entity | None = None
        self.children: dict[Entity, None] = {}  # an ordered set
        self.components: dict[str, Component] = {}
        self.body_entity: Entity | None = None  # itself or the nearest ancestor, with a body
        self.rig: Rig | None = None
        # A template and a collider, while its components and its rig have yet to be asked for.
        self.sketch: tuple[Template, ColliderId] | None = None
        self.watchers: dict[Component, None] = {}  # other nodes' components that refer to it

    def __repr__(self) -> str:
        return f"<Entity {self.id} {self.name!r}>"

    @property
    def label(self) -> str:
        """How a message names it."""
        return f"node '{self.name}'" if self.name else f"node {self.id}"

    @property
    def layer(self) -> str:
        if self.chosen_layer is not None:
            return self.chosen_layer
        collider: Any = self.components.get("collider")
        if collider is None:
            return "static" if self.adopted and self.body_entity is None else "default"
        if collider._values["trigger"]:
            return "trigger"
        return "static" if self.body_entity is None else "default"

    @property
    def mover(self) -> Any:
        """The component that makes it a body of its own, if any. A character overrules a body."""
        return self.components.get("character") or self.components.get("body")

    def place_under(self, parent: Entity | None) -> None:
        """Change the tree alone."""
        if self.parent is not None:
            del self.parent.children[self]
        self.parent = parent
        self._table.cells[self.row * STRIDE + state.PARENT_ROW] = parent.row if parent else -1
        if parent is not None:
            parent.children[self] = None
            self._table.entangle(parent.row)

    def subtree(self) -> list[Entity]:
        """Itself and its descendants, parents first."""
        found = [self]
        for entity in found:
            found.extend(entity.children)
        return found

    def lineage(self) -> Iterator[Entity]:
        """Itself, then its ancestors from the nearest."""
        entity: Entity | None = self
        while entity is not None:
            yield entity
            entity = entity.parent

    def live_row(self) -> int:
        """Its row, which is another node's or nobody's once it is removed."""
        if not self.alive:
            raise RemovedError(f"{self.label} has been destroyed")
        return self.row

    def _move(self, column: int, vector: Vec3) -> None:
        self._table.set_vector(self.live_row(), column, vector)
        self._table.queue_move(self.row)

    @property
    def position(self) -> Vec3:
        return self._table.vector(self.live_row(), state.X)

    @position.setter
    def position(self, position: Vec3) -> None:
        self._move(state.X, position)

    @property
    def rotation(self) -> Vec3:
        return self._table.vector(self.live_row(), state.PITCH)

    @rotation.setter
    def rotation(self, rotation: Vec3) -> None:
        self._move(state.PITCH, rotation)

    @property
    def scale(self) -> Vec3:
        return self._table.vector(self.live_row(), state.SCALE_X)

    @scale.setter
    def scale(self, scale: Vec3) -> None:
        self._move(state.SCALE_X, scale)

    @property
    def local_pose(self) -> Pose:
        row, vector = self.live_row(), self._table.vector
        return self._table.pose_type(
            vector(row, state.X), vector(row, state.PITCH), vector(row, state.SCALE_X)
        )

    def pose_under(self, ancestor: Entity | None, base: Pose) -> Pose:
        """Its pose if `ancestor` (or the world) were at `base`."""
        line = []
        for entity in self.lineage():
            if entity is ancestor:
                break
            line.append(entity)
        for entity in reversed(line):
            base = entity.local_pose if base is IDENTITY else base.then(entity.local_pose)
        return base

    @property
    def world_pose(self) -> Pose:
        return self.local_pose if self.parent is None else self.pose_under(None, IDENTITY)

    @property
    def world_position(self) -> Vec3:
        return self.position if self.parent is None else self.world_pose.position

    @world_position.setter
    def world_position(self, point: Vec3) -> None:
        self.position = self.in_parent(point)

    def in_parent(self, point: Vec3) -> Vec3:
        """The `position` that would put it at a world point."""
        return point if self.parent is None else self.parent.world_pose.local_point(point)

    def turn_to(self, pose: Pose) -> None:
        """Take the rotation of a pose in world space."""
        local = pose if self.parent is None else self.parent.world_pose.local_pose(pose)
        self.rotation = local.rotation

    def _of_body(self, column: int) -> Vec3:
        self.live_row()
        body = self.body_entity
        return ZERO if body is None else self._table.vector(body.row, column)

    @property
    def velocity(self) -> Vec3:
        """Of the body that it moves with; zero without one."""
        return self._of_body(state.VX)

    @property
    def angular_velocity(self) -> Vec3:
        return self._of_body(state.WX)

    @property
    def asleep(self) -> bool:
        self.live_row()
        if self.body_entity is None:
            return False
        at, cells = self.body_entity.row * STRIDE, self._table.cells
        return bool(cells[at + state.ASLEEP]) and not cells[at + state.PUSHED]
