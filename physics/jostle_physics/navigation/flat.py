"""The navigation mesh of a 2D level, seen from above."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Final

import numpy as np
import shapely

from jostle_physics.navigation.flat_area import walkable_area
from jostle_physics.navigation.flat_graph import CornerGraph
from jostle_physics.navigation.flat_walls import Walls
from jostle_physics.navigation.mesh import MeshSettings, NavMesh, Obstacle, Route
from jostle_physics.outlines import Point
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

_SKIN: Final = 1e-6  # metres by which rounding may put a point off the mesh
_SNAP: Final = 1.0  # metres, beyond the agent's radius, within which a point counts as on it


class _Island:
    """A connected part of the walkable area."""

    def __init__(self, area: shapely.Geometry, skin: float) -> None:
        self.area, self._skin = area, skin
        shapely.prepare(area)

    @cached_property
    def graph(self) -> CornerGraph:
        return CornerGraph(self.area, Walls(self.area, self._skin), self._skin)

    def nearest(self, point: Point) -> Point:
        if shapely.intersects_xy(self.area, *point):
            return point
        x, y = shapely.get_coordinates(shapely.shortest_line(self.area, shapely.points(point)))[0]
        return float(x), float(y)


class FlatMesh(NavMesh):
    """With no obstacles and no bounds it is the whole plane. A route keeps its start's z."""

    def __init__(self, obstacles: Sequence[Obstacle], settings: MeshSettings) -> None:
        self._snap = settings.agent_radius + _SNAP * settings.units_per_metre
        self._islands: list[_Island] = []
        if obstacles or settings.bounds is not None:
            area, skin = walkable_area(obstacles, settings), _SKIN * settings.units_per_metre
            self._islands = [_Island(part, skin) for part in shapely.get_parts(area)]
            self._islands.sort(key=lambda island: -island.area.area)  # the likeliest first
            self._tree = shapely.STRtree([island.area for island in self._islands])
            self._walls = Walls(area, skin)

    def route(self, start: Vec3, goal: Vec3) -> Route:
        way, reachable = self._way((start.x, start.y), (goal.x, goal.y))
        length = sum(itertools.starmap(math.dist, itertools.pairwise(way)), 0.0)
        return Route([Vec3(x, y, start.z) for x, y in way], length, reachable)

    def confine(self, starts: Floats, ends: Floats) -> Floats:
        reached = np.array(ends, np.float64)
        if self._islands:
            origins = np.array(starts[:, :2], np.float64)
            for row in np.flatnonzero(~self._walls.enclose(origins)):
                origins[row] = self._snapped(tuple(origins[row]))[1]
            reached[:, :2] = self._walls.slide(origins, reached[:, :2])
        return reached

    def polygons(self) -> list[Floats]:
        return list(self._triangles)

    @cached_property
    def _triangles(self) -> Floats:
        areas = np.array([island.area for island in self._islands], object)
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(areas))
        triangles = np.pad(rings, ((0, 0), (0, 1))).reshape(-1, 4, 3)[:, :3]
        triangles.flags.writeable = False
        return triangles

    def _way(self, start: Point, goal: Point) -> tuple[list[Point], bool]:
        if not self._islands:
            return [start, goal], True
        (island, first), (goal_island, last) = self._snapped(start), self._snapped(goal)
        near = max(math.dist(start, first), math.dist(goal, last)) <= self._snap
        if goal_island is not island:
            last = island.nearest(goal)
        way = island.graph.way(first, last)
        return way or [first], way is not None and near and goal_island is island

    def _snapped(self, point: Point) -> tuple[_Island, Point]:
        island = self._islands[0]
        if len(self._islands) > 1 and not shapely.intersects_xy(island.area, *point):
            island = self._islands[self._tree.query_nearest(shapely.points(point)).min()]
        return island, island.nearest(point)
