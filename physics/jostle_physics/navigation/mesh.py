"""What a navigation mesh is made from, and what it answers, in 2D and in 3D."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from jostle_physics.geometry import Geometry
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats


class Obstacle(NamedTuple):
    """A static, solid, active collider that is not tagged `nav_ignore`."""

    geometry: Geometry  # with its scale applied
    position: Vec3  # in the world
    rotation: Vec3  # Euler radians


class MeshSettings(NamedTuple):
    """Lengths are in world units."""

    agent_radius: float
    agent_height: float
    max_climb: float
    max_slope: float  # degrees
    cell_size: float | None
    bounds: tuple[Vec3, Vec3] | None  # the lowest corner and the highest
    up: Vec3
    units_per_metre: float


class Route(NamedTuple):
    points: list[Vec3]
    length: float
    reachable: bool  # if not, it ends at the place nearest to the goal


class NavMesh(ABC):
    """Where an agent's centre may be. Making one raises `BadValueError` if that is nowhere."""

    @abstractmethod
    def route(self, start: Vec3, goal: Vec3) -> Route:
        """A taut path at any angle. An end that is just off the mesh is snapped to it."""

    @abstractmethod
    def confine(self, starts: Floats, ends: Floats) -> Floats:
        """Where steps from points on or near the mesh end if they may not leave it.

        Each array is (n, 3). In 3D the results are at the height of that floor's surface.
        """

    @abstractmethod
    def polygons(self) -> list[Floats]:
        """Convex pieces, (k, 3) each, for drawing."""
