"""Keeps the world's bodies in line with the tree of entities."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final

from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.nesting import Nesting
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.state import STRIDE, PoseState, StateTable
from jostle_physics.vectors import ONE, ZERO
from jostle_physics.world import BodyDef, ColliderDef, Probe, World

if TYPE_CHECKING:
    from jostle_physics.component import Component
    from jostle_physics.templates import Template

LONE_COLLIDER: Final = BodyDef("static")


class Rig:
    """One body in the world: a node's body with its parts, or a lone collider."""

    __slots__ = ("attached", "definition", "entity", "row", "scale", "template")

    def __init__(self, entity: Entity) -> None:
        self.entity = entity
        self.row = entity.row
        self.definition: BodyDef | None = None  # None while it is out of the world
        self.scale = ONE  # the node's, in world space: a body's own frame has none
        # The components that have put something on the body, each with the mass that it adds.
        self.attached: dict[Component, float] = {}
        self.template: Template | None = None  # what made it, until anything about it is edited

    def is_all_of(self, subtree: Sequence[Entity]) -> bool:
        """Whether its node is the root, no other has a component, and no joint leads to any."""
        for entity in subtree:
            if entity.watchers or (entity.components and entity is not self.entity):
                return False
        return subtree[0] is self.entity

    def pose_of(self, part: Entity) -> Pose:
        """Where one of its nodes is in the body's frame."""
        base = self.entity._table.pose_type(ZERO, ZERO, self.scale)
        if part is self.entity:
            return base
        return part.pose_under(self.entity, IDENTITY if self.scale == ONE else base)

    def probe(self, shape: ColliderDef) -> Probe:
        """One of its colliders, where it is in the world."""
        frame = self.entity.world_pose._replace(scale=ONE)
        position, rotation, _ = frame.then(Pose(shape.position, shape.rotation))
        return Probe(shape.geometry, position, rotation)


def _coarse_to_fine(entities: Sequence[Entity]) -> Sequence[Entity]:
    """Every 4096th, then every 512th, and so on.

    An engine's search tree becomes a list if a row of tiles is added from end to end.
    """
    if len(entities) <= 64:
        return entities
    strides = (8**power for power in range(6, -1, -1))
    return list(dict.fromkeys(entity for stride in strides for entity in entities[::stride]))


def _enters_whole(rig: Rig) -> bool:
    """Whether its template is to put it in the world. A joint's target must be there sooner."""
    is_new = rig.template is not None and rig.definition is None
    return is_new and rig.is_all_of(rig.entity.subtree())


class Rigs:
    def __init__(self, world: World, table: StateTable) -> None:
        self._world = world
        self._table = table
        self._unweighed: dict[Rig, None] = {}
        self.on_weighed: list[Callable[[int], None]] = []  # told the row of a body that changed
        self.on_scenery_changed: list[Callable[[Rig], object]] = []
        self.nesting = Nesting(world, table)

    def scenery_changed(self, rig: Rig | None) -> None:
        """Tell the listeners that something about a rig may have changed, if it is static."""
        if self.on_scenery_changed and rig and rig.definition and rig.definition.type == "static":
            for listener in self.on_scenery_changed:
                listener(rig)

    def subtree_changed(self, root: Entity) -> None:
        """Something that a node's descendants inherit has changed, such as a tag."""
        for entity in root.subtree() if self.on_scenery_changed else ():
            self.scenery_changed(entity.rig)

    def track(self, entity: Entity) -> None:
        """Have writes to this node's pose, and its ancestors', reported from now on."""
        cells = self._table.cells
        for each in entity.lineage():
            if not cells[each.row * STRIDE + state.POSE]:
                cells[each.row * STRIDE + state.POSE] = PoseState.CLEAN
            elif each is not entity:
                return

    def classify(self, entities: Sequence[Entity]) -> None:
        """Work out whose body each node belongs to. Parents come first."""
        cells = self._table.cells
        for entity in entities:
            parent = entity.parent
            entity.active = entity.enabled and (parent is None or parent.active)
            if entity.mover is not None:
                body: Entity | None = entity
            else:
                body = None if parent is None else parent.body_entity
            entity.body_entity = body
            cells[entity.row * STRIDE + state.BODY_ROW] = -1 if body is None else body.row

    def rebuild(self, entities: Sequence[Entity]) -> None:
        """Follow a change to these classified nodes, which include all their descendants."""
        for entity in entities:
            self._assign_rig(entity)
        spread = _coarse_to_fine(entities)
        for entity in spread:
            rig = entity.rig
            if rig is not None and rig.entity is entity and not _enters_whole(rig):
                self.refresh(rig)
        for entity in spread:
            rig = entity.rig
            if rig is not None and rig.entity is entity and rig.template is not None:
                rig.template.enter(rig, entity.position, entity.rotation)
            elif entity.components or entity.watchers:
                self.track(entity)
                self._refresh_components(entity)
                self.scenery_changed(entity.rig)
        self.weigh()

    def _assign_rig(self, entity: Entity) -> None:
        has_shapes = "collider" in entity.components or entity.adopted
        owner = entity.body_entity or (entity if has_shapes else None)
        own = entity.rig if entity.rig is not None and entity.rig.entity is entity else None
        if owner is entity:
            entity.rig = own or Rig(entity)
            return
        if own is not None:
            self.withdraw(own)
        entity.rig = None if owner is None else owner.rig

    @staticmethod
    def _refresh_components(entity: Entity) -> None:
        for component in (*entity.components.values(), *entity.watchers):
            component._refresh()

    def refresh(self, rig: Rig) -> None:
        """Add, redefine or remove a rig's body, to match its node."""
        entity, rig.template = rig.entity, None
        body = entity.mover
        definition = LONE_COLLIDER if body is None else body._definition()
        if definition is None or not entity.active:
            self.withdraw(rig)
            return
        if rig.definition is None:
            position, rotation, rig.scale = entity.world_pose
            self._world.add_body(rig.row, definition, position, rotation)
        elif definition != rig.definition:
            self._world.change_body(rig.row, definition)
            if definition.type != rig.definition.type:
                self.subtree_changed(entity)
        rig.definition = definition
        self.scenery_changed(rig)
        self._unweighed[rig] = None
        if entity.parent is not None:
            self.nesting.follow(rig)

    def withdraw(self, rig: Rig) -> None:
        """Take a rig's body out of the world, with all that is on it."""
        rig.template = None
        if rig.definition is None:
            return
        self.scenery_changed(rig)
        for component in list(rig.attached):
            component._release()
        self._world.remove_body(rig.row)
        self.nesting.forget(rig)
        rig.definition = None
        self._table.cells[rig.row * STRIDE + state.INVERSE_MASS] = 0.0
        self._table.cells[rig.row * STRIDE + state.ASLEEP] = 0.0

    def reweigh(self, rig: Rig) -> None:
        """Note that a rig's colliders have changed."""
        self._unweighed[rig] = rig.template = None
        self.scenery_changed(rig)

    def weigh(self) -> None:
        """Finish a change, by working out the mass of each body that it touched."""
        for rig in self._unweighed:
            body = rig.entity.mover
            if rig.definition is not None and body is not None:
                body._weigh(rig)
                for listener in self.on_weighed:
                    listener(rig.row)
        self._unweighed.clear()

    def moved(self, root: Entity, *, at_once: bool) -> None:
        """Follow a write to a node's pose. Unless `at_once`, kinematic bodies glide."""
        cells = self._table.cells
        # Each node, its pose, and whether its place in its rig may have changed.
        walk = [(root, root.world_pose, True)]
        for entity, pose, shifted in walk:
            rig = entity.rig
            if rig is not None and rig.entity is entity:
                shifted = pose.scale != rig.scale
                rig.scale = pose.scale
                if rig.definition is not None:
                    glides = rig.definition.type == "kinematic" and not at_once
                    glides = glides and "character" not in entity.components
                    move = self._world.glide if glides else self._world.place
                    move(rig.row, pose.position, pose.rotation)
                    self.scenery_changed(rig)
            if shifted or rig is None:
                self._refresh_components(entity)
            for child in entity.children:
                if cells[child.row * STRIDE + state.POSE]:
                    walk.append((child, pose.then(child.local_pose), shifted))
