"""Going from one scene to another, and the values that outlive a scene."""

from typing import Any

from jostle_api.declaration import builtin
from jostle_api.protocol import Game


@builtin("scene.load(scene.current())", name="scene.load")
def load(game: Game, name: str) -> None:
    """Swap in the scene `name.json` at the end of this tick, in place of every node.

    Pause, time scale, timers, events and modules start afresh. Values in `save` stay.
    """
    game.levels.ask_for(name)


@builtin("log scene.current()", name="scene.current", only_reads=True)
def current(game: Game) -> str:
    """The running scene's name, as `scene.load` takes it. It is empty for a Python dict."""
    return game.levels.current


@builtin('log save.get("best", 0)', name="save.get", only_reads=True)
def get_saved(game: Game, key: str, default: Any = None) -> Any:
    """A copy of a saved value, or `default` if there is none."""
    value = game.saves.get(key)
    return default if value is None else value


@builtin('save.set("best", 12)', name="save.set")
def set_saved(game: Game, key: str, value: Any = None) -> None:
    """Keep a copy of plain data across scenes, and in any save file. No value removes the key."""
    game.saves.set(key, value)
