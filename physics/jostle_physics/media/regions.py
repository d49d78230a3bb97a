"""The space that a field or a body of water takes up."""

from typing import NamedTuple, Self

import numpy as np

from jostle_physics.poses import Pose
from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3
from jostle_physics.world import Floats


class Region(NamedTuple):
    """A box in world space, with as many axes as the world has."""

    center: Floats
    axes: Floats  # a unit vector in each row
    half: Floats  # its reach along each

    @classmethod
    def of(cls, pose: Pose, size: Vec3, dimensions: int, offset: Vec3 = ZERO) -> Self:
        axes = np.array([pose.direction(axis) for axis in (UNIT_X, UNIT_Y, UNIT_Z)[:dimensions]])
        half = abs(np.array(size * pose.scale))[:dimensions] / 2
        return cls(flattened(pose.point(offset), dimensions), axes, half)

    def reaches(self, points: Floats) -> Floats:
        """How far out points are along each axis: -1 and 1 are on the faces."""
        return (points - self.center) @ self.axes.T / self.half


def flattened(vector: Vec3 | Floats, dimensions: int) -> Floats:
    """A copy of one or more vectors, without what the world's physics ignores."""
    copy = np.array(vector, float)
    copy[..., dimensions:] = 0.0
    return copy
