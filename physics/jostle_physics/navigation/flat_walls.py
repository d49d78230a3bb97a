"""The edges of a walkable area, and what they stop."""

from typing import Final

import numpy as np
import shapely
from numpy.typing import NDArray

from jostle_physics.arrays import dots
from jostle_physics.world import Floats, Rows

_SLIDES: Final = 3  # edges that one step may meet; what is left of it then is dropped


def rings_of(area: shapely.Geometry) -> list[Floats]:
    """Closed outlines, whose last point is their first, with the area on their left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    return [shapely.get_coordinates(ring) for ring in shapely.remove_repeated_points(rings)]


def left_normals(sides: Floats) -> Floats:
    normals: Floats = sides[:, ::-1] * (-1, 1) / np.hypot(*sides.T)[:, None]
    return normals


def _lines(starts: Floats, ends: Floats) -> NDArray[np.object_]:
    points = np.empty((len(ends), 2, 2))
    points[:, 0], points[:, 1] = starts, ends
    return np.asarray(shapely.linestrings(points))


class Walls:
    """They stand `skin` outside the area, so that rounding never blocks a way along its edge."""

    def __init__(self, area: shapely.Geometry, skin: float) -> None:
        self._skin = skin
        self._inside = shapely.buffer(area, skin, join_style="mitre")
        self._outline = shapely.boundary(self._inside)
        shapely.prepare([self._inside, self._outline])
        rings = rings_of(self._inside)
        self._starts = np.concatenate([ring[:-1] for ring in rings])
        ends = np.concatenate([ring[1:] for ring in rings])
        self._sides = ends - self._starts
        self._normals = left_normals(self._sides)
        self._tree = shapely.STRtree(_lines(self._starts, ends))

    def enclose(self, points: Floats) -> NDArray[np.bool_]:
        return np.asarray(shapely.contains_xy(self._inside, points[:, 0], points[:, 1]))

    def clear(self, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        """Which straight lines meet no wall. One start may serve for all."""
        return ~np.asarray(shapely.intersects(self._outline, _lines(starts, ends)))

    def slide(self, starts: Floats, ends: Floats) -> Floats:
        """Where steps from enclosed points end, if they turn along each wall that they meet."""
        wanted, reached = ends - starts, ends.copy()
        moving = np.arange(len(starts))
        for _ in range(_SLIDES):
            stopped, walls, shares = self._first_hits(starts, ends)
            reached[moving] = ends
            if not len(stopped):
                break
            moving, starts, ends = moving[stopped], starts[stopped], ends[stopped]
            starts = starts + (ends - starts) * shares[:, None]
            reached[moving] = starts
            rest, normals = ends - starts, self._normals[walls]
            rest -= normals * dots(rest, normals)[:, None]
            onward = dots(rest, wanted[moving]) > 0  # turning back would jitter in a corner
            moving, starts, ends = moving[onward], starts[onward], (starts + rest)[onward]
        return reached

    def _first_hits(self, starts: Floats, ends: Floats) -> tuple[Rows, Rows, Floats]:
        """The steps that are stopped, by which walls, and the share of each that can be taken."""
        steps, walls = self._tree.query(_lines(starts, ends))
        offsets, moves = starts[steps] - self._starts[walls], (ends - starts)[steps]
        normals, sides = self._normals[walls], self._sides[walls]
        gaps, closing = dots(offsets, normals), -dots(moves, normals)
        slack = self._skin / 1000  # so that nothing slips through where two walls join
        crossing = (gaps > -slack) & (closing > np.maximum(gaps, 0))
        closing[~crossing] = 1.0
        times = gaps / closing
        lengths = np.hypot(*sides.T)
        along = dots(offsets + moves * times[:, None], sides) / lengths
        hits = np.flatnonzero(crossing & (along > -slack) & (along < lengths + slack))
        hits = hits[np.lexsort((times[hits], steps[hits]))]
        first = np.ones(len(hits), bool)
        first[1:] = steps[hits[1:]] != steps[hits[:-1]]
        hits = hits[first]
        return steps[hits], walls[hits], np.maximum(gaps[hits] - self._skin, 0) / closing[hits]
