"""Where the centre of an agent may be, in a level seen from above."""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np
import shapely

from jostle_physics.errors import BadValueError
from jostle_physics.geometry import Capsule, Polyline, Sphere
from jostle_physics.navigation.mesh import MeshSettings, Obstacle
from jostle_physics.silhouettes import silhouette

_MARGIN: Final = 20.0  # metres of open ground round a level that has no bounds
_THINNEST: Final = 1e-3  # metres; a line blocks even an agent with no radius
_ROUNDING: Final = 0.02  # the share of the radius that is added with round corners
_ARC_SIDES: Final = 3  # of a quarter turn; a way round them is about 2% longer than the arc


def walkable_area(obstacles: Sequence[Obstacle], settings: MeshSettings) -> shapely.Geometry:
    """The bounds less the obstacles, shrunk by the agent's radius."""
    radius = max(settings.agent_radius, _THINNEST * settings.units_per_metre)
    blocked = [_grown(obstacle, radius) for obstacle in obstacles]
    if settings.bounds is None:
        margin = _MARGIN * settings.units_per_metre
        low, high = shapely.total_bounds(blocked).reshape(2, 2)
        low, high = low - margin, high + margin
    else:
        low, high = np.array(settings.bounds)[:, :2]
        low, high = low + settings.agent_radius, high - settings.agent_radius
    area = shapely.difference(shapely.box(*low, *high), shapely.union_all(blocked))
    if (low >= high).any() or area.is_empty:
        raise BadValueError(
            "nothing is walkable: world.navigation.bounds has no room between the static"
            f" colliders for an agent_radius of {settings.agent_radius:g}"
        )
    return area


def _grown(obstacle: Obstacle, radius: float) -> shapely.Geometry:
    geometry = obstacle.geometry
    cos, sin = math.cos(obstacle.rotation.z), math.sin(obstacle.rotation.z)
    outline = silhouette(geometry)
    points = outline @ np.array([(cos, sin), (-sin, cos)]) + obstacle.position[:2]
    if isinstance(geometry, Sphere | Capsule):  # the curve bulges past its silhouette's sides
        half_side = math.dist(outline[0], outline[1]) / 2
        radius += geometry.radius - math.sqrt(geometry.radius**2 - half_side**2)
    if isinstance(geometry, Polyline) or len(points) < 3:
        shape = shapely.linestrings(np.concatenate([points, points[-1:]]))
    else:
        shape = shapely.make_valid(shapely.polygons(points))
    # A round buffer's chords cut inside the radius. Mitring a slight one keeps them outside it.
    rounded = shapely.buffer(shape, radius * _ROUNDING, quad_segs=_ARC_SIDES)
    grown = shapely.buffer(rounded, radius * (1 - _ROUNDING), join_style="mitre")
    return shapely.simplify(grown, radius * _ROUNDING / 10)
