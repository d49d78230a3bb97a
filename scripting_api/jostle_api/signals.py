"""Numbers that Python and Lua change without calling each other. lua/signals.lua repeats them."""

from array import array
from typing import Final

# Goes up whenever the answer of a steady builtin may have changed.
EPOCH: Final = 0
WIRE_ADDRESS: Final = 1
WIRE_CAPACITY: Final = 2
# The nodes that Lua may spawn by itself: where they are described, how many there are, how many it
# has taken, and the next ids.
OFFER_ADDRESS: Final = 3
OFFERED: Final = 4
TAKEN: Final = 5
NEXT_NODE: Final = 6
NEXT_INSTANCE: Final = 7
# How many nodes scripts have destroyed since Python last ran. Their ids follow.
DESTROYED: Final = 8
MOST_DESTROYED: Final = 256


def new_signals() -> "array[float]":
    return array("d", [0.0]) * (DESTROYED + 1 + MOST_DESTROYED)


def take_destroyed(signals: "array[float]") -> list[int]:
    count, signals[DESTROYED] = int(signals[DESTROYED]), 0
    return list(map(int, signals[DESTROYED + 1 : DESTROYED + 1 + count]))
