"""Each geometry's surface in space, for drawing and for navigation."""

from __future__ import annotations

from itertools import product
from typing import Final, NamedTuple

import numpy as np

from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Geometry,
    Heightfield,
    Hull,
    Outline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.heights import MAX_IN_A_ROW
from jostle_physics.outlines import fill_outline
from jostle_physics.world import Floats, Rows

SIDES: Final = 24  # of a round shape
_MOST_ACROSS: Final = 97  # points of a heightfield; a finer one is sampled
_CORNERS: Final[Floats] = np.array(list(product((-0.5, 0.5), repeat=3)))
_BOX_SIDES: Final = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_BOX_WIRES: Final = (np.array([0, 1, 3, 2, 0, 4, 5, 7, 6, 4]), *np.array([(1, 5), (2, 6), (3, 7)]))


class Solid(NamedTuple):
    vertices: Floats
    triangles: Rows
    """Shaped (n, 3), counter-clockwise from outside."""
    wires: tuple[Rows, ...]
    """Paths through the vertices, which sketch it."""
    closed: bool = True
    """Whether its triangles are seen only from outside."""


def solid(geometry: Geometry, sides: int = SIDES, most_across: int = _MOST_ACROSS) -> Solid:
    """`sides` is a multiple of 4."""
    if isinstance(geometry, Box):
        return Solid(_CORNERS * np.abs(geometry.size), _halved(_BOX_SIDES), _BOX_WIRES)
    if isinstance(geometry, Cylinder):
        radius, top = geometry.radius, geometry.height / 2
        return lathe(np.array([(0, top), (radius, top), (radius, -top), (0, -top)]), sides)
    if isinstance(geometry, Sphere | Capsule):
        reach = geometry.height / 2 - geometry.radius if isinstance(geometry, Capsule) else 0.0
        angles = np.linspace(0, np.pi / 2, sides // 4 + 1)
        dome = np.column_stack([np.sin(angles), np.cos(angles)]) * geometry.radius
        dome[:, 1] += max(reach, 0.0)
        bowl = dome[::-1] * (1, -1)
        return lathe(np.concatenate([dome, bowl if reach > 0 else bowl[1:]]), sides)
    if isinstance(geometry, Heightfield):
        return sheet(_terrain(geometry, most_across))
    if isinstance(geometry, TriangleMesh):
        return _mesh(np.array(geometry.vertices, float), np.array(geometry.triangles), closed=False)
    if isinstance(geometry, Hull):
        vertices = np.array(geometry.vertices, float)
        return _mesh(vertices, _wrapped(vertices), closed=False)
    points = np.array(geometry.points, float)
    return Solid(points, np.zeros((0, 3), np.intp), (np.arange(len(points)),), closed=False)


def facets(geometry: Geometry) -> Floats:
    """All its triangles, shaped (n, 3, 3), facing either way. A line's have no area."""
    if isinstance(geometry, Outline):
        ring, pieces = fill_outline([point[:2] for point in geometry.points])
        if pieces:
            return np.asarray(np.array([(x, y, 0.0) for x, y in ring])[np.array(pieces)])
    points, triangles, *_ = solid(geometry, most_across=MAX_IN_A_ROW)
    if len(triangles):
        return points[triangles]
    return np.stack([points, points, np.concatenate([points[1:], points[-1:]])], axis=1)


def _halved(quads: Rows) -> Rows:
    return quads[:, [0, 1, 3, 1, 2, 3]].reshape(-1, 3)


def sheet(grid: Floats) -> Solid:
    """Over points shaped (rows, columns, 3). Each cell's two triangles come together."""
    at = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    quads = np.stack([at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]], axis=-1)
    return Solid(grid.reshape(-1, 3), _halved(quads.reshape(-1, 4)), (*at, *at.T), closed=False)


def lathe(profile: Floats, sides: int = SIDES) -> Solid:
    """Pairs of radius and height, from the top down, spun about Y."""
    angles, (radii, heights) = np.linspace(0, 2 * np.pi, sides + 1), profile.T[:, :, None]
    spun = np.broadcast_arrays(radii * np.sin(angles), heights, radii * np.cos(angles))
    vertices, triangles, wires, _ = sheet(np.stack(spun, axis=-1))
    rings = [wires[row] for row in np.flatnonzero(profile[:, 0] == profile[:, 0].max())]
    return Solid(vertices, triangles, (*rings, *wires[len(profile) : -1 : sides // 4]))


def sampled(count: int, most: int) -> Rows:
    """Evenly spread indices, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _terrain(field: Heightfield, most_across: int) -> Floats:
    heights = np.array(field.heights, float)
    heights = np.broadcast_to(heights, np.maximum(heights.shape, 2))
    width, tall, length = field.size
    # Mirroring the samples, not the grid, keeps each cell cut along the engine's diagonal.
    heights = heights[:: -1 if length < 0 else 1, :: -1 if width < 0 else 1]
    rows, columns = (sampled(count, most_across) for count in heights.shape)
    x, z = np.meshgrid(columns / columns[-1] - 0.5, rows / rows[-1] - 0.5)
    return np.stack([x * abs(width), heights[rows][:, columns] * tall, z * abs(length)], axis=-1)


def _mesh(vertices: Floats, triangles: Rows, *, closed: bool) -> Solid:
    return Solid(vertices, triangles, tuple(triangles[:, [0, 1, 2, 0]]), closed)


def _wrapped(points: Floats) -> Rows:
    """The triangles of a convex hull, which grows from a flat one by the farthest points first."""
    if len(points) < 3:
        return np.zeros((0, 3), np.intp)
    # A slight fixed shake, so that no four points lie in one plane.
    points = points + np.random.default_rng(0).normal(0, 1e-7 * np.ptp(points), points.shape)
    order = np.argsort(-np.linalg.norm(points - points.mean(axis=0), axis=1))
    faces = np.array([order[:3], order[2::-1]])
    for new in order[3:].tolist():
        a, b, c = points[faces.T]
        is_seen = (np.cross(b - a, c - a) * (points[new] - a)).sum(axis=1) > 0
        edges = [
            (i, j) for f in faces[is_seen].tolist() for i, j in zip(f, f[1:] + f, strict=False)
        ]
        known = set(edges)
        if added := [(i, j, new) for i, j in edges if (j, i) not in known]:
            faces = np.concatenate([faces[~is_seen], added])
    return faces
