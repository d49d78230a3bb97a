"""A character's velocity, kept in parts that last for different times."""

import math
from dataclasses import dataclass
from typing import Final

from jostle_physics.components.water import WaterSample
from jostle_physics.vectors import ZERO, Vec3, across

# With an air control of 1, it gets from rest to its walking speed in a tenth of a second.
_AIR_AGILITY: Final = 10.0
# A shove fades at this rate a second on the ground, and the last of it at this many m/s².
_GRIP: Final = 4.0
_BRAKE: Final = 4.0
# In m/s². Loose ground that gathers speed more quickly slips from under it, as a kicked box does.
_TRACTION: Final = 20.0
_SWIM_PACE: Final = 0.6  # of its walking speed
_AFLOAT: Final = 0.75  # how much of it is under fresh water when it floats
_FRESH_WATER: Final = 1000.0
_TREADING: Final = 2.0  # its own drag in water, per second, which stops it bobbing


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

    def stop_at(self, normal: Vec3, surface: Vec3, grounded: bool = False) -> None:
        """Lose what heads into a wall faster than the wall gives way."""
        least = min(surface.dot(normal), 0.0)
        self.stride = _clipped(self.stride, normal, least)
        self.drift = _clipped(self.drift, normal, least)
        if not grounded:
            self.carried = _clipped(self.carried, normal, least)

    def slipping(self, surface: Vec3, up: Vec3, dt: float, units_per_metre: float) -> Vec3:
        """The velocity at which loose ground carries it."""
        level = across(surface, up)
        held = _towards(across(self.carried, up), level, _TRACTION * units_per_metre * dt)
        return surface - level + held

    def stroke(self, wanted: Vec3, up: Vec3, depth: float) -> None:
        """Swim, with its centre this many heights deep. It stops rising with its chest out."""
        self.drift, self.carried = self.drift + self.carried, ZERO
        climb = max(wanted.dot(up), 0.0) * max(1 - 8 * depth, 0.0)
        self.stride = (wanted - up * climb) * _SWIM_PACE

    def float_in(self, water: WaterSample, depth: float, gravity: Vec3, dt: float) -> None:
        under = min(0.5 + depth, 1.0)
        self.drift += gravity * (1 - under / _AFLOAT * water.density / _FRESH_WATER) * dt
        kept = math.exp(-(water.drag + _TREADING) * under * dt)
        self.drift = water.current.lerp(self.drift, kept)

    def leave_ground(self, up: Vec3) -> None:
        level = across(self.carried, up)
        self.drift += self.carried - level
        self.carried = level
