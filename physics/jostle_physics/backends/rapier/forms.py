"""A geometry as convex pieces, in its own frame."""

import math
from abc import ABC, abstractmethod
from itertools import pairwise, product
from typing import Final

import numpy as np
import rapier3d

from jostle_physics.backends.rapier.convex import Piece, Points
from jostle_physics.backends.rapier.simplex import Point, cross, minus
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Geometry,
    Heightfield,
    Hull,
    Polyline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.outlines import fill_outline
from jostle_physics.values import SMALLEST
from jostle_physics.world import Floats

_AXES: Final = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_UPRIGHT: Final = (_AXES[1],)
_BUNDLE: Final = 128  # triangles that share one bounding box


def as_points(array: Floats) -> Points:
    return tuple(map(tuple, array.tolist()))


def hull_facets(points: Floats) -> Floats:
    """Triangles that run counter-clockwise from outside. A flat hull has none."""
    if len(points) < 4 or np.linalg.matrix_rank(points - points[0], tol=SMALLEST) < 3:
        return np.zeros((0, 3, 3))
    try:
        return _engine_facets(points)
    except rapier3d.MeshConversionError:
        # It is too slender for single precision, but has the same faces when stretched round.
        middle = points.mean(axis=0)
        stretched, spans, axes = np.linalg.svd(points - middle, full_matrices=False)
        facets: Floats = (_engine_facets(stretched) * spans) @ axes + middle
        return facets if np.linalg.det(axes) > 0 else facets[:, ::-1]


def _engine_facets(points: Floats) -> Floats:
    hull = rapier3d.SharedShape.convex_hull(points.astype(np.float32)).as_convex_polyhedron()
    assert hull is not None
    corners, triangles = hull.to_trimesh()
    facets: Floats = corners.astype(float)[triangles]
    return facets


def _directions(vectors: Floats) -> Points:
    """Unit vectors, without those that are the same as another, or its opposite."""
    lengths = np.linalg.norm(vectors, axis=1)
    units = vectors[lengths > 0] / lengths[lengths > 0, None]
    units *= np.where((units * (1.0, math.e, math.pi)).sum(axis=1) < 0, -1.0, 1.0)[:, None]
    return as_points(units[np.unique(units.round(6) + 0.0, axis=0, return_index=True)[1]])


def _hull(vertices: Points) -> Piece:
    points = np.array(vertices, float)
    facets = hull_facets(points)
    if not len(facets):
        axes = as_points(np.linalg.svd(points - points[0])[2])
        return Piece(as_points(points), 0.0, axes, axes)
    edges = facets - np.roll(facets, 1, axis=1)
    corners = as_points(np.unique(facets.reshape(-1, 3), axis=0))
    faces = _directions(np.cross(edges[:, 0], edges[:, 1]))
    return Piece(corners, 0.0, faces, _directions(edges.reshape(-1, 3)))


def _triangle(a: Point, b: Point, c: Point) -> Piece:
    edges = (minus(b, a), minus(c, b), minus(a, c))
    x, y, z = cross(edges[0], edges[1])
    length = math.hypot(x, y, z)
    faces = ((x / length, y / length, z / length),) if length else ()
    return Piece((a, b, c), 0.0, faces, edges)


class Form(ABC):
    @abstractmethod
    def near(self, low: Point, high: Point) -> list[Piece]:
        """At least the pieces that reach into a box."""

    @abstractmethod
    def pieces(self) -> list[Piece]: ...

    def burial(self, point: Point) -> tuple[float, Point] | None:
        """If a point is inside it but in no piece: how deep, and the normal of the way out."""
        return None


class Solids(Form):
    def __init__(self, *pieces: Piece) -> None:
        self._pieces = list(pieces)

    def near(self, low: Point, high: Point) -> list[Piece]:
        return self._pieces

    def pieces(self) -> list[Piece]:
        return self._pieces


class Surface(Form):
    """Triangles, each of which has its outward normal as its one face."""

    @abstractmethod
    def _candidates(self, low: Point, high: Point) -> Floats: ...

    def near(self, low: Point, high: Point) -> list[Piece]:
        found = self._candidates(low, high)
        found = found[((found.max(axis=1) >= low) & (found.min(axis=1) <= high)).all(axis=1)]
        return [_triangle(*as_points(corners)) for corners in found]

    def pieces(self) -> list[Piece]:
        return self.near((-math.inf,) * 3, (math.inf,) * 3)


class _Mesh(Surface):
    def __init__(self, triangles: Floats) -> None:
        self._bundles = self._split(triangles)
        self._lows = np.array([each.min(axis=(0, 1)) for each in self._bundles])
        self._highs = np.array([each.max(axis=(0, 1)) for each in self._bundles])

    def _split(self, triangles: Floats) -> list[Floats]:
        if len(triangles) <= _BUNDLE:
            return [triangles]
        centers = triangles.sum(axis=1)
        order = centers[:, np.ptp(centers, axis=0).argmax()].argsort(kind="stable")
        return [each for half in np.array_split(order, 2) for each in self._split(triangles[half])]

    def _candidates(self, low: Point, high: Point) -> Floats:
        met = np.flatnonzero(((self._highs >= low) & (self._lows <= high)).all(axis=1))
        return np.concatenate([np.zeros((0, 3, 3)), *(self._bundles[at] for at in met)])


class Terrain(Surface):
    def __init__(self, field: Heightfield) -> None:
        width, tall, length = field.size
        heights = np.array(field.heights, float) * tall
        heights = np.broadcast_to(heights, np.maximum(heights.shape, 2))
        self._heights = heights[:: -1 if length < 0 else 1, :: -1 if width < 0 else 1]
        self._xs = np.linspace(-0.5, 0.5, heights.shape[1]) * max(abs(width), SMALLEST)
        self._zs = np.linspace(-0.5, 0.5, heights.shape[0]) * max(abs(length), SMALLEST)
        self._up = math.copysign(1.0, tall)
        self._floor = float((heights * self._up).min()) - field.depth

    @staticmethod
    def _cells(lines: Floats, low: float, high: float) -> slice:
        first, last = lines.searchsorted(low), lines.searchsorted(high, "right")
        return slice(max(int(first) - 1, 0), int(last) + 1)

    def _candidates(self, low: Point, high: Point) -> Floats:
        columns = self._cells(self._xs, low[0], high[0])
        rows = self._cells(self._zs, low[2], high[2])
        heights = self._heights[rows, columns]
        grid = np.empty((*heights.shape, 3))
        grid[..., 0], grid[..., 1], grid[..., 2] = self._xs[columns], heights, self._zs[rows, None]
        # The engine cuts each cell along the same diagonal.
        a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
        triangles = np.stack([a, b, c, b, d, c], axis=2).reshape(-1, 3, 3)
        return triangles if self._up > 0 else triangles[:, ::-1]

    def burial(self, point: Point) -> tuple[float, Point] | None:
        x, y, z = point
        if abs(x) > self._xs[-1] or abs(z) > self._zs[-1] or y * self._up < self._floor:
            return None
        for piece in self.near((x, -math.inf, z), (x, math.inf, z)):
            sides = zip(piece.corners, piece.edges, strict=True)
            if all(cross(edge, minus(point, at))[1] * self._up >= -1e-12 for at, edge in sides):
                (nx, ny, nz), (dx, dy, dz) = piece.faces[0], minus(piece.corners[0], point)
                depth = nx * dx + ny * dy + nz * dz
                return (depth, piece.faces[0]) if depth > 0 else None
        return None


def form_of(geometry: Geometry) -> Form:
    if isinstance(geometry, Box):
        halves = [max(extent, SMALLEST) / 2 for extent in geometry.size]
        corners = tuple((x, y, z) for x, y, z in product(*((-half, half) for half in halves)))
        return Solids(Piece(corners, 0.0, _AXES, _AXES))
    if isinstance(geometry, Sphere | Capsule):
        radius = max(geometry.radius, SMALLEST)
        half = geometry.height / 2 - radius if isinstance(geometry, Capsule) else 0.0
        if half < SMALLEST:
            return Solids(Piece(((0.0, 0.0, 0.0),), radius))
        return Solids(Piece(((0.0, -half, 0.0), (0.0, half, 0.0)), radius, (), _UPRIGHT))
    if isinstance(geometry, Cylinder):
        half, radius = max(geometry.height, SMALLEST) / 2, max(geometry.radius, SMALLEST)
        return Solids(Piece(((0.0, -half, 0.0), (0.0, half, 0.0)), 0.0, _UPRIGHT, _UPRIGHT, radius))
    if isinstance(geometry, Hull):
        return Solids(_hull(geometry.vertices))
    if isinstance(geometry, Polyline):
        return Solids(
            *(Piece((a, b), 0.0, (), (minus(b, a),)) for a, b in pairwise(geometry.points))
        )
    if isinstance(geometry, Heightfield):
        return Terrain(geometry)
    if isinstance(geometry, TriangleMesh):
        return _Mesh(np.array(geometry.vertices, float)[np.array(geometry.triangles)])
    ring, triangles = fill_outline([point[:2] for point in geometry.points])
    if not triangles:
        return form_of(Polyline(geometry.points))
    return _Mesh(np.array([(x, y, 0.0) for x, y in ring])[np.array(triangles)])
