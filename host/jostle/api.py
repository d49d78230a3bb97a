"""`host.api`: the builtins, for Python."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any

from jostle.node import NoSuchFieldError
from jostle.recording.actions import recorded
from jostle_api.calling import call
from jostle_api.declaration import Builtin
from jostle_api.kinds import THEN
from jostle_physics.entity import Entity
from jostle_physics.spelling import did_you_mean

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.host import Host


class Api:
    """The same code that scripts call. `opts` are keywords."""

    def __init__(self, host: Host, prefix: str = "") -> None:
        self._host, self._prefix = host, prefix

    @property
    def _game(self) -> Game:
        return self._host._game  # a rewind replaces it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        catalogue, full_name = self._game.catalogue, self._prefix + name
        builtin = catalogue.find(full_name)
        if builtin is None and not catalogue.is_namespace(full_name):
            raise NoSuchFieldError(f"there is no builtin '{name}'{did_you_mean(name, dir(self))}")
        if builtin and builtin.lua_only:
            raise NoSuchFieldError(f"{builtin.name} exists only in Lua")
        member = self._bound(builtin) if builtin else Api(self._host, f"{full_name}.")
        setattr(self, name, member)
        return member

    def __dir__(self) -> list[str]:
        names = (
            name.removeprefix(self._prefix).partition(".")[0]
            for each in self._game.catalogue
            for name in (each.name, *each.aliases)
            if name.startswith(self._prefix) and not each.lua_only
        )
        return sorted(set(names) - {"node"})

    def _bound(self, builtin: Builtin) -> Callable[..., Any]:
        parameters = [] if builtin.is_the_games else builtin.signature.parameters
        thens = [(i, p.name) for i, p in enumerate(parameters) if p.kind.convert is THEN.convert]

        @wraps(builtin.function, assigned=("__name__", "__doc__"))
        def bound(*arguments: Any, **options: Any) -> Any:
            if thens:
                return self._call_then(builtin.name, *thens[0], list(arguments), options)
            return self._call_builtin(builtin.name, *arguments, **options)

        del bound.__wrapped__  # its signature has parameters that callers do not give
        return bound

    def _call_then(
        self, name: str, place: int, keyword: str, arguments: list[Any], options: dict[str, Any]
    ) -> Any:
        """The function stays out of the call: a recording can hold what it does, but not it."""
        then = None
        if callable(options.get(keyword)):
            then = options.pop(keyword)
        elif place < len(arguments) and callable(arguments[place]):
            then, arguments[place] = arguments[place], None
        result = self._call_builtin(name, *arguments, **options)
        if then is not None:
            then(result)
        return result

    @recorded
    def _call_builtin(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        game = self._game
        builtin = game.catalogue.find(name)
        if builtin is None:
            raise NoSuchFieldError(f"there is no builtin '{name}'")
        with game.adopted.scripts_turn(arguments) if game.adopted else nullcontext():
            result = call(builtin, game, None, arguments, options)
        game.raise_if_strict()
        return list(map(_public, result)) if type(result) is list else _public(result)


def _public(value: object) -> object:
    return value.handle if isinstance(value, Entity) else value
