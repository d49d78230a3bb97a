"""Numbers that Python changes without entering Lua. The order is that of lua/signals.lua."""

from array import array
from typing import Final

# Goes up whenever the answer of a steady builtin may have changed.
EPOCH: Final = 0
WIRE_ADDRESS: Final = 1
WIRE_CAPACITY: Final = 2


def new_signals() -> "array[float]":
    return array("d", [0.0] * 3)
