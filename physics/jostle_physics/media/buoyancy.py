"""Runs all water on the bodies that are in it.

A light body on water is a very stiff spring. So each tick solves for the velocity that the body
will have after it (an implicit step), and applies the force that goes with that velocity.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from jostle_physics import state
from jostle_physics.arrays import (
    crosses,
    grown,
    lengths,
    ratios,
    totals,
    turned,
    turned_back,
    units,
)
from jostle_physics.component import System
from jostle_physics.media.bulk import Bulk, Pieces
from jostle_physics.media.burdens import Burdens, Forecast
from jostle_physics.media.field_forces import Fields
from jostle_physics.media.pools import Pool, Soundings, sound
from jostle_physics.media.pushes import Sleepers, character_centers, movers, push, vectors
from jostle_physics.media.submersion import submerged
from jostle_physics.turns import matrices
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Rows, StepEvents

if TYPE_CHECKING:
    from jostle_physics.components.water import Water

# A body that displaces more than this many times its mass has to shoulder the rest aside, at this
# rate a second. It then rises at about 2 m/s, where buoyancy alone would fire it into the sky.
_FREE_DISPLACEMENT: Final = 2.0
_SHOULDERING: Final = 5.0
_EYE: Final = np.eye(3)


class _Wetted(NamedTuple):
    """The pieces that are in water, a row for each."""

    rows: Rows  # of their bodies
    displaced: Floats  # kg of water
    share: Floats  # of the body's whole volume
    center: Floats  # of buoyancy, in world space
    stiffness: Floats  # kg more displaced for each unit of depth
    radius: Floats
    flow: Floats
    drag: Floats


class Waters(System):
    order = 50

    def set_up(self) -> None:
        self.members: dict[Water, None] = {}
        self._sleepers = Sleepers(self.simulation)
        self._burdens = Burdens(self.simulation)
        self._wet = np.zeros(0, bool)  # by row

    def _pools(self) -> list[Pool]:
        return [water._pool() for water in self.members]

    def sound(self, points: Floats) -> Soundings:
        return sound(self._pools(), points)

    def touches(self, row: int) -> bool:
        """Whether any of a dynamic body is under water."""
        return bool(len(self._wetted(np.array([row], np.intp)).rows))

    def _wetted(self, bodies: Rows) -> _Wetted:
        simulation, pools = self.simulation, self._pools()
        bulk, up = simulation.system(Bulk), np.array(simulation.up)
        volumes = bulk.of(bodies, "volume")
        positions, rotations = simulation.world.poses(bodies)
        places = np.full(simulation.table.top, -1)
        places[bodies] = np.arange(len(bodies))
        records, facets = bulk.pieces()
        records = records[places[records["row"]] >= 0]
        owners = places[records["row"]]
        frames = matrices(rotations)[owners]
        centers = positions[owners] + turned(frames, records["center"])
        water = sound(pools, centers, records["radius"])
        near = (water.depth > -2 * records["radius"]).nonzero()[0]
        records, frames = records[near], frames[near]
        normals = units(up - water.slope[near])
        depths = water.depth[near] * (normals @ up)
        under = submerged(Pieces(records, facets), turned_back(frames, normals), depths)
        density = water.density[near] / simulation.units_per_metre**simulation.settings.dimensions
        wetted = (
            records["row"],
            under.volume * density,
            under.volume / volumes[owners[near]],
            centers[near] + turned(frames, under.center),
            under.waterline * density,
            records["radius"],
            water.flow[near],
            water.drag[near],
        )
        wet = under.volume > 0
        return _Wetted._make(column[wet] for column in wetted)

    def before_step(self, dt: float) -> None:
        if not (self.members or self._sleepers.any_pushed):
            return
        simulation = self.simulation
        for water in self.members:
            water._advance(dt)
        bodies, characters = movers(simulation)
        wetted = self._wetted(bodies)
        self._splash(wetted, characters)
        owners = np.searchsorted(bodies, wetted.rows)
        lift = simulation.system(Fields).gravity_on(wetted.rows) * -wetted.displaced[:, None]
        at_rest = lift + wetted.flow * (wetted.displaced * wetted.drag)[:, None]
        stirred = self._sleepers.stirred(bodies, totals(owners, at_rest, len(bodies)))[owners]
        if stirred.any():
            self._float(_Wetted._make(column[stirred] for column in wetted), lift[stirred], dt)

    def after_step(self, events: StepEvents) -> None:
        self._burdens.weigh()

    def _splash(self, wetted: _Wetted, characters: Rows) -> None:
        """Report those that have just come down through the surface."""
        simulation, up = self.simulation, self.simulation.up
        rows, points, radii = wetted.rows, wetted.center, wetted.radius
        if len(characters):
            centers = character_centers(simulation, characters)
            swimming = self.sound(centers).depth > 0
            rows = np.concatenate([rows, characters[swimming]])
            points = np.concatenate([points, centers[swimming]])
            radii = np.concatenate([radii, np.zeros(swimming.sum())])
        self._wet = grown(self._wet, simulation.table.top)
        fresh = (~self._wet[rows]).nonzero()[0]
        self._wet[:] = False
        self._wet[rows] = True
        if not len(fresh):
            return
        fresh = fresh[np.unique(rows[fresh], return_index=True)[1]]
        depths = self.sound(points[fresh]).depth.clip(0)
        speeds = -vectors(simulation, state.VX)[rows[fresh]] @ up
        entering = (speeds > 0) & (depths <= radii[fresh] + 2 * speeds * simulation.dt)
        for at in entering.nonzero()[0].tolist():
            point = Vec3(*points[fresh[at]].tolist()) + up * float(depths[at])
            entity = simulation.by_row[int(rows[fresh[at]])]
            simulation.impacts.add(entity, "water", point, float(speeds[at]))

    def _float(self, wetted: _Wetted, lift: Floats, dt: float) -> None:
        """Vectors of six here are a velocity and a spin, or a force and a torque."""
        simulation, world, up = self.simulation, self.simulation.world, np.array(self.simulation.up)
        rows, owners = np.unique(wetted.rows, return_inverse=True)
        count, table = len(rows), simulation.table.rows[rows]
        mass, inertia = 1 / table[:, state.INVERSE_MASS], world.inertias(rows)
        displaced = totals(owners, wetted.displaced, count)
        gravity = simulation.system(Fields).gravity_on(rows)
        pull = lengths(gravity)
        burden, bearings = self._burdens.of(rows)
        burden = np.minimum(burden, displaced * pull)
        laden = mass + ratios(burden, pull)

        # How each piece resists moving through the water, and bobbing at its surface.
        excess = ratios(np.maximum(displaced - _FREE_DISPLACEMENT * laden, 0), displaced)
        shouldering = _SHOULDERING * wetted.displaced * excess[owners]
        drag = wetted.drag * wetted.share
        bobbing = 2 * dt * wetted.stiffness * pull[owners]
        vertical = np.outer(up, up)
        resistance = np.multiply.outer(drag * mass[owners] + shouldering, _EYE)
        resistance += np.multiply.outer(bobbing, vertical)
        turning = np.multiply.outer(shouldering, _EYE) + np.multiply.outer(bobbing, _EYE - vertical)
        turning *= (wetted.radius**2 / 3)[:, None, None]

        # The same about each body's centre of mass. `levers` gives a piece's velocity from six.
        arms = wetted.center - world.mass_centers(rows)[owners]
        levers = np.zeros((len(owners), 6, 3))
        levers[:, :3], levers[:, 3:] = _EYE, crosses(_EYE, arms[:, None])
        dampers = levers @ resistance @ levers.swapaxes(1, 2)
        dampers[:, 3:, 3:] += turning + inertia[owners] * drag[:, None, None]
        damping = totals(owners, dampers, count)
        drive = totals(owners, turned(levers, lift + turned(resistance, wetted.flow)), count)

        masses = np.zeros((count, 6, 6))
        masses[:, :3, :3], masses[:, 3:, 3:] = np.multiply.outer(mass, _EYE), inertia
        velocity, forces, free = (
            np.hstack([table[:, first : first + 3], table[:, second : second + 3]])
            for first, second in (
                (state.VX, state.WX),
                (state.FX, state.TX),
                (state.FREE_X, state.TURN_X),
            )
        )
        # A gravity field has put its difference from the world's gravity among the forces.
        weight = mass * simulation.system(Bulk).of(rows, "gravity_scale")
        forces[:, :3] += np.outer(weight, simulation.gravity)
        loaded = masses + np.einsum("n,ni,nj->nij", laden - mass, bearings, bearings)
        momentum = turned(loaded, velocity) + dt * (drive + forces - bearings * burden[:, None])
        system = np.where(free[:, :, None] * free[:, None, :], loaded + dt * damping, np.eye(6))
        after = np.linalg.solve(system, (momentum * free)[..., None])[..., 0].astype(float)
        applied = drive - turned(damping, after)
        push(simulation, rows, applied[:, :3], applied[:, 3:])
        momenta = turned(masses, velocity) + dt * (applied + forces)
        reaches = simulation.system(Bulk).of(rows, "reach")
        self._burdens.forecast = Forecast(
            rows, after, momenta, masses, free, burden, bearings, laden * pull, reaches
        )
