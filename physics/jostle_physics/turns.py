"""Arithmetic on rotations in space, which are Euler angles in radians, in YXZ order.

A spin is a vector along an axis, as long as the angle turned about it.
"""

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, ZERO, Vec3, rotate

_Floats = NDArray[np.float64]
# With the cosine of the pitch below this, yaw and roll are one turn, which counts as yaw.
_UPRIGHT: Final = 1e-8


def axes(rotation: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """Where a turned frame's X, Y and Z point."""
    return rotate(UNIT_X, rotation), rotate(UNIT_Y, rotation), rotate(UNIT_Z, rotation)


def _from_axes(x: Vec3, y: Vec3, z: Vec3) -> Vec3:
    level = math.hypot(z[0], z[2])
    pitch = math.atan2(0.0 - z[1], level)
    if level < _UPRIGHT:
        return Vec3(pitch, math.atan2(0.0 - x[2], x[0]), 0.0)
    return Vec3(pitch, math.atan2(z[0], z[2]), math.atan2(x[1], y[1]))


def unrotate(vector: Vec3, rotation: Vec3) -> Vec3:
    """The inverse of `rotate`."""
    pitch, yaw, roll = rotation
    level = rotate(vector, Vec3(0.0, -yaw, 0.0))
    return rotate(rotate(level, Vec3(-pitch, 0.0, 0.0)), Vec3(0.0, 0.0, -roll))


def composed(outer: Vec3, inner: Vec3) -> Vec3:
    """A rotation inside a frame that is turned by `outer`, seen from outside it."""
    # Yaw is outermost and roll innermost, so either just adds, and whole turns are kept.
    if not (outer[0] or outer[2]) or not (inner[0] or inner[1]):
        return outer + inner
    return _from_axes(*(rotate(axis, outer) for axis in axes(inner)))


def relative(outer: Vec3, rotation: Vec3) -> Vec3:
    """The inverse of `composed`: a rotation as seen from a frame that is turned by `outer`."""
    if not (outer[0] or outer[2]) or outer[:2] == rotation[:2]:
        return rotation - outer
    return _from_axes(*(unrotate(axis, outer) for axis in axes(rotation)))


def spun(rotation: Vec3, spin: Vec3) -> Vec3:
    """A rotation after a spin about the axes outside it."""
    if spin == ZERO:
        return rotation
    angle, pole = spin.length(), spin.normalized()
    cos, sin = math.cos(angle), math.sin(angle)
    return _from_axes(
        *(
            axis * cos + pole.cross(axis) * sin + pole * (pole.dot(axis) * (1 - cos))
            for axis in axes(rotation)
        )
    )


def matrices(rotations: _Floats) -> _Floats:
    """A matrix for each row. Its columns are the `axes`."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(rotations).T, np.sin(rotations).T
    cells = [
        *(cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx),
        *(cx * sz, cx * cz, -sx),
        *(cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx),
    ]
    return np.column_stack(cells).reshape(-1, 3, 3)


def from_matrices(turned: _Floats) -> _Floats:
    """The inverse of `matrices`."""
    x, y, z = turned.T
    level = np.hypot(z[0], z[2])
    upright = level < _UPRIGHT
    yaw = np.where(upright, np.arctan2(0.0 - x[2], x[0]), np.arctan2(z[0], z[2]))
    roll = np.where(upright, 0.0, np.arctan2(x[1], y[1]))
    return np.column_stack([np.arctan2(0.0 - z[1], level), yaw, roll])


def spins_between(starts: _Floats, ends: _Floats) -> _Floats:
    """The least spin from each rotation to its end. A half turn, which has no one way, is none."""
    x, y, z = (matrices(ends) @ matrices(starts).transpose(0, 2, 1)).T
    poles = np.column_stack([y[2] - z[1], z[0] - x[2], x[1] - y[0]])
    sines = np.linalg.norm(poles, axis=1)
    angles = np.arctan2(sines, x[0] + y[1] + z[2] - 1)
    spins: _Floats = poles * (angles / np.where(sines > 1e-12, sines, np.inf))[:, None]
    return spins


def all_spun(rotations: _Floats, spins: _Floats) -> _Floats:
    """As `spun`, for rows of each."""
    angles = np.linalg.norm(spins, axis=1)[:, None, None]
    crossing = np.cross(np.eye(3), spins[:, None, :]) / np.where(angles > 0, angles, 1.0)
    turn = np.eye(3) + np.sin(angles) * crossing + (1 - np.cos(angles)) * (crossing @ crossing)
    return np.where(angles[:, 0] > 0, from_matrices(turn @ matrices(rotations)), rotations)
