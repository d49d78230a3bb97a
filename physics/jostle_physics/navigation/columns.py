"""Cuts triangles into the columns of a grid.

Points are (u, v, height), with u and v in cells. A column counts however little of it is touched,
so that no thin wall is missed.
"""

from typing import Final, NamedTuple

import numpy as np

from jostle_physics.arrays import runs
from jostle_physics.errors import BadValueError
from jostle_physics.world import Floats, Rows

MAX_SLICES: Final = 12_000_000
_BATCH: Final = 32_768  # slices, so that the work stays in the processor's cache
_TINY: Final = 1e-12


class Slices(NamedTuple):
    """A row for each column that each triangle touches."""

    triangle: Rows
    column: Rows  # v * width + u
    low: Floats
    high: Floats


def gradients(triangles: Floats) -> Floats:
    """The rise for each cell along u and v. It is NaN for an upright triangle."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return -normals[:, :2] / np.where(np.abs(normals[:, 2:]) > 1e-9, normals[:, 2:], np.nan)


def _crossing(start: Floats, change: Floats, line: Rows) -> tuple[Floats, Floats]:
    """The shares of each edge between which it is less than a cell beyond `line`."""
    change = np.where(np.abs(change) < _TINY, _TINY, change)
    near, far = (line - start) / change, (line + 1 - start) / change
    return np.maximum(np.minimum(near, far), 0), np.minimum(np.maximum(near, far), 1)


def _extent(start: Floats, change: Floats, enter: Floats, leave: Floats) -> tuple[Floats, Floats]:
    """The least and the most along three edges, between two shares of each."""
    first, last, met = start + change * enter, start + change * leave, enter <= leave
    low = np.where(met, np.minimum(first, last), np.inf).min(axis=0)
    return low, np.where(met, np.maximum(first, last), -np.inf).max(axis=0)


def _cells(low: Floats, high: Floats, count: int) -> tuple[Rows, Rows]:
    """The first cell of each stretch, and how many it has."""
    first = np.floor(low.clip(0, count)).astype(np.intp)
    return first, np.maximum(np.floor(high.clip(-1, count - 1)).astype(np.intp) + 1 - first, 0)


def _heights(corners: Floats, rises: Floats, u: Rows, v: Rows) -> tuple[Floats, Floats]:
    """The extremes are where edges meet the cell, or at its corners within the triangle."""
    (us, vs, heights), (dus, dvs, dhs) = corners, np.roll(corners, 1, axis=1) - corners
    enter, leave = zip(_crossing(us, dus, u), _crossing(vs, dvs, v), strict=True)
    low, high = _extent(heights, dhs, np.maximum(*enter), np.minimum(*leave))
    for x, y in ((u, v), (u + 1, v), (u, v + 1), (u + 1, v + 1)):
        sides = dus * (y - vs) - dvs * (x - us)
        within = (sides >= 0).all(axis=0) | (sides <= 0).all(axis=0)
        plane = heights[0] + rises[:, 0] * (x - us[0]) + rises[:, 1] * (y - vs[0])
        plane[~within] = np.nan
        low, high = np.fmin(low, plane), np.fmax(high, plane)
    return low, high


def slice_up(triangles: Floats, width: int, depth: int) -> Slices:
    corners = np.ascontiguousarray(triangles.T)  # coordinate, corner, triangle
    owner, v = _limited(*_cells(corners[1].min(axis=0), corners[1].max(axis=0), depth))
    starts = corners[:2].take(owner, axis=2)
    changes = np.roll(starts, 1, axis=1) - starts
    reach = _extent(starts[0], changes[0], *_crossing(starts[1], changes[1], v))
    row, u = _limited(*_cells(*reach, width))
    owner, v = owner[row], v[row]
    low = corners[2, 0][owner]
    high, rises = low.copy(), gradients(triangles)
    tilted = np.flatnonzero(np.ptp(corners[2], axis=0)[owner] > 0)
    for begin in range(0, len(tilted), _BATCH):
        at = tilted[begin : begin + _BATCH]
        low[at], high[at] = _heights(corners.take(owner[at], 2), rises[owner[at]], u[at], v[at])
    met = low <= high
    return Slices(owner[met], (v * width + u)[met], low[met], high[met])


def _limited(firsts: Rows, counts: Rows) -> tuple[Rows, Rows]:
    if counts.sum() > MAX_SLICES:
        raise BadValueError(
            f"the level's surfaces cover more than {MAX_SLICES:,} navigation cells; "
            "raise world.navigation.cell_size, or narrow its bounds"
        )
    return runs(firsts, counts)
