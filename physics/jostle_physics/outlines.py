"""Closed outlines in the XY plane, and the convex pieces that fill them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from mapbox_earcut import triangulate_float64

from jostle_physics.geometry import Heightfield
from jostle_physics.values import SMALLEST

Point = tuple[float, float]

# The sine of a turn so slight that the line is straight.
_STRAIGHT = 1e-9


class Filled(NamedTuple):
    ring: list[Point]  # counter-clockwise
    pieces: list[list[int]]  # convex, as places in the ring


def _twice_area(ring: Sequence[Point]) -> float:
    x0, y0 = ring[0]
    edges = zip(ring, [*ring[1:], ring[0]], strict=True)
    return sum((ax - x0) * (by - y0) - (ay - y0) * (bx - x0) for (ax, ay), (bx, by) in edges)


def _is_straight(a: Point, b: Point, c: Point) -> bool:
    turn = (complex(*c) - complex(*b)) * (complex(*b) - complex(*a)).conjugate()
    return abs(turn.imag) <= _STRAIGHT * abs(turn)


def _corners(points: Sequence[Point]) -> list[Point]:
    """A line's ends, and the points at which it turns."""
    kept: list[Point] = []
    for point in points:
        while len(kept) > 1 and _is_straight(kept[-2], kept[-1], point):
            kept.pop()
        if not kept or point != kept[-1]:
            kept.append(point)
    return kept


def half_hull(points: list[Point]) -> list[Point]:
    """One side of the convex hull of sorted points, without its last corner."""
    chain: list[Point] = []
    for x, y in points:
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            chain.pop()
        chain.append((x, y))
    return chain[:-1]


def fill_outline(points: Sequence[Point]) -> Filled:
    """Triangles, for an outline that runs either way round. A flat one has none."""
    start = points.index(min(points))  # certainly a corner
    ring = _corners([*points[start:], *points[: start + 1]])[:-1]
    if len(ring) < 3:
        return Filled(ring, [])
    if _twice_area(ring) < 0:
        ring.reverse()
    places = triangulate_float64(np.array(ring), np.array([len(ring)], np.uint32))
    triangles = places.reshape(-1, 3).tolist()
    return Filled(ring, [each for each in triangles if not _is_straight(*(ring[i] for i in each))])


def is_simple(points: Sequence[Point]) -> bool:
    """Whether an outline encloses an area, and its triangles cover just that."""
    ring, pieces = fill_outline(points)
    covered = sum(abs(_twice_area([ring[place] for place in piece])) for piece in pieces)
    return bool(pieces) and abs(covered - _twice_area(ring)) <= 1e-6 * covered


def fill_under(profile: Sequence[Point], floor: float) -> Filled:
    """Columns between a line that runs from left to right and the level `floor`."""
    top = _corners(profile)
    ring = [(x, floor) for x, _ in top] + top[::-1]
    if _twice_area(ring) < 0:
        ring.reverse()
    last = len(ring) - 1
    return Filled(ring, [[at, at + 1, last - at - 1, last - at] for at in range(len(top) - 1)])


def fill_heightfield(field: Heightfield) -> Filled:
    """The ground under its middle row."""
    heights, (width, tall, _) = field.heights[len(field.heights) // 2], field.size
    width = math.copysign(max(abs(width), SMALLEST), width)
    last = len(heights) - 1
    profile = [((at / last - 0.5) * width, height * tall) for at, height in enumerate(heights)]
    return fill_under(profile, min(heights) * tall - math.copysign(field.depth, tall))
