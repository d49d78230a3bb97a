"""The traffic of each step between the state table and the engine's moving bodies."""

import math
from collections.abc import Mapping

import numpy as np
import pymunk
from numpy.typing import NDArray

from jostle_physics import state
from jostle_physics.backends.chipmunk import access
from jostle_physics.backends.chipmunk.access import FX, FY, NARROW, SPIN, TORQUE, VX, VY, WIDE
from jostle_physics.backends.chipmunk.drag import Drag
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.rows import span
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.world import BodyDef, Floats, Rows

# What a row holds: nothing that moves, a kinematic body, or a dynamic one with or without locks.
_ABSENT, _KINEMATIC, _LOCKED, _FREE = range(4)
# The runs of columns that a step clears: the forces, and what has no meaning in the plane.
_SPENT = ((state.VZ, 4), (state.PUSHED, 1), (state.WX, 2), (state.TX, 3))
# Far above what checked values make of each other, and far below an overflow when squared.
_RUNAWAY = 1e60


def _kind(definition: BodyDef) -> int:
    if definition.type != "dynamic":
        return _KINEMATIC if definition.type == "kinematic" else _ABSENT
    return _LOCKED if definition.lock_position or definition.lock_rotation else _FREE


def _pairs(table: Floats, column: int) -> NDArray[np.complex128]:
    """Two neighbouring columns as one of x + iy, which numpy moves in a single pass."""
    return table[:, column : column + 2].view(np.complex128)[:, 0]


def _add_forces(blocks: Floats, forces: NDArray[np.complex128], torques: Floats) -> None:
    _pairs(blocks, FX)[:] += forces
    blocks[:, TORQUE] += torques


def _bounded(blocks: Floats) -> Floats:
    """The engine takes NaN without complaint, and spreads it to all that the body touches."""
    if not (blocks.min() >= -_RUNAWAY and blocks.max() <= _RUNAWAY):
        np.nan_to_num(blocks, copy=False).clip(-_RUNAWAY, _RUNAWAY, out=blocks)
    return blocks


class Exchange:
    def __init__(self, table: StateTable, solids: Mapping[int, Solid]) -> None:
        capacity = len(table.rows)
        self._table = table
        self._solids = solids
        self._row_of: dict[pymunk.Body, int] = {}
        self.access = access.best_access()(solids, capacity)
        self.drag = Drag(self.access)
        self._kinds = np.zeros(capacity, np.int8)
        self._moving: Rows | None = None
        # Each body's centre of mass in its own frame, as x + iy.
        self.centers = np.zeros(capacity, np.complex128)
        # How many joints and solid touches each body has.
        self.ties = np.zeros(capacity, np.int32)
        # The last tick in which each body's velocity was changed while it touched something.
        self._kicked, self._ticks = np.full(capacity, -1, np.int64), 0
        self._columns = table.rows.T
        self._position, self._velocity = _pairs(table.rows, state.X), _pairs(table.rows, state.VX)
        self._force, self._free = _pairs(table.rows, state.FX), _pairs(table.rows, state.FREE_X)
        self._spent = [
            (table.rows[:, first : first + width].view(f"V{8 * width}")[:, 0], np.void(8 * width))
            for first, width in _SPENT
        ]
        # This tick's pushed rows, their forces and their torques, for the later substeps.
        self._lasting: tuple[Rows, NDArray[np.complex128], Floats] | None = None
        # If some of them are only pushed steadily: the others, and then those.
        self._restless: Rows | None = None
        self._steady: Rows | None = None

    def add(self, solid: Solid) -> None:
        """Take on a body, or note its new definition."""
        kind = self._kinds[solid.row] = _kind(solid.definition)
        if kind:
            self.access.add(solid)
            self._row_of[solid.body] = solid.row
            self._moving = None
            self._table.cells[solid.row * STRIDE + state.PUSHED] = 1.0  # to take its velocity

    def remove(self, solid: Solid) -> None:
        self.drag.remove(solid.row)
        if self._row_of.pop(solid.body, None) is not None:
            self._kinds[solid.row] = _ABSENT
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
        local = _pairs(forces, 0)
        turn = np.exp(1j * self.access.load(rows, NARROW)[:, access.ANGLE])
        about_center = torques[:, 2] - (self.centers[rows].conj() * local).imag
        np.add.at(self._force, rows, local * turn)
        np.add.at(self._columns[state.TZ], rows, about_center)
        self._columns[state.PUSHED][rows] = 1.0

    def take_pushes(self, dt: float, substeps: int) -> None:
        """Hand the engine what was written to the table, for a first substep of `dt`."""
        self._lasting = self._restless = self._steady = None
        self._ticks += 1
        pushed = (self._columns[state.PUSHED, : self._table.top] != 0).nonzero()[0]
        if not len(pushed):
            return
        at = span(pushed)
        kinds = self._kinds[at]
        if kinds.min() == _FREE:
            self._push(pushed, dt, substeps)
        else:
            self._restrain(pushed[kinds != _FREE], kinds[kinds != _FREE])
            if kinds.any():
                self._push(pushed[kinds != _ABSENT], dt, substeps)
        for run, nothing in self._spent:
            run[at] = nothing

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
        columns, at = self._columns, span(rows)
        for row in rows[columns[state.ASLEEP][at] != 0].tolist():
            self._solids[row].body.activate()
        blocks = self.access.load(rows, NARROW)
        tied = self.ties[at].nonzero()[0]
        before = blocks[tied]
        _pairs(blocks, VX)[:], blocks[:, SPIN] = self._velocity[at], columns[state.WZ][at]
        forces = (self._force[at], columns[state.TZ][at])
        _add_forces(blocks, *forces)
        if len(tied):
            self._hold_back(rows, _bounded(blocks), tied, before, dt)
        steady = columns[state.PUSHED][at] == state.STEADILY
        if steady.any():
            self._restless, self._steady = rows[~steady], rows[steady]
        self.access.store(rows, _bounded(blocks), self._restless)
        if substeps > 1:
            self._lasting = (rows, forces[0].copy(), forces[1].copy())

    def repeat_forces(self) -> None:
        """The engine clears forces in each substep, but they last a tick."""
        if self._lasting is not None:
            rows, forces, torques = self._lasting
            blocks = self.access.load(rows, NARROW)
            _add_forces(blocks, forces, torques)
            self.access.store(rows, _bounded(blocks), self._restless)

    def _hold_back(self, rows: Rows, blocks: Floats, tied: Rows, before: Floats, dt: float) -> None:
        """Turn into a force whatever part of a new velocity a joint or a contact may refuse.

        The engine moves bodies before it solves, so a velocity that a script sets on every tick
        would otherwise sink into walls and stretch joints. A force goes through the solver first.
        """
        changes = (blocks[tied] - before)[:, (VX, VY, SPIN)]
        changed = np.flatnonzero(changes.any(axis=1))
        for place, (x, y, spin) in zip(
            tied[changed].tolist(), changes[changed].tolist(), strict=True
        ):
            solid, block = self._solids[int(rows[place])], blocks[place]
            if solid.definition.type != "dynamic":
                continue
            if not solid.links:
                x, y, spin = (*self._blocked(solid, x, y), 0.0)
            for velocity, force, change, inertia in (
                (VX, FX, x, solid.body.mass),
                (VY, FY, y, solid.body.mass),
                (SPIN, TORQUE, spin, solid.body.moment),
            ):
                if change and inertia < math.inf:
                    block[velocity] -= change
                    block[force] += change * inertia / dt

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
        rows, columns = self.moving, self._columns
        asleep = self.access.asleep(rows)
        dozing = None
        if asleep.any():
            # One that has just fallen asleep is read a last time.
            stale = ~asleep | (columns[state.ASLEEP][span(rows)] == 0)
            rows, dozing = rows[stale], asleep[stale]
            if not len(rows):
                return
        at, blocks = span(rows), self.access.load(rows, WIDE)
        if dozing is not None and dozing.any():
            blocks[np.ix_(dozing, (VX, VY, SPIN))] = 0.0
        self._position[at], self._velocity[at] = _pairs(blocks, access.X), _pairs(blocks, VX)
        columns[state.ROLL][at], columns[state.WZ][at] = blocks[:, access.ANGLE], blocks[:, SPIN]
        columns[state.ASLEEP][at] = 0.0 if dozing is None else dozing
