"""Keeps moving points out of a space's shapes, many points at a time."""

from collections.abc import Iterable

import numpy as np
import pymunk

from jostle_physics.world import Floats

# Every shape is taken as the half-planes that hold it: its own edges, and these for round parts.
_ANGLES = np.arange(24) * np.pi / 12
_ROUND = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def _half_planes(shape: pymunk.Shape) -> tuple[Floats, Floats]:
    """Outward normals, and how far along each the shape reaches."""
    assert isinstance(shape, pymunk.Circle | pymunk.Segment | pymunk.Poly) and shape.body
    if isinstance(shape, pymunk.Poly):
        local = shape.get_vertices()
    else:
        local = [shape.offset] if isinstance(shape, pymunk.Circle) else [shape.a, shape.b]
    corners = np.array([shape.body.local_to_world(each) for each in local])
    edges = np.concatenate([corners[1:], corners[:1]]) - corners
    lengths = np.hypot(edges[:, 0], edges[:, 1])[:, None]
    real = lengths[:, 0] > 0
    normals = np.concatenate([edges[real, ::-1] * (1, -1) / lengths[real], _ROUND])
    return normals, _along(corners, normals).max(axis=0) + shape.radius


def _along(points: Floats, normals: Floats) -> Floats:
    # A matrix product would round differently from one machine to the next.
    return points[:, :1] * normals[:, 0] + points[:, 1:2] * normals[:, 1]


def bounds(starts: Floats, ends: Floats, margin: float) -> pymunk.BB:
    both = np.concatenate([starts, ends])[:, :2]
    return pymunk.BB(*(both.min(axis=0) - margin).tolist(), *(both.max(axis=0) + margin).tolist())


def stop_at(shapes: Iterable[pymunk.Shape], starts: Floats, ends: Floats, margin: float) -> Floats:
    ends = ends.copy()
    low, high = np.minimum(starts, ends) - margin, np.maximum(starts, ends) + margin
    for shape in shapes:
        left, bottom, right, top = shape.bb
        across = (high[:, 0] >= left) & (low[:, 0] <= right)
        near = (across & (high[:, 1] >= bottom) & (low[:, 1] <= top)).nonzero()[0]
        if len(near):
            ends[near, :2] += _way_out(shape, starts[near], ends[near], margin)
    return ends


def _way_out(shape: pymunk.Shape, starts: Floats, ends: Floats, margin: float) -> Floats:
    normals, reach = _half_planes(shape)
    # The allowance lets a point that rests on a face count as outside it.
    before = _along(starts, normals) - (reach + margin / 2)
    after = _along(ends, normals) - (reach + margin)
    entering, leaving = (before >= 0) & (after < 0), (before < 0) & (after >= 0)
    when = np.divide(before, before - after, out=np.zeros_like(before), where=entering | leaving)
    entry, departure = np.where(entering, when, -1.0), np.where(leaving, when, 1.0)
    is_inside = (after < 0).all(axis=1)
    stays_clear = ((before >= 0) & (after >= 0)).any(axis=1)
    came_in = entering.any(axis=1) & ~stays_clear & (entry.max(axis=1) <= departure.min(axis=1))
    # Back out by the face that it came through; if the shape came to it, by the nearest.
    face = np.where(came_in, entry.argmax(axis=1), after.argmax(axis=1))
    depth = np.where(came_in | is_inside, -after[np.arange(len(face)), face], 0.0)
    way: Floats = normals[face] * depth[:, None]
    return way
