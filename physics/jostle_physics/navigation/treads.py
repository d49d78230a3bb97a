"""Finds the treads of a level: the cells, any number to a column, where an agent can stand."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from jostle_physics.arrays import runs
from jostle_physics.errors import BadValueError
from jostle_physics.geometry import Heightfield, Outline, Polyline, TriangleMesh
from jostle_physics.navigation.columns import Slices, gradients, slice_up
from jostle_physics.navigation.mesh import MeshSettings, Obstacle
from jostle_physics.solids import facets
from jostle_physics.turns import axes
from jostle_physics.world import Floats, Rows

MAX_COLUMNS: Final = 4_000_000
EAST, WEST, NORTH, SOUTH = range(4)  # along +u, -u, +v and -v
_USUAL_COLUMNS: Final = 250_000  # the default cell grows to keep to about this many
_MARGIN: Final = 1.371  # cells round the level; the odd part keeps walls off the grid's lines
_SLACK: Final = 1e-6  # so that a step, slope or ceiling just at its limit is allowed


class Grid(NamedTuple):
    """Its points are (u, v, height), with u and v in cells and the height in the world's units."""

    basis: Floats  # the directions of u, v and up, as rows
    origin: Floats
    cell: float
    width: int
    depth: int

    def from_world(self, points: Floats) -> Floats:
        return np.asarray((points @ self.basis.T - self.origin) / (self.cell, self.cell, 1.0))

    def to_world(self, points: Floats) -> Floats:
        return np.asarray((points * (self.cell, self.cell, 1.0) + self.origin) @ self.basis)


class Treads(NamedTuple):
    """In order of column, then of height."""

    column: Rows
    height: Floats  # at the cell's centre
    rise: Floats  # for each cell along u and v
    links: Rows  # shaped (4, n + 1): the next tread each way, or -1, which leads only to itself


def _basis(settings: MeshSettings) -> Floats:
    up = np.array(settings.up.normalized())
    across = np.eye(3)[1 if np.abs(up).argmax() == 0 else 0]
    across -= up * (across @ up)
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(up, across), up])


def _lay_grid(points: Floats, settings: MeshSettings) -> Grid:
    basis = _basis(settings)
    flat = basis[:2] @ points.T
    low, high = flat.min(axis=1), flat.max(axis=1)
    if settings.bounds is not None:
        limits = np.array(settings.bounds) @ basis[:2].T
        low, high = np.maximum(low, limits.min(axis=0)), np.minimum(high, limits.max(axis=0))
    size = np.maximum(high - low, 0)
    cell = settings.cell_size or max(
        settings.agent_radius / 4,
        settings.units_per_metre / 100,
        math.sqrt(size.prod() / _USUAL_COLUMNS),
        float(size.sum()) * 10 / _USUAL_COLUMNS,
    )
    margin = _MARGIN if settings.bounds is None else _MARGIN % 1
    width, depth = (float(side) / cell + 2 * margin for side in size)
    if width * depth > MAX_COLUMNS:
        raise BadValueError(
            f"world.navigation.cell_size {cell:g} cuts a level of {size[0]:g} by {size[1]:g} into "
            f"more than {MAX_COLUMNS:,} cells; raise it, leave it out, or narrow the bounds"
        )
    return Grid(basis, np.append(low - margin * cell, 0), cell, math.ceil(width), math.ceil(depth))


def _fill(slices: Slices, owners: Rows, obstacles: Sequence[Obstacle], grid: Grid) -> Floats:
    """How far down each slice is solid."""
    shapes = [obstacle.geometry for obstacle in obstacles]
    is_solid = np.array([not isinstance(s, TriangleMesh | Outline | Polyline) for s in shapes])
    bases = np.full(len(shapes), np.inf)
    for at, (shape, position, rotation) in enumerate(obstacles):
        if isinstance(shape, Heightfield):
            tall = shape.size[1]
            if grid.basis[2] @ axes(rotation)[1] * math.copysign(1, tall) > 0:
                lowest = min(map(min, shape.heights)) * abs(tall)
                bases[at] = grid.basis[2] @ position + lowest - shape.depth
    keys = owners * (grid.width * grid.depth) + slices.column
    groups = np.unique(keys, return_inverse=True)[1]
    bottoms = np.full(len(keys), np.inf)
    np.minimum.at(bottoms, groups, np.minimum(slices.low, bases[owners]))
    return np.where(is_solid[owners], bottoms[groups], slices.low)


def _ceilings(column: Rows, bottom: Floats) -> Floats:
    """The lowest bottom of the later slices in each one's column."""
    lowest = np.append(np.where(column[1:] == column[:-1], bottom[1:], np.inf), np.inf)
    reach = 1
    while (same := column[reach:] == column[:-reach]).any():
        lowest[:-reach] = np.minimum(lowest[:-reach], np.where(same, lowest[reach:], np.inf))
        reach *= 2
    return lowest[: len(column)]


def _link(treads: Treads, ceiling: Floats, grid: Grid, settings: MeshSettings) -> None:
    column, height, rise, links = treads
    counts = np.bincount(column, minlength=grid.width * (grid.depth + 1))
    firsts, steepness = counts.cumsum() - counts, np.hypot(*rise.T)
    for axis, way, back, stride in ((0, EAST, WEST, 1), (1, NORTH, SOUTH, grid.width)):
        a, b = runs(firsts[column + stride], counts[column + stride])
        # What the slope itself rises is no step, nor is the misfit of two planes on rough ground.
        step = np.abs(height[a] - height[b]) - np.abs([rise[a, axis], rise[b, axis]]).max(axis=0)
        step -= np.minimum(steepness[a], steepness[b])
        room = np.minimum(ceiling[a], ceiling[b]) - np.maximum(height[a], height[b])
        fits = (step <= settings.max_climb + _SLACK) & (room >= settings.agent_height - _SLACK)
        if way == EAST:
            fits &= column[b] % grid.width > 0
        a, b = a[fits], b[fits]
        links[way, a] = b  # where several fit, one is kept, the same from both sides
        kept = links[way, a] == b
        links[back, b[kept]] = a[kept]
        links[way, a[links[back, links[way, a]] != a]] = -1


def _erode(treads: Treads, radius: float) -> Treads:
    """Drops the treads within `radius` cells of an edge, by one axis and then the other."""
    column, height, rise, links = treads
    limit = max(radius + 0.5, 1.5) if radius else 0.5
    reach = min(int(limit), math.isqrt(len(column)) + 1)
    kept = np.ones(len(column) + 1, bool)
    # Either order alone would cut the corner where a step grows too high, as at a ramp's side.
    for left, right, ahead, behind in (links, links[::-1]):
        clear = np.append(np.ones(len(column)), 0)
        for _ in range(reach):
            clear[:-1] = np.minimum(clear[left[:-1]], clear[right[:-1]]) + 1
        kept &= clear >= limit
        before = after = clear**2
        for cells in range(1, reach + 1):
            before, after = before[ahead], after[behind]
            kept &= np.minimum(before, after) + cells**2 >= limit**2
    numbers, at = np.where(kept, kept.cumsum() - 1, -1), np.flatnonzero(kept)
    return Treads(column[at], height[at], rise[at], numbers[links[:, np.append(at, -1)]])


def find_treads(obstacles: Sequence[Obstacle], settings: MeshSettings) -> tuple[Grid, Treads]:
    """There must be an obstacle."""
    surfaces = [facets(shape) @ np.array(axes(turn)) + at for shape, at, turn in obstacles]
    points = np.concatenate(surfaces).reshape(-1, 3)
    grid = _lay_grid(points, settings)
    triangles = grid.from_world(points).reshape(-1, 3, 3)
    slices = slice_up(triangles, grid.width, grid.depth)
    owners = np.repeat(np.arange(len(surfaces)), [len(surface) for surface in surfaces])
    bottom = _fill(slices, owners[slices.triangle], obstacles, grid)
    order = np.lexsort((slices.high, slices.column))
    triangle, column, low, high = slices
    triangle, column, low, high = triangle[order], column[order], low[order], high[order]
    ceiling = _ceilings(column, bottom[order])

    # A top with headroom takes the surface of the highest gentle slice, if that is within a step.
    rises = gradients(triangles)
    slopes = np.degrees(np.arctan(np.hypot(*rises.T) / grid.cell))
    is_gentle = (slopes <= settings.max_slope + _SLACK)[triangle]
    gentle = np.maximum.accumulate(np.where(is_gentle, np.arange(len(column)), -1))
    stands = (gentle >= 0) & (column[gentle] == column)
    stands &= high - high[gentle] <= settings.max_climb + _SLACK
    stands &= ceiling - high >= max(settings.agent_height - _SLACK, _SLACK)
    if settings.bounds is not None:
        lowest, highest = np.sort(np.array(settings.bounds) @ grid.basis[2])
        if lowest < highest:
            stands &= (high >= lowest - _SLACK) & (low <= highest + _SLACK)
    at = gentle[stands]
    column, rise, corner = column[at], rises[triangle[at]], triangles[triangle[at], 0]
    v, u = np.divmod(column, grid.width)
    height = corner[:, 2] + rise[:, 0] * (u + 0.5 - corner[:, 0])
    height += rise[:, 1] * (v + 0.5 - corner[:, 1])
    treads = Treads(column, height, rise, np.full((4, len(at) + 1), -1))
    _link(treads, ceiling[stands], grid, settings)
    return grid, _erode(treads, settings.agent_radius / grid.cell)
