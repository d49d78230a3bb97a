"""The bodies and characters that a medium may push, and the waking of those that sleep."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import numpy as np

from jostle_physics import state
from jostle_physics.arrays import Mask, grown, lengths
from jostle_physics.media.regions import flattened
from jostle_physics.world import Floats, Rows

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# The share by which a push must change to wake a body that fell asleep under it.
_NOTICEABLE: Final = 0.02


def vectors(simulation: Simulation, column: int) -> Floats:
    """A view of the three columns from this one on."""
    return simulation.table.rows[:, column : column + 3]


def movers(simulation: Simulation) -> tuple[Rows, Rows]:
    """The rows of the dynamic bodies, and of the characters."""
    table = simulation.table.rows[: simulation.table.top]
    rows = (table[:, state.INVERSE_MASS] != 0).nonzero()[0]
    walking = table[:, state.CHARACTER][rows] != 0
    return rows[~walking], rows[walking]


def character_centers(simulation: Simulation, rows: Rows) -> Floats:
    centers = [
        entity.world_pose.point(entity.components["character"]._values["offset"])
        for entity in map(simulation.by_row.__getitem__, rows.tolist())
    ]
    return flattened(np.reshape(centers, (-1, 3)), simulation.settings.dimensions)


def push(simulation: Simulation, rows: Rows, forces: Floats, torques: Floats | None = None) -> None:
    """Add to the table, without keeping a resting body awake. No row is named twice."""
    vectors(simulation, state.FX)[rows] += forces
    if torques is not None:
        vectors(simulation, state.TX)[rows] += torques
    pushed = simulation.table.rows[:, state.PUSHED]
    pushed[rows] = np.maximum(pushed[rows], state.STEADILY)


def sleeping(simulation: Simulation, rows: Rows) -> Mask:
    table = simulation.table.rows
    asleep: Mask = (table[:, state.ASLEEP][rows] != 0) & (table[:, state.PUSHED][rows] == 0)
    return asleep


class Sleepers:
    """Lets a body sleep under a steady push, and wakes it when that starts, changes or ends."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._last = np.zeros((0, 3))  # by row: the push when it was last awake
        self.any_pushed = False

    def stirred(self, rows: Rows, pushes: Floats) -> Mask:
        """Which of these rows to push now. `pushes` are what they would feel at rest."""
        self._last = grown(self._last, self._simulation.table.top)
        felt = pushes.any(axis=1)
        self.any_pushed = bool(felt.any())
        stirred = ~sleeping(self._simulation, rows)
        if not stirred.all():
            last = self._last[rows]
            changed = lengths(pushes - last) > _NOTICEABLE * lengths(last)
            self._simulation.table.rows[rows[changed & ~stirred], state.PUSHED] = 1.0
            stirred |= changed
        self._last[rows[stirred]] = pushes[stirred]
        return stirred
