"""Steers hovering thrusters: the throttle that holds a height, and the torque that rights."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics import state
from jostle_physics.arrays import crosses, dots, lengths, ratios, totals, turned, units
from jostle_physics.media.bulk import Bulk
from jostle_physics.media.buoyancy import Waters
from jostle_physics.media.field_forces import Fields
from jostle_physics.media.pushes import push, vectors
from jostle_physics.media.regions import flattened
from jostle_physics.turns import matrices
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, QueryFilter

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# The natural frequencies of two critically damped springs at a stiffness of 1, in rad/s.
_LIFT_RATE: Final = 3.0
_RIGHTING_RATE: Final = 7.0
_MOST_TURN: Final = 0.25  # radians of either spring's cycle in a tick; more would be unstable
_MOST_SPEED: Final = 5.0  # m/s, up or down


class Hover:
    """One tick's steering of some thrusters' records. Those on one body act as one."""

    def __init__(self, simulation: Simulation, records: NDArray[Any]) -> None:
        self._simulation, self._records = simulation, records
        self._bodies, self._owners = bodies, owners = np.unique(
            records["body"], return_inverse=True
        )
        self._counts = np.bincount(owners)
        self._positions, rotations = simulation.world.poses(bodies)
        self._frames = matrices(rotations)
        self._centers = simulation.world.mass_centers(bodies)
        ups = vectors(simulation, state.UP_X)[bodies]
        self._ups = np.where(ups.any(axis=1)[:, None], ups, simulation.up)
        self._thrust = self._in_world(records["force"])  # at full throttle
        self._briskness = np.sqrt(self._mean("stiffness"))

    def _mean(self, name: str) -> Floats:
        return totals(self._owners, self._records[name], len(self._bodies)) / self._counts

    def _in_world(self, local: Floats) -> Floats:
        """Each body's sum of its thrusters' vectors."""
        return turned(self._frames, totals(self._owners, local, len(self._bodies)))

    def _rate(self, natural: float) -> Floats:
        return np.minimum(natural * self._briskness, _MOST_TURN / self._simulation.dt)

    def _heights(self, reaches: Floats) -> tuple[Floats, Floats]:
        """Over the ground or water, and how fast that rises. Only solid things count as ground."""
        simulation = self._simulation
        water = simulation.system(Waters).sound(self._centers)
        heights, rises = np.minimum(-water.depth, reaches), np.zeros(len(reaches))
        rays = zip(self._centers.tolist(), (-self._ups).tolist(), heights.tolist(), strict=True)
        for at, (origin, down, reach) in enumerate(rays):
            body = simulation.by_row[int(self._bodies[at])]
            only = QueryFilter(simulation.layers.meets[body.layer], skip_body=body.row)
            hit = reach > 0 and simulation.world.raycast(Vec3(*origin), Vec3(*down), reach, only)
            if hit:
                ground = simulation.contacts.owners[hit.collider].body
                heights[at] = hit.distance
                # A lift is followed. A loose body might be its own load, and rise because it does.
                if not simulation.table.rows[ground.row, state.INVERSE_MASS]:
                    rises[at] = -ground.velocity.dot(down)
        return heights, rises

    def throttles(self) -> Floats:
        """For each thruster."""
        simulation, bodies, ups = self._simulation, self._bodies, self._ups
        rate, goal = self._rate(_LIFT_RATE), self._mean("hover")
        fastest = _MOST_SPEED * simulation.units_per_metre
        heights, rises = self._heights(goal + 2 * fastest / rate)
        wanted = np.minimum((goal - heights) * rate / 2, fastest) + rises
        gravity = dots(simulation.system(Fields).gravity_on(bodies), ups)
        acceleration = 2 * rate * (wanted - dots(vectors(simulation, state.VX)[bodies], ups))
        acceleration -= gravity * simulation.system(Bulk).of(bodies, "gravity_scale")
        most = dots(self._thrust, ups).clip(0) * simulation.table.rows[bodies, state.INVERSE_MASS]
        return ratios(acceleration, most).clip(0, 1)[self._owners]

    def steady(self, levels: Floats) -> None:
        """Turn each body so that its thrust points up, against its thrusters' own leverage."""
        simulation, bodies, ups = self._simulation, self._bodies, self._ups
        pointing = units(flattened(self._thrust, simulation.settings.dimensions))
        axes, level = crosses(pointing, ups), dots(pointing, ups)
        angles = np.arctan2(lengths(axes), level)
        # Exactly upside down, any way round will do.
        toppled = (level < 0) & ~axes.any(axis=1)
        axes[toppled] = self._frames[toppled, :, 2]
        rate, spins = self._rate(_RIGHTING_RATE)[:, None], vectors(simulation, state.WX)[bodies]
        turn = rate**2 * units(axes) * angles[:, None] - 2 * rate * spins
        fired = self._in_world(self._records["force"] * levels[:, None])
        leverage = self._in_world(self._records["torque"] * levels[:, None])
        leverage += crosses(self._positions - self._centers, fired)
        torques = turned(simulation.world.inertias(bodies), turn) - leverage
        torques -= ups * dots(torques, ups)[:, None]  # it stays free to steer about its up
        push(simulation, bodies, np.zeros_like(torques), torques)
