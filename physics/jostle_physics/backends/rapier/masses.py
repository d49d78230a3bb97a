"""A body's mass, centre of mass and inertia, from its colliders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import rapier3d as rapier

from jostle_physics.backends.rapier.records import ColliderRecord
from jostle_physics.backends.rapier.rotations import matrices, quaternion
from jostle_physics.geometry import Box, Sphere
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

_IDENTITY = np.eye(3)
# No moment is less than this share of the greatest, or a rod would spin up without limit.
_SLENDEREST = 1e-6


class Spread(NamedTuple):
    volume: float
    center: Floats
    tensor: Floats  # about the centre, for each kilogram


def _block(size: Sequence[float], center: Sequence[float] = (0.0, 0.0, 0.0)) -> Spread:
    x, y, z = (max(side, SMALLEST) for side in size)
    moments = ((y * y + z * z) / 12, (x * x + z * z) / 12, (x * x + y * y) / 12)
    return Spread(x * y * z, np.array(center), _IDENTITY * moments)


def _unplaced(collider: ColliderRecord) -> Spread:
    geometry = collider.definition.geometry
    if isinstance(geometry, Box):
        return _block(geometry.size)
    if isinstance(geometry, Sphere):
        radius = max(geometry.radius, SMALLEST)
        return Spread(4 / 3 * np.pi * radius**3, np.zeros(3), _IDENTITY * (0.4 * radius**2))
    shape = collider.native.shape
    filled = shape.mass_properties(1.0)
    moments = np.array(filled.principal_inertia.to_tuple())
    if 0 < filled.mass < np.inf and 0 < moments.min() <= moments.max() < np.inf:
        axes = matrices(np.array(filled.principal_inertia_local_frame.quaternion))
        tensor = (axes * (moments / filled.mass)) @ axes.T
        return Spread(filled.mass, np.array(filled.local_com.to_tuple()), tensor)
    # A line or a surface encloses nothing, so it weighs as its bounds do.
    bounds = shape.compute_aabb(rapier.Isometry3.identity())
    low, high = Vec3(*bounds.mins.to_tuple()), Vec3(*bounds.maxs.to_tuple())
    return _block(high - low, (low + high) / 2)


def spread(collider: ColliderRecord) -> Spread:
    """In its body's frame."""
    volume, center, tensor = _unplaced(collider)
    if any(collider.definition.rotation):
        turn = matrices(np.array(quaternion(collider.definition.rotation)))
        center, tensor = turn @ center, turn @ tensor @ turn.T
    return Spread(volume, center + collider.definition.position, tensor)


def weigh(
    colliders: Sequence[ColliderRecord], own: float, default_size: float
) -> tuple[float, Floats, Floats]:
    """A body's mass, its centre of mass, and its inertia tensor about that."""
    if len(colliders) < 2:  # the usual case, which needs no sharing out
        only = spread(colliders[0]) if colliders else _block((default_size,) * 3)
        total = own + sum(each.definition.mass for each in colliders)
        return total, only.center, only.tensor * total
    solid = [each for each in colliders if not each.definition.trigger] or colliders
    sharing = {each.id for each in [one for one in solid if not one.definition.mass] or solid}
    volumes, centers, tensors = map(np.array, zip(*map(spread, colliders), strict=True))
    shares = volumes * [each.id in sharing for each in colliders]
    masses = own * shares / shares.sum() + [each.definition.mass for each in colliders]
    total = float(masses.sum())
    center = masses @ centers / total
    arms = centers - center
    outer = (arms.T * masses) @ arms
    return total, center, np.tensordot(masses, tensors, 1) + _IDENTITY * outer.trace() - outer


def principal(tensor: Floats) -> tuple[Floats, Floats | None]:
    """The principal moments, and their axes as a rotation matrix unless they are the body's."""
    moments, axes = tensor.diagonal(), None
    if abs(tensor[0, 1]) + abs(tensor[0, 2]) + abs(tensor[1, 2]) > _SLENDEREST * moments.min():
        moments, axes = np.linalg.eigh(tensor)
        axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    return np.maximum(moments, moments.max() * _SLENDEREST), axes


def frame(axes: Floats) -> rapier.Rotation3:
    """A rotation matrix as the engine's rotation."""
    (a, b, c), (d, e, f), (g, h, i) = axes.tolist()
    # Each is the quaternion times one of its own parts, so the longest is the most exact.
    multiples = (
        (1 + a + e + i, h - f, c - g, d - b),
        (h - f, 1 + a - e - i, b + d, c + g),
        (c - g, b + d, 1 - a + e - i, f + h),
        (d - b, c + g, f + h, 1 - a - e + i),
    )
    best = np.array(multiples[max(range(4), key=lambda at: multiples[at][at])])
    return rapier.Rotation3.from_quaternion(*(best / np.linalg.norm(best)).tolist())
