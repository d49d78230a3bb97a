"""Makes and destroys nodes for the physics' spawners."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from jostle.scene import NodeSpec
from jostle.scripts.errors import ScriptError
from jostle_physics.components import COMPONENTS
from jostle_physics.entity import Entity
from jostle_physics.errors import JostleError
from jostle_physics.nursery import Copy

if TYPE_CHECKING:
    from jostle.game import Game


class GameNursery:
    def __init__(self, game: Game) -> None:
        self._game = game

    def check(self, prefab: str, copies: int = 0) -> None:
        population = self._game.population
        population.require_room(population.describe(prefab).count * copies)

    def spawn(self, copy: Copy) -> Entity:
        population = self._game.population
        overrides = None if copy.body is None else {"body": {"type": copy.body}}
        if copy.size == 1:
            return population.spawn(copy.prefab, copy.position, overrides or {}, None)
        spec = population.describe(copy.prefab, overrides)
        spec = replace(_heavier(spec, copy.mass), scale=spec.scale * copy.size)
        return population.spawn_described(spec, copy.position, None)

    def destroy(self, entity: Entity) -> None:
        self._game.population.destroy(entity)

    def exists(self, entity: Entity) -> bool:
        return entity.alive and entity.id not in self._game.nodes.doomed

    def report(self, spawner: Entity, error: JostleError) -> None:
        game = self._game
        message = f"the spawner of {spawner.label} cannot make a copy: {error}"
        game.journal.report(ScriptError(message, game.scene.file), spawner.handle, None)


def _heavier(spec: NodeSpec, factor: float) -> NodeSpec:
    components = dict(spec.components)
    for kind, given in spec.components.items():
        if mass := COMPONENTS[kind].fields.get("mass"):
            components[kind] = {**given, "mass": given.get("mass", mass.default) * factor}
    children = tuple(_heavier(child, factor) for child in spec.children)
    return replace(spec, components=components, children=children)
