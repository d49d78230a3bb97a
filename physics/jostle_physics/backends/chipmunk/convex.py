"""Distances and sweeps between rounded convex shapes in the plane.

Every engine shape is a point, a line or a polygon (its core) grown by a radius. Two shapes touch
where the offset between them lies in the difference of their cores, grown by both radii, so each
question is one about a point or a ray and that outline.
"""

import math
from functools import lru_cache
from typing import Final, TypeAlias

from jostle_physics.outlines import half_hull

Point: TypeAlias = tuple[float, float]
Core: TypeAlias = tuple[Point, ...]
# Counter-clockwise edges: where each starts, its unit direction, and its length.
Outline: TypeAlias = tuple[tuple[float, float, float, float, float], ...]

# A heading that is nearer than this to a surface's tangent slides along it.
GRAZE: Final = 1e-6


@lru_cache(maxsize=4096)
def turned(core: Core, angle: float) -> Core:
    cos, sin = math.cos(angle), math.sin(angle)
    return tuple((x * cos - y * sin, x * sin + y * cos) for x, y in core)


@lru_cache(maxsize=4096)
def difference(fixed: Core, moving: Core) -> Outline:
    """The offsets of `moving` at which it meets `fixed`."""
    # Rounding merges corners that differ only by error, whose edge would point anywhere.
    points = sorted({(round(x - u, 10), round(y - v, 10)) for x, y in fixed for u, v in moving})
    if len(points) == 1:
        return ((*points[0], 0.0, 1.0, 0.0),)
    corners = half_hull(points) + half_hull(points[::-1])
    edges = []
    for (x, y), (u, v) in zip(corners, corners[1:] + corners[:1], strict=True):
        length = math.hypot(u - x, v - y)
        edges.append((x, y, (u - x) / length, (v - y) / length, length))
    return tuple(edges)


def separation(outline: Outline, px: float, py: float) -> tuple[float, float, float]:
    """How far outside a point is (negative inside), and the x and y of the shortest way out."""
    highest, nearest = (-math.inf, 0.0, 0.0), (math.inf, 0.0, 0.0)
    for x, y, dx, dy, length in outline:
        x, y = px - x, py - y
        height, along = x * dy - y * dx, x * dx + y * dy
        if height > highest[0]:
            highest = (height, dy, -dx)
        if height > 0 and 0 <= along <= length:
            return height, dy, -dx
        corner = math.hypot(x, y)
        if corner < nearest[0]:
            nearest = (corner, x / corner, y / corner) if corner else (0.0, dy, -dx)
    if len(outline) > 2:
        return highest if highest[0] <= 0 else nearest
    x, y, dx, dy, length = outline[0]
    return highest if length and 0 <= (px - x) * dx + (py - y) * dy <= length else nearest


def entry(
    outline: Outline, radius: float, start: Point, heading: Point, reach: float
) -> tuple[float, float, float] | None:
    """Where a ray from outside meets the grown outline: the distance, and the normal's x and y."""
    (px, py), (hx, hy), found = start, heading, None
    for x, y, dx, dy, length in outline:
        x, y = px - x, py - y
        closing = hy * dx - hx * dy
        if closing > GRAZE and length:
            distance = (x * dy - y * dx - radius) / closing
            if 0 <= distance <= reach:
                along = (x + hx * distance) * dx + (y + hy * distance) * dy
                if -1e-9 <= along <= length + 1e-9:
                    return distance, dy, -dx
        aside = x * hy - y * hx
        if abs(aside) < radius * (1 - 1e-9):
            distance = -x * hx - y * hy - math.sqrt(radius**2 - aside**2)
            if 0 <= distance <= reach and (found is None or distance < found[0]):
                found = (distance, (x + hx * distance) / radius, (y + hy * distance) / radius)
    return found


def _face(core: Core, nx: float, ny: float) -> tuple[float, float, float]:
    """How far a core reaches along a normal, and the span across it of what reaches that far."""
    heights = [x * nx + y * ny for x, y in core]
    top = max(heights)
    level = top - 1e-8 * (1 + top - min(heights))
    across = [y * nx - x * ny for (x, y), at in zip(core, heights, strict=True) if at >= level]
    return top, min(across), max(across)


def contact_point(fixed: Core, radius: float, moving: Core, offset: Point, normal: Point) -> Point:
    """The middle of the part of `fixed` that faces `moving`, on its surface."""
    nx, ny = normal
    top, low, high = _face(fixed, nx, ny)
    _, least, most = _face(moving, -nx, -ny)
    shift = offset[1] * nx - offset[0] * ny
    across = min(max((max(low, shift - most) + min(high, shift - least)) / 2, low), high)
    return (top + radius) * nx - across * ny, (top + radius) * ny + across * nx
