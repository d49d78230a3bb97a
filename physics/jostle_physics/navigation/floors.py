"""The navigation mesh of a 3D level: its static surfaces, floors over floors included."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Final

import numpy as np

from jostle_physics.arrays import runs
from jostle_physics.errors import BadValueError
from jostle_physics.navigation.mesh import MeshSettings, NavMesh, Obstacle, Route
from jostle_physics.navigation.patches import Leg, Patches, Ways
from jostle_physics.navigation.treads import EAST, NORTH, SOUTH, WEST, find_treads
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats, Rows

_INSET: Final = 1e-6  # cells; it keeps a point that is on an edge in its own cell
_BERTH: Final = 0.01  # cells by which a route clears a corner, so that rounding cannot snag it
_MOST_DRAWN: Final = 4000  # rectangles; beyond it, they follow uneven ground less closely
_SQUARE: Final = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _within(points: Floats, low: Rows, high: Rows) -> Floats:
    return np.where(
        (points >= low) & (points < high), points, points.clip(low + _INSET, high - _INSET)
    )


def _berths(corners: Floats) -> Floats:
    """How far along u, and along v, each point of a way moves to the outside of its turn."""
    headings = np.diff(corners, axis=0)
    headings /= np.maximum(np.hypot(*headings.T), _INSET)[:, None]
    berths = np.zeros_like(corners)
    berths[1:-1] = np.sign(headings[:-1] - headings[1:]) * _BERTH
    return berths.T


class FloorMesh(NavMesh):
    def __init__(self, obstacles: Sequence[Obstacle], settings: MeshSettings) -> None:
        if obstacles:
            self._grid, self._treads = find_treads(obstacles, settings)
        if not obstacles or not len(self._treads.column):
            raise BadValueError(
                "nothing is walkable: no static collider has a surface that is wide, level and "
                "clear enough for world.navigation's agent_radius, max_slope and agent_height"
                + (", within its bounds" if settings.bounds else "")
            )
        self._settings = settings
        v, u = np.divmod(self._treads.column, self._grid.width)
        self._cells = np.column_stack([u, v])
        self._patches = Patches(u, v, self._treads.links)
        self._ways = Ways(self._patches, u, v, self._treads.links)
        self._every_patch = np.arange(len(self._patches.low))

    def route(self, start: Vec3, goal: Vec3) -> Route:
        origin, target = self._grid.from_world(np.array([start, goal], float))
        first, begin = self._nearest(origin, self._every_patch)
        last, end = self._nearest(target, self._every_patch)
        islands, patch = self._ways.islands, self._patches.of_tread
        island = islands[patch[first]]
        reachable = bool(islands[patch[last]] == island) and self._is_near(target, end)
        if not reachable:
            last, end = self._nearest(target, np.flatnonzero(islands == island))
        # A start that is above the floor will fall to it, from any height.
        reachable &= self._is_near(np.append(origin[:2], min(origin[2], begin[2])), begin)
        (au, av, _), (bu, bv, _) = begin.tolist(), end.tolist()
        legs = self._ways.between(int(patch[first]), (au, av), int(patch[last]), (bu, bv))
        points = [Vec3(*point) for point in self._grid.to_world(self._drape(legs)).tolist()]
        return Route(points, sum(math.dist(a, b) for a, b in pairwise(points)), reachable)

    def confine(self, starts: Floats, ends: Floats) -> Floats:
        treads, origins = self._locate(self._grid.from_world(starts))
        targets = self._grid.from_world(ends)[:, :2]
        steps = targets - origins
        signs, wanted = np.where(steps < 0, -1, 1), np.floor(targets)
        ways = np.where(steps < 0, (WEST, SOUTH), (EAST, NORTH))
        paces = 1 / np.maximum(np.abs(steps), _INSET)
        moving = np.arange(len(treads))
        # Cell by cell, across whichever side the step meets first, or the other if that is shut.
        while len(moving):
            cells = self._cells[treads[moving]]
            onward = self._treads.links[ways[moving], treads[moving, None]]
            is_open = (onward >= 0) & ((wanted[moving] - cells) * signs[moving] > 0)
            times = np.abs(cells + (signs[moving] > 0) - origins[moving]) * paces[moving]
            times[~is_open] = np.inf
            goes = is_open.any(axis=1)
            moving = moving[goes]
            treads[moving] = np.where(times[:, 0] <= times[:, 1], *onward.T)[goes]
        cells = self._cells[treads]
        return self._grid.to_world(self._on(treads, _within(targets, cells, cells + 1)))

    def polygons(self) -> list[Floats]:
        return list(self._rectangles)

    @cached_property
    def _rectangles(self) -> Floats:
        """Treads merge while they share a plane, or on uneven ground a square of the grid."""
        _, height, rise, links = self._treads
        u, v = self._cells.T
        planes = np.column_stack([rise, height - (rise * (self._cells + 0.5)).sum(axis=1)])
        kinds, side = planes.round(5), math.ceil(2 * math.sqrt(len(u) / _MOST_DRAWN))
        for _ in range(2):
            cut = links.copy()
            for way in (WEST, SOUTH):
                cut[way, :-1][(kinds[links[way, :-1]] != kinds).any(axis=1)] = -1
            patches = Patches(u, v, cut)
            if len(patches.low) <= _MOST_DRAWN:
                break
            kinds = self._cells // side
        corners = (patches.low[:, None] + patches.size[:, None] * _SQUARE).reshape(-1, 2) * 1.0
        treads = patches.tread_at(np.arange(len(corners)) // 4, corners)
        return self._grid.to_world(self._on(treads, corners)).reshape(-1, 4, 3)

    def _on(self, treads: Rows, points: Floats) -> Floats:
        """Points of the plan, lifted to the surfaces of their treads."""
        rises = ((points - self._cells[treads] - 0.5) * self._treads.rise[treads]).sum(axis=1)
        return np.column_stack([points, self._treads.height[treads] + rises])

    def _nearest(self, point: Floats, among: Rows) -> tuple[int, Floats]:
        """A floor below counts as nearer than one above, as a point may be a body's centre."""
        low = self._patches.low[among]
        plan = _within(point[:2], low, low + self._patches.size[among])
        treads = self._patches.tread_at(among, plan)
        places = self._on(treads, plan)
        du, dv, above = (point - places).T
        rise = np.maximum(np.abs(above) / 10, above - self._settings.agent_height / 2)
        gaps = np.hypot(np.hypot(du, dv) * self._grid.cell, np.maximum(rise, -above))
        best = gaps.argmin()
        return int(treads[best]), places[best]

    def _is_near(self, point: Floats, place: Floats) -> bool:
        settings, cell = self._settings, self._grid.cell
        reach = settings.agent_radius + max(settings.units_per_metre, 2 * cell)
        aside, above = math.dist(point[:2], place[:2]) * cell, abs(point[2] - place[2])
        return bool(aside <= reach and above <= max(settings.agent_height, reach))

    def _locate(self, points: Floats) -> tuple[Rows, Floats]:
        """Each point's tread, and its place on the plan, which is moved if it is off the mesh."""
        grid, column, plan = self._grid, self._treads.column, points[:, :2].copy()
        cells = plan.clip(-1, (grid.width, grid.depth))
        u, v = np.floor(cells).astype(np.intp).T
        wanted = np.where((u >= 0) & (u < grid.width), v * grid.width + u, -1)
        firsts = column.searchsorted(wanted)
        owners, found = runs(firsts, column.searchsorted(wanted, "right") - firsts)
        above = points[owners, 2] - self._on(found, plan[owners])[:, 2]
        fits = (above >= -self._settings.max_climb) & (above <= self._settings.agent_height * 0.75)
        treads = np.full(len(points), -1)
        np.maximum.at(treads, owners[fits], found[fits])
        for at in np.flatnonzero(treads < 0):
            treads[at], place = self._nearest(points[at], self._every_patch)
            plan[at] = place[:2]
        return treads, plan

    def _drape(self, legs: list[Leg]) -> Floats:
        """A way's corners, and the points between them at which the ground bends."""
        patches = np.array([leg.patch for leg in legs])
        starts, ends = np.array([(leg.start, leg.end) for leg in legs], float).transpose(1, 0, 2)
        counts = np.ceil(np.hypot(*(ends - starts).T)).astype(np.intp)
        counts[-1] += 1  # only the last leg has its end
        owners, steps = runs(np.zeros_like(counts), counts)
        shares = steps / np.maximum(counts - (np.arange(len(legs)) == len(legs) - 1), 1)[owners]
        plan = starts[owners] + (ends - starts)[owners] * shares[:, None]
        firsts = (counts.cumsum() - counts).tolist()
        kept = {at for at, leg in zip(firsts, legs, strict=True) if leg.turns} | {len(plan) - 1}
        corners = sorted(kept)
        along = np.append(0, np.hypot(*np.diff(plan, axis=0).T).cumsum())
        plan += np.transpose(
            [np.interp(along, along[corners], by) for by in _berths(plan[corners])]
        )
        points = self._on(self._patches.tread_at(patches[owners], plan), plan)
        # Half a step lets a flight of stairs be one slope.
        tolerance = max(self._settings.max_climb / 2, self._settings.units_per_metre / 50)
        waiting = list(pairwise(corners))
        while waiting:
            a, b = waiting.pop()
            chord = np.interp(along[a:b], along[[a, b]], points[[a, b], 2])
            errors = np.abs(points[a:b, 2] - chord)
            if errors.max() > tolerance and (worst := a + int(errors.argmax())) > a:
                kept.add(worst)
                waiting += [(a, worst), (worst, b)]
        return points[sorted(kept)]
