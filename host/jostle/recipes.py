"""The short way to spawn a prefab that is one node, with at most a body and a collider.

lua/spawning.lua checks the call and makes the scripts' instances, so a spawn crosses into Python
once, with a few numbers. Whatever is out of the ordinary is left to `Population.spawn`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from jostle.node import Node
from jostle.scene import NodeSpec, SceneError
from jostle.scripts.attachments import STAY_HOOKS, Attachment, Entry
from jostle_api.colors import Color, parse_color
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.templates import Template
from jostle_physics.vectors import ZERO, Vec3, radians

if TYPE_CHECKING:
    from jostle.game import Game

_new_tuple = tuple.__new__
_NOBODY: Any = None  # the node of an attachment that is only asked about its file


class Recipe:
    """A prefab whose script files are loaded, with all that its copies have in common."""

    def __init__(self, game: Game, prefab: str, spec: NodeSpec, template: Template) -> None:
        self._game, self._spec, self._template = game, spec, template
        self.has_body = "body" in spec.components
        self._rotation = ZERO if spec.rotation == ZERO else radians(spec.rotation)
        body = spec.components.get("body", {})
        self._moving = body if "velocity" in body or "angular_velocity" in body else None
        self._entries: list[Entry] = []
        self._seeders: list[Callable[[int], tuple[int, int]]] = []
        instances = []
        for each in spec.scripts:
            model = Attachment(_NOBODY, each.file, each.behavior, each.params)
            programs = model.programs(game.library.unit(each.file))
            self._entries.append((each.file, each.behavior, model.params, programs))
            for program in programs:
                number = game.library.program_id(each.file, program.name)
                instances.append((number, model.params_for(program, programs)))
                self._seeders.append(game.library.seeder(len(instances), each.file))
        self._hooks = {
            hook for *_, programs in self._entries for each in programs for hook in each.hook_keys
        }
        self._hears_stays = not self._hooks.isdisjoint(STAY_HOOKS)
        game.runtime.learn_recipe(
            prefab,
            spec.name,
            spec.tags,
            spec.data or None,
            spec.process == "always",
            instances,
        )

    def make(
        self, name: str | None, position: Vec3 | None, roll: float | None, color: Color | None
    ) -> list[int]:
        """The node's id and its row, then each instance's id and two seeds."""
        game, spec = self._game, self._spec
        entity = game.physics.stamp(
            self._template,
            name or spec.name,
            spec.tags,
            position or spec.position,
            self._rotation if roll is None else _new_tuple(Vec3, (0.0, 0.0, math.radians(roll))),
        )
        if self._moving:
            self._template.set_moving(entity, self._moving)
        node = entity.handle = Node._of(
            game,
            entity,
            color or spec.color,
            in_lua=True,
            hooks=self._hooks,
            owed=len(self._seeders),
        )
        if spec.process == "always":
            node._always = True
        game.nodes.add(node)
        made = [entity.id, entity.row]
        if self._seeders:
            attachments = game.attachments
            for seeds in self._seeders:
                made.append(next(attachments.ids))
                made += seeds(entity.id)
            attachments.owed[node] = (self._entries, made[2])
            if self._hears_stays:
                attachments.hearing_stays[node] = None
            if game.tape:  # a rewind hands back the scripts that the game holds, as they are made
                attachments.settle()
        game.runtime.answers_changed()
        if "spawned" in game.events.listeners:
            game.events.tell_host("spawned", None, entity)
        return made


class Recipes:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[bytes, Recipe | None] = {}
        self._scene, self._editions = game.scene, (0, 0)

    def spawn(
        self,
        prefab: bytes,
        name: bytes | None,
        x: float | None,
        y: float,
        z: float,
        roll: float | None,
        needs_body: bool,
        *color: bytes | float,
    ) -> Sequence[int]:
        """What `Recipe.make` gives, or nothing if the call must go the long way."""
        game = self._game
        editions = (game.attachments.edition, game.physics.layers.edition)
        if game.scene is not self._scene or editions != self._editions:
            self._known, self._scene, self._editions = {}, game.scene, editions
        recipe = self._known[prefab] if prefab in self._known else self._learn(prefab)
        if recipe is None or (needs_body and not recipe.has_body):
            return ()
        if len(game.nodes.present) >= game.limits.nodes:
            return ()
        try:
            tint = _color(*color) if color else None
        except (BadTypeError, BadValueError):
            return ()
        position = None if x is None else _new_tuple(Vec3, (x + 0.0, y + 0.0, z + 0.0))
        return recipe.make(None if name is None else _text(name), position, roll, tint)

    def _learn(self, prefab: bytes) -> Recipe | None:
        """The long way reports faults, and loads the script files for the first copy."""
        game = self._game
        try:
            spec = game.scene.describe(_text(prefab))
        except SceneError:
            return None
        if not all(game.attachments.is_loaded(each.file) for each in spec.scripts):
            return None
        template = None
        if spec.enabled and not (spec.children or game.overrides) and self._has_code(spec):
            template = game.physics.templates.make(spec.components, spec.scale, spec.layer)
        recipe = Recipe(game, _text(prefab), spec, template) if template else None
        self._known[prefab] = recipe
        return recipe

    def _has_code(self, spec: NodeSpec) -> bool:
        for each in spec.scripts:
            unit = self._game.library.unit(each.file)
            names = [None, *(program.name for program in unit.programs)]
            if not unit.lua or each.behavior not in names:
                return False
        return True


@lru_cache(256)
def _color(*parts: bytes | float) -> Color | None:
    """From its text, or from the four numbers of a script's colour."""
    return parse_color(
        _text(parts[0]) if isinstance(parts[0], bytes) else Color(*map(float, parts))
    )


def _text(written: bytes) -> str:
    return written.decode("utf-8", "surrogateescape")
