"""Kinematic bodies that were told where to be: they get there by velocity, and so carry."""

import math

import rapier3d as rapier

from jostle_physics import state
from jostle_physics.backends.rapier.exchange import Exchange
from jostle_physics.backends.rapier.records import Engine
from jostle_physics.backends.rapier.rotations import to_rotation
from jostle_physics.backends.tolerances import THERE
from jostle_physics.vectors import Vec3


class Glides:
    def __init__(self, engine: Engine, exchange: Exchange) -> None:
        self._engine, self._exchange = engine, exchange
        self._near = THERE * engine.settings.units_per_metre
        self._goals: dict[int, tuple[Vec3, Vec3]] = {}
        # Each gliding body's row, and its goal along the axes on which it glides.
        self._under_way: list[tuple[int, list[float | None], Vec3 | None]] = []

    def set(self, row: int, position: Vec3, rotation: Vec3) -> None:
        self._goals[row] = (position, rotation)

    def cancel(self, row: int) -> tuple[Vec3, Vec3] | None:
        return self._goals.pop(row, None)

    def start(self, dt: float) -> None:
        for row, (position, rotation) in self._goals.items():
            native = self._engine.bodies[row].native
            gaps = position - self._exchange.positions[row].tolist()
            ends = [position[at] if abs(gaps[at]) > self._near else None for at in range(3)]
            own = self._engine.table.vector(row, state.VX)
            speeds = (own[at] if ends[at] is None else gaps[at] / dt for at in range(3))
            native.linvel = rapier.Vec3(*speeds)
            turning = math.dist(rotation, self._exchange.rotations[row].tolist()) > THERE
            if turning:
                x, y, z, w = (to_rotation(rotation) * native.rotation.inverse()).quaternion
                # The short way round.
                angle = math.copysign(2 * math.atan2(math.hypot(x, y, z), abs(w)), w)
                native.angvel = rapier.Vec3(*Vec3(x, y, z).normalized() * (angle / dt))
            self._under_way.append((row, ends, rotation if turning else None))
        self._goals.clear()

    def finish(self) -> None:
        """Give each body its own velocity again, and have it read as exactly at its goal."""
        table, exchange = self._engine.table, self._exchange
        for row, ends, rotation in self._under_way:
            native = self._engine.bodies[row].native
            reached = native.translation.to_tuple()
            position = Vec3(*(a if to is None else to for to, a in zip(ends, reached, strict=True)))
            native.translation = rapier.Vec3(*position)
            native.linvel = rapier.Vec3(*table.vector(row, state.VX))
            exchange.positions[row] = position
            if rotation is not None:
                native.rotation = to_rotation(rotation)
                native.angvel = rapier.Vec3(*table.vector(row, state.WX))
                exchange.note_pose(row, position, rotation)
        self._under_way.clear()
