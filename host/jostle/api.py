"""`host.api`: the builtins, for Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from jostle.node import NoSuchFieldError
from jostle_api.calling import call
from jostle_api.declaration import Builtin
from jostle_physics.entity import Entity
from jostle_physics.spelling import did_you_mean

if TYPE_CHECKING:
    from jostle.game import Game


class Api:
    """The same code that scripts call. `opts` are keywords."""

    def __init__(self, game: Game, prefix: str = "") -> None:
        self._game, self._prefix = game, prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        catalogue, full_name = self._game.catalogue, self._prefix + name
        builtin = catalogue.find(full_name)
        if builtin is None and not catalogue.is_namespace(full_name):
            raise NoSuchFieldError(f"there is no builtin '{name}'{did_you_mean(name, dir(self))}")
        if builtin and builtin.lua_only:
            raise NoSuchFieldError(f"{builtin.name} exists only in Lua")
        member = self._bound(builtin) if builtin else Api(self._game, f"{full_name}.")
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
        game = self._game

        @wraps(builtin.function, assigned=("__name__", "__doc__"))
        def bound(*arguments: Any, **options: Any) -> Any:
            result = call(builtin, game, None, arguments, options)
            game.raise_if_strict()
            return list(map(_public, result)) if type(result) is list else _public(result)

        del bound.__wrapped__  # its signature has parameters that callers do not give
        return bound


def _public(value: object) -> object:
    return value.handle if isinstance(value, Entity) else value
