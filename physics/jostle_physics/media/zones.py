"""What one field does to the points that are inside it."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np

from jostle_physics.arrays import crosses, lengths, units
from jostle_physics.media.regions import Region, flattened
from jostle_physics.poses import Pose
from jostle_physics.settings import WorldSettings
from jostle_physics.vectors import ONE, UNIT_Z
from jostle_physics.world import Floats, Rows

# Half the density of air, in kg/m³: the force on a plate is this times its area and speed squared.
AIR_PRESSURE: Final = 0.6125
# The most of its speed through the air that a body may lose in a tick, so that it never overshoots.
AIR_GRIP: Final = 0.5
_BELT_GRIP: Final = 30.0  # m/s², well above what friction with a floor takes away


class Zone:
    """A field's values at a pose."""

    def __init__(self, given: Mapping[str, Any], pose: Pose, settings: WorldSettings) -> None:
        self.given, self.pose, self.kind = given, pose, given["kind"]
        self._round = given["shape"] != "box"
        size = ONE * (2 * given["radius"]) if self._round else given["size"]
        self._region = Region.of(pose, size, settings.dimensions, given["offset"])
        self.direction = units(flattened(pose.direction(given["direction"]), settings.dimensions))
        self._axis = self.direction if settings.dimensions == 3 else np.array(UNIT_Z)
        self._belt_grip = _BELT_GRIP * settings.units_per_metre

    def inside(self, points: Floats) -> tuple[Rows, Floats]:
        """Which points are inside, and its strength at each."""
        region = self._region
        if self._round:
            out = lengths(points - region.center) / region.half.max()
        else:
            out = abs(region.reaches(points)).max(axis=1)
        found = (out <= 1).nonzero()[0]
        shares = 1 - out[found] if self.given["falloff"] else np.ones(len(found))
        return found, shares * self.given["strength"]

    def outward(self, points: Floats) -> Floats:
        return units(points - self._region.center)

    def accelerations(
        self, points: Floats, velocities: Floats, strengths: Floats, sails: Floats, dt: float
    ) -> Floats:
        """`sails` are how much wind catches each: its acceleration over its air speed squared."""
        strength = strengths[:, None]
        if self.kind == "directional":
            return strength * self.direction
        if self.kind == "vortex":
            return strength * units(crosses(self._axis, self.outward(points)))
        if self.kind == "wind":
            airflow = strength * self.direction - velocities
            return airflow * np.minimum(sails * lengths(airflow), AIR_GRIP / dt)[:, None]
        if self.kind == "conveyor":
            sense = np.sign(strengths)
            lacking = (strengths - velocities @ self.direction) * sense
            return np.outer((lacking / dt).clip(0, self._belt_grip) * sense, self.direction)
        return self.outward(points) * (-strength if self.kind == "gravity" else strength)
