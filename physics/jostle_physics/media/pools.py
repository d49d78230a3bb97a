"""Where water is, and how it moves."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from jostle_physics.media.regions import Region, flattened
from jostle_physics.poses import Pose
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats


class Soundings(NamedTuple):
    """The water at some points, a row for each."""

    depth: Floats  # below the surface; negative above it, and -inf where there is none
    slope: Floats  # the surface's rise for each step sideways
    flow: Floats  # the current, and the rise and fall of the waves
    density: Floats
    drag: Floats


class Pool:
    """A body of water at a pose. Its surface is level, however its box is turned."""

    def __init__(
        self,
        given: Mapping[str, Any],
        waves: Mapping[str, float],
        pose: Pose,
        up: Vec3,
        dimensions: int,
    ) -> None:
        self.given, self.pose, self.up = given, pose, up
        self._up = np.array(up)
        self._region = region = Region.of(pose, given["size"], dimensions)
        upright = int(abs(region.axes @ self._up).argmax())
        self._sides = [axis for axis in range(dimensions) if axis != upright]
        self._height = 2 * region.half[upright]
        self._level = region.center @ self._up + region.half[upright]
        self._current = flattened(pose.direction(given["current"]), dimensions)
        along = region.axes[self._sides[0]]
        along = along - self._up * (along @ self._up)
        self._along = along / np.linalg.norm(along)
        self._amplitude = waves["height"] / 2
        self._wavenumber = math.tau / waves["length"]
        self.frequency = self._wavenumber * waves["speed"]  # rad/s
        self.phase = 0.0

    def sound(self, points: Floats, radii: Floats, into: Soundings) -> None:
        """Write the water at the points that are deeper in it than in any water so far.

        Waves are averaged over each point's radius, so that ripples do not toss a long hull.
        """
        depth = self._level - points @ self._up
        within = np.ones(len(points), bool)
        if not self.given["endless"]:
            beside = abs(self._region.reaches(points)[:, self._sides]).max(axis=1) > 1
            within = ~beside & (depth <= self._height)
        slope = rise = np.zeros(len(points))
        if self._amplitude:
            angle = points @ self._along * self._wavenumber - self.phase
            span = np.maximum(radii * self._wavenumber, 1e-3)
            mean = np.where(radii > 0, np.sin(span) / span, 1.0)
            tilt = 3 * (np.sin(span) - span * np.cos(span)) / span**3
            swell = self._amplitude * np.cos(angle)
            fading = np.exp(-self._wavenumber * np.maximum(depth - radii, 0))
            depth = depth + self._amplitude * np.sin(angle) * mean
            slope = swell * tilt * self._wavenumber
            rise = -swell * mean * fading * self.frequency
        at = (within & (depth > into.depth)).nonzero()[0]
        into.depth[at] = depth[at]
        into.slope[at] = slope[at, None] * self._along
        into.flow[at] = self._current + rise[at, None] * self._up
        into.density[at], into.drag[at] = self.given["density"], self.given["drag"]


def sound(pools: Iterable[Pool], points: Floats, radii: Floats | None = None) -> Soundings:
    count = len(points)
    slope, flow = np.zeros((2, count, 3))
    found = Soundings(np.full(count, -np.inf), slope, flow, np.zeros(count), np.zeros(count))
    for pool in pools:
        pool.sound(points, np.zeros(count) if radii is None else radii, found)
    return found
