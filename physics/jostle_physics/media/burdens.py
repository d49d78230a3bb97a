"""The load that contacts and joints put on floating bodies.

Water's force is tempered to what a body's own mass can take in a tick. A light raft under a heavy
crate can take far more, and would sink or tip if its load were not counted with it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from jostle_physics import state
from jostle_physics.arrays import Mask, dots, grown, lengths, ratios, turned
from jostle_physics.media.pushes import character_centers, movers, vectors
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, QueryFilter, Rows

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# The most that a burden grows in a tick, as a share of the laden weight: a knock is no load.
_GROWTH: Final = 0.5
_UNDERFOOT: Final = 0.7  # of a character's height, from its centre
_JOLT: Final = 0.5  # m/s that a body may gain from the tick in which its load goes


class Forecast(NamedTuple):
    """What a step will do to some bodies. Vectors of six are a linear and an angular part."""

    rows: Rows
    motion: Floats  # with the burdens that were assumed
    momenta: Floats  # if nothing holds them back
    masses: Floats  # their own, as matrices
    free: Floats
    burdens: Floats  # that were assumed, as are the next
    bearings: Floats
    weights: Floats  # with their burdens
    reaches: Floats


class Burdens:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        # By row: the burden in N downwards, then the torque of a newton upwards where it bears.
        self._loads = np.zeros((0, 4))
        self.forecast: Forecast | None = None

    def of(self, rows: Rows) -> tuple[Floats, Floats]:
        """Each body's burden, and the force and torque that hold up a newton of it."""
        self._loads = grown(self._loads, self._simulation.table.top)
        loads = self._loads[rows]
        return loads[:, 0], np.hstack([np.tile(self._simulation.up, (len(rows), 1)), loads[:, 1:]])

    def weigh(self) -> None:
        """After a step: whatever kept a body from rising as was forecast is its burden."""
        simulation, table = self._simulation, self._simulation.table.rows
        self._loads *= table[: len(self._loads), state.ASLEEP, None]
        forecast, self.forecast = self.forecast, None
        if forecast is None:
            return
        rows, assumed, dt = forecast.rows, forecast.burdens, simulation.dt
        velocities, spins = vectors(simulation, state.VX), vectors(simulation, state.WX)
        motion = np.hstack([velocities[rows], spins[rows]])
        reached = turned(forecast.masses, motion)
        resisted = (forecast.momenta - reached) * forecast.free / dt
        measured = (resisted[:, :3] @ simulation.up).clip(0)
        torques = resisted[:, 3:]
        leverage = ratios(
            torques, np.maximum(measured, lengths(torques) / forecast.reaches)[:, None]
        )
        limited = np.minimum(measured, assumed + _GROWTH * forecast.weights)
        if limited.any():
            limited[self._trodden(rows)] = 0.0
        self._loads[rows] = np.column_stack([limited, leverage])
        if assumed.any():
            self._calm(forecast, motion)

    def _trodden(self, rows: Rows) -> Mask:
        """Which bodies a character is on. It weighs by a force, and its contact never yields."""
        simulation = self._simulation
        trodden = np.zeros(len(rows), bool)
        characters = movers(simulation)[1]
        for row, center in zip(
            characters.tolist(), character_centers(simulation, characters), strict=True
        ):
            reach = simulation.by_row[row].components["character"]._values["height"] * _UNDERFOOT
            only = QueryFilter(skip_body=row)
            for collider, _ in simulation.world.overlap_sphere(Vec3(*center.tolist()), reach, only):
                trodden |= rows == simulation.contacts.owners[collider].body.row
        return trodden

    def _calm(self, forecast: Forecast, motion: Floats) -> None:
        """Take back what a force that was meant for a load did, if the load has moved or gone."""
        simulation, rows, masses = self._simulation, forecast.rows, forecast.masses

        def pace(motion: Floats) -> Floats:
            """The speed with as much energy, spin included."""
            return np.sqrt(dots(motion, turned(masses, motion)) / masses[:, 0, 0])

        impulses = forecast.bearings * (forecast.burdens * simulation.dt)[:, None]
        most = pace(turned(np.linalg.inv(masses).astype(float), impulses))
        surprise = motion - forecast.motion
        excess = pace(motion) - pace(forecast.motion) - _JOLT * simulation.units_per_metre
        jolted = (excess > 0) & (most > 0)
        undone = (surprise * ratios(np.minimum(excess, most), pace(surprise))[:, None])[jolted]
        vectors(simulation, state.VX)[rows[jolted]] -= undone[:, :3]
        vectors(simulation, state.WX)[rows[jolted]] -= undone[:, 3:]
        simulation.table.rows[rows[jolted], state.PUSHED] = 1.0
