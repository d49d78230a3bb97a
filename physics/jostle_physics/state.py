"""The numbers that scripts and physics share: one row of doubles for each node.

LuaJIT reads and writes these arrays in place, so they are allocated once, at full capacity, and
never move. Pages that no row has touched cost no memory.

With thousands of nodes, a tick's time goes to cache misses. So each eight columns are one cache
line, and hold what is used together: the pose, the velocity, the forces, and then the rest.
"""

from enum import IntEnum
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.errors import BadValueError
from jostle_physics.poses import FlatPose, Pose
from jostle_physics.vectors import Vec3

# Position, and Euler angles in radians about X, Y and Z in YXZ order, relative to the parent.
X, Y, Z = 0, 1, 2
PITCH, YAW, ROLL = 3, 4, 5
# A PoseState.
POSE = 6
# The row of the body that this node moves with (its own, or the nearest ancestor's), or -1.
BODY_ROW = 7

# Velocity and angular velocity, in world space. Only on a body's own row.
VX, VY, VZ = 8, 9, 10
WX, WY, WZ = 11, 12, 13
# 1 / total mass for an enabled dynamic body, else 0: forces and impulses then do nothing.
INVERSE_MASS = 14
ASLEEP = 15

# The force and the torque gathered for this tick, like VX and WX.
FX, FY, FZ = 16, 17, 18
TX, TY, TZ = 19, 20, 21
# Set to 1 by whoever writes a velocity, force or torque; physics wakes the body and clears it.
PUSHED = 22
# In PUSHED instead of 1: a lasting force such as buoyancy, under which a body may fall asleep.
STEADILY: Final = 0.5
# The parent's row, or -1.
PARENT_ROW = 23

# 1 along the world axes on which the body can move, else 0 (locks, z in 2D, static). A disabled
# body has them too, so that it can be given a velocity before it is enabled.
FREE_X, FREE_Y, FREE_Z = 24, 25, 26
# 1 about the world axes on which the body can turn, else 0, like FREE_X.
TURN_X, TURN_Y, TURN_Z = 27, 28, 29
# 1 on the row of an active character, whose velocity is in VX like a body's.
CHARACTER = 30
# 1 if the node has a thruster; the throttle asked for; and what it fires at now. Both are 0 to 1.
HAS_THRUSTER, THROTTLE, THRUST = 31, 32, 33
SCALE_X, SCALE_Y, SCALE_Z = 34, 35, 36
# Which way is up for a body in a gravity field, as a unit vector; zero means the world's.
UP_X, UP_Y, UP_Z = 37, 38, 39

STRIDE: Final = 40

_BLANK_ROW: Final = np.zeros(STRIDE).data
_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


def _aligned_zeros(count: int) -> NDArray[np.float64]:
    """Zeros that start on a cache line."""
    spare = np.zeros(count + 8)
    first = -spare.ctypes.data // 8 % 8
    return spare[first : first + count]


class PoseState(IntEnum):
    """Whether physics must hear of a write to a node's position, rotation or scale."""

    IGNORED = 0  # nothing at or below the node is in the engine
    CLEAN = 1  # the writer sets QUEUED and appends the row to `moved`
    QUEUED = 2


class StateTable:
    """The rows, and the queue of those whose pose was written since physics last looked."""

    def __init__(self, capacity: int) -> None:
        self.rows: NDArray[np.float64] = _aligned_zeros(capacity * STRIDE).reshape(-1, STRIDE)
        # The same memory as `rows`: a single read or write is several times faster through this.
        self.cells: Any = self.rows.reshape(-1).data
        # moved[0] is a count, and the rows follow it.
        self.moved: NDArray[np.float64] = np.zeros(capacity + 1)
        # 1 once a node's end may affect more than itself, as when it has had a child. Scripts
        # destroy any other without waiting for Python.
        self.entangled: NDArray[np.float64] = np.zeros(capacity)
        self._entangled_cells: Any = self.entangled.data
        # No row from this one up has ever been used.
        self.top = 0
        # How the rows' poses compose. The simulation sets it by its dimensions.
        self.pose_type: type[Pose] = FlatPose
        self._free: list[int] = []

    def take_row(self) -> int:
        """A row of zeros: the one released last, or else a new one."""
        if self._free:
            return self._free.pop()
        if self.top == len(self.rows):
            raise BadValueError(f"the limit of {len(self.rows)} nodes has been reached")
        self.top += 1
        return self.top - 1

    def next_rows(self, count: int) -> list[int]:
        """What so many calls of `take_row` would give, as far as there are rows."""
        rows = self._free[: -count - 1 : -1]
        return [*rows, *range(self.top, min(self.top + count - len(rows), len(self.rows)))]

    def release_row(self, row: int) -> None:
        self.cells[row * STRIDE : (row + 1) * STRIDE] = _BLANK_ROW
        self._entangled_cells[row] = 0.0
        self._free.append(row)

    def entangle(self, row: int) -> None:
        self._entangled_cells[row] = 1.0

    def forget_rows_from(self, top: int) -> None:
        """Count these rows, all of which have been released, as never used."""
        self.top, self._free = top, [row for row in self._free if row < top]

    def vector(self, row: int, column: int) -> Vec3:
        """The three cells from `column` on."""
        at = row * STRIDE + column
        cells = self.cells
        return _new_tuple(Vec3, (cells[at], cells[at + 1], cells[at + 2]))

    def set_vector(self, row: int, column: int, vector: tuple[float, float, float]) -> None:
        at = row * STRIDE + column
        cells = self.cells
        cells[at], cells[at + 1], cells[at + 2] = vector

    def drop_forces(self) -> None:
        """A force lasts one tick, even one in which physics does not run."""
        self.rows[: self.top, FX : TZ + 1] = 0.0

    def queue_move(self, row: int) -> None:
        """Note a write to a row's pose, as scripts do."""
        if self.cells[row * STRIDE + POSE] == PoseState.CLEAN:
            self.cells[row * STRIDE + POSE] = PoseState.QUEUED
            self.moved[0] += 1
            self.moved[int(self.moved[0])] = row

    def take_moved(self) -> list[int]:
        """Empty the queue of written poses."""
        rows = [int(row) for row in self.moved[1 : int(self.moved[0]) + 1].tolist()]
        self.moved[0] = 0
        for row in rows:
            self.cells[row * STRIDE + POSE] = PoseState.CLEAN
        return rows
