"""Where a node is, and how a parent's pose carries its children's."""

import math
from typing import Final, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from jostle_physics import turns
from jostle_physics.vectors import ONE, ZERO, Vec3, rotate

Numbers = TypeVar("Numbers", float, NDArray[np.float64])


def _signs(scale: Vec3) -> Vec3:
    return Vec3(*(math.copysign(1.0, factor) for factor in scale))


def _divisor(scale: Vec3) -> list[float]:
    return [factor or 1.0 for factor in scale]


class Pose(NamedTuple):
    """A position, Euler angles in radians, and a scale. In a 2D world it is a `FlatPose`."""

    position: Vec3 = ZERO
    rotation: Vec3 = ZERO
    scale: Vec3 = ONE

    @property
    def handedness(self) -> float:
        """-1 if it is mirrored, so that turns inside it look reversed from outside; else 1."""
        return -1.0 if math.prod(self.scale) < 0 else 1.0

    def point(self, local: Vec3) -> Vec3:
        """A point of this frame, seen from outside it."""
        return self.position + rotate(self.scale * local, self.rotation)

    def direction(self, local: Vec3) -> Vec3:
        """A direction of this frame, seen from outside it: turned and mirrored, not stretched."""
        return type(self)(ZERO, self.rotation, _signs(self.scale)).point(local)

    def then(self, child: "Pose") -> "Pose":
        """A child's pose, seen from outside this frame. A flat one stays flat."""
        return type(child)(
            self.point(child.position),
            turns.composed(self.rotation, self.mirrored(child.rotation)),
            self._scale_along(child.rotation) * child.scale,
        )

    def mirrored(self, rotation: Vec3) -> Vec3:
        """A rotation as it looks through this frame's mirrors, from either side."""
        if min(self.scale) >= 0:
            return rotation
        x, y, z = _signs(self.scale)
        return rotation * (y * z, x * z, x * y) + ZERO

    def _scale_along(self, rotation: Vec3) -> Vec3:
        """How much a turned child's own axes are stretched. It is never sheared."""
        scale = self.scale
        if rotation == ZERO or abs(scale[0]) == abs(scale[1]) == abs(scale[2]):
            return scale
        return _signs(scale) * [(axis * scale).length() for axis in turns.axes(rotation)]

    def local_point(self, point: Vec3) -> Vec3:
        """The inverse of `point`."""
        return turns.unrotate(point - self.position, self.rotation) / _divisor(self.scale)

    def local_pose(self, pose: "Pose") -> "Pose":
        """The inverse of `then`."""
        rotation = self.mirrored(turns.relative(self.rotation, pose.rotation))
        scale = pose.scale / _divisor(self._scale_along(rotation))
        return type(pose)(self.local_point(pose.position), rotation, scale)

    def spun(self, spin: Vec3) -> Vec3:
        """Its rotation after a turn about the axes outside it, of as many radians as `spin`."""
        return turns.spun(self.rotation, spin)


class FlatPose(Pose):
    """A 2D world is the XY plane, so only a parent's roll turns its children.

    A node keeps its own pitch and yaw, which affect nothing else.
    """

    __slots__ = ()

    @property
    def handedness(self) -> float:
        return -1.0 if self.scale[0] * self.scale[1] < 0 else 1.0

    def point(self, local: Vec3) -> Vec3:
        (x, y, z), (_, _, roll), scale = self
        along, across = local[0] * scale[0], local[1] * scale[1]
        if roll:
            cos, sin = math.cos(roll), math.sin(roll)
            along, across = along * cos - across * sin, along * sin + across * cos
        return Vec3(x + along, y + across, z + local[2] * scale[2])

    def then(self, child: Pose) -> Pose:
        pitch, yaw, roll = child.rotation
        return FlatPose(
            self.point(child.position),
            Vec3(pitch, yaw, self.rotation[2] + roll * self.handedness),
            child.scale if self.scale == ONE else self._scale_at(roll) * child.scale,
        )

    def _scale_at(self, roll: float) -> Vec3:
        x, y, z = self.scale
        if not roll or abs(x) == abs(y):
            return self.scale
        cos, sin = math.cos(roll), math.sin(roll)
        along, across = math.hypot(x * cos, y * sin), math.hypot(x * sin, y * cos)
        return Vec3(math.copysign(along, x), math.copysign(across, y), z)

    def local_place(self, x: Numbers, y: Numbers, roll: Numbers) -> tuple[Numbers, ...]:
        """The x, y and roll inside this frame of one place outside it, or of arrays of them."""
        (left, down, _), (_, _, own_roll), scale = self
        cos, sin = math.cos(own_roll), math.sin(own_roll)
        x, y = x - left, y - down
        return (
            (x * cos + y * sin) / (scale[0] or 1.0),
            (y * cos - x * sin) / (scale[1] or 1.0),
            (roll - own_roll) * self.handedness,
        )

    def local_point(self, point: Vec3) -> Vec3:
        x, y, _ = self.local_place(point[0], point[1], 0.0)
        return Vec3(x, y, (point[2] - self.position[2]) / (self.scale[2] or 1.0))

    def local_pose(self, pose: Pose) -> Pose:
        pitch, yaw, roll = pose.rotation
        roll = (roll - self.rotation[2]) * self.handedness
        stretch = [factor or 1.0 for factor in self._scale_at(roll)]
        position = self.local_point(pose.position)
        return FlatPose(position, Vec3(pitch, yaw, roll), pose.scale / stretch)

    def spun(self, spin: Vec3) -> Vec3:
        return self.rotation + spin


IDENTITY: Final = Pose()
# By a world's dimensions.
POSE_TYPES: Final[dict[int, type[Pose]]] = {2: FlatPose, 3: Pose}
