"""Events and the log."""

from typing import Annotated, Any

from jostle_api.declaration import builtin
from jostle_api.kinds import Kind, Unchecked
from jostle_api.protocol import Game
from jostle_api.values import Handle
from jostle_physics.entity import Entity


def _receiver(game: Game, value: object) -> Entity:
    if isinstance(value, Handle) and not value._entity.alive:
        return value._entity
    return game.nodes.resolve(value)


Receiver = Annotated[Entity | None, Kind("node", _receiver)]


@builtin('emit("scored", {points: 10})')
def emit(
    game: Game, name: str, data: Any = None, to: Receiver = None, *, caller: Entity | None
) -> None:
    """Send an event to every script, or to one node's, in the next tick. The host hears it too.

    `data` is copied. An event for a node that is gone is dropped.
    """
    if to is None or to.alive:
        game.events.emit(name, data, caller, to)


@builtin('log("height", self.y)', aliases=["print"], at_top_level=True)
def log(game: Game, *values: Unchecked, caller: Entity | None) -> None:
    """Join the values with spaces, and add the line to the host's log."""
    game.journal.write(" ".join(map(str, values)), caller)
