"""Engine shapes and colliders from definitions."""

from itertools import groupby

import numpy as np
import rapier3d as rapier

from jostle_physics.backends.rapier.rotations import to_isometry
from jostle_physics.errors import BadValueError
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Geometry,
    Heightfield,
    Hull,
    Outline,
    Polyline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.outlines import fill_outline
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderDef, Floats

# A flat hull is given this share of its width as its thickness.
_THIN = 1e-3
_FIX_INTERNAL_EDGES = b"\x01"  # without it, what slides over a heightfield trips on each cell
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


def _hull(vertices: tuple[Vec3, ...]) -> rapier.SharedShape:
    points: Floats = np.array(vertices, float)
    spans = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    # The engine needs a volume.
    if len(points) < 4 or spans[-1] <= max(spans[0], np.abs(points).max()) * _THIN:
        pad = max(np.abs(points).max() * _THIN, SMALLEST)
        points = (points[:, None] + _CORNERS * pad).reshape(-1, 3)
    try:
        return rapier.SharedShape.convex_hull(points.astype(np.float32))
    except rapier.MeshConversionError:
        raise BadValueError("a hull's points must enclose some space") from None


def _polyline(points: tuple[Vec3, ...]) -> rapier.SharedShape:
    distinct = [point for point, _ in groupby(points)]
    if len(distinct) == 1:
        return _hull(points)
    if len(distinct) == 2:
        return rapier.SharedShape.segment(*distinct)
    return rapier.SharedShape.polyline(np.array(distinct, np.float32))


def _mesh(vertices: object, triangles: object) -> rapier.SharedShape:
    points, corners = np.array(vertices, np.float32), np.array(triangles, np.int64)
    if not corners.size or corners.min() < 0 or corners.max() >= len(points):
        raise BadValueError(f"a mesh needs triangles, with indices from 0 to {len(points) - 1}")
    # Without this, what slides over a flat mesh trips on the edges between its triangles.
    flags = rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED
    return rapier.SharedShape.trimesh(points, corners.astype(np.uint32), flags)


def _sheet(outline: Outline) -> rapier.SharedShape:
    ring, pieces = fill_outline([point[:2] for point in outline.points])
    fans = [(p[0], p[at], p[at + 1]) for p in pieces for at in range(1, len(p) - 1)]
    return _mesh([(x, y, 0.0) for x, y in ring], fans) if fans else _polyline(outline.points)


def _heightfield(field: Heightfield) -> rapier.SharedShape:
    x, y, z = field.size
    heights = np.array(field.heights, float)[:: -1 if z < 0 else 1, :: -1 if x < 0 else 1] * y
    heights = np.broadcast_to(heights, np.maximum(heights.shape, 2))
    scale = (max(abs(x), SMALLEST), 1.0, max(abs(z), SMALLEST))
    shape = rapier.SharedShape.heightfield(heights.astype(np.float32), scale)
    # The binding has no argument for a heightfield's flags, which end its serialised form.
    return rapier.SharedShape.from_bytes(shape.to_bytes()[:-1] + _FIX_INTERNAL_EDGES)


def make_shape(geometry: Geometry) -> rapier.SharedShape:
    match geometry:
        case Box(size):
            return rapier.SharedShape.cuboid(*[max(side, SMALLEST) / 2 for side in size])
        case Capsule(radius, height) if height / 2 - radius >= SMALLEST:
            return rapier.SharedShape.capsule_y(height / 2 - radius, max(radius, SMALLEST))
        case Sphere(radius) | Capsule(radius):
            return rapier.SharedShape.ball(max(radius, SMALLEST))
        case Cylinder(radius, height):
            return rapier.SharedShape.cylinder(max(height, SMALLEST) / 2, max(radius, SMALLEST))
        case Hull(vertices):
            return _hull(vertices)
        case Polyline(points):
            return _polyline(points)
        case TriangleMesh():
            return _mesh(geometry.vertices, geometry.triangles)
        case Outline():
            return _sheet(geometry)
        case Heightfield():
            return _heightfield(geometry)


def make_collider(definition: ColliderDef) -> rapier.ColliderBuilder:
    """It weighs nothing: `set_mass` gives its body the whole."""
    groups = rapier.InteractionGroups(
        rapier.Group(definition.layer), rapier.Group(definition.meets)
    )
    return (
        rapier.Collider.new(make_shape(definition.geometry))
        .position(to_isometry(definition.position, definition.rotation))
        .density(0.0)
        .sensor(definition.trigger)
        .collision_groups(groups)
        .enabled(definition.enabled)
    )
