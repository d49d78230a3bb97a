"""Puts bodies that have a `settle` time to sleep, once they have been at rest for it."""

import math
from typing import Final

import numpy as np

from jostle_physics import state
from jostle_physics.component import System
from jostle_physics.world import Rows, StepEvents

_REST_SPEED: Final = 0.05  # m/s and rad/s: slow enough to be a tremble
_REST_ACCELERATION: Final = 0.1  # m/s², now or on average: the top of a throw is not rest
# Seconds between tries for a body that its neighbours keep awake.
_RETRY_AFTER: Final = 1.0


class Settling(System):
    def set_up(self) -> None:
        capacity = len(self.simulation.table.rows)
        self._after = np.zeros(capacity)  # by row: seconds, or 0 for never
        self._rested = np.zeros(capacity, np.int64)  # ticks
        self._first_velocity = np.zeros((capacity, 3))
        self._last_velocity = np.zeros((capacity, 3))
        self._tried = np.zeros(capacity, bool)
        self._rows: Rows | None = None
        self._ticks = 0

    def set(self, row: int, seconds: float) -> None:
        if self._after[row] != seconds:
            self._after[row], self._rested[row], self._tried[row] = seconds, 0, False
            self._rows = None

    def after_step(self, events: StepEvents) -> None:
        simulation, table = self.simulation, self.simulation.table.rows
        self._ticks += 1
        if self._rows is None:
            self._rows = np.flatnonzero(self._after[: simulation.table.top])
        rows = self._rows[table[self._rows, state.ASLEEP] == 0]
        if not len(rows):
            return
        velocity = table[rows, state.VX : state.VZ + 1] / simulation.units_per_metre
        spin = table[rows, state.WX : state.WZ + 1]
        still = np.linalg.norm(np.hstack((velocity, spin)), axis=1) < _REST_SPEED
        rested = self._rested[rows] = (self._rested[rows] + 1) * still
        self._tried[rows] &= still
        self._first_velocity[rows[rested == 1]] = velocity[rested == 1]
        seconds = (rested - 1) * simulation.dt
        gained = np.linalg.norm(velocity - self._first_velocity[rows], axis=1)
        jolt = np.linalg.norm(velocity - self._last_velocity[rows], axis=1)
        self._last_velocity[rows] = velocity
        due = np.minimum(gained, jolt * (rested - 1)) <= _REST_ACCELERATION * seconds
        due &= seconds >= self._after[rows]
        due &= table[rows, state.INVERSE_MASS] != 0
        is_retry = self._ticks % math.ceil(_RETRY_AFTER / simulation.dt) == 0
        if (due if is_retry else due & ~self._tried[rows]).any():
            self._tried[rows[due]] = True
            simulation.world.settle(rows[due])
