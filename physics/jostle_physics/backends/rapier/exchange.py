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
from jostle_physics.backends.rows import span
from jostle_physics.state import STRIDE
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Rows

_ABSENT, _KINEMATIC, _DYNAMIC = range(3)
_KINDS: Final = {"static": _ABSENT, "kinematic": _KINEMATIC, "dynamic": _DYNAMIC}
# Far below an overflow of the engine's single precision when squared.
RUNAWAY: Final = 1e15
# Quaternions that differ by less than this differ by rounding.
_SAME_TURN: Final = 1.5e-7
_HEADER: Final = 2  # the floats' worth of bytes that come before a serialised value
_POSITION, _LINVEL, _ANGVEL = map(attrgetter, ("position", "linvel", "angvel"))
_INDEX: Final = attrgetter("index")
_Body: Final = rapier.RigidBody


def _each(call: Callable[..., object], *arguments: Iterable[Any]) -> None:
    """A loop that stays out of the interpreter."""
    deque(map(call, *arguments), 0)


def _unpack(blobs: Iterable[bytes], width: int) -> NDArray[np.float32]:
    """Serialised values as rows: several times quicker than reading them a number at a time."""
    return np.frombuffer(b"".join(blobs), "<f4").reshape(-1, _HEADER + width)[:, _HEADER:]


def _bounded(numbers: Floats) -> Floats:
    """The engine silently disables a body that is given NaN."""
    if not (numbers.min() >= -RUNAWAY and numbers.max() <= RUNAWAY):
        return np.nan_to_num(numbers).clip(-RUNAWAY, RUNAWAY)
    return numbers


def _differ(first: NDArray[Any], second: NDArray[Any] | float) -> NDArray[np.bool_]:
    """Which rows of three differ."""
    unlike = first != second
    rows: NDArray[np.bool_] = unlike[:, 0] | unlike[:, 1] | unlike[:, 2]
    return rows


def _refined(known: Floats, read: NDArray[np.float32]) -> Floats:
    """What was read, except that a number which the engine only rounded stays as it was given."""
    return np.where(known.astype(np.float32) == read, known, read)


class _Channel:
    """The linear or the angular half of the traffic."""

    def __init__(self, engine: Engine, velocity: int, force: int, free: int) -> None:
        rows = engine.table.rows
        self.velocity, self.force, self.free = (rows[:, c : c + 3] for c in (velocity, force, free))
        # What the engine holds. It keeps a force until it is told otherwise.
        self.held_velocity: Floats = np.zeros((len(rows), 3))
        self.held_force: Floats = np.zeros((len(rows), 3))
        self.forced: Rows = np.zeros(0, np.intp)


class Exchange:
    def __init__(self, engine: Engine) -> None:
        capacity = len(engine.table.rows)
        self._engine, self._world, self._table = engine, engine.native, engine.table
        self._columns = engine.table.rows.T
        self._natives = np.empty(capacity, object)  # the engine's moving bodies
        self._kinds = np.zeros(capacity, np.int8)
        self._row_at: dict[int, int] = {}  # by the index of a moving body's handle
        self._linear = _Channel(engine, state.VX, state.FX, state.FREE_X)
        self._angular = _Channel(engine, state.WX, state.TX, state.TURN_X)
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
        for channel in (self._linear, self._angular):
            channel.held_velocity[body.row] = channel.held_force[body.row] = 0.0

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
        rows = pushed[self._kinds[pushed] != _ABSENT]
        self._send_forces(self._linear, rows, _Body.reset_forces, _Body.add_force)
        self._send_forces(self._angular, rows, _Body.reset_torques, _Body.add_torque)
        if len(rows):
            woken = self._send_velocities(self._linear, rows, "linvel")
            woken |= self._send_velocities(self._angular, rows, "angvel")
            restless = (marks[rows] != state.STEADILY) | (self._columns[state.ASLEEP][rows] != 0)
            _each(_Body.wake_up, self._bodies(rows[restless & ~woken]))
            self._columns[state.ASLEEP][rows] = 0.0
        if len(pushed):
            at = span(pushed)
            marks[at] = self._linear.force[at] = self._angular.force[at] = 0.0

    def _send_velocities(self, channel: _Channel, rows: Rows, name: str) -> NDArray[np.bool_]:
        """Returns which of them were changed, and so woken."""
        at = span(rows)
        wanted = _bounded(channel.velocity[at]) * channel.free[at]
        changed = _differ(wanted, channel.held_velocity[at])
        channel.velocity[at] = channel.held_velocity[at] = wanted
        _each(setattr, self._bodies(rows[changed]), repeat(name), wanted[changed].tolist())
        return changed

    def _send_forces(
        self, channel: _Channel, rows: Rows, reset: Callable[..., None], add: Callable[..., None]
    ) -> None:
        if len(channel.forced):
            spent = channel.forced[self._columns[state.PUSHED][channel.forced] == 0]
            spent = spent[self._kinds[spent] == _DYNAMIC]
            _each(reset, self._bodies(spent), repeat(False))
            channel.held_force[spent] = 0.0
        channel.forced = rows = rows[self._kinds[rows] == _DYNAMIC]
        if len(rows):
            at = span(rows)
            wanted, held = _bounded(channel.force[at]), channel.held_force[at]
            changed, forced = _differ(wanted, held), _differ(wanted, 0.0)
            _each(reset, self._bodies(rows[changed & _differ(held, 0.0)]), repeat(False))
            fresh = changed & forced
            _each(add, self._bodies(rows[fresh]), wanted[fresh].tolist(), repeat(False))
            channel.held_force[at], channel.forced = wanted, rows[forced]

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
        bodies, table, at = self._bodies(rows), self._table.rows, span(rows)
        poses = _unpack(map(rapier.Isometry3.to_bytes, map(_POSITION, bodies)), 7)
        positions = self.positions[at] = _refined(self.positions[at], poses[:, 4:])
        moved = np.abs(poses[:, :4] - self.quaternions[at]) > _SAME_TURN
        if moved.any():  # angles stay as they were given, such as a yaw of 270, until it turns
            turned = moved.any(axis=1)
            turns = self.quaternions[rows[turned]] = poses[turned, :4].astype(float)
            self.rotations[rows[turned]] = eulers(turns)
        table[at, state.X : state.Z + 1] = positions
        table[at, state.PITCH : state.ROLL + 1] = self.rotations[at]
        for channel, getter in ((self._linear, _LINVEL), (self._angular, _ANGVEL)):
            read = _unpack(map(rapier.Vec3.to_bytes, map(getter, bodies)), 3)
            velocities = _refined(channel.held_velocity[at], read)
            channel.velocity[at] = channel.held_velocity[at] = velocities
