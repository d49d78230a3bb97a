"""Air resistance and wind, for the bodies that have `aero`."""

import numpy as np

from jostle_physics import state
from jostle_physics.arrays import lengths, turned, turned_back
from jostle_physics.component import System
from jostle_physics.media.bulk import Bulk
from jostle_physics.media.field_forces import Fields
from jostle_physics.media.pushes import Sleepers, push, vectors
from jostle_physics.media.regions import flattened
from jostle_physics.media.zones import AIR_GRIP, AIR_PRESSURE
from jostle_physics.turns import matrices
from jostle_physics.world import Floats, Rows


class Air(System):
    """Treats a body as three flat plates, one across each of its axes, so thin ones glide."""

    order = 35

    def set_up(self) -> None:
        self._aero: dict[int, float] = {}  # by row
        self._arrays: tuple[Rows, Floats] | None = None
        self._sleepers = Sleepers(self.simulation)

    def put(self, row: int, aero: float) -> None:
        """An `aero` of 0 takes a body out."""
        if aero:
            self._aero[row] = aero
        else:
            self._aero.pop(row, None)
        self._arrays = None

    def before_step(self, dt: float) -> None:
        if not self._aero:
            return
        simulation, world = self.simulation, self.simulation.world
        if self._arrays is None:
            self._arrays = np.array(list(self._aero), np.intp), np.array(list(self._aero.values()))
        rows, aero = self._arrays
        inverse_mass = simulation.table.rows[rows, state.INVERSE_MASS]
        wind = flattened(simulation.wind_velocity(), simulation.settings.dimensions)
        dynamic = inverse_mass.nonzero()[0]
        rows = rows[dynamic]
        winds = wind + simulation.system(Fields).winds_on(rows, world.mass_centers(rows))
        stirred = self._sleepers.stirred(rows, winds)
        if not stirred.any():
            return
        rows, chosen = rows[stirred], dynamic[stirred]
        aero, inverse_mass = aero[chosen], inverse_mass[chosen]

        bulk = simulation.system(Bulk)
        airflow = winds[stirred] - vectors(simulation, state.VX)[rows]
        spins = vectors(simulation, state.WX)[rows]
        pressure = aero * inverse_mass * (AIR_PRESSURE / simulation.units_per_metre**3)
        sails = bulk.of(rows, "faces") * pressure[:, None]
        rates = np.minimum(sails * lengths(airflow)[:, None], AIR_GRIP / dt)
        frames = matrices(world.poses(rows)[1])
        forces = turned(frames, rates * turned_back(frames, airflow)) / inverse_mass[:, None]
        # A turning body sweeps the air with its broadest face, at about half its reach.
        sweep = lengths(spins) * bulk.of(rows, "reach") / 2
        broadest = sails[:, : simulation.settings.dimensions].max(axis=1)
        braking = np.minimum(broadest * sweep, AIR_GRIP / dt)
        push(simulation, rows, forces, turned(world.inertias(rows), -spins * braking[:, None]))
