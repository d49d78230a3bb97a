"""Short ways across one connected area, by A* over the corners that see each other."""

import heapq
import math
from dataclasses import dataclass
from typing import Final

import numpy as np
import shapely
from numpy.typing import NDArray

from jostle_physics.arrays import dots
from jostle_physics.navigation.flat_walls import Walls, left_normals, rings_of
from jostle_physics.outlines import Point
from jostle_physics.world import Floats, Rows

_GREED: Final = 1.02  # a way may be this much longer than the best, for a far smaller search
_LINKED_AT_ONCE: Final = 2500  # with more corners, links are found as searches need them
_BATCH: Final = 48  # corners looked at together
_START: Final = -1
_MORE: Final = -2  # in the queue, the corners that have not yet been looked at from some point
_ROUNDING: Final = 1e-12  # far more than the share by which numpy's sums differ from math's


@dataclass(slots=True)
class _Fan:
    """Untried lines from a point that a search has reached, at this cost, to some corners."""

    origin: Point
    cost: float
    ends: Rows
    hopes: Floats
    batch: int

    def best_hope(self) -> float:
        return float(self.hopes.min()) * (1 - _ROUNDING)

    def take_best(self) -> Rows:
        """The most hopeful ones, and twice as many each time."""
        last = min(self.batch, len(self.ends)) - 1
        best = self.hopes <= np.partition(self.hopes, last)[last]
        taken: Rows = self.ends[best]
        self.ends, self.hopes = self.ends[~best], self.hopes[~best]
        self.batch *= 2
        return taken


class CornerGraph:
    """A taut way bends only at corners that jut into the area, and only grazes them."""

    def __init__(self, area: shapely.Geometry, walls: Walls, skin: float) -> None:
        self._walls, self._skin = walls, skin
        rings = rings_of(area)
        normals = [left_normals(np.diff(ring, axis=0)) for ring in rings]
        after = np.concatenate(normals)
        before = np.concatenate([np.roll(each, 1, axis=0) for each in normals])
        jutting = before[:, 0] * after[:, 1] < before[:, 1] * after[:, 0]
        self._corners = np.concatenate([ring[:-1] for ring in rings])[jutting]
        self._points: list[Point] = [(x, y) for x, y in self._corners.tolist()]
        # The lines of each corner's two edges, as (a, b, c) with ax + by + c the distance.
        self._edges = np.array(
            [
                np.column_stack([each, -dots(each, self._corners)])
                for each in (before[jutting], after[jutting])
            ]
        )
        self._columns = np.array([*self._corners.T, np.ones(len(self._corners))])
        self._links: dict[int, list[tuple[int, float]]] = {}
        self._untried: dict[int, Rows] = {}  # the corners that each may yet prove to see
        if len(self._points) <= _LINKED_AT_ONCE:
            for first in range(0, len(self._points), _BATCH):
                self._link(np.arange(first, min(first + _BATCH, len(self._points))))

    def way(self, start: Point, goal: Point) -> list[Point] | None:
        """From one point of the area to another; None if a gap between them has no width."""
        if self._sees(start, goal):
            return [start, goal]
        bends = self._search(start, goal)
        return None if bends is None else self._tightened([start, *bends, goal])

    def _search(self, start: Point, goal: Point) -> list[Point] | None:
        """Most lines are blocked, and to find out is slow: each waits until the search needs it."""
        points, last_bends = self._points, self._grazed_from(goal)
        queue: list[tuple[float, float, int, int]] = []
        came_from: dict[int, int] = {}
        fans: dict[int, _Fan] = {}

        def offer(links: list[tuple[int, float]], at: int, cost: float) -> None:
            for other, length in links:
                if other not in came_from:
                    hope = cost + length + _GREED * math.dist(points[other], goal)
                    heapq.heappush(queue, (hope, cost + length, other, at))

        def put_off(at: int) -> None:
            if len(fans[at].ends):
                heapq.heappush(queue, (fans[at].best_hope(), 0.0, _MORE, at))

        fans[_START] = self._fan(start, 0.0, np.flatnonzero(self._grazed_from(start)), goal)
        put_off(_START)
        while queue:
            _, cost, at, previous = heapq.heappop(queue)
            if at == _MORE:
                offer(self._try_best(fans[previous], previous), previous, fans[previous].cost)
                put_off(previous)
            elif at not in came_from:
                came_from[at] = previous
                # Nothing in the queue is more hopeful than going straight on from here.
                if last_bends[at] and self._sees(points[at], goal):
                    return self._traced(at, came_from)
                if at not in self._links:
                    self._links[at] = []
                    self._untried[at] = self._tangents(np.array([at]))[1].astype(np.int32)
                offer(self._links[at], at, cost)
                if len(self._untried.get(at, ())):
                    fans[at] = self._fan(points[at], cost, self._untried[at], goal)
                    put_off(at)
        return None

    def _fan(self, origin: Point, cost: float, ends: Rows, goal: Point) -> _Fan:
        x, y = self._columns[0].take(ends), self._columns[1].take(ends)
        there, onward = np.hypot(x - origin[0], y - origin[1]), np.hypot(x - goal[0], y - goal[1])
        return _Fan(origin, cost, ends, cost + there + _GREED * onward, _BATCH)

    def _try_best(self, fan: _Fan, at: int) -> list[tuple[int, float]]:
        """The links among a fan's most hopeful lines. A corner keeps them for later searches."""
        ends = fan.take_best()
        seen = ends[self._walls.clear(np.array(fan.origin), self._corners[ends])]
        links = [(end, math.dist(fan.origin, self._points[end])) for end in seen.tolist()]
        if at != _START:
            self._links[at] += links
            self._untried[at] = fan.ends
        return links

    def _traced(self, at: int, came_from: dict[int, int]) -> list[Point]:
        bends = []
        while at != _START:
            bends.append(self._points[at])
            at = came_from[at]
        return bends[::-1]

    def _tightened(self, way: list[Point]) -> list[Point]:
        while len(way) > 2:
            points = np.array(way)
            needless = np.flatnonzero(self._walls.clear(points[:-2], points[2:]))
            if not len(needless):
                break
            del way[needless[0] + 1]
        return way

    def _sees(self, start: Point, end: Point) -> bool:
        return bool(self._walls.clear(np.array(start), np.array([end]))[0])

    def _grazed_from(self, point: Point) -> NDArray[np.bool_]:
        return self._grazes(self._edges @ (*point, 1.0))

    def _grazes(self, distances: Floats) -> NDArray[np.bool_]:
        """A line grazes a corner if it comes from in front of one edge and behind the other."""
        before, after = distances
        slack = 2 * self._skin
        return np.asarray(
            ((before < slack) | (after < slack)) & ((before > -slack) | (after > -slack))
        )

    def _tangents(self, corners: Rows) -> tuple[Rows, Rows]:
        """The lines from these corners that graze both their ends."""
        grazing = self._grazes(self._edges[:, corners] @ self._columns)
        rows, others = np.divmod(np.flatnonzero(grazing), len(self._points))
        ones = corners[rows]
        back = np.einsum("eij,ji->ei", self._edges.take(others, 1), self._columns.take(ones, 1))
        mutual = self._grazes(back) & (ones != others)
        return ones[mutual], others[mutual]

    def _link(self, corners: Rows) -> None:
        ones, others = self._tangents(corners)
        clear = self._walls.clear(self._corners[ones], self._corners[others])
        self._links.update({corner: [] for corner in corners.tolist()})
        for one, other in zip(ones[clear].tolist(), others[clear].tolist(), strict=True):
            self._links[one].append((other, math.dist(self._points[one], self._points[other])))
