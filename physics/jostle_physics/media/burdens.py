"""The load that contacts and joints put on floating bodies.

Water's force is tempered to what a body's own mass can take in a tick. A light raft under a heavy
crate can take far more, and would sink if its load were not counted with it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import numpy as np

from jostle_physics import state
from jostle_physics.media.arrays import grown
from jostle_physics.media.crowd import vectors
from jostle_physics.world import Floats, Rows

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# The most that a burden grows in a tick, as a share of the laden weight: a knock is no load.
_GROWTH: Final = 0.5
_JOLT: Final = 0.5  # m/s that a body may gain from the tick in which its load goes


class Burdens:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._burdens = np.zeros(0)  # by row, in N downwards
        self._expected: tuple[Rows, Floats, Floats, Floats] | None = None

    def of(self, rows: Rows) -> Floats:
        self._burdens = grown(self._burdens, self._simulation.table.top)
        return self._burdens[rows]

    def expect(self, rows: Rows, rises: Floats, burdens: Floats, weights: Floats) -> None:
        """Note how fast bodies will rise unless something holds them down, and what was assumed."""
        self._expected = (rows, rises, burdens, weights)

    def weigh(self) -> None:
        """After a step: whatever kept a body from rising as expected is its burden."""
        simulation, table = self._simulation, self._simulation.table.rows
        self._burdens *= table[: len(self._burdens), state.ASLEEP]
        if self._expected is None:
            return
        (rows, rises, assumed, weights), self._expected = self._expected, None
        up, velocities = np.array(simulation.up), vectors(simulation, state.VX)
        per_newton = table[rows, state.INVERSE_MASS] * simulation.dt
        measured = ((rises - velocities[rows] @ up) / per_newton).clip(0)
        self._burdens[rows] = np.minimum(measured, assumed + _GROWTH * weights)
        # The force that was meant for a load which has gone would throw a light body.
        jolts = (assumed - measured) * per_newton - _JOLT * simulation.units_per_metre
        jolted = (jolts > 0) & (table[rows, state.ASLEEP] == 0)
        velocities[rows[jolted]] -= np.outer(jolts[jolted], up)
        table[rows[jolted], state.PUSHED] = 1.0
