"""Each geometry's surface in space, as triangles shaped (n, 3, 3) that face either way."""

from itertools import product
from typing import Final

import numpy as np

from jostle_physics.outlines import fill_outline
from jostle_physics.world import (
    Box,
    Capsule,
    Cylinder,
    Floats,
    Geometry,
    Heightfield,
    Hull,
    Outline,
    Sphere,
    TriangleMesh,
)

_AROUND: Final = np.linspace(0, 2 * np.pi, 25)
_QUARTER: Final = np.linspace(0, np.pi / 2, 7)
_FACE: Final = np.array(list(product([0.5], (-0.5, 0.5), (-0.5, 0.5)))).reshape(2, 2, 3)


def _quilt(grid: Floats) -> Floats:
    """Over points shaped (rows, columns, 3), cut along the diagonal that the engine uses."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    return np.stack([a, b, c, b, d, c], axis=2).reshape(-1, 3, 3)


_CUBE: Final = np.concatenate(
    [_quilt(np.roll(_FACE * side, axis, axis=2)) for axis in range(3) for side in (-1, 1)]
)


def _turned(radii: Floats, heights: Floats) -> Floats:
    x, z = np.outer(radii, np.cos(_AROUND)), np.outer(radii, np.sin(_AROUND))
    return _quilt(np.dstack([x, np.broadcast_to(heights[:, None], x.shape), z]))


def _ground(field: Heightfield) -> Floats:
    heights = np.array(field.heights, float)
    heights = np.broadcast_to(heights, np.maximum(heights.shape, 2))
    width, tall, length = field.size
    heights = heights[:: -1 if length < 0 else 1, :: -1 if width < 0 else 1]
    z, x = np.meshgrid(*(np.linspace(-0.5, 0.5, count) for count in heights.shape), indexing="ij")
    return _quilt(np.dstack([x * abs(width), heights * tall, z * abs(length)]))


def _hull(points: Floats) -> Floats:
    """Wraps the points face by face, by turning a plane about each edge that is still open."""
    points = np.unique(points, axis=0)
    if len(points) < 4:
        return np.resize(points, (1, 3, 3))
    # The shake leaves no four points in a plane, where the turn would have no one answer.
    shaken = points + np.random.default_rng(0).uniform(-1, 1, points.shape) * np.ptp(points) * 1e-6

    def last_met(origin: Floats, along: Floats, ends: list[int]) -> int:
        offsets = shaken - origin
        best = next(at for at in range(3) if at not in ends)
        for _ in points:
            beyond = offsets @ np.cross(along, offsets[best])
            beyond[[*ends, best]] = 0
            if beyond.max() <= 0:
                break
            best = int(beyond.argmax())
        return best

    first = int(shaken[:, 0].argmin())
    edges = [(first, last_met(shaken[first], np.array([0.0, 0.0, 1.0]), [first]))]
    faces, closed = [], set[tuple[int, int]]()
    while edges:
        a, b = edges.pop()
        if (a, b) not in closed:
            c = last_met(shaken[a], shaken[b] - shaken[a], [a, b])
            faces.append((a, b, c))
            closed |= {(a, b), (b, c), (c, a)}
            edges += [(b, a), (c, b), (a, c)]
    return np.asarray(points[np.array(faces)])


def facets(geometry: Geometry) -> Floats:
    """A line's have no area."""
    if isinstance(geometry, Box):
        return _CUBE * geometry.size
    if isinstance(geometry, Cylinder):
        radii, heights = np.array([(0, 1, 1, 0), (0.5, 0.5, -0.5, -0.5)])
        return _turned(radii * geometry.radius, heights * geometry.height)
    if isinstance(geometry, Sphere | Capsule):
        waist = geometry.height / 2 - geometry.radius if isinstance(geometry, Capsule) else 0.0
        radii = np.sin(_QUARTER) * geometry.radius
        heights = radii[::-1] + max(waist, 0.0)
        return _turned(np.append(radii, radii[::-1]), np.append(heights, -heights[::-1]))
    if isinstance(geometry, Heightfield):
        return _ground(geometry)
    if isinstance(geometry, Hull):
        return _hull(np.array(geometry.vertices, float))
    if isinstance(geometry, TriangleMesh):
        return np.asarray(np.array(geometry.vertices, float)[np.array(geometry.triangles)])
    if isinstance(geometry, Outline):
        ring, pieces = fill_outline([point[:2] for point in geometry.points])
        if pieces:
            return np.asarray(np.array([(x, y, 0.0) for x, y in ring])[np.array(pieces)])
    points = np.array(geometry.points, float)
    return np.stack([points, points, np.concatenate([points[1:], points[-1:]])], axis=1)
