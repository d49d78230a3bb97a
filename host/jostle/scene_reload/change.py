"""One edit of the scene: staged so that scripts can be tried on it, then applied or undone."""

from __future__ import annotations

from collections import Counter
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from jostle.scene import Scene
from jostle.scene.errors import Place
from jostle.scene_reload.matching import match
from jostle.scene_reload.node_edits import Edit, component_edits, field_edits
from jostle.scene_reload.placed import Placed
from jostle.scene_reload.script_edits import ScriptEdits
from jostle.scene_reload.trial import try_scene
from jostle.scene_reload.world import edit_world
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldError, JostleError
from jostle_physics.settings import MAX_LAYERS

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.node import Node


class SceneChange:
    """Making one changes nothing. Any method but `apply` may raise `SceneError`."""

    def __init__(self, game: Game, scene: Scene) -> None:
        self._game, self.scene = game, scene
        self.scripts = ScriptEdits()
        self._placed = try_scene(scene, game)
        self._old_of = match(game.population.placed, self._placed)
        kept = set(self._old_of.values())
        gone = (each for each in game.population.placed if each not in kept)
        self.leaving = {node: each for each in gone if (node := each.living)}
        self._made: dict[Node, Placed] = {}
        self._words: dict[Placed, list[str]] = {}
        self._links: list[tuple[Placed, Edit]] = []
        if len({*game.settings.all_layers, *scene.world.layers}) > MAX_LAYERS:
            problem = f"makes more than {MAX_LAYERS} layers with the running game's; restart it"
            raise Place(scene.file).error("world.layers", problem)

    def origin_of(self, node: object) -> Place | None:
        """Where a node is written, if this edit has touched it."""
        return next((each.spec.origin for each in self._words if each.node is node), None)

    # Staging. Names mean what the new file says, and new nodes exist, but outside the physics.

    def stage(self, undo: ExitStack) -> None:
        game = self._game
        undo.callback(self._unmake, game.physics.checkpoint())
        self._hide_gone(undo)
        for new in self._placed:
            old = self._old_of.get(new)
            if old is None or old.node is None:
                self._make(new)
                continue
            new.node = old.node
            if (node := old.living) is None:
                continue
            if old.spec.name != new.spec.name:
                undo.callback(setattr, node, "name", node.name)
                node.name = new.spec.name
                self._note(new, f"renamed from '{old.spec.name}'")
            self._note(new, *self.scripts.compare(node, old, new))
        game.runtime.answers_changed()

    def _hide_gone(self, undo: ExitStack) -> None:
        game, gone = self._game, list(self.leaving)
        for node in gone:
            game.nodes.unlist(node._entity)
            undo.callback(game.nodes.enlist, node._entity)
        game.runtime.mark(gone, "doomed", True)
        undo.callback(game.runtime.mark, gone, "doomed", False)

    def _make(self, new: Placed) -> None:
        game, parent = self._game, new.parent and new.parent.living
        if new.parent is not None and parent is None:
            return
        if len(game.nodes.present) >= game.limits.nodes:
            problem = f"there would be more than {game.limits.nodes:,} nodes (limits: nodes)"
            raise new.spec.origin.error(None, problem)
        node = new.node = game.population.create_one(new.spec, parent._entity if parent else None)
        self._made[node] = new
        self.scripts.compare(node, None, new)
        self._words[new] = [] if parent in self._made else ["added"]

    def _unmake(self, checkpoint: tuple[int, int]) -> None:
        game = self._game
        game.runtime.depart(list(self._made))
        game.population.abandon(self._made)
        game.physics.return_to(checkpoint)
        game.runtime.answers_changed()

    def activate(self) -> None:
        """Put the new nodes into the physics: the last step that can fail."""
        physics = self._game.physics
        for node, new in self._made.items():
            # What these refer to may have yet to be edited, so they come in last.
            for kind, component in list(node._entity.components.items()):
                if any(component._values[name] is not None for name in component._references):
                    del node._entity.components[kind]
                    add = partial(physics.add_component, node._entity, kind, new.components[kind])
                    self._links.append((new, (f"{kind} added", add)))
        try:
            if self._made:
                physics.add_layers(self.scene.world.layers)  # the new nodes may be on them
                physics.activate()
        except FieldError as error:
            assert isinstance(error.entity, Entity)
            raise self._made[error.entity.handle].spec.origin.field_error(error) from None

    # Applying.

    def apply(self) -> list[str]:
        """Returns the notes."""
        game, old_scene = self._game, self._game.scene
        game.scene, game.population.placed = self.scene, self._placed
        game.population.introduce({node: new.spec for node, new in self._made.items()}, [])
        notes = list(edit_world(game.physics, old_scene.world, self.scene.world))
        if old_scene.world.camera != self.scene.world.camera:
            game.view.take_settings(old_scene.world.camera, self.scene.world.camera)
            notes.append("world.camera changed")
        if old_scene.input != self.scene.input:
            game.input.names = self.scene.input
            notes.append("input changed")
        notes += [
            f"prefab '{name}' changed for later spawns"
            for name in self.scene.prefabs_edited_since(old_scene)
        ]
        self._edit_nodes()
        for new, words in self._words.items():
            notes += [f"node '{new.spec.name}': {'; '.join(words)}"] if words else []
        notes += self._remove_gone()
        game.runtime.answers_changed()
        file = self.scene.file or "the scene"
        return [
            f"{file}: {note}" + (f" ({count:,} nodes)" if count > 1 else "")
            for note, count in Counter(notes).items()
        ]

    def _edit_nodes(self) -> None:
        edits: list[tuple[Placed, Edit]] = []
        for new in self._placed:
            old = self._old_of.get(new)
            if old is None or (node := old.living) is None:
                continue
            is_moved = old.parent is not (new.parent and self._old_of.get(new.parent, new.parent))
            if is_moved and new.parent is not None and new.parent.living is None:
                self._note(new, "not moved, as the game has destroyed its new parent")
                is_moved = False
            edits += [(new, edit) for edit in field_edits(node, old, new, is_moved)]
            edits += [(new, edit) for edit in component_edits(node, old, new)]
        # One edit may need a later one, as a body's mass of 0 needs its part's.
        refused = [edit for edit in edits + self._links if self._attempt(*edit)]
        for new, edit in refused:
            if problem := self._attempt(new, edit):
                self._note(new, f"'{edit[0]}' was left out: {problem}")

    def _attempt(self, new: Placed, edit: Edit) -> JostleError | None:
        """The file is sound, so only what the game has done can stand in an edit's way."""
        words, write = edit
        try:
            write()
        except JostleError as error:
            return error
        if new.node not in self._made:
            self._note(new, words)
        return None

    def _remove_gone(self) -> list[str]:
        game, gone = self._game, self.leaving
        for new in self._placed:
            # The game may have put a node that stays under one that goes.
            node = new.living
            if node and any(each.handle in gone for each in node._entity.lineage()):
                node.parent = None
        for node in gone:
            game.nodes.enlist(node._entity)
        for node in gone:
            node.destroy()
        return [
            f"node '{old.spec.name}': removed"
            for old in gone.values()
            if old.parent is None or old.parent.node not in gone
        ]

    def _note(self, new: Placed, *words: str) -> None:
        if words:
            self._words.setdefault(new, []).extend(words)
