"""Rigid frames, on plain tuples for speed."""

from typing import NamedTuple

from jostle_physics.backends.rapier.convex import Piece
from jostle_physics.backends.rapier.simplex import Point, dot, minus, plus
from jostle_physics.turns import axes
from jostle_physics.vectors import Vec3


class Frame(NamedTuple):
    origin: Point
    x: Point
    y: Point
    z: Point

    @staticmethod
    def at(position: Vec3, rotation: Vec3) -> "Frame":
        return Frame(position, *axes(rotation))

    @staticmethod
    def of_quaternion(origin: Point, w: float, i: float, j: float, k: float) -> "Frame":
        s = 2 / (w * w + i * i + j * j + k * k)
        return Frame(
            origin,
            (1 - s * (j * j + k * k), s * (i * j + k * w), s * (i * k - j * w)),
            (s * (i * j - k * w), 1 - s * (i * i + k * k), s * (j * k + i * w)),
            (s * (i * k + j * w), s * (j * k - i * w), 1 - s * (i * i + j * j)),
        )

    def direction(self, local: Point) -> Vec3:
        (_, x, y, z), (a, b, c) = self, local
        return Vec3(
            x[0] * a + y[0] * b + z[0] * c + 0.0,
            x[1] * a + y[1] * b + z[1] * c + 0.0,
            x[2] * a + y[2] * b + z[2] * c + 0.0,
        )

    def point(self, local: Point) -> Vec3:
        return Vec3(*plus(self.origin, self.direction(local)))

    def local_direction(self, way: Point) -> Point:
        return dot(way, self.x), dot(way, self.y), dot(way, self.z)

    def local_point(self, point: Point) -> Point:
        return self.local_direction(minus(point, self.origin))

    def then(self, child: "Frame") -> "Frame":
        return Frame(self.point(child.origin), *map(self.direction, child[1:]))

    def local_frame(self, other: "Frame") -> "Frame":
        return Frame(self.local_point(other.origin), *map(self.local_direction, other[1:]))

    def piece(self, local: Piece) -> Piece:
        corners, radius, faces, edges, rim = local
        turn = self.direction
        placed = tuple(map(self.point, corners))
        return Piece(placed, radius, tuple(map(turn, faces)), tuple(map(turn, edges)), rim)
