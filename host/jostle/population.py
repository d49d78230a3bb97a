"""Brings nodes into the world, and takes them out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from jostle.departures import let_go
from jostle.node import Node
from jostle.recipes import Recipes
from jostle.scene import NodeSpec, SceneError
from jostle.scene.specs import walk
from jostle.scene_reload.placed import Placed, place
from jostle.scripts.attachments import Attachment
from jostle_api.runtime import InstanceSpec
from jostle_api.values import copy_data
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError, FieldError
from jostle_physics.simulation import Simulation
from jostle_physics.vectors import ZERO, Vec3, radians

if TYPE_CHECKING:
    from jostle.game import Game

# A behavior's `var` can spawn a node whose own `var` spawns, and each goes through Python.
_MAX_NESTED_SPAWNS = 20
_MOST_RETURNED = 64  # nodes whose numbers go on Lua's stack


def _is_one_piece(spec: NodeSpec) -> bool:
    return not spec.children or not any(each.components for each in walk(spec.children))


def create_entity(
    physics: Simulation, spec: NodeSpec, parent: Entity | None, at: Vec3 | None = None
) -> Entity:
    template = None
    if parent is None and spec.enabled and _is_one_piece(spec):
        template = physics.templates.match(spec.components, spec.scale, spec.layer)
    entity = physics.create(
        spec.name,
        parent=parent,
        position=spec.position if at is None else at,
        rotation=ZERO if spec.rotation is ZERO else radians(spec.rotation),
        scale=spec.scale,
        tags=spec.tags,
        enabled=spec.enabled,
        components=spec.components,
        template=template,
    )
    # The scene has checked it, and a reload may be about to add it to the world's.
    entity.chosen_layer = spec.layer
    return entity


class Population:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._nested = 0
        self.recipes = Recipes(game)
        self.placed: list[Placed] = []  # the nodes that the scene describes

    def spawn(
        self,
        prefab: str | Mapping[str, Any],
        point: Vec3 | None,
        overrides: Mapping[str, Any],
        parent: Entity | None,
    ) -> Entity:
        if parent is None and isinstance(prefab, str) and self._nested < _MAX_NESTED_SPAWNS:
            self._nested += 1
            try:
                entities = self.recipes.copy(prefab, point, overrides)
            finally:
                self._nested -= 1
            for entity in entities:
                self._game.events.tell_host("spawned", None, entity)
            if entities:
                return entities[0]
        return self.spawn_described(self.describe(prefab, overrides), point, parent)

    def describe(
        self, prefab: str | Mapping[str, Any], overrides: Mapping[str, Any] | None = None
    ) -> NodeSpec:
        try:
            return self._game.scene.describe(prefab, copy_data(overrides) if overrides else None)
        except SceneError as error:
            raise BadValueError(str(error)) from None

    def spawn_described(self, spec: NodeSpec, point: Vec3 | None, parent: Entity | None) -> Entity:
        game = self._game
        if parent is not None and parent.id in game.nodes.doomed:
            raise BadValueError(f"the parent, {parent.label}, was destroyed")
        if self._nested == _MAX_NESTED_SPAWNS:
            raise BadValueError(f"nodes spawn each other as they load, {self._nested} deep")
        if point is not None and parent is not None:
            point = parent.world_pose.local_point(point)
        self._nested += 1
        try:
            nodes = self.create([spec], parent, point)
        except SceneError as error:
            raise BadValueError(str(error)) from None
        finally:
            self._nested -= 1
        for node in nodes:
            game.events.tell_host("spawned", None, node._entity)
        return nodes[0]._entity

    def require_room(self, count: int) -> None:
        limit = self._game.limits.nodes
        if len(self._game.nodes.present) + count > limit:
            raise BadValueError(f"there would be more than {limit:,} nodes (limits: nodes)")

    def create(
        self, roots: Sequence[NodeSpec], parent: Entity | None = None, at: Vec3 | None = None
    ) -> list[Node]:
        """All of the nodes, with their scripts, or none. `at` replaces the roots' positions."""
        game = self._game
        self.require_room(sum(spec.count for spec in roots))
        made: dict[Node, NodeSpec] = {}
        try:
            pending = [(spec, parent, at) for spec in reversed(roots)]
            while pending:
                spec, above, position = pending.pop()
                node = self.create_one(spec, above, position)
                made[node] = spec
                pending += [(child, node._entity, None) for child in reversed(spec.children)]
            game.physics.activate()
        except BaseException as error:
            self.abandon(made)
            if isinstance(error, FieldError):
                at_fault = made[error.entity.handle] if isinstance(error.entity, Entity) else spec
                raise at_fault.origin.field_error(error) from None
            raise
        game.runtime.answers_changed()
        attachments = [
            [Attachment(node, each.file, each.behavior, each.params) for each in spec.scripts]
            for node, spec in made.items()
        ]
        if roots is game.scene.nodes:
            self.placed = place(roots, (node._entity for node in made))
            for placed, attached in zip(self.placed, attachments, strict=True):
                placed.attachments = attached
            game.view.take_settings({}, game.settings.camera)
        add = game.attachments.add
        self.introduce(made, [spec for each in attachments for one in each for spec in add(one)])
        return list(made)

    def abandon(self, made: Iterable[Node]) -> None:
        """Drop the nodes that the physics has yet to activate."""
        game = self._game
        game.physics.abandon()
        for node in made:
            game.nodes.unlist(node._entity)
            del game.nodes.present[node.id]

    def create_one(self, spec: NodeSpec, parent: Entity | None, at: Vec3 | None = None) -> Node:
        """A node without its children and scripts, for the physics to activate."""
        entity = create_entity(self._game.physics, spec, parent, at)
        node = entity.handle = Node._of(self._game, entity, spec.color)
        if spec.process == "always" or (parent is not None and parent.handle._always):
            node._always = True
        self._game.nodes.add(node)
        return node

    def introduce(self, made: Mapping[Node, NodeSpec], instances: Sequence[InstanceSpec]) -> None:
        """Tell the runtime of new nodes, and have it make their scripts."""
        data, disabled = list[object](), []
        for node, spec in made.items():
            if spec._data:
                data += (node, spec.data)
            if not node._entity.active:
                disabled.append(node)
        always = [node for node in made if node._always]
        if instances or data or disabled or always:
            self._game.runtime.attach(instances, data, disabled, always)

    def set_enabled(self, entity: Entity, enabled: bool) -> None:
        self._game.physics.set_enabled(entity, enabled)
        self.tell_activity(entity)

    def tell_activity(self, root: Entity) -> None:
        subtree = root.subtree()
        for active in (True, False):
            nodes = [each.handle for each in subtree if each.active == active]
            self._game.runtime.mark(nodes, "active", active)

    def destroy(self, entity: Entity) -> None:
        self._game.runtime.doom([each.handle for each in self.doom(entity.subtree())])

    def destroy_by_id(self, id: int) -> Sequence[int]:
        """For a script, which marks the node itself. Gives the ids of others to mark."""
        entity = self._game.nodes.present[id]._entity
        if not entity.children:
            self.doom((entity,))
            return ()
        others = [each for each in self.doom(entity.subtree()) if each is not entity]
        if len(others) > _MOST_RETURNED or not all(each.handle._in_lua for each in others):
            self._game.runtime.doom([each.handle for each in others])
            return ()
        return [each.id for each in others]

    def doom(self, subtree: Sequence[Entity]) -> list[Entity]:
        """Lua is not told. Returns those that were not doomed yet."""
        game = self._game
        nodes, newly = game.nodes, []
        if game.adopted:
            game.adopted.refuse_to_destroy(
                [each for each in subtree if each.id not in nodes.doomed]
            )
        for each in subtree:
            if each.id not in nodes.doomed:
                if each is game.view.followed:
                    game.view.set("follow", None)
                nodes.doomed[each.id] = each
                nodes.unlist(each)
                newly.append(each)
        game.runtime.answers_changed()
        return newly

    def remove_doomed(self) -> None:
        """Tell the destroyed nodes, which may destroy more, and then take them all out."""
        game, doomed = self._game, self._game.nodes.doomed
        if not doomed:
            return
        self._tell_doomed()
        entities, leaving = list(doomed.values()), [entity.handle for entity in doomed.values()]
        doomed.clear()
        game.runtime.depart(leaving)
        game.attachments.forget(leaving)
        game.physics.remove(*entities)
        present, is_heard = game.nodes.present, "destroyed" in game.events.listeners
        for entity in entities:
            if entity.adopted and game.adopted:
                game.adopted.dismiss(entity)
            del present[entity.id]
            if is_heard:
                game.events.tell_host("destroyed", None, entity)
        let_go(game, leaving)

    def _tell_doomed(self) -> None:
        game, doomed = self._game, self._game.nodes.doomed
        told = 0
        while told < len(doomed):
            latest = islice(reversed(doomed.values()), len(doomed) - told)
            newly = [entity.handle for entity in latest][::-1]
            told = len(doomed)
            if hearing := [node for node in newly if "on_destroy" in node._hooks]:
                game.runtime.destruction(hearing)
