"""Short ways across one connected area, by A* over the corners that see each other."""

import heapq
import math
from typing import Final

import numpy as np
import shapely
from numpy.typing import NDArray

from jostle_physics.navigation.flat_walls import Walls, dots, left_normals, rings_of
from jostle_physics.outlines import Point
from jostle_physics.world import Floats, Rows

_GREED: Final = 1.02  # a way may be this much longer than the best, for a far smaller search
_LINKED_AT_ONCE: Final = 2500  # with more corners, each is linked when a search first reaches it
_BATCH: Final = 48  # corners looked at together
_START: Final = -1
_MORE: Final = -2  # in the queue, the corners that have not yet been looked at from the start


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
        self._columns = np.vstack([self._corners.T, np.ones(len(self._corners))])
        self._links: dict[int, list[tuple[int, float]]] = {}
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
        points = self._points
        last_bends = self._grazed_from(goal)
        firsts = np.flatnonzero(self._grazed_from(start))
        spent = np.hypot(*(self._corners[firsts] - start).T)
        hopes = spent + _GREED * np.hypot(*(self._corners[firsts] - goal).T)
        waiting, batch = np.argsort(hopes, kind="stable"), _BATCH
        queue = [(0.0, 0.0, _MORE, _START)]
        came_from: dict[int, int] = {}
        while queue:
            _, cost, at, previous = heapq.heappop(queue)
            if at == _MORE:
                tried, waiting, batch = waiting[:batch], waiting[batch:], batch * 2
                seen = tried[self._walls.clear(np.array(start), self._corners[firsts[tried]])]
                for each in seen:
                    entry = float(hopes[each]), float(spent[each]), int(firsts[each]), _START
                    heapq.heappush(queue, entry)
                if len(waiting):
                    heapq.heappush(queue, (float(hopes[waiting[0]]), 0.0, _MORE, _START))
            elif at not in came_from:
                came_from[at] = previous
                # Nothing in the queue is more hopeful than going straight on from here.
                if last_bends[at] and self._sees(points[at], goal):
                    return self._traced(at, came_from)
                if at not in self._links:
                    self._link(np.array([at]))
                for other, length in self._links[at]:
                    if other not in came_from:
                        hope = cost + length + _GREED * math.dist(points[other], goal)
                        heapq.heappush(queue, (hope, cost + length, other, at))
        return None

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

    def _link(self, corners: Rows) -> None:
        grazing = self._grazes(self._edges[:, corners] @ self._columns)
        rows, others = np.divmod(np.flatnonzero(grazing), len(self._points))
        ones = corners[rows]
        back = np.einsum("eij,ji->ei", self._edges[:, others], self._columns[:, ones])
        mutual = self._grazes(back) & (ones != others)
        ones, others = ones[mutual], others[mutual]
        clear = self._walls.clear(self._corners[ones], self._corners[others])
        self._links.update({corner: [] for corner in corners.tolist()})
        for one, other in zip(ones[clear].tolist(), others[clear].tolist(), strict=True):
            self._links[one].append((other, math.dist(self._points[one], self._points[other])))
