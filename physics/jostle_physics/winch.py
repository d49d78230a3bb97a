"""The motor of a rope, a rod or a spring, which changes its length."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

from jostle_physics.values import SMALLEST
from jostle_physics.world import JointReading, Motor

_TAUT: Final = 1e-4  # this near its length, it counts as loaded either way
_USUAL_SPEED: Final = 1.0  # m/s towards a goal, for a motor without a speed


class Winch(NamedTuple):
    """Its motor's goal and its limits are lengths."""

    motor: Motor
    limits: tuple[float, float] | None
    units_per_metre: float

    def wind(self, length: float, dt: float, read: Callable[[], JointReading]) -> float | None:
        """The length after a tick, or None if it has arrived or the load is too much for it."""
        speed = self.motor.speed or 0.0
        if self.motor.goal is not None:
            fastest = abs(speed) or _USUAL_SPEED * self.units_per_metre
            speed = min(max((self.motor.goal - length) / dt, -fastest), fastest)
        low, high = self.limits or (0.0, math.inf)
        wound = max(min(max(length + speed * dt, low), high), 0.0)
        if abs(wound - length) < SMALLEST:
            return None
        reading = read()
        against_load = (wound - length) * (reading.position - length) <= _TAUT * abs(wound - length)
        return None if against_load and reading.force >= self.motor.force else wound
