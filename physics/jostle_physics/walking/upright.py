"""The rotations that stand a capsule up and turn a node to face its way."""

import math

from jostle_physics.turns import axes, spun
from jostle_physics.vectors import UNIT_Y, UNIT_Z, Vec3, across, rotate


def standing(up: Vec3) -> Vec3:
    """The Euler angles with no yaw that turn +Y to a unit vector."""
    x, y, z = up
    if not z:
        return Vec3(0.0, 0.0, math.atan2(-x, y) + 0.0)
    return Vec3(math.atan2(z, y), 0.0, math.atan2(-x, math.hypot(y, z)))


def _turned(angle: float, goal: float, most: float) -> float:
    return angle + min(max(math.remainder(goal - angle, math.tau), -most), most)


def righted(rotation: Vec3, up: Vec3) -> Vec3:
    """A rotation in space after the least turn that stands it up, which keeps its heading."""
    side, head, _ = axes(rotation)
    pole = head.cross(up)
    angle = math.atan2(pole.length(), head.dot(up))
    if angle < 1e-9:
        return rotation
    turned = spun(rotation, (pole.normalized() if pole.length() > 1e-9 else side) * angle)
    return Vec3(0.0, turned.y, 0.0) if up == UNIT_Y else turned


def facing_about(rotation: Vec3, way: Vec3, most: float, up: Vec3) -> Vec3:
    """A rotation in space, turned about `up` by up to `most` radians to face this way."""
    ahead = across(rotate(-UNIT_Z, rotation), up)
    way = across(way, up)
    if way.length() < 1e-9:
        return rotation
    angle = _turned(0.0, math.atan2(ahead.cross(way).dot(up), ahead.dot(way)), most)
    if up.x or up.z:
        return spun(rotation, up * angle)
    return rotation._replace(y=rotation.y + angle * up.y)


def facing(rotation: Vec3, way: Vec3, most: float, from_above: bool) -> Vec3:
    """A 2D rotation that is up to `most` radians nearer to having its forward point this way.

    Seen from the side, a 2D node turns round by its yaw, which mirrors it and leaves it upright.
    """
    pitch, yaw, roll = rotation
    if from_above:
        return Vec3(pitch, yaw, _turned(roll, math.atan2(way.y, way.x), most))
    ahead = way.x * math.cos(roll) + way.y * math.sin(roll)
    goal = yaw if not ahead else 0.0 if ahead > 0 else math.pi
    return Vec3(pitch, _turned(yaw, goal, most), roll)
