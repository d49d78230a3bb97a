"""The contract's questions about what is where."""

from collections.abc import Callable

from jostle_physics.backends.rapier import barriers
from jostle_physics.backends.rapier.finder import Finder
from jostle_physics.backends.rapier.rays import Rays
from jostle_physics.backends.rapier.records import Engine
from jostle_physics.backends.rapier.sweeps import Sweeps
from jostle_physics.world import Floats, QueryFilter


class Queries:
    def __init__(self, engine: Engine, passes: Callable[[int, int], bool]) -> None:
        """`passes` says whether two bodies go through each other."""
        self.finder = finder = Finder(engine, passes)
        rays, sweeps = Rays(engine, finder), Sweeps(finder, engine.settings.units_per_metre)
        self.raycast, self.raycast_all = rays.first, rays.every
        self.sweep, self.overlap, self.overlap_sphere = sweeps.sweep, sweeps.overlap, sweeps.sphere

    def stop_points(self, starts: Floats, ends: Floats, margin: float, only: QueryFilter) -> Floats:
        return barriers.stop_points(self.finder, starts, ends, margin, only)
