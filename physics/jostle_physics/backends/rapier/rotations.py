"""Between Euler angles in YXZ order and the engine's quaternions, which are (x, y, z, w)."""

import math

import numpy as np
import rapier3d as rapier

from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

# With less than this as the cosine of its pitch, a body's yaw and roll cannot be told apart.
_UPRIGHT = 1e-6


def quaternion(euler: Vec3) -> tuple[float, float, float, float]:
    pitch, yaw, roll = euler[0] / 2, euler[1] / 2, euler[2] / 2
    cx, cy, cz = math.cos(pitch), math.cos(yaw), math.cos(roll)
    sx, sy, sz = math.sin(pitch), math.sin(yaw), math.sin(roll)
    return (
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    )


def to_rotation(euler: Vec3) -> rapier.Rotation3:
    x, y, z, w = quaternion(euler)
    return rapier.Rotation3.from_quaternion(w, x, y, z)


def to_isometry(position: Vec3, euler: Vec3) -> rapier.Isometry3:
    return rapier.Isometry3(position, to_rotation(euler))


def matrices(quaternions: Floats) -> Floats:
    """A 3 × 3 matrix for each row."""
    x, y, z, w = quaternions.T
    xx, yy, zz, ww = x * x, y * y, z * z, w * w
    cells = (
        (ww + xx - yy - zz, 2 * (x * y - z * w), 2 * (x * z + y * w)),
        (2 * (x * y + z * w), ww - xx + yy - zz, 2 * (y * z - x * w)),
        (2 * (x * z - y * w), 2 * (y * z + x * w), ww - xx - yy + zz),
    )
    turns: Floats = np.moveaxis(np.array(cells) / (xx + yy + zz + ww), (0, 1), (-2, -1))
    return turns


def eulers(quaternions: Floats) -> Floats:
    """Pitch, yaw and roll for each row."""
    x, y, z, w = quaternions.T
    # Half of yaw - roll and half of yaw + roll; at either pole, one of them means nothing.
    a, b, c, d = y - z, w + x, y + z, w - x
    up, down = np.hypot(a, b), np.hypot(c, d)
    apart, together = np.arctan2(a, b), np.arctan2(c, d)
    apart, together = (
        np.where(up < _UPRIGHT, together, apart),
        np.where(down < _UPRIGHT, apart, together),
    )
    angles = np.empty((len(quaternions), 3))
    angles[:, 0] = np.arctan2(2 * (w * x - y * z), up * down)
    angles[:, 1], angles[:, 2] = together + apart, together - apart
    angles -= math.tau * np.rint(angles / math.tau)
    return angles
