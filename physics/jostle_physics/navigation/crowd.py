"""Walks every agent along its path and round the others, all at once."""

from __future__ import annotations

from collections import Counter
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.arrays import dots, lengths
from jostle_physics.component import System
from jostle_physics.errors import BadValueError
from jostle_physics.extras import require
from jostle_physics.navigation.avoidance import PADDING, avoid, storeys
from jostle_physics.navigation.chart import Chart, mesh_of
from jostle_physics.navigation.drives import Drives, mover_of
from jostle_physics.navigation.journey import RECORD, SLACK, Journey
from jostle_physics.navigation.mesh import NavMesh
from jostle_physics.vectors import UNIT_Z, Vec3, across
from jostle_physics.world import Floats, Rows

# Radians that a wholly hindered agent bears to its right. Under a right angle, a ring can lock.
_BIAS: Final = 1.7
_MEMORY: Final = 0.25  # seconds over which hindrance is averaged
_HINDERED: Final = 0.2  # the hindrance from which others are really in its way
_PATIENCE: Final = 0.3  # seconds that it scrapes along the mesh's edge before it plans again
_WARY_GAP: Final = 1.15  # on padded radii: avoidance slows agents before they touch
_CORNER_REACH: Final = 4  # radii from a corner within which it may be passed wide


class Crowd(System):
    order = 20

    def set_up(self) -> None:
        simulation = self.simulation
        self.records: NDArray[Any] = np.zeros(len(simulation.table.rows), RECORD)
        self.journeys: dict[Journey, None] = {}
        self.slack = SLACK * simulation.units_per_metre
        self.drives = Drives(simulation, self._true_up())
        self._level_out()

    def _true_up(self) -> Vec3:
        return self.simulation.up if self.simulation.settings.dimensions == 3 else UNIT_Z

    def _level_out(self) -> None:
        self.up = self.drives.up = self._true_up()
        self._up = np.array(self.up)
        east = across(Vec3(1.0) if abs(self.up.x) < 0.9 else UNIT_Z, self.up).normalized()
        self._plane = np.array([east, self.up.cross(east)])

    @property
    def storey(self) -> float:
        """Agents that are this far above each other never meet."""
        if self.simulation.settings.dimensions == 2:
            return np.inf
        return self.simulation.system(Chart).settings.agent_height

    def touching(self, radius: Any, other: Any) -> Any:
        """The distance within which two agents are as near as they will come."""
        return (radius + other) * PADDING * _WARY_GAP

    def mesh(self) -> NavMesh:
        require("pyrvo", "nav")
        if self.up != self._true_up():
            self._level_out()
        return mesh_of(self.simulation)

    def _flat(self, vectors: Floats) -> Floats:
        level: Floats = vectors - np.outer(vectors @ self._up, self._up)
        return level

    def before_step(self, dt: float) -> None:
        present = [each for each in self.journeys if each.entity.active]
        busy = [
            each
            for each in present
            if each.stage in ("going", "stranded") or (each.quarry and each.stage == "arrived")
        ]
        if not busy or (mesh := self._mesh_or_give_up(busy)) is None:
            return
        for journey in busy:
            if journey.mesh is not mesh or journey.quarry is not None:
                journey.review(mesh)
        self._take_stock([each for each in busy if each.stage == "going"], mesh)
        going = [each for each in busy if each.stage == "going"]
        if going:
            self._walk(going, [each for each in present if each.stage != "going"], mesh, dt)

    def _mesh_or_give_up(self, busy: list[Journey]) -> NavMesh | None:
        """With nothing to walk on, agents are stranded until there is something."""
        try:
            return self.mesh()
        except BadValueError as error:
            for journey in busy:
                if journey.stage == "going":
                    self.simulation.notify(
                        journey.entity, "navigation_failed", {"reason": str(error)}
                    )
                    journey.halt("stranded")
                    journey.mesh = None
            return None

    def _gather(self, journeys: list[Journey]) -> tuple[Rows, NDArray[Any], Floats]:
        """Their rows, a copy of their records, and where they are."""
        entities = [each.entity for each in journeys]
        rows = np.array([each.row for each in entities], np.intp)
        return rows, self.records.take(rows), self.drives.places(entities, rows)

    def _take_stock(self, going: list[Journey], mesh: NavMesh) -> None:
        """See who has lost the way, passed a corner, or arrived."""
        _, records, places = self._gather(going)
        way = self._flat(records["corner"] - places)
        distance, radii = lengths(way), records["radius"]
        steps = lengths(records["velocity"]) * self.simulation.dt  # which a body may have lost
        displaced = lengths(places - records["place"]) > radii + steps
        lost = records["astray"] > _PATIENCE
        is_past = dots(way, records["gate"]) < 0
        is_past &= distance < _CORNER_REACH * radii
        is_there = distance + records["beyond"] <= records["stop"]
        for index in np.flatnonzero(displaced | lost | is_past | is_there).tolist():
            journey = going[index]
            if lost[index]:
                journey.record["astray"] = 0.0
                if journey.record["hindrance"] > 2 * _HINDERED:  # wedged: try the other way round
                    journey.record["bears_left"] = not journey.record["bears_left"]
            if displaced[index] or (lost[index] and journey.mesh is mesh):
                journey.plan(mesh)
            elif is_there[index]:
                journey.finish()
            elif is_past[index]:
                journey.turn_corner()

    def _walk(
        self, going: list[Journey], standing: list[Journey], mesh: NavMesh, dt: float
    ) -> None:
        rows, everyone, all_places = self._gather(going + standing)
        count = len(going)
        records, places = everyone[:count], all_places[:count]
        is_steered = np.array([mover_of(each.entity) is not None for each in going])
        # A body may be falling, so its `lift` does not tell where its floor is.
        starts = places - np.outer(records["lift"] * ~is_steered, self._up)
        way = self._flat(records["corner"] - places)
        distance = lengths(way)
        snags = self._snags(records, places, dt) * is_steered
        records["wary"] = np.where(snags > 0, _PATIENCE, np.maximum(records["wary"] - dt, 0.0))
        paces = self._paces(records, distance, dt)
        wishes = way * (paces / np.maximum(distance, 1e-12))[:, None]
        velocities = self._biased(records, wishes, snags)
        dodges = self._dodges(everyone, all_places, velocities, dt)
        self._feel(records, dodges, snags, dt)
        velocities += dodges
        ends = starts + velocities * dt
        is_free = (velocities == wishes).all(axis=1)
        self.records.put(rows[:count], records)
        for index in np.flatnonzero(is_free & (distance <= paces * dt)).tolist():
            start = Vec3(*starts[index].tolist())
            # A body goes straight to where it is sent, so it may cut a corner only by a little.
            spare = records["radius"][index] / 4 if is_steered[index] else np.inf
            step = float(min(paces[index] * dt, distance[index] + spare))
            starts[index], ends[index] = going[index].run_on(start, step)
        feet = mesh.confine(starts, ends)
        scraped = lengths(self._flat(feet - ends)) > 0.3 * paces * dt
        targets = feet + np.outer(records["lift"], self._up)
        self._move(going, is_steered, places, targets, dt)
        self.records["astray"][rows[:count]] += scraped * dt
        if standing:
            self._join_gatherings(going, standing, everyone, all_places)

    def _paces(self, records: NDArray[Any], distance: Floats, dt: float) -> Floats:
        """Speed up, but never past the speed from which it can still stop in time."""
        room = distance + records["beyond"] - np.maximum(records["stop"] - self.slack, 0.0)
        room, gain = np.maximum(room, 0.0), records["acceleration"]
        careful = np.where(records["wary"] > 0, records["radius"] / 4 / dt, np.inf)
        limits = (records["speed"], careful, np.sqrt(2 * gain * room), room / dt)
        paces: Floats = np.minimum.reduce([records["pace"] + gain * dt, *limits])
        records["pace"] = paces
        return paces

    def _snags(self, records: NDArray[Any], places: Floats, dt: float) -> Floats:
        """The share of its last step that each body lost, being wider than the mesh allows for."""
        steps = np.maximum(lengths(records["velocity"]) * dt, self.slack)
        lost = np.minimum(lengths(self._flat(records["place"] - places)) / steps, 1.0)
        snags: Floats = lost * (lost > 0.5)
        return snags

    def _biased(self, records: NDArray[Any], wishes: Floats, snags: Floats) -> Floats:
        """All bear right, so that a stand-off turns into a roundabout. A snagged one goes wide."""
        right = np.cross(wishes, self._up)
        outward = dots(right, records["gate"]) * snags
        records["bears_left"] = np.where(outward != 0, outward < 0, records["bears_left"])
        angles = (np.where(records["bears_left"], -_BIAS, _BIAS) * records["hindrance"])[:, None]
        biased: Floats = wishes * np.cos(angles) + right * np.sin(angles)
        return biased

    def _dodges(self, everyone: NDArray[Any], places: Floats, wishes: Floats, dt: float) -> Floats:
        """What to add to the wishes, which are those of the first agents, to miss the others."""
        count, plane = len(wishes), self._plane
        if len(everyone) == 1 or not everyone["care"][:count].any():
            return np.zeros_like(wishes)
        wanted = np.zeros((len(everyone), 2))
        wanted[:count] = wishes @ plane.T
        safe, level, moving = wanted.copy(), places @ plane.T, everyone["velocity"] @ plane.T
        for own, met in storeys(places @ self._up - everyone["lift"], self.storey):
            if own[:count].any():
                safe[own] = avoid(everyone[met], level[met], moving[met], wanted[met], dt)[own[met]]
        dodges: Floats = (safe - wanted)[:count] @ plane
        return dodges

    @staticmethod
    def _feel(records: NDArray[Any], dodges: Floats, snags: Floats, dt: float) -> None:
        felt = np.clip(lengths(dodges) / np.maximum(records["pace"], 1e-12), snags, 1.0)
        hindrance = records["hindrance"] + (felt - records["hindrance"]) * min(dt / _MEMORY, 1.0)
        records["hindrance"] = hindrance * ((felt > 0) | (hindrance > 0.02))
        records["bears_left"] *= (snags > 0) | (hindrance > _HINDERED / 2)
        records["astray"] += (snags > 0.9) * dt

    def _move(
        self, going: list[Journey], is_steered: Floats, places: Floats, targets: Floats, dt: float
    ) -> None:
        rows, drives = np.array([each.entity.row for each in going], np.intp), self.drives
        velocities = (targets - places) / dt
        if self.simulation.settings.dimensions == 3:
            drives.climb = self.simulation.system(Chart).settings.max_climb
        level = self._flat(velocities)
        # One that is off the mesh comes back no faster than it walks.
        speeds = np.maximum(lengths(level), 1e-12)
        share = np.minimum(self.records["speed"][rows] / speeds, 1.0)[:, None]
        level *= share
        self.records["velocity"][rows] = level
        self.records["place"][rows] = np.where(is_steered[:, None], places + level * dt, targets)
        placed = np.flatnonzero(np.logical_not(is_steered))
        drives.put(
            [going[index].entity for index in placed.tolist()], rows[placed], targets[placed]
        )
        for index in np.flatnonzero(is_steered).tolist():
            drives.steer(going[index].entity, Vec3(*(velocities[index] * share[index]).tolist()))
        turns = self.records["turn_speed"][rows] * dt
        for index in np.flatnonzero(turns).tolist():
            drives.face(going[index].entity, Vec3(*level[index].tolist()), float(turns[index]))

    def _join_gatherings(
        self, going: list[Journey], standing: list[Journey], everyone: NDArray[Any], places: Floats
    ) -> None:
        """An agent has arrived once it meets one that stands on its goal, or has arrived there."""
        count = len(going)
        hindered = np.flatnonzero(everyone["hindrance"][:count] > _HINDERED)
        radii, level = everyone["radius"], places @ self._plane.T @ (1, 1j)
        apart = np.abs(level[hindered, None] - level[count:])
        near, others = np.nonzero(apart < self.touching(radii[hindered, None], radii[count:]))
        gathered = Counter(each.goal for each in standing if each.stage == "arrived")
        for index, other in zip(hindered[near].tolist(), others.tolist(), strict=True):
            journey = going[index]
            if (
                journey.stage == "going"
                and journey.is_kept_from_goal_by(standing[other], gathered[journey.goal])
                and abs((places[index] - places[count + other]) @ self._up) < self.storey
            ):
                journey.finish()
