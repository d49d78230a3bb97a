"""What rays that are cast outside Python must know of the world. rays.lua reads these in place."""

from array import array
from typing import Final

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.records import Fixture

# A shape's note is in the slot that its serial number picks, until another shape needs that slot.
SLOTS: Final = 2**16
_NOTE_SIZE: Final = 8
_MISFILED, _SUSPENDED = range(2)


class RayNotes:
    def __init__(self) -> None:
        self.halts = array("d", (0.0, 0.0))  # while either is set, rays are left to Python
        self.shapes = np.zeros((SLOTS, _NOTE_SIZE))
        self._are_blank = True

    def set_misfiled(self, any_body: bool) -> None:
        self.halts[_MISFILED] = any_body

    def set_suspended(self, suspended: bool) -> None:
        self.halts[_SUSPENDED] = suspended

    def write(self, serial: int, fixture: Fixture | None) -> None:
        """A shape that is no collider's is in no layer. A slot that is all zeros has no note."""
        note: tuple[float, ...] = (0.0,) * (_NOTE_SIZE - 1)
        if fixture is not None:
            definition, side = fixture.definition, fixture.definition.one_way
            traits = (fixture.solid.row, definition.layer, definition.trigger, side is not None)
            note = (fixture.id, *traits, *(side or (0.0, 0.0))[:2])
        self.shapes[serial % SLOTS] = (serial + 1, *note)
        self._are_blank = False

    def forget(self, shape: pymunk.Shape) -> None:
        """For a shape whose collider changes while it stays in the space."""
        if not self._are_blank:
            self.shapes[shape._hashid % SLOTS] = 0.0
