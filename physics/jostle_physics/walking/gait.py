"""A character's velocity, kept in parts that last for different times."""

import math
from dataclasses import dataclass
from typing import Final

from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.walking.mover import across

# With an air control of 1, it gets from rest to its walking speed in a tenth of a second.
_AIR_AGILITY: Final = 10.0
# A shove fades at this rate a second on the ground, and the last of it at this many m/s².
_GRIP: Final = 4.0
_BRAKE: Final = 4.0


def _towards(vector: Vec3, goal: Vec3, most: float) -> Vec3:
    gap = vector.distance(goal)
    return goal if gap <= most else vector.lerp(goal, most / gap)


def _clipped(vector: Vec3, normal: Vec3, least: float = 0.0) -> Vec3:
    return vector - normal * min(vector.dot(normal) - least, 0.0)


@dataclass(slots=True)
class Gait:
    stride: Vec3 = ZERO  # from walking
    drift: Vec3 = ZERO  # from gravity, jumps, impulses and forces
    carried: Vec3 = ZERO  # from the ground, which it keeps in the air

    @property
    def velocity(self) -> Vec3:
        return self.stride + self.drift + self.carried

    def steer(self, wanted: Vec3) -> None:
        """Take up a pace at once. A shove that only held the old one back goes with it."""
        dropped = self.stride - wanted
        if dropped.dot(self.stride) > 0:
            way = dropped.normalized()
            self.drift += way * min(max(-self.drift.dot(way), 0.0), dropped.length())
        self.stride = wanted

    def steer_in_air(self, wanted: Vec3, speed: float, control: float, dt: float) -> None:
        self.steer(_towards(self.stride, wanted, speed * control * _AIR_AGILITY * dt))

    def grip(self, dt: float, units_per_metre: float, forced: bool) -> None:
        """Let a shove fade. While a force acts it never stops dead, so a weak one still tells."""
        self.drift *= math.exp(-_GRIP * dt)
        if not forced:
            self.drift = _towards(self.drift, ZERO, _BRAKE * units_per_metre * dt)

    def stop_at(self, normal: Vec3, surface: Vec3) -> None:
        """Lose what heads into a wall faster than the wall gives way."""
        least = min(surface.dot(normal), 0.0)
        self.stride = _clipped(self.stride, normal, least)
        self.drift = _clipped(self.drift, normal, least)

    def leave_ground(self, up: Vec3) -> None:
        level = across(self.carried, up)
        self.drift += self.carried - level
        self.carried = level
