"""Three-component vectors, and rotations as Euler angles in YXZ order."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from numpy.typing import NDArray

VecLike: TypeAlias = Sequence[float] | Mapping[str, float] | NDArray[Any]


class Vec3(NamedTuple):
    """An immutable vector. `+ - * /` do arithmetic, where a plain tuple would join or repeat."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __add__(self, other: Sequence[float]) -> "Vec3":  # type: ignore[override]
        x, y, z = _three(other)
        return Vec3(self[0] + x, self[1] + y, self[2] + z)

    def __radd__(self, other: Sequence[float]) -> "Vec3":
        return self + other

    def __sub__(self, other: Sequence[float]) -> "Vec3":
        x, y, z = _three(other)
        return Vec3(self[0] - x, self[1] - y, self[2] - z)

    def __rsub__(self, other: Sequence[float]) -> "Vec3":
        return -self + other

    def __mul__(self, factor: float | Sequence[float]) -> "Vec3":  # type: ignore[override]
        """Scale by a number, or axis by axis by another vector."""
        x, y, z = _factors(factor)
        return Vec3(self[0] * x, self[1] * y, self[2] * z)

    def __rmul__(self, factor: float | Sequence[float]) -> "Vec3":  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float | Sequence[float]) -> "Vec3":
        x, y, z = _factors(divisor)
        return Vec3(self[0] / x, self[1] / y, self[2] / z)

    def __neg__(self) -> "Vec3":
        # Subtracting from zero gives no negative zeros for users to see in a log.
        return Vec3(0.0 - self[0], 0.0 - self[1], 0.0 - self[2])

    def dot(self, other: Sequence[float]) -> float:
        x, y, z = _three(other)
        return self[0] * x + self[1] * y + self[2] * z

    def cross(self, other: Sequence[float]) -> "Vec3":
        x, y, z = _three(other)
        return Vec3(self[1] * z - self[2] * y, self[2] * x - self[0] * z, self[0] * y - self[1] * x)

    def length(self) -> float:
        return math.hypot(*self)

    def distance(self, other: Sequence[float]) -> float:
        return math.dist(self, _three(other))

    def normalized(self) -> "Vec3":
        """The unit vector that points the same way; zero stays zero."""
        length = math.hypot(*self)
        return Vec3(self[0] / length, self[1] / length, self[2] / length) if length else self

    def lerp(self, other: Sequence[float], fraction: float) -> "Vec3":
        return self + (Vec3(*other) - self) * fraction


ZERO: Final = Vec3()
ONE: Final = Vec3(1.0, 1.0, 1.0)
UNIT_X: Final = Vec3(1.0, 0.0, 0.0)
UNIT_Y: Final = Vec3(0.0, 1.0, 0.0)
UNIT_Z: Final = Vec3(0.0, 0.0, 1.0)


def _three(vector: Sequence[float]) -> Sequence[float]:
    return (vector[0], vector[1], 0.0) if len(vector) == 2 else vector


def _factors(factor: Any) -> Sequence[float]:
    if type(factor) is float or not hasattr(factor, "__len__"):
        return (factor, factor, factor)
    return (factor[0], factor[1], 1.0) if len(factor) == 2 else tuple(factor)


def across(vector: Vec3, normal: Vec3) -> Vec3:
    """The part of a vector that is square to a unit normal."""
    return vector - normal * vector.dot(normal)


def radians(angles: Vec3) -> Vec3:
    return Vec3(*map(math.radians, angles))


def degrees(angles: Vec3) -> Vec3:
    return Vec3(*map(math.degrees, angles))


def _turn(a: float, b: float, angle: float) -> tuple[float, float]:
    if not angle:
        return a, b
    cos, sin = math.cos(angle), math.sin(angle)
    return a * cos - b * sin, a * sin + b * cos


def rotate(vector: Vec3, euler: Vec3) -> Vec3:
    """Take a vector out of a frame turned by `euler` (radians): roll, then pitch, then yaw."""
    x, y = _turn(vector[0], vector[1], euler[2])
    y, z = _turn(y, vector[2], euler[0])
    z, x = _turn(z, x, euler[1])
    return Vec3(x, y, z)
