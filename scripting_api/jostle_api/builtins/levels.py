"""Going from one scene to another, and the values that outlive a scene."""

from jostle_api.declaration import builtin
from jostle_api.protocol import Game


@builtin("scene.load(scene.current())", name="scene.load")
def load(game: Game, name: str) -> None:
    """Swap in the scene `name.json` at the end of this tick, in place of every node.

    Pause, time scale, timers, events and modules start afresh. Values in `save` stay.
    """
    game.levels.ask_for(name)


@builtin("log scene.current()", name="scene.current")
def current(game: Game) -> str:
    """The running scene's name, as `scene.load` takes it. It is empty for a Python dict."""
    return game.levels.current
