"""The part of a volume that lies under a plane, in two or three dimensions."""

import math
from typing import NamedTuple

import numpy as np

from jostle_physics.arrays import crosses, dots, ratios, runs, totals
from jostle_physics.media.bulk import Pieces
from jostle_physics.world import Floats


class Submerged(NamedTuple):
    volume: Floats
    center: Floats  # from the piece's own
    waterline: Floats  # the area of the cut: how fast the volume grows with depth


def submerged(pieces: Pieces, normals: Floats, depths: Floats) -> Submerged:
    """Cut each piece by a plane that is `depth` along `normal` from its centre, in its frame."""
    records, facets = pieces
    radii, dimensions = records["radius"], facets.shape[1]
    volume = np.where(depths >= radii, records["volume"], 0.0)
    moment, waterline = np.zeros((len(records), 3)), np.zeros(len(records))
    cut = abs(depths) < radii
    balls = (cut & (records["count"] == 0)).nonzero()[0]
    if len(balls):
        volume[balls], lever, waterline[balls] = _caps(radii[balls], depths[balls], dimensions)
        moment[balls] = normals[balls] * lever[:, None]
    hulls = (cut & (records["count"] > 0)).nonzero()[0]
    if len(hulls):
        which, indices = runs(records["first"][hulls], records["count"][hulls])
        apexes = normals[hulls] * depths[hulls, None]
        cones = _cones(facets[indices] - apexes[which, None], normals[hulls][which])
        sums = totals(which, cones, len(hulls))
        volume[hulls], waterline[hulls] = np.maximum(sums[:, :2], 0.0).T
        moment[hulls] = sums[:, 2:] + apexes * sums[:, :1]
    return Submerged(volume, ratios(moment, volume[:, None]), waterline)


def _caps(radii: Floats, depths: Floats, dimensions: int) -> tuple[Floats, Floats, Floats]:
    """The volume of each ball's cap, its moment along the normal, and the area of the cut."""
    squared = radii**2 - depths**2
    if dimensions == 2:
        half = np.sqrt(squared)
        return radii**2 * np.arccos(-depths / radii) + depths * half, -2 / 3 * half**3, 2 * half
    volume = math.pi * (radii + depths) ** 2 * (2 * radii - depths) / 3
    return volume, -math.pi / 4 * squared**2, math.pi * squared


def _cones(facets: Floats, normals: Floats) -> Floats:
    """Sum these over a closed outline for what lies under planes through the origin.

    The cone from the origin to the cut itself is flat, so only the facets' wet parts count. A facet
    has at most three corners, so one is always alone on its side: its wet part is the tip at that
    corner, or all but that tip.
    """
    heights = dots(facets, normals[:, None])
    wet, every = heights < 0, np.arange(len(facets))
    mostly_wet = wet.sum(axis=1) > 1
    lone = np.where(mostly_wet, heights.argmax(axis=1), heights.argmin(axis=1))
    corner, height = facets[every, lone][:, None], heights[every, lone][:, None]
    tips = corner + (facets - corner) * ratios(height, height - heights).clip(0, 1)[..., None]
    crossing = wet.any(axis=1) & ~wet.all(axis=1)
    sign = np.where(mostly_wet, -1.0, 1.0) * crossing
    cones: Floats = _cone(facets, normals) * mostly_wet[:, None]
    cones += _cone(tips, normals) * sign[:, None]
    return cones


def _cone(facets: Floats, normals: Floats) -> Floats:
    """In columns: each cone's volume, its facet's shadow on the plane, and its moment."""
    dimensions, edge = facets.shape[1], facets[:, 1] - facets[:, 0]
    if dimensions == 2:
        areas = crosses(edge, np.array([0.0, 0.0, 1.0]))
    else:
        areas = crosses(edge, facets[:, 2] - facets[:, 0]) / 2
    volume = dots(areas, facets[:, 0]) / dimensions
    moment = facets.sum(axis=1) * (volume / (dimensions + 1))[:, None]
    return np.column_stack([volume, -dots(areas, normals), moment])
