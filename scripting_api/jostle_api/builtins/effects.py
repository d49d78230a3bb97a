"""Sounds and effects: events for whoever draws the game. Scripts do not hear them."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import NonNegative, Point, plain
from jostle_api.protocol import Game
from jostle_physics import values
from jostle_physics.entity import Entity
from jostle_physics.vectors import ZERO

Count = Annotated[int, plain("number", lambda raw: values.integer(raw, 0, 100_000))]


@builtin('play_sound("coin", 0.5)')
def play_sound(game: Game, name: str, volume: NonNegative = 1.0, *, caller: Entity | None) -> None:
    """Send the host the event `sound`, with `name` and `volume`."""
    game.events.tell_host("sound", {"name": name, "volume": volume}, caller)


@builtin("burst(20)")
def burst(game: Game, count: Count, *, caller: Entity | None) -> None:
    """Send the host the event `effect`, named "burst", for `count` particles at this node."""
    point = ZERO if caller is None else caller.world_position
    game.events.tell_host("effect", {"name": "burst", "point": point, "count": count}, caller)


@builtin('spawn_effect("smoke", self)')
def spawn_effect(game: Game, name: str, point: Point, *, caller: Entity | None) -> None:
    """Send the host the event `effect`, with `name`, `point` and a `count` of 1."""
    game.events.tell_host("effect", {"name": name, "point": point, "count": 1}, caller)
