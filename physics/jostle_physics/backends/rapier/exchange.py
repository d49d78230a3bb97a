"""The traffic of each step between the state table and the engine's moving bodies.

The binding has no bulk access, so this remembers what the engine holds and sends only changes.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat
from operator import attrgetter
from typing import Any, Final

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from jostle_physics import state
from jostle_physics.backends.rapier.records import BodyRecord, Engine
from jostle_physics.backends.rapier.rotations import eulers, quaternion, to_isometry
from jostle_physics.backends.rows import Run, cover, span
from jostle_physics.state import STRIDE
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Rows

_ABSENT, _KINEMATIC, _DYNAMIC = range(3)
_KINDS: Final = {"static": _ABSENT, "kinematic": _KINEMATIC, "dynamic": _DYNAMIC}
# Far below an overflow of the engine's single precision when squared.
RUNAWAY: Final = 1e15
# Quaternions that differ by less than this differ by rounding.
_SAME_TURN: Final = 1.5e-7
# How a serialised body starts, in the pinned version. One such call beats three getters.
_SERIALISED: Final = np.dtype(
    {
        "names": ["quaternion", "position", "motion"],
        "formats": [("<f4", 4), ("<f4", 3), ("<f4", 6)],
        "offsets": [24, 40, 96],
    }
)
_INDEX: Final = attrgetter("index")
_Body: Final = rapier.RigidBody
# The linear and the angular half of six columns, and the engine's ways to set them.
_HALVES: Final = (
    (slice(0, 3), "linvel", _Body.reset_forces, _Body.add_force),
    (slice(3, 6), "angvel", _Body.reset_torques, _Body.add_torque),
)


def _each(call: Callable[..., object], *arguments: Iterable[Any]) -> None:
    """A loop that stays out of the interpreter."""
    deque(map(call, *arguments), 0)


def _tuples(vectors: Floats) -> Iterable[tuple[float, ...]]:
    """One at a time, since a list of them all would set off the garbage collector."""
    return zip(*vectors.T.tolist(), strict=True)


def _bounded(numbers: Floats) -> Floats:
    """The engine silently disables a body that is given NaN."""
    if not np.abs(numbers).max() <= RUNAWAY:
        return np.nan_to_num(numbers).clip(-RUNAWAY, RUNAWAY)
    return numbers


def _differ(first: NDArray[Any], second: NDArray[Any] | float) -> NDArray[np.bool_]:
    """For each row of six, whether its linear half differs, and whether its angular half does."""
    unlike = (first != second).reshape(-1)
    halves: NDArray[np.bool_] = unlike[::3] | unlike[1::3] | unlike[2::3]
    return halves.reshape(-1, 2)


def _refined(known: Floats, read: NDArray[np.float32]) -> Floats:
    """What was read, except that a number which the engine only rounded stays as it was given."""
    read = np.ascontiguousarray(read)  # numpy is slow on short rows that are apart
    return np.where(known.astype(np.float32) == read, known, read)


class Exchange:
    def __init__(self, engine: Engine) -> None:
        capacity = len(engine.table.rows)
        self._engine, self._world, self._table = engine, engine.native, engine.table
        self._columns = engine.table.rows.T
        self._natives = np.empty(capacity, object)  # the engine's moving bodies
        self._kinds = np.zeros(capacity, np.int8)
        self._row_at: dict[int, int] = {}  # by the index of a moving body's handle
        self._motion, self._efforts, self._free = (
            engine.table.rows[:, first : first + 6] for first in (state.VX, state.FX, state.FREE_X)
        )
        self._spent = Run(engine.table.rows, state.FX, state.PUSHED)
        # What the engine holds. It keeps a force or a torque until it is told otherwise.
        self._held_motion: Floats = np.zeros((capacity, 6))
        self._held_efforts: Floats = np.zeros((capacity, 6))
        self._forced: Rows = np.zeros(0, np.intp)
        self._active: tuple[list[int], Rows] = ([], np.zeros(0, np.intp))
        # Every body's pose in world space, as it was last given or read.
        self.positions: Floats = np.zeros((capacity, 3))
        self.rotations: Floats = np.zeros((capacity, 3))
        self.quaternions: Floats = np.zeros((capacity, 4))

    def add(self, body: BodyRecord) -> None:
        """Take on a body that is at rest in the engine."""
        row = body.row
        self._kinds[row] = _KINDS[body.definition.type]
        self._table.cells[row * STRIDE + state.ASLEEP] = 0.0
        if body.definition.type != "static":
            self._natives[row], self._row_at[body.handle.index] = body.native, row
            self._table.cells[row * STRIDE + state.PUSHED] = 1.0  # to take its velocity
            self._active = ([], self._active[1][:0])

    def remove(self, body: BodyRecord) -> None:
        if self._kinds[body.row] != _ABSENT:
            self.halt(body)
            del self._row_at[body.handle.index]
            self._natives[body.row], self._kinds[body.row] = None, _ABSENT
            self._active = ([], self._active[1][:0])

    def halt(self, body: BodyRecord) -> None:
        """Take away the engine's velocities and forces, though not the table's."""
        body.native.linvel = body.native.angvel = rapier.Vec3.zeros()
        body.native.reset_forces(False)
        body.native.reset_torques(False)
        self._held_motion[body.row] = self._held_efforts[body.row] = 0.0

    def _put_back(self, body: BodyRecord) -> None:
        """Return a body to where it was before the step."""
        position, rotation = self.positions[body.row].tolist(), self.rotations[body.row].tolist()
        body.native.position = to_isometry(Vec3(*position), Vec3(*rotation))
        self._engine.queries_stale = True

    def note_pose(self, row: int, position: Vec3, rotation: Vec3) -> None:
        self.positions[row], self.rotations[row] = position, rotation
        self.quaternions[row] = quaternion(rotation)

    @property
    def dynamic(self) -> Rows:
        return np.flatnonzero(self._kinds[: self._table.top] == _DYNAMIC)

    def _bodies(self, rows: Rows) -> list[rapier.RigidBody]:
        bodies: list[rapier.RigidBody] = self._natives[rows].tolist()
        return bodies

    def take_pushes(self) -> None:
        """Hand the engine what was written to the table."""
        marks = self._columns[state.PUSHED]
        pushed = marks[: self._table.top].nonzero()[0]
        self._release(self._forced[marks[self._forced] == 0])
        rows = pushed[self._kinds[pushed] != _ABSENT]
        self._forced = rows[:0]
        if len(rows):
            at = span(rows)
            restless = (marks[at] != state.STEADILY) | (self._columns[state.ASLEEP][at] != 0)
            woken = self._send_efforts(rows, restless) | self._send_motion(rows)
            _each(_Body.wake_up, self._bodies(rows[restless & ~woken]))
            self._columns[state.ASLEEP][at] = 0.0
        if len(pushed):
            self._spent.clear(cover(pushed))

    def _release(self, rows: Rows) -> None:
        """Take the last tick's forces off bodies that have no new ones."""
        if len(rows):
            rows = rows[self._kinds[rows] == _DYNAMIC]
            held = _differ(self._held_efforts[rows], 0.0)
            for (_, _, reset, _), has_some in zip(_HALVES, held.T, strict=True):
                _each(reset, self._bodies(rows[has_some]), repeat(False))
            self._held_efforts[rows] = 0.0

    def _send_motion(self, rows: Rows) -> NDArray[np.bool_]:
        """Returns which of them were changed, and so woken."""
        at = span(rows)
        wanted = _bounded(self._motion[at].copy()) * self._free[at]
        changed = _differ(wanted, self._held_motion[at])
        self._motion[at] = self._held_motion[at] = wanted
        for (half, name, _, _), each in zip(_HALVES, changed.T, strict=True):
            if each.any():
                _each(setattr, self._bodies(rows[each]), repeat(name), _tuples(wanted[each, half]))
        woken: NDArray[np.bool_] = changed[:, 0] | changed[:, 1]
        return woken

    def _send_efforts(self, rows: Rows, restless: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Returns which of them were given a new one, and so woken if they are restless."""
        at = span(rows)
        wanted, held = _bounded(self._efforts[at].copy()), self._held_efforts[at]
        wanted[self._kinds[at] != _DYNAMIC] = 0.0
        changed, forced = _differ(wanted, held), _differ(wanted, 0.0)
        stale, fresh = changed & _differ(held, 0.0), changed & forced
        for (half, _, reset, add), old, new in zip(_HALVES, stale.T, fresh.T, strict=True):
            if old.any():
                _each(reset, self._bodies(rows[old]), repeat(False))
            if new.any():
                efforts = _tuples(wanted[:, half].compress(new, axis=0))
                _each(add, self._bodies(rows[new]), efforts, restless[new].tolist())
        self._held_efforts[at], self._forced = wanted, rows[forced[:, 0] | forced[:, 1]]
        woken: NDArray[np.bool_] = fresh[:, 0] | fresh[:, 1]
        return woken

    def revive(self) -> None:
        """After a substep. A body whose numbers overflow is stopped, where the engine drops it."""
        for handle in self._world.quarantine.bodies:
            if handle.index in self._row_at:
                body = self._engine.bodies[self._row_at[handle.index]]
                body.native.is_enabled = True
                self.halt(body)
                self._put_back(body)

    def _awake(self) -> Rows:
        indices = list(map(_INDEX, self._world.active_bodies()))
        if indices != self._active[0]:
            known = [self._row_at[index] for index in indices if index in self._row_at]
            self._active = (indices, np.sort(np.array(known, np.intp)))
        return self._active[1]

    def read_back(self, lulled: list[int]) -> None:
        """Write the engine's results to the table. `lulled` rows have just been put to sleep."""
        awake, top = self._awake(), self._table.top
        if lulled:
            awake = np.setdiff1d(awake, lulled)
        asleep = self._columns[state.ASLEEP]
        # One that has just fallen asleep is read a last time.
        dozing = (self._kinds[:top] == _DYNAMIC) & (asleep[:top] == 0)
        dozing[awake], dozing[lulled] = False, True
        fallen = dozing.nonzero()[0]
        asleep[awake], asleep[fallen] = 0.0, 1.0
        rows = np.union1d(awake, fallen) if len(fallen) else awake
        if len(rows):
            self._read(rows)

    def _read(self, rows: Rows) -> None:
        table, at = self._table.rows, span(rows)
        starts = map(_Body.to_bytes, self._bodies(rows))
        read = np.fromiter(starts, f"S{_SERIALISED.itemsize}", len(rows)).view(_SERIALISED)
        positions = self.positions[at] = _refined(self.positions[at], read["position"])
        moved = np.abs(read["quaternion"] - self.quaternions[at]) > _SAME_TURN
        if moved.any():  # angles stay as they were given, such as a yaw of 270, until it turns
            turned = moved.any(axis=1)
            turns = self.quaternions[rows[turned]] = read["quaternion"][turned].astype(float)
            self.rotations[rows[turned]] = eulers(turns)
        table[at, state.X : state.Z + 1] = positions
        table[at, state.PITCH : state.ROLL + 1] = self.rotations[at]
        self._motion[at] = self._held_motion[at] = _refined(self._held_motion[at], read["motion"])
