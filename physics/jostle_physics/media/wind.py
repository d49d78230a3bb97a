"""The world's wind, and its gusts."""

import random
from functools import lru_cache
from typing import Final

from jostle_physics.vectors import ZERO, Vec3

# The gusts are two swells of noise: the seconds between each one's turns, and its share.
_SWELLS: Final = ((2.0, 0.7), (0.55, 0.3))


@lru_cache(maxsize=16)
def _knot(seed: int, period: float, index: int) -> float:
    return random.Random(f"gust {seed} {period} {index}").uniform(-1.0, 1.0)


class Wind:
    def __init__(self, velocity: Vec3, gust: float, seed: int) -> None:
        self.velocity, self.gust = velocity, gust
        self.time = 0.0
        self._seed = seed

    def now(self) -> Vec3:
        """Its velocity, which gusts take smoothly between 1 - gust and 1 + gust times the mean."""
        if not self.gust or self.velocity == ZERO:
            return self.velocity
        noise = 0.0
        for period, share in _SWELLS:
            index, part = divmod(self.time / period, 1.0)
            start, end = (_knot(self._seed, period, int(index) + step) for step in (0, 1))
            noise += share * (start + (end - start) * part * part * (3 - 2 * part))
        return self.velocity * (1.0 + self.gust * noise)
