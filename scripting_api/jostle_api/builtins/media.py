"""Wind, fields and water."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import component, having, plain
from jostle_api.protocol import Game
from jostle_physics.components.field import ForceField
from jostle_physics.components.water import is_wet, water_at
from jostle_physics.entity import Entity
from jostle_physics.settings import parse_wind
from jostle_physics.vectors import Vec3

FieldNode = Annotated[Entity, having("field")]
Wind = Annotated[Vec3 | str, plain("vec|string", parse_wind, loose=True)]


@builtin("set_wind((8, 0))")
def set_wind(game: Game, v: Wind) -> None:
    """Set the wind, in m/s or by a name such as "storm". It moves cloth and bodies with `aero`."""
    game.physics.wind.velocity = game.settings.wind_vector(v)


@builtin("set_field_enabled(self, false)")
def set_field_enabled(node: FieldNode, on: bool) -> None:
    """Turn a field on or off."""
    component(node, ForceField).enabled = on


@builtin("set_field_strength(self, 20)")
def set_field_strength(node: FieldNode, s: float) -> None:
    """Set a field's strength: m/s², or m/s for wind, a conveyor and a launch."""
    component(node, ForceField).strength = s


@builtin("log in_water(self)", only_reads=True)
def in_water(game: Game, node: Entity) -> bool:
    """Whether a node's centre, or any part of its dynamic body, is under water."""
    return is_wet(game.physics, node)


@builtin("log water_depth(self)", only_reads=True)
def water_depth(game: Game, node: Entity) -> float:
    """How far a node's centre is below the surface of water, or 0 if it is not in any."""
    sample = water_at(game.physics, node.world_position)
    return 0.0 if sample is None else sample.depth
