"""Notices the poses and velocities that a game writes to its own bodies between steps."""

from collections.abc import Mapping

import numpy as np

from jostle_physics import state
from jostle_physics.backends.chipmunk.access import ANGLE, ORIGIN, SPIN, VELOCITY, Access
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.rows import pairs
from jostle_physics.state import StateTable
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Rows

# What is watched: x, y and the angle, and then the speeds of those.
_POSE, _SPEEDS = slice(0, 3), slice(3, 6)
_TABLE_SPEEDS = np.array([state.VX, state.VY, state.WZ], np.intp)


class Mirror:
    def __init__(self, table: StateTable, access: Access, solids: Mapping[int, Solid]) -> None:
        self._table, self._access, self._solids = table, access, solids
        self._seen = np.zeros((len(table.rows), 6))  # in the engine, at the last look
        self._members: dict[int, None] = {}
        self._all: Rows | None = None

    def add(self, solid: Solid) -> None:
        self._access.add(solid)
        self._members[solid.row] = self._all = None
        self.note(solid.row)

    def remove(self, row: int) -> None:
        self._members.pop(row, None)
        self._all = None

    def _rows(self, only: int | None) -> Rows:
        if only is not None:
            return np.array([only] if only in self._members else [], np.intp)
        if self._all is None:
            self._all = np.fromiter(self._members, np.intp)
        return self._all

    def _load(self, rows: Rows) -> Floats:
        bodies, watched = self._access.bodies(rows), np.empty((len(rows), 6))
        for column, vector, number in ((0, ORIGIN, ANGLE), (3, VELOCITY, SPIN)):
            pairs(watched, column)[:] = bodies.read(vector)
            watched[:, column + 2] = bodies.read(number)
        return watched

    def note(self, row: int) -> None:
        """A body's pose is none of the game's doing."""
        rows = self._rows(row)
        self._seen[rows, _POSE] = self._load(rows)[:, _POSE]

    def note_step(self, moving: Rows) -> None:
        """The table has these bodies' results."""
        self._seen[moving] = self._load(moving)

    def take(self, only: int | None) -> list[tuple[int, Vec3, Vec3]]:
        rows = self._rows(only)
        now = self._load(rows)
        changed = now != self._seen[rows]
        if not changed.any():
            return []
        self._seen[rows] = now
        cells = np.ix_(rows, _TABLE_SPEEDS)
        table = self._table.rows
        table[cells] = np.where(changed[:, _SPEEDS], now[:, _SPEEDS], table[cells])
        table[rows[changed.any(axis=1)], state.ASLEEP] = 0.0
        moved = changed[:, _POSE].any(axis=1)
        poses = zip(rows[moved].tolist(), now[moved, _POSE].tolist(), strict=True)
        return [(row, Vec3(x, y, 0.0), Vec3(0.0, 0.0, angle)) for row, (x, y, angle) in poses]

    def give(self, only: int | None) -> None:
        rows, table = self._rows(only), self._table.rows
        for row in rows[table[rows, state.PUSHED] != 0].tolist():
            solid, free = self._solids[row], table[row, (state.FREE_X, state.FREE_Y, state.TURN_Z)]
            x, y, spin = self._seen[row, _SPEEDS] = table[row, _TABLE_SPEEDS] * free
            solid.body.velocity, solid.body.angular_velocity = (x, y), spin
