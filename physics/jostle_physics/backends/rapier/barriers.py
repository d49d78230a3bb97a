"""Keeps moving points out of colliders."""

import math
from typing import Final

import numpy as np
import rapier3d

from jostle_physics.backends.rapier.finder import Finder
from jostle_physics.backends.rapier.simplex import Point, dot, minus, plus
from jostle_physics.world import Floats, QueryFilter

_SLIDES: Final = 3  # surfaces that one move may meet, as in a corner


def stop_points(
    finder: Finder, starts: Floats, ends: Floats, margin: float, only: QueryFilter
) -> Floats:
    ends = ends.copy()
    low, high = np.minimum(starts, ends) - margin, np.maximum(starts, ends) + margin
    near, handles = np.zeros(len(ends), bool), set()
    for found in finder.within(low.min(axis=0).tolist(), high.max(axis=0).tolist(), only):
        bounds = found.record.native.compute_aabb()
        near |= ((high >= bounds.mins.to_tuple()) & (low <= bounds.maxs.to_tuple())).all(axis=1)
        handles.add(found.record.handle)
    among = rapier3d.QueryFilter(predicate=lambda handle, _: handle in handles)
    for at in near.nonzero()[0].tolist():
        start, end = tuple(starts[at].tolist()), tuple(ends[at].tolist())
        end = _slid(finder.pipeline, start, end, margin, among)
        ends[at] = _cleared(finder.pipeline, end, margin, among)
    return ends


def _slid(
    pipeline: rapier3d.QueryPipeline,
    start: Point,
    end: Point,
    margin: float,
    among: rapier3d.QueryFilter,
) -> Point:
    """The end, put back outside the surfaces that the way to it goes through."""
    for _ in range(_SLIDES):
        move = minus(end, start)
        ray = rapier3d.Ray(start, move)
        found = any(move) and pipeline.cast_ray_and_get_normal(ray, 1.0, True, among)
        if not found or not found[1].toi:
            break
        normal = found[1].normal.to_tuple()
        end = plus(end, normal, margin - dot(move, normal) * (1 - found[1].toi))
    return end


def _cleared(
    pipeline: rapier3d.QueryPipeline, point: Point, margin: float, among: rapier3d.QueryFilter
) -> Point:
    """The point, out of what has come to it, and a margin from the nearest surface."""
    found = pipeline.project_point(point, False, among)
    if found is None:
        return point
    nearest = found[1].point.to_tuple()
    away = minus(point, nearest)
    distance = math.hypot(*away) * (-1 if found[1].is_inside else 1)
    return plus(nearest, away, margin / distance) if distance and distance < margin else point
