"""Pausing, and the speed of the game."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import plain
from jostle_api.protocol import Game
from jostle_physics import values

Scale = Annotated[float, plain("number", lambda value: values.number(value, 0, 100))]


@builtin("pause_game()")
def pause_game(game: Game) -> None:
    """Stop time and physics after this tick. Every script gets the event `pause`.

    Nodes whose `process` is "always" go on, with their children. The others hear only events.
    """
    game.ticker.set_paused(True)


@builtin("resume_game()")
def resume_game(game: Game) -> None:
    """End a pause. Every script gets the event `resume`."""
    game.ticker.set_paused(False)


@builtin("time_scale(0.5)")
def time_scale(game: Game, x: Scale | None = None) -> float:
    """Set how many game seconds pass in a real one, from 0 to 100, and return it.

    A faster game runs more ticks, never longer ones. `host.step` runs one tick at any scale.
    """
    if x is not None:
        game.ticker.time_scale = x
    return game.ticker.time_scale
