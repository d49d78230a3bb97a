"""Fields, water and cloth."""

import math
from itertools import product
from typing import Final

import numpy as np

from jostle.viewer.render import palette
from jostle.viewer.render.palette import INK, WHITE, color_of, faded, mixed
from jostle.viewer.render.space.faces import LIT, Space, frame_about
from jostle_physics.arrays import units
from jostle_physics.components.cloth import Cloth
from jostle_physics.components.field import ForceField
from jostle_physics.components.water import Water
from jostle_physics.geometry import Box, Sphere
from jostle_physics.media.pools import sound
from jostle_physics.poses import Pose
from jostle_physics.solids import Solid, sampled, sheet, solid
from jostle_physics.vectors import UNIT_X, UNIT_Y, Vec3
from jostle_physics.world import Floats

_CUBE, _BALL = solid(Box()), solid(Sphere())
_CHEVRONS: Final[Floats] = np.array(list(product((-0.27, 0.0, 0.27), repeat=3)))
_WATER_POINTS: Final = 49  # across
_MOST_CLOTH_POINTS: Final = 33


def _edges(pose: Pose, size: Vec3) -> Floats:
    """A box's edges as rows."""
    ends = [pose.point(axis * size) for axis in (UNIT_X, UNIT_Y, Vec3(0.0, 0.0, 1.0))]
    return np.subtract(ends, pose.position)


def add_field(space: Space, field: ForceField, *, debug: bool) -> None:
    """A faint cage, with chevrons that drift the way it pushes."""
    given, pose = field._values, space.pose(field._entity)
    color = color_of(field._entity.handle, palette.FIELD)
    if not (given["enabled"] and (color[3] or debug)):
        return
    center = np.array(pose.point(given["offset"]))
    if given["shape"] == "box":
        shape, edges = _CUBE, _edges(pose, given["size"])
    else:
        shape, edges = _BALL, np.eye(3) * 2 * given["radius"] * max(map(abs, pose.scale))
    cage = shape._replace(vertices=shape.vertices @ edges + center)
    space.glow.wires(cage, faded(color, 0.9 if debug else 0.35), 1.2)
    outward, along = _CHEVRONS @ edges, np.array(pose.direction(given["direction"]))
    kinds = {"radial": outward, "gravity": -outward, "vortex": np.cross(along, outward)}
    ways = units(kinds.get(given["kind"], along + 0 * outward) * given["strength"])
    stride, drift = 0.16 * np.linalg.norm(edges, axis=1).min(), space.host.time % 1
    tips = center + outward + ways * stride * (drift - 0.5)
    size = np.minimum(stride / 3, np.linalg.norm(tips - space.view.eye, axis=1)[:, None] / 80)
    aside = units(np.cross(ways, tips - space.view.eye))
    wings = np.stack([tips - (ways + aside) * size, tips, tips - (ways - aside) * size], axis=1)
    space.glow.lines(wings, faded(color, 0.3 + 0.55 * math.sin(math.pi * drift)), 1.5)


def add_water(space: Space, water: Water) -> None:
    """The surface is sounded from the physics, so that things float on the waves that are seen."""
    pose, up = space.pose(water._entity), space.up
    color = color_of(water._entity.handle, palette.WATER)
    edges, center = _edges(pose, water.size), np.array(pose.position)
    upright = int(abs(units(edges) @ up).argmax())
    bottom = center @ up - abs(edges[upright] @ up) / 2
    across, spread = np.delete(edges, upright, axis=0), np.linspace(-0.499, 0.499, _WATER_POINTS)
    if water.endless:  # fine where the camera looks, and coarse out to the horizon
        across, reach = frame_about(up)[[0, 2]], max(space.view.focus, 10 * space.metre)
        ahead = space.view.eye + space.view.axes[2] * space.view.focus - center
        step = 2.0 ** math.floor(math.log2(reach / 16))
        center = center + (across @ ahead / step).round() * step @ across
        counts = np.arange(-2 * _WATER_POINTS // 3, 2 * _WATER_POINTS // 3 + 1)
        spread = step * (counts + np.sign(counts) * np.maximum(abs(counts) - 22, 0) ** 3.5)
    lattice = center + spread[:, None, None] * across[0] + spread[:, None] * across[1]
    probes = lattice.reshape(-1, 3)
    probes += np.outer(center @ up - probes @ up, up)
    depths = sound([water._pool()], probes).depth
    tops = probes + np.outer(np.where(np.isfinite(depths), depths, 0), up)
    grid = tops.reshape(len(spread), len(spread), 3)
    body = faded(color, min(color[3] / 255, 0.7))
    if not water.endless:
        rim = np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])
        walls = sheet(np.stack([rim, rim + np.outer(bottom - rim @ up, up)]))
        space.water.add(walls, mixed(body, INK, 0.25))
        space.glow.lines([rim], faded(mixed(color, WHITE, 0.55), min(color[3] / 128, 0.9)), 1.5)
    surface = sheet(grid)
    space.water.add(surface, _glinting(surface, body, up), LIT)


def _glinting(surface: Solid, color: palette.Rgba, up: Floats) -> Floats:
    """Crests are paler than troughs."""
    heights = (surface.vertices @ up)[surface.triangles].mean(axis=1)
    share = (heights - heights.min()) / max(float(np.ptp(heights)), 1e-3)
    return np.asarray(np.outer(share, np.subtract(mixed(color, WHITE, 0.22), color)) + color)


def add_cloth(space: Space, cloth: Cloth) -> None:
    grid = cloth._flat() if cloth._points is None else cloth._points
    rows, columns = (sampled(count, _MOST_CLOTH_POINTS) for count in grid.shape[:2])
    shape, color = sheet(grid[rows][:, columns]), color_of(cloth._entity.handle)
    stripes = np.arange(len(shape.triangles)) // 2 % (len(columns) - 1) % 2
    colors = np.array([color, mixed(color, INK, 0.1)])[stripes]
    space.things.add(shape, colors, LIT, cloth._entity.id)
