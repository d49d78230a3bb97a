"""Keeps the C library's locale from the portable VM. LuaJIT never asks for it.

Lua 5.2 writes and reads numbers, orders strings and tells letters by the locale. Python always sets
the last of those, and on macOS some bytes of UTF-8 text are then letters or spaces. A thread's own
locale can be changed without disturbing the game's other threads.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Final, TypeAlias

_STANDARD_CATEGORIES: Final = 0b111111  # systems number these six in different orders

_Call: TypeAlias = Callable[..., Any]


class Locale:
    """Wraps the calls that cross between Python and Lua. This one leaves them as they are."""

    def into_lua(self, call: _Call) -> _Call:
        return call

    def out_of_lua(self, call: _Call) -> _Call:
        return call


class _PlainLocale(Locale):
    def __init__(self) -> None:
        library, pointer = ctypes.PyDLL(None), ctypes.c_void_p
        make, self._use = library.newlocale, library.uselocale
        make.argtypes, make.restype = (ctypes.c_int, ctypes.c_char_p, pointer), pointer
        self._use.restype = pointer
        self._plain = pointer(make(_STANDARD_CATEGORIES, b"C", None))
        self._games = pointer(self._use(None))

    def into_lua(self, call: _Call) -> _Call:
        return self._switching(call, self._plain, self._games)

    def out_of_lua(self, call: _Call) -> _Call:
        return self._switching(call, self._games, self._plain)

    def _switching(self, call: _Call, during: object, after: object) -> _Call:
        use = self._use

        def switched(*arguments: object) -> Any:
            try:
                use(during)
                return call(*arguments)
            finally:
                use(after)

        return switched


@cache
def locale_for(vm: str) -> Locale:
    """Windows has no `uselocale`, and runs LuaJIT unless it is told otherwise."""
    return _PlainLocale() if vm == "lua" and sys.platform != "win32" else Locale()
