"""Lends pages of the state table to the portable VM, for which each shared number is a call.

A page is copied into a plain Lua array, where scripts read and write it at Lua's own speed, and is
taken back before Python next looks at the table. lupa hands numbers over one by one, so numpy
copies them in Lua's own memory. That layout is private: it is checked on a trial table, and if it
is not as expected nothing is lent. lua/portable_state.lua is the other side.
"""

import ctypes
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.state import StateTable

_PAGE: Final = 2048  # cells

# The start of Lua 5.2.4's `Table`, and the `TValue`s of its array.
_TABLE: Final = np.dtype(
    {"names": ["type", "size", "array"], "formats": ["u1", "i4", "u8"], "offsets": [8, 12, 16]}
)
_SLOT: Final = np.dtype([("number", "f8"), ("type", "i4")], align=True)
_NIL_TYPE, _NUMBER_TYPE, _TABLE_TYPE = 0, 3, 5


def _view(address: int, kind: np.dtype[Any], count: int) -> NDArray[Any]:
    memory = (ctypes.c_char * (kind.itemsize * count)).from_address(address)
    return np.frombuffer(memoryview(memory), kind)


def _slots(shown: str, size: int) -> NDArray[Any]:
    """The array of the table that Lua shows so; nothing unless it is of this size."""
    [table] = _view(int(shown.rstrip(">").split()[-1], 16), _TABLE, 1)
    if (table["type"], table["size"]) != (_TABLE_TYPE, size):
        return np.zeros(0, _SLOT)
    return _view(int(table["array"]), _SLOT, size)


def layout_is_known(lua: Any) -> bool:
    if lua.lua_version != (5, 2) or ctypes.sizeof(ctypes.c_void_p) != 8:
        return False
    trial = lua.table(1.5, 2.5, 3.5, 4.5)
    trial[2] = None
    slots = _slots(repr(trial), 4)
    types = [_NUMBER_TYPE, _NIL_TYPE, _NUMBER_TYPE, _NUMBER_TYPE]
    return bool(slots["type"].tolist() == types and slots["number"][2:].tolist() == [3.5, 4.5])


class Lender:
    def __init__(self, table: StateTable, lua: Any) -> None:
        self._cells = table.rows.reshape(-1)[1:]  # Lua's arrays start at 1
        self._may_lend = layout_is_known(lua)
        self._array: tuple[bytes, int] | None = None
        self._numbers = self._types = np.zeros(0)  # of that array
        self._pages: list[slice] = []
        self._is_undisturbed = False  # whether Python has kept out since Lua last asked

    def lend(self, cell: int, shown: bytes, size: int) -> None:
        """Lend the page that holds a cell to a Lua array, unless scripts keep calling Python."""
        if (shown, size) != self._array and self._may_lend:
            self.take_back()
            self._array, slots = None, _slots(shown.decode(), size)[: len(self._cells)]
            self._numbers, self._types, self._array = slots["number"], slots["type"], (shown, size)
        if self._is_undisturbed and 0 < cell <= len(self._numbers):
            first = (cell - 1) // _PAGE * _PAGE
            page = slice(first, min(first + _PAGE, len(self._numbers)))
            self._numbers[page] = self._cells[page]
            self._pages.append(page)
            self._types[page] = _NUMBER_TYPE
        self._is_undisturbed = True

    def take_back(self) -> None:
        self._is_undisturbed = False
        while self._pages:
            page = self._pages[-1]
            self._cells[page] = self._numbers[page]
            self._types[page] = _NIL_TYPE
            self._pages.pop()
