"""The rotations that stand a capsule up and turn a node to face its way."""

import math

from jostle_physics.vectors import Vec3, rotate


def standing(up: Vec3, yaw: float = 0.0) -> Vec3:
    """The Euler angles with this yaw that turn +Y to a unit vector."""
    x, y, z = rotate(up, Vec3(0.0, -yaw, 0.0))
    if not z:
        return Vec3(0.0, yaw, math.atan2(-x, y) + 0.0)
    return Vec3(math.atan2(z, y), yaw, math.atan2(-x, math.hypot(y, z)))


def _turned(angle: float, goal: float, most: float) -> float:
    return angle + min(max(math.remainder(goal - angle, math.tau), -most), most)


def facing(rotation: Vec3, way: Vec3, most: float, dimensions: int, from_above: bool) -> Vec3:
    """A rotation that is up to `most` radians nearer to having its forward point this way.

    Seen from the side, a 2D node turns round by its yaw, which mirrors it and leaves it upright.
    """
    pitch, yaw, roll = rotation
    if dimensions == 3:
        goal = math.atan2(-way.x, -way.z) if way.x or way.z else yaw
    elif from_above:
        return Vec3(pitch, yaw, _turned(roll, math.atan2(way.y, way.x), most))
    else:
        ahead = way.x * math.cos(roll) + way.y * math.sin(roll)
        goal = yaw if not ahead else 0.0 if ahead > 0 else math.pi
    return Vec3(pitch, _turned(yaw, goal, most), roll)
