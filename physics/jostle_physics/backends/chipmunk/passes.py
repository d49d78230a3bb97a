"""How many solver iterations a scene gets that names none.

With the engine's 10, a stack of 8 boxes trembles for a quarter of a minute and one of 15 topples.
More are nearly free while few things touch, and would double the step of a large heap. So a fixed
amount of work is shared among the contacts that are awake.
"""

from typing import Final

from jostle_physics.backends.chipmunk.exchange import Exchange
from jostle_physics.world import Floats

_MOST: Final = 30
# Iterations times contacts: the most for 200, and the engine's 10 for 600. One with a wall is half.
_WORK: Final = 6000
_STEPS_BETWEEN_COUNTS: Final = 8


class Passes:
    def __init__(self, exchange: Exchange, asleep: Floats) -> None:
        self._exchange = exchange
        self._asleep = asleep  # the state table's column
        self._affordable, self._steps_left = _MOST, 0

    def affordable(self, touches: int) -> int:
        """For the next step. `touches` counts those that are asleep too."""
        if touches * _MOST <= _WORK:
            self._affordable, self._steps_left = _MOST, 0
        elif self._steps_left:
            self._steps_left -= 1
        else:
            rows = self._exchange.moving
            ends = int(self._exchange.ties[rows[self._asleep[rows] == 0]].sum())
            self._affordable = min(_MOST, 2 * _WORK // max(ends, 1))
            self._steps_left = _STEPS_BETWEEN_COUNTS
        return self._affordable
