"""Numbers that Python changes without entering Lua. The order is that of lua/signals.lua."""

from array import array
from typing import Final

# Goes up whenever the answer of a steady builtin may have changed.
EPOCH: Final = 0
WIRE_ADDRESS: Final = 1
WIRE_CAPACITY: Final = 2
# The copies of a prefab that Lua may spawn by itself: where they are described, how many there
# are, and how many it has taken.
OFFER_ADDRESS: Final = 3
OFFERED: Final = 4
TAKEN: Final = 5


def new_signals() -> "array[float]":
    return array("d", [0.0] * 6)
