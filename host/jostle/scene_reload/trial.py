"""Meets every fault that loading a scene would, without touching the running game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jostle.population import create_entity
from jostle.registry import Registry
from jostle.scene import NodeSpec, Scene
from jostle.scene.errors import Place
from jostle.scene_reload.placed import Placed, place
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldError
from jostle_physics.simulation import Simulation
from jostle_physics.state import StateTable

if TYPE_CHECKING:
    from jostle.game import Game


def try_scene(scene: Scene, game: Game) -> list[Placed]:
    """Build the scene in a world of its own, which is then thrown away."""
    names = Registry()
    table = StateTable(sum(spec.count for spec in scene.nodes) + 1)
    physics = Simulation(scene.world, table, resolve=names.resolve, held=lambda _key: False)
    physics.read_file = game.physics.read_file
    origins: dict[Entity, Place] = {}
    pending: list[tuple[NodeSpec, Entity | None]] = [(spec, None) for spec in scene.nodes[::-1]]
    try:
        while pending:
            spec, parent = pending.pop()
            entity = create_entity(physics, spec, parent)
            names.enlist(entity)
            origins[entity] = spec.origin
            pending += [(child, entity) for child in reversed(spec.children)]
        physics.activate()
    except FieldError as error:
        at_fault = origins[error.entity] if isinstance(error.entity, Entity) else spec.origin
        raise at_fault.field_error(error) from None
    return place(scene.nodes, origins)
