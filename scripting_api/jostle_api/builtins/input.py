"""Keys, actions and axes. A press is seen by exactly one tick and one frame, however short."""

from typing import Annotated, Any

from jostle_api.declaration import builtin
from jostle_api.kinds import plain
from jostle_api.protocol import Game


@builtin(
    'log input.key("space")', name="input.key", aliases=["input.down"], steady=True, only_reads=True
)
def key(game: Game, key: str) -> bool:
    """Whether a key is down."""
    return game.input.is_down(key)


@builtin('log input.pressed("space")', name="input.pressed", steady=True, only_reads=True)
def pressed(game: Game, key: str) -> bool:
    """Whether a key, or an action, went down since the last tick (in `update`, the last frame)."""
    return game.input.was_pressed(key)


@builtin('log input.released("space")', name="input.released", steady=True, only_reads=True)
def released(game: Game, key: str) -> bool:
    """Whether a key, or an action, came up since the last tick (in `update`, the last frame)."""
    return game.input.was_released(key)


@builtin('log input.action("jump")', name="input.action", steady=True, only_reads=True)
def action(game: Game, name: str) -> bool:
    """Whether any key of one of the scene's actions is down."""
    return game.input.is_active(name)


@builtin('log input.axis("steer")', name="input.axis", steady=True, only_reads=True)
def axis(game: Game, name: str) -> Annotated[Any, plain("number|vec", lambda value: value)]:
    """An axis of the scene, from -1 to 1. Four keys or a stick give a vector, 1 long at most."""
    return game.input.axis(name)
