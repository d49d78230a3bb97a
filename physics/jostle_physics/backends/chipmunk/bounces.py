"""Spares a crowd of equally bouncy bodies a callback for each contact in each step.

A contact takes the larger restitution, but the engine multiplies the two, so a bouncy shape is
`ATTENDED`. Yet every contact has a dynamic side. So where that side has the usual restitution, and
the other has the same or is a wall with less, giving both its root is enough.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.backends.chipmunk.records import Fixture
from jostle_physics.backends.chipmunk.shapes import ATTENDED

# A survey looks at every collider, so it waits for callbacks that have cost several times more.
_CALLS_FOR_EACH_COLLIDER: Final = 2
_LEAST_CALLS: Final = 500
_CLEAR_LEAD: Final = 1.5  # times the usual restitution's touches, which another needs to replace it


class Bounces:
    def __init__(self, fixtures: Collection[Fixture], ties: NDArray[np.int32]) -> None:
        self._fixtures, self._ties = fixtures, ties
        self._usual: float | None = None  # none until the shapes differ from how they were made
        self._next_survey = _LEAST_CALLS

    def note_calls(self, calls: int) -> None:
        """Choose the usual restitution anew, if `calls`, the callbacks so far, make it worth it."""
        if calls < self._next_survey:
            return
        self._next_survey = calls + _LEAST_CALLS + _CALLS_FOR_EACH_COLLIDER * len(self._fixtures)
        touches = Counter({self._usual or 0.0: 0})
        for fixture in self._fixtures:
            if fixture.solid.definition.type == "dynamic" and not fixture.definition.trigger:
                touches[fixture.definition.restitution] += int(self._ties[fixture.solid.row])
        [(commonest, count)] = touches.most_common(1)
        if count > _CLEAR_LEAD * touches[self._usual or 0.0]:
            self._usual = commonest
            self.tune(self._fixtures)

    def tune(self, fixtures: Iterable[Fixture]) -> None:
        """Set up colliders that are new, or whose body has a new type."""
        usual = self._usual
        if usual is None:
            return
        for fixture in fixtures:
            own = fixture.definition.restitution
            is_wall = fixture.solid.definition.type != "dynamic"
            is_covered = not fixture.seams and (own == usual or (is_wall and own < usual))
            for shape in () if fixture.definition.trigger else fixture.shapes:
                shape.elasticity = math.sqrt(usual)
                shape.collision_type = 0 if is_covered else ATTENDED
