"""Runs all fields on the bodies, characters and cloth that are inside them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Final

import numpy as np

from jostle_physics import state
from jostle_physics.arrays import dots, units
from jostle_physics.component import System
from jostle_physics.media.bulk import Bulk
from jostle_physics.media.pushes import Sleepers, character_centers, movers, push, vectors
from jostle_physics.media.regions import flattened
from jostle_physics.media.zones import AIR_PRESSURE, Zone
from jostle_physics.world import Floats, Rows

if TYPE_CHECKING:
    from jostle_physics.components.field import ForceField

_CHARACTER_AREA: Final = 0.7  # m² that a wind field pushes on
_CLOTH_AREA: Final = 2.0  # m² for each kilogram


class Fields(System):
    order = 40

    def set_up(self) -> None:
        self.members: dict[ForceField, None] = {}
        # The rows that are in gravity fields, in order, and the pull on each before its scale.
        self._held: Rows = np.zeros(0, np.intp)
        self._pulls: Floats = np.zeros((0, 3))
        self._sleepers = Sleepers(self.simulation)

    def _within(
        self, field: ForceField, rows: Rows, points: Floats, bodies: int
    ) -> tuple[Rows, Floats]:
        """Which of the rows a field acts on, and how strongly. Characters follow the bodies."""
        given = field._values
        found, strengths = field._zone().inside(points)
        kept = np.where(found < bodies, given["affects_bodies"], given["affects_characters"])
        if given["tag"]:
            by_row = self.simulation.by_row
            kept &= np.array([given["tag"] in by_row[r].tags for r in rows[found].tolist()], bool)
        return found[kept], strengths[kept]

    def before_step(self, dt: float) -> None:
        if not (self.members or self._sleepers.any_pushed or len(self._held)):
            return
        simulation = self.simulation
        bodies, characters = movers(simulation)
        rows = np.concatenate([bodies, characters])
        points = np.concatenate(
            [simulation.world.mass_centers(bodies), character_centers(simulation, characters)]
        )
        pushes, pulls, outward = np.zeros((3, len(rows), 3))
        held = np.zeros(len(rows), bool)
        for field in self.members:
            found, strengths = self._within(field, rows, points, len(bodies))
            zone, inside = field._zone(), rows[found]
            if zone.given["launch"]:
                self._launch(field, inside)
            elif len(found):
                # With this tick's forces so far, so that fields which overlap do not overshoot.
                velocities = vectors(simulation, state.VX)[inside] + pushes[found] * dt
                sails = self._sails(inside) if zone.kind == "wind" else strengths
                added = zone.accelerations(points[found], velocities, strengths, sails, dt)
                (pulls if zone.kind == "gravity" else pushes)[found] += added
                if zone.kind == "gravity":
                    held[found] = True
                    outward[found] += zone.outward(points[found])
        if held.any() or len(self._held):
            self._hold(rows[held], pulls[held], outward[held])
            pushes[held] += (pulls[held] - simulation.gravity) * self._gravity_scales(rows[held])
        acting = self._sleepers.stirred(rows, pushes) & pushes.any(axis=1)
        rows = rows[acting]
        push(simulation, rows, pushes[acting] / self._column(rows, state.INVERSE_MASS)[:, None])

    def _column(self, rows: Rows, column: int) -> Floats:
        return self.simulation.table.rows[:, column][rows]

    def _launch(self, field: ForceField, rows: Rows) -> None:
        simulation, zone = self.simulation, field._zone()
        ids = [simulation.by_row[row].id for row in rows.tolist()]
        rows = rows[~np.isin(ids, field._visitors)]
        field._visitors = tuple(ids)
        velocities = vectors(simulation, state.VX)
        lacking = zone.given["strength"] - velocities[rows] @ zone.direction
        free = vectors(simulation, state.FREE_X)[rows]
        velocities[rows] += np.outer(lacking, zone.direction) * free
        simulation.table.rows[rows, state.PUSHED] = 1.0

    def _hold(self, rows: Rows, pulls: Floats, outward: Floats) -> None:
        """Note who is in a gravity field, and which way is up for them."""
        ups = vectors(self.simulation, state.UP_X)
        ups[self._held] = 0.0
        ups[rows] = units(np.where(dots(pulls, pulls)[:, None] > 0, -pulls, outward)) + 0.0
        order = rows.argsort()
        self._held, self._pulls = rows[order], pulls[order]

    def _gravity_scales(self, rows: Rows) -> Floats:
        simulation, scales = self.simulation, np.empty(len(rows))
        walking = self._column(rows, state.CHARACTER) != 0
        scales[~walking] = simulation.system(Bulk).of(rows[~walking], "gravity_scale")
        scales[walking] = [
            simulation.by_row[row].components["character"]._values["gravity_scale"]
            for row in rows[walking].tolist()
        ]
        return scales[:, None]

    def _sails(self, rows: Rows) -> Floats:
        simulation, metre = self.simulation, self.simulation.units_per_metre
        bodies = self._column(rows, state.CHARACTER) == 0
        areas: Floats = np.full(len(rows), _CHARACTER_AREA)
        faces = simulation.system(Bulk).of(rows[bodies], "faces")
        areas[bodies] = faces[:, : simulation.settings.dimensions].mean(axis=1) / metre**2
        areas *= AIR_PRESSURE / metre
        areas *= self._column(rows, state.INVERSE_MASS)
        return areas

    def gravity_on(self, rows: Rows) -> Floats:
        """This tick's gravity at some bodies, the world's or a field's, before their scales."""
        gravity = np.tile(self.simulation.gravity, (len(rows), 1))
        if len(self._held):
            held = np.isin(rows, self._held)
            gravity[held] = self._pulls[np.searchsorted(self._held, rows[held])]
        return flattened(gravity, self.simulation.settings.dimensions)

    def winds_on(self, bodies: Rows, centers: Floats) -> Floats:
        """The velocity of the air that wind fields move past some bodies."""
        winds = np.zeros((len(bodies), 3))
        for field in self.members:
            if field._values["kind"] == "wind" and not field._values["launch"]:
                found, strengths = self._within(field, bodies, centers, len(bodies))
                winds[found] += np.outer(strengths, field._zone().direction)
        return winds

    def _cloth_zones(self, tags: Collection[str]) -> Iterator[Zone]:
        for field in self.members:
            given = field._values
            suits = not given["tag"] or given["tag"] in tags
            if suits and given["affects_cloth"] and not given["launch"]:
                yield field._zone()

    def on_cloth(
        self, points: Floats, velocities: Floats, tags: Collection[str], gravity_scale: float
    ) -> Floats:
        """What fields add to the world's gravity, for the points of a cloth with these tags."""
        simulation = self.simulation
        pushes, held = np.zeros((len(points), 3)), np.zeros(len(points), bool)
        sail = np.array(_CLOTH_AREA * AIR_PRESSURE / simulation.units_per_metre)
        for zone in self._cloth_zones(tags):
            flat = flattened(points, simulation.settings.dimensions)
            found, strengths = zone.inside(flat)
            if zone.kind == "gravity":
                held[found] = True
                strengths = strengths * gravity_scale
            moving = velocities[found] + pushes[found] * simulation.dt
            pushes[found] += zone.accelerations(flat[found], moving, strengths, sail, simulation.dt)
        pushes[held] -= simulation.gravity * gravity_scale
        return pushes
