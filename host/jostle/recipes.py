"""The short way to spawn a prefab with at most a body and a collider, both on its root.

lua/spawning.lua checks a script's usual calls and makes the instances, so those cross into Python
once, with a few numbers. Other calls, and Python's own, come through `Recipes.copy`. Whatever is
out of the ordinary is left to `Population.create`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final

from jostle.node import Node
from jostle.scene import NodeSpec, SceneError
from jostle.scene.specs import ScriptSpec, walk
from jostle.scripts.lineups import Lineup, have_code
from jostle.volleys import Volleys
from jostle_api.colors import Color, parse_color
from jostle_api.runtime import InstanceSpec
from jostle_api.values import copy_data
from jostle_api.wire import decode_text
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.templates import MOTION_FIELDS, Template
from jostle_physics.vectors import ZERO, Vec3, radians

if TYPE_CHECKING:
    from jostle.game import Game

_MOST_PARTS: Final = 64  # their numbers all go on Lua's stack
_MOST_LINEUPS: Final = 512
# What one copy may have of its own. The values of the plain keys need no copying.
_PLAIN_KEYS: Final = frozenset({"name", "position", "rotation", "color", "tags", "body"})
_OWN_KEYS: Final = _PLAIN_KEYS | {"data", "scripts"}

_new_tuple = tuple.__new__


class _Scripts:
    def __init__(self, lineup: Lineup, scripts: Sequence[ScriptSpec]) -> None:
        self.lineup = lineup
        self.entries, shares = lineup.with_params(scripts)
        self.instances = [
            (program, *seeds, params)
            for program, seeds, params in zip(lineup.program_ids, lineup.seeds, shares, strict=True)
        ]


class _Part:
    """One node of a prefab."""

    def __init__(
        self, spec: NodeSpec, template: Template, scripts: _Scripts, parent: int, always: bool
    ) -> None:
        self.spec, self.template, self.scripts, self.always = spec, template, scripts, always
        self.parent = parent  # its place among the parts
        self.rotation = ZERO if spec.rotation == ZERO else radians(spec.rotation)


class Recipe:
    """A prefab whose script files are loaded, with all that its copies have in common."""

    def __init__(self, game: Game, parts: Sequence[_Part]) -> None:
        self._game, self.parts, self.root = game, parts, parts[0]
        self.body = self.root.spec.components.get("body")
        self._moving = None if MOTION_FIELDS.isdisjoint(self.body or ()) else self.body

    def make(
        self,
        name: str,
        tags: Sequence[str],
        position: Vec3,
        rotation: Vec3,
        color: Color | None,
        scripts: _Scripts,
        in_lua: bool,
    ) -> tuple[list[Entity], tuple[int, ...]]:
        """The parts, and for each its id, its row and its first instance's id."""
        game, root = self._game, self.root
        entity = game.physics.stamp(root.template, name, tags, position, rotation)
        if self._moving:
            root.template.set_moving(entity, self._moving)
        entities = [entity]
        numbers: tuple[int, ...] = self._make_node(entity, color, scripts, root.always, in_lua)
        for part in self.parts[1:]:
            spec, parent = part.spec, entities[part.parent]
            entity = game.physics.stamp(
                part.template, spec.name, spec.tags, spec.position, part.rotation, parent
            )
            entities.append(entity)
            numbers += self._make_node(entity, spec.color, part.scripts, part.always, in_lua)
        if game.tape:  # a rewind hands back the scripts that the game holds, as they are made
            game.attachments.settle()
        game.runtime.answers_changed()
        return entities, numbers

    def model_row(self) -> list[float] | None:
        """What a plain copy's row starts as, if it has only one part."""
        root = self.root
        if len(self.parts) > 1:
            return None
        return root.template.model_row(root.spec.position, root.rotation, self.body or {})

    def make_foreseen(self, position: Vec3, rotation: Vec3) -> None:
        """A plain copy whose row Lua has filled, and whose numbers it has already."""
        game, root = self._game, self.root
        spec = root.spec
        entity = game.physics.new_entity(spec.name, spec.tags)
        root.template.enliven(entity, position, rotation)
        self._make_node(entity, spec.color, root.scripts, root.always, True)
        if game.tape:
            game.attachments.settle()
        if "spawned" in game.events.listeners:
            game.events.tell_host("spawned", None, entity)

    def _make_node(
        self, entity: Entity, color: Color | None, scripts: _Scripts, always: bool, in_lua: bool
    ) -> tuple[int, int, int]:
        game, lineup = self._game, scripts.lineup
        attachments, count = game.attachments, len(lineup.seeds)
        node = entity.handle = Node._of(game, entity, color, in_lua, always, lineup.hooks, count)
        game.nodes.present[entity.id] = node
        game.nodes.enlist(entity)
        first = attachments.last_id + 1
        if count:
            attachments.last_id += count
            attachments.owed[node] = (scripts.entries, first)
            if lineup.hears_stays:
                attachments.hearing_stays[node] = None
        return entity.id, entity.row, first

    def introduce(
        self,
        entities: Sequence[Entity],
        numbers: Sequence[int],
        scripts: _Scripts,
        data: Mapping[Any, Any],
    ) -> None:
        """Tell the runtime of what `make` gave. `scripts` and `data` are the root's."""
        instances, with_data, always = [], list[object](), []
        for part, entity, first in zip(self.parts, entities, numbers[2::3], strict=True):
            if part is not self.root:
                scripts, data = part.scripts, part.spec._data
            node = entity.handle
            for at, (program, a, b, params) in enumerate(scripts.instances):
                spec = (first + at, node, program, at + 1, a, b, params)
                instances.append(_new_tuple(InstanceSpec, spec))
            if data:
                with_data += (node, data)
            if part.always:
                always.append(node)
        if instances or with_data or always:
            self._game.runtime.attach(instances, with_data, (), always)


class Recipes:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[str, Recipe | None] = {}
        self._lineups: dict[object, Lineup] = {}
        self._scene, self._editions = game.scene, (0, 0)
        self._volleys = Volleys(game)

    def spawn(
        self,
        prefab: bytes,
        name: bytes | None,
        tags: bytes | None,
        x: float | None,
        y: float,
        z: float,
        roll: float | None,
        needs_body: bool,
        rescripts: bool,
        *color: bytes | float,
    ) -> Sequence[int]:
        """For Lua: the numbers of `Recipe.make`, or nothing if the call must go another way."""
        text = prefab.decode("utf-8", "surrogateescape")
        before, recipe = self._known.get(text), self._usable(text)
        if rescripts and recipe is not before:
            return ()  # Lua has compared its files with an earlier recipe's
        if recipe is None or (needs_body and recipe.body is None):
            return ()
        root = recipe.root
        spec = root.spec
        try:
            tint = _color(*color) if color else spec.color
        except (BadTypeError, BadValueError):
            return ()
        entities, numbers = recipe.make(
            spec.name if name is None else decode_text(name),
            spec.tags if tags is None else _tags(tags),
            spec.position if x is None else _new_tuple(Vec3, (x + 0.0, y + 0.0, z + 0.0)),
            root.rotation if roll is None else _new_tuple(Vec3, (0.0, 0.0, math.radians(roll))),
            tint,
            root.scripts,
            True,
        )
        events = self._game.events
        for entity in entities if "spawned" in events.listeners else ():
            events.tell_host("spawned", None, entity)
        if name is None and tags is None and not (color or rescripts) and len(entities) == 1:
            self._volleys.offer(entities[0].id)
        return numbers

    def copy(self, prefab: str, point: Vec3 | None, overrides: Mapping[str, Any]) -> list[Entity]:
        """The new nodes, or none if the call must go the long way, which also reports faults."""
        recipe = self._usable(prefab) if overrides.keys() <= _OWN_KEYS else None
        if recipe is None:
            return []
        try:
            is_plain = overrides.keys() <= _PLAIN_KEYS
            own, components = self._scene.draft(overrides if is_plain else copy_data(overrides))
        except (SceneError, BadTypeError, BadValueError):
            return []
        root, body = recipe.root, components.get("body")
        if components and (body is None or recipe.body is None or body.keys() - MOTION_FIELDS):
            return []
        spec = root.spec
        scripts = self._scripts(own["scripts"]) if "scripts" in own else root.scripts
        if scripts is None:
            return []
        entities, numbers = recipe.make(
            own.get("name", spec.name),
            own.get("tags", spec.tags),
            own.get("position", spec.position) if point is None else point,
            radians(own["rotation"]) if "rotation" in own else root.rotation,
            own.get("color", spec.color),
            scripts,
            False,
        )
        if body:
            root.template.set_moving(entities[0], body)
        data = spec._data | own["data"] if "data" in own else spec._data
        recipe.introduce(entities, numbers, scripts, data)
        return entities

    def _usable(self, prefab: str) -> Recipe | None:
        """Its recipe, if it has one and there is room for a copy."""
        game = self._game
        editions = (game.attachments.edition, game.physics.layers.edition)
        if game.scene is not self._scene or editions != self._editions:
            self._known, self._lineups, self._scene, self._editions = {}, {}, game.scene, editions
            self._volleys.recipes.clear()
            game.runtime.forget_recipes()
        recipe = self._known[prefab] if prefab in self._known else self._learn(prefab)
        if recipe is None or len(game.nodes.present) + len(recipe.parts) > game.limits.nodes:
            return None
        return recipe

    def _learn(self, prefab: str) -> Recipe | None:
        """The long way reports faults, and loads the script files for the first copy."""
        game = self._game
        try:
            root = game.scene.describe(prefab)
        except SceneError:
            return None
        parts = None
        if root.count <= _MOST_PARTS and not game.overrides:
            files = (each.file for spec in walk([root]) for each in spec.scripts)
            if not all(map(game.attachments.is_loaded, files)):
                return None
            parts = self._parts(root)
        recipe = self._known[prefab] = Recipe(game, parts) if parts else None
        if recipe:
            number, described = len(self._volleys.recipes), list(map(_for_lua, recipe.parts))
            self._volleys.recipes.append(recipe)
            game.runtime.learn_recipe(prefab, number, described, recipe.model_row())
        return recipe

    def _parts(self, root: NodeSpec) -> list[_Part] | None:
        parts: list[_Part] = []
        pending = [(root, 0, False)]
        while pending:
            spec, parent, always = pending.pop()
            if not spec.enabled or (parts and spec.components):
                return None
            template = self._game.physics.templates.make(spec.components, spec.scale, spec.layer)
            if template is None or (scripts := self._scripts(spec.scripts)) is None:
                return None
            always = always or spec.process == "always"
            pending += [(child, len(parts), always) for child in reversed(spec.children)]
            parts.append(_Part(spec, template, scripts, parent, always))
        return parts

    def _scripts(self, scripts: Sequence[ScriptSpec]) -> _Scripts | None:
        game, key = self._game, (*[(each.file, each.behavior) for each in scripts],)
        if key not in self._lineups:
            is_loaded = all(game.attachments.is_loaded(each.file) for each in scripts)
            if not (is_loaded and have_code(game, scripts)):
                return None
            if len(self._lineups) == _MOST_LINEUPS:
                self._lineups.clear()
            self._lineups[key] = Lineup(game, scripts)
        return _Scripts(self._lineups[key], scripts)


def _for_lua(part: _Part) -> Sequence[object]:
    spec, instances = part.spec, part.scripts.instances
    is_simple = len(instances) == len(spec.scripts) and not any(s.behavior for s in spec.scripts)
    files = [each.file for each in spec.scripts] if is_simple else None
    return spec.name, spec.tags, spec._data or None, part.always, instances, files


@lru_cache(256)
def _tags(joined: bytes) -> tuple[str, ...]:
    """Each is followed by a zero byte."""
    return tuple(dict.fromkeys(decode_text(joined).split("\0")[:-1]))


@lru_cache(256)
def _color(*parts: bytes | float) -> Color | None:
    """From its text, or from the four numbers of a script's colour."""
    first = parts[0]
    return parse_color(
        decode_text(first) if isinstance(first, bytes) else Color(*map(float, parts))
    )
