"""The builtins of one host: Jostle's own, and the game's."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from jostle_api import builtins as topics
from jostle_api.declaration import DECLARED, Builtin
from jostle_api.hooks import HOOKS
from jostle_api.rewriter.lexer import KEYWORDS
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import fold

# What a Lua script can name besides the builtins.
LUA_GLOBALS: Final = frozenset(
    """_G _VERSION assert bit camera coroutine error getmetatable ipairs math next node pairs params
    pcall rawequal rawget rawset require select setmetatable string table tick time tonumber
    tostring type unpack xpcall""".split()  # noqa: SIM905
)
_LUA_KEYWORDS: Final = KEYWORDS | {"goto"}

for _topic in pkgutil.iter_modules(topics.__path__):
    importlib.import_module(f"{topics.__name__}.{_topic.name}")


class Catalogue:
    def __init__(self, game_functions: Iterable[Callable[..., Any]] = ()) -> None:
        self._builtins = list(DECLARED)
        self._by_spelling = {
            fold(name): builtin for builtin in DECLARED for name in (builtin.name, *builtin.aliases)
        }
        if not isinstance(game_functions, Iterable) or isinstance(game_functions, str | dict):
            found = values.describe(game_functions)
            raise BadTypeError(f"builtins must be a list of functions, not {found}")
        for function in game_functions:
            self._add(function)

    def __iter__(self) -> Iterator[Builtin]:
        return iter(self._builtins)

    def find(self, name: str) -> Builtin | None:
        """By its name or an alias, in any spelling."""
        return self._by_spelling.get(fold(name))

    def is_namespace(self, name: str) -> bool:
        prefix = fold(name) + "."
        return name != "node" and any(known.startswith(prefix) for known in self._by_spelling)

    def acts_as_caller(self, name: str) -> bool:
        """Whether a Lua global of this name is a builtin that must know who calls it."""
        builtin = self.find(name)
        # `Log` is a script's own name, not a spelling of `log`.
        return builtin is not None and builtin.signature.takes_caller and name[0].islower()

    def _add(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise BadTypeError(f"builtins must be functions, not {values.describe(function)}")
        name = getattr(getattr(function, "func", function), "__name__", "")
        if not name.isidentifier() or name in _LUA_KEYWORDS:
            raise BadValueError(f"builtins: {function!r} needs a name that scripts can call it by")
        if name in LUA_GLOBALS or name in HOOKS or self.find(name) or self.is_namespace(name):
            raise BadValueError(f"builtins: the name '{name}' is taken; rename the function")
        if inspect.iscoroutinefunction(function):
            raise BadTypeError(f"builtins: {name} is async, and a script cannot await it")
        try:
            inspect.signature(function)
        except ValueError:
            raise BadValueError(f"builtins: {name} has no signature; wrap it in a def") from None
        builtin = Builtin(name, function, "game", is_the_games=True)
        self._builtins.append(builtin)
        self._by_spelling[fold(name)] = builtin
