"""The traffic of each step between the state table and the engine's moving bodies."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray

from jostle_physics import state
from jostle_physics.backends.chipmunk import access, private_lua
from jostle_physics.backends.chipmunk.access import ANGLE, FORCE, ORIGIN, SPIN, TORQUE, VELOCITY
from jostle_physics.backends.chipmunk.drag import Drag
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.rows import Run, cover, pairs, span
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.world import BodyDef, Floats, Rows

# What a row holds: nothing that moves, a kinematic body, or a dynamic one with or without locks.
_ABSENT, _KINEMATIC, _LOCKED, _FREE = range(4)
# Far above what checked values make of each other, and far below an overflow when squared.
_RUNAWAY = 1e60


def _kind(definition: BodyDef) -> int:
    if definition.type != "dynamic":
        return _KINEMATIC if definition.type == "kinematic" else _ABSENT
    return _LOCKED if definition.lock_position or definition.lock_rotation else _FREE


def _bounded(values: NDArray[Any]) -> NDArray[Any]:
    """The engine takes NaN without complaint, and spreads it to all that the body touches."""
    numbers = values.view(np.float64)
    if not np.abs(numbers).max() <= _RUNAWAY:
        np.nan_to_num(numbers, copy=False).clip(-_RUNAWAY, _RUNAWAY, out=numbers)
    return values


class _Selection(NamedTuple):
    rows: Rows
    at: slice | Rows  # the same, as the table is quickest to index
    bodies: access.Bodies


class _Courier(NamedTuple):
    """The functions of courier.lua. Each takes the table's `top`."""

    take_pushes: Callable[[int], int]
    read_back: Callable[[int], None]


class Exchange:
    def __init__(self, table: StateTable, solids: Mapping[int, Solid]) -> None:
        capacity = len(table.rows)
        self._table = table
        self._solids = solids
        self._row_of: dict[pymunk.Body, int] = {}
        self.access = access.best_access()(solids, capacity)
        self.drag = Drag(self.access, capacity)
        self._kinds = np.zeros(capacity, np.int8)
        self._kind_cells = self._kinds.data  # quicker for one
        self._moving: Rows | None = None
        # Kept from the last step: the moving bodies; and who slept, their rows, and the others.
        self._everyone: _Selection | None = None
        self._awake: tuple[bytes, Rows, _Selection] | None = None
        # Each body's centre of mass in its own frame, as x + iy.
        self.centers = np.zeros(capacity, np.complex128)
        # How many joints and solid touches each body has.
        self.ties = np.zeros(capacity, np.int32)
        # The last tick in which each body's velocity was changed while it touched something.
        self._kicked, self._ticks = np.full(capacity, -1, np.int64), 0
        self._columns = table.rows.T
        self._position, self._velocity = pairs(table.rows, state.X), pairs(table.rows, state.VX)
        self._force, self._free = pairs(table.rows, state.FX), pairs(table.rows, state.FREE_X)
        self._spent = Run(table.rows, state.FX, state.PUSHED)
        self._out_of_plane = Run(table.rows, state.VZ, state.WY)
        # This tick's pushed rows, their forces and their torques, for the later substeps.
        self._lasting: tuple[Rows, NDArray[np.complex128], Floats] | None = None
        # If some of them are only pushed steadily: the others, and then those.
        self._restless: Rows | None = None
        self._steady: Rows | None = None
        self._courier: _Courier | None = None
        if isinstance(self.access, access.DirectAccess) and private_lua.luajit():
            shared = (table.rows, self._kinds, self.ties, self.access.words)
            addresses = [each.ctypes.data for each in shared]
            self._courier = _Courier(*private_lua.run("courier.lua", *addresses, _RUNAWAY))

    def add(self, solid: Solid) -> None:
        """Take on a body, or note its new definition."""
        kind = self._kind_cells[solid.row] = _kind(solid.definition)
        if kind:
            self.access.add(solid)
            self._row_of[solid.body] = solid.row
            self._moving = None
            self._table.cells[solid.row * STRIDE + state.PUSHED] = 1.0  # to take its velocity

    def remove(self, solid: Solid) -> None:
        self.drag.remove(solid.row)
        if self._row_of.pop(solid.body, None) is not None:
            self._kind_cells[solid.row] = _ABSENT
            self._moving = None

    @property
    def moving(self) -> Rows:
        """The rows of dynamic and kinematic bodies."""
        if self._moving is None:
            self._moving = self._kinds[: self._table.top].nonzero()[0]
        return self._moving

    @property
    def dynamic(self) -> Rows:
        return np.flatnonzero(self._kinds[: self._table.top] >= _LOCKED)

    @property
    def kinematic(self) -> Rows:
        return np.flatnonzero(self._kinds[: self._table.top] == _KINEMATIC)

    def push_locally(self, rows: Rows, forces: Floats, torques: Floats) -> None:
        local = pairs(forces, 0)
        turn = np.exp(1j * self.access.bodies(rows).read(ANGLE))
        about_center = torques[:, 2] - (self.centers[rows].conj() * local).imag
        np.add.at(self._force, rows, local * turn)
        np.add.at(self._columns[state.TZ], rows, about_center)
        self._columns[state.PUSHED][rows] = 1.0

    def take_pushes(self, dt: float, substeps: int) -> None:
        """Hand the engine what was written to the table, for a first substep of `dt`."""
        self._lasting = self._restless = self._steady = None
        self._ticks += 1
        if self._courier and substeps == 1 and not self._courier.take_pushes(self._table.top):
            return
        marks = self._columns[state.PUSHED, : self._table.top].copy()
        pushed = (marks != 0).nonzero()[0]
        if not len(pushed):
            return
        rows, kinds = pushed, self._kinds[span(pushed)]
        if kinds.min() != _FREE:
            self._restrain(pushed[kinds != _FREE], kinds[kinds != _FREE])
            rows = pushed[kinds != _ABSENT]
        if len(rows):
            if (marks == state.STEADILY).any():
                steady = marks[rows] == state.STEADILY
                self._restless, self._steady = rows[~steady], rows[steady]
            self._push(rows, dt, substeps)
        at = cover(pushed)  # the rows in between have nothing to clear
        self._spent.clear(at)
        self._out_of_plane.clear(at)

    def _restrain(self, rows: Rows, kinds: NDArray[np.int8]) -> None:
        """Strike from the table what bodies that are not wholly free cannot do."""
        columns, free = self._columns, self._free[rows]
        forced = kinds == _LOCKED
        for mask, velocity, force in (
            (free.real, state.VX, state.FX),
            (free.imag, state.VY, state.FY),
            (columns[state.TURN_Z][rows], state.WZ, state.TZ),
        ):
            columns[velocity][rows[mask == 0]] = 0.0
            columns[force][rows[mask * forced == 0]] = 0.0

    def _push(self, rows: Rows, dt: float, substeps: int) -> None:
        columns, at, bodies = self._columns, span(rows), self.access.bodies(rows)
        forces, torques = self._force[at], columns[state.TZ][at]
        if substeps > 1:
            self._lasting = (rows, forces.copy(), torques.copy())
        velocities = _bounded(self._velocity[at].copy())
        spins = _bounded(columns[state.WZ][at].copy())
        for row in rows[columns[state.ASLEEP][at] != 0].tolist():
            self._solids[row].body.activate()
        bodies.write(FORCE, _bounded(bodies.read(FORCE) + forces))
        if np.count_nonzero(torques):
            bodies.write(TORQUE, _bounded(bodies.read(TORQUE) + torques))
        tied = self.ties[at].nonzero()[0]
        if len(tied):
            self._hold_back(rows, tied, velocities, spins, dt)
        bodies.write(VELOCITY, velocities)
        bodies.write(SPIN, spins)
        self._keep_awake(bodies)

    def _keep_awake(self, pushed: access.Bodies) -> None:
        (pushed if self._restless is None else self.access.bodies(self._restless)).keep_awake()

    def repeat_forces(self) -> None:
        """The engine clears forces in each substep, but they last a tick."""
        if self._lasting is not None:
            rows, forces, torques = self._lasting
            bodies = self.access.bodies(rows)
            bodies.write(FORCE, _bounded(bodies.read(FORCE) + forces))
            bodies.write(TORQUE, _bounded(bodies.read(TORQUE) + torques))
            self._keep_awake(bodies)

    def _hold_back(
        self, rows: Rows, tied: Rows, velocities: NDArray[np.complex128], spins: Floats, dt: float
    ) -> None:
        """Turn into a force whatever part of a new velocity a joint or a contact may refuse.

        The engine moves bodies before it solves, so a velocity that a script sets on every tick
        would otherwise sink into walls and stretch joints. A force goes through the solver first.
        """
        bodies = self.access.bodies(rows[tied])
        kicks, twists = velocities[tied] - bodies.read(VELOCITY), spins[tied] - bodies.read(SPIN)
        changed = np.logical_or(kicks, twists).nonzero()[0]
        if not len(changed):
            return
        tied, kicks, twists = tied[changed], kicks[changed], twists[changed]
        bodies = self.access.bodies(rows[tied])
        forces, torques = bodies.read(FORCE), bodies.read(TORQUE)
        changes = zip(tied.tolist(), kicks.tolist(), twists.tolist(), strict=True)
        for number, (place, kick, twist) in enumerate(changes):
            solid = self._solids[int(rows[place])]
            if solid.definition.type != "dynamic":
                continue
            if not solid.links:
                kick, twist = complex(*self._blocked(solid, kick.real, kick.imag)), 0.0
            for speeds, efforts, change, inertia in (
                (velocities, forces, kick, solid.body.mass),
                (spins, torques, twist, solid.body.moment),
            ):
                if change and inertia < math.inf:
                    speeds[place] -= change
                    efforts[number] += change * inertia / dt
        bodies.write(FORCE, _bounded(forces))
        bodies.write(TORQUE, _bounded(torques))

    def _blocked(self, solid: Solid, x: float, y: float) -> tuple[float, float]:
        """The part of a change of velocity that heads into what the body is touching."""
        walls: list[tuple[pymunk.Vec2d, pymunk.Body]] = []
        # One kick bounces off what is bouncy; a push that goes on leans on it.
        leaning = self._kicked[solid.row] == self._ticks - 1
        self._kicked[solid.row] = self._ticks

        def note(arbiter: pymunk.Arbiter) -> None:
            normal = arbiter.normal
            if x * normal.x + y * normal.y > 0 and (leaning or not arbiter.restitution):
                walls.append((normal, arbiter.bodies[1]))

        solid.body.each_arbiter(note)
        change, held = pymunk.Vec2d(x, y), pymunk.Vec2d(0.0, 0.0)
        for normal, other in walls:
            velocity = self._table.vector(solid.row, state.VX)
            if other in self._row_of:
                velocity -= self._table.vector(self._row_of[other], state.VX)
            closing = normal.dot(velocity[:2]) - normal.dot(held)
            held += normal * max(0.0, min(closing, normal.dot(change - held)))
        return held

    def read_back(self) -> None:
        """Write the engine's results to the table."""
        if self._steady is not None:
            self.access.end_drag(self._steady)
        if self._courier:
            self._courier.read_back(self._table.top)
            return
        columns, moving = self._columns, self.moving
        if self._everyone is None or self._everyone.rows is not moving:
            self._everyone, self._awake = self._selection(moving), None
        read, dozing = self._everyone, None
        asleep = read.bodies.asleep()
        if np.count_nonzero(asleep):
            if self._awake is None or self._awake[0] != asleep.tobytes():
                self._awake = (asleep.tobytes(), moving[asleep], self._selection(moving[~asleep]))
            _, sleepers, read = self._awake
            # One that has just fallen asleep is read a last time.
            dozing = sleepers[columns[state.ASLEEP][sleepers] == 0]
            if len(dozing):  # not by `union1d`, whose first call stops to import `numpy.ma`
                read = self._selection(np.sort(np.concatenate((read.rows, dozing))))
        _, at, bodies = read
        self._position[at], columns[state.ROLL][at] = bodies.read(ORIGIN), bodies.read(ANGLE)
        self._velocity[at], columns[state.WZ][at] = bodies.read(VELOCITY), bodies.read(SPIN)
        columns[state.ASLEEP][at] = 0.0
        if dozing is not None and len(dozing):
            self._velocity[dozing] = columns[state.WZ][dozing] = 0.0
            columns[state.ASLEEP][dozing] = 1.0

    def _selection(self, rows: Rows) -> _Selection:
        return _Selection(rows, span(rows) if len(rows) else rows, self.access.bodies(rows))
