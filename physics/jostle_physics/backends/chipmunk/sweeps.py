"""Sweeps and overlaps of any shape. The engine finds what is near, and `convex` does the rest."""

import math
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Final, NamedTuple
from weakref import WeakKeyDictionary

import pymunk

from jostle_physics.backends.chipmunk import convex
from jostle_physics.backends.chipmunk.casts import Casts, open_side
from jostle_physics.backends.chipmunk.convex import GRAZE, Core, Outline, Point
from jostle_physics.backends.chipmunk.records import Fixture, Solid
from jostle_physics.backends.chipmunk.shapes import make_fixture
from jostle_physics.geometry import Geometry
from jostle_physics.vectors import Vec3
from jostle_physics.world import (
    ONE_WAY_FACING,
    BodyDef,
    ColliderDef,
    ColliderId,
    Gap,
    Probe,
    QueryFilter,
    RayHit,
)

# Shapes that overlap by less than this only touch.
_TOUCHING: Final = 1e-9

_Piece = tuple[Core, float]


def _piece(shape: pymunk.Shape) -> _Piece:
    if isinstance(shape, pymunk.Circle):
        return ((shape.offset.x, shape.offset.y),), shape.radius
    assert isinstance(shape, pymunk.Segment | pymunk.Poly)
    corners = shape.get_vertices() if isinstance(shape, pymunk.Poly) else [shape.a, shape.b]
    return tuple((x, y) for x, y in corners), shape.radius


@lru_cache(maxsize=256)
def _pieces(geometry: Geometry, _kind: str) -> list[_Piece]:
    """The kind is for the cache: tuples of two kinds may be equal."""
    holder = Solid(0, BodyDef("static"), pymunk.Body(body_type=pymunk.Body.STATIC))
    fixture = make_fixture(ColliderId(0), holder, ColliderDef(geometry))
    return [_piece(shape) for shape in fixture.shapes]


class _Pairing(NamedTuple):
    """One piece of a probe and one of a collider, measured from the collider's body."""

    fixture: Fixture
    origin: Point
    fixed: _Piece
    moving: Core
    outline: Outline
    radius: float
    offset: Point

    def point(self, offset: Point, normal: Point) -> Vec3:
        x, y = convex.contact_point(*self.fixed, self.moving, offset, normal)
        return Vec3(self.origin[0] + x, self.origin[1] + y, 0.0)


class Sweeps:
    def __init__(self, casts: Casts, slop: float) -> None:
        self._casts = casts
        self._slop = slop
        self._known: WeakKeyDictionary[pymunk.Shape, _Piece] = WeakKeyDictionary()
        self.pliable: Container[Fixture] = ()  # whose shapes may be changed in place

    def _piece_of(self, shape: pymunk.Shape, fixture: Fixture) -> _Piece:
        if fixture in self.pliable:
            return _piece(shape)
        return self._known.get(shape) or self._known.setdefault(shape, _piece(shape))

    def _pairings(
        self, probe: Probe, travel: Point, margin: float, only: QueryFilter
    ) -> Iterator[_Pairing]:
        x, y, _ = probe.position
        for core, radius in _pieces(probe.geometry, type(probe.geometry).__name__):
            moving, pad = convex.turned(core, probe.rotation.z), radius + margin
            xs, ys = zip(*moving, strict=True)
            bounds = pymunk.BB(
                x + min(xs) + min(travel[0], 0) - pad,
                y + min(ys) + min(travel[1], 0) - pad,
                x + max(xs) + max(travel[0], 0) + pad,
                y + max(ys) + max(travel[1], 0) + pad,
            )
            for shape, fixture in self._casts.inside(bounds, only):
                piece, body = self._piece_of(shape, fixture), fixture.solid.body
                fixed, origin = convex.turned(piece[0], body.angle), body.position
                yield _Pairing(
                    fixture,
                    origin,
                    (fixed, piece[1]),
                    moving,
                    convex.difference(fixed, moving),
                    radius + piece[1],
                    (x - origin[0], y - origin[1]),
                )

    def overlap(self, probe: Probe, margin: float, only: QueryFilter) -> list[Gap]:
        gaps = []
        for each in self._pairings(probe, (0.0, 0.0), margin + _TOUCHING, only):
            distance, x, y = convex.separation(each.outline, *each.offset)
            if distance - each.radius <= margin + _TOUCHING:
                point, normal = each.point(each.offset, (x, y)), Vec3(x + 0.0, y + 0.0, 0.0)
                side = open_side(each.fixture)
                gaps.append(Gap(each.fixture.id, point, normal, distance - each.radius, side))
        return sorted(gaps, key=lambda gap: (gap.distance, gap[:3]))

    def sweep(
        self, probe: Probe, direction: Vec3, reach: float, only: QueryFilter, escape: bool
    ) -> RayHit | None:
        length = math.hypot(direction.x, direction.y)
        if not length:
            return None
        heading = x, y = direction.x / length, direction.y / length
        pairings = self._pairings(probe, (x * reach, y * reach), _TOUCHING, only)
        hits = (self._hit(each, heading, reach + _TOUCHING, escape) for each in pairings)
        return min(filter(None, hits), key=lambda hit: (hit.distance, hit[:3]), default=None)

    def _hit(self, pairing: _Pairing, heading: Point, reach: float, escape: bool) -> RayHit | None:
        (x, y), (hx, hy), side = pairing.offset, heading, open_side(pairing.fixture)
        gap, nx, ny = convex.separation(pairing.outline, x, y)
        gap -= pairing.radius
        if side is not None and (gap < -4 * self._slop or side.dot(heading) > ONE_WAY_FACING):
            return None
        if gap < -_TOUCHING and not escape and side is None:
            start = Vec3(pairing.origin[0] + x, pairing.origin[1] + y, 0.0)
            return RayHit(pairing.fixture.id, start, -Vec3(hx, hy, 0.0), 0.0)
        if nx * hx + ny * hy > -GRAZE:
            return None  # Convex shapes that are not closing never will.
        distance = 0.0
        if gap > _TOUCHING:
            found = convex.entry(pairing.outline, pairing.radius, (x, y), heading, reach)
            if found is None:
                return None
            distance, nx, ny = found
        normal = Vec3(nx + 0.0, ny + 0.0, 0.0)
        if side is not None and side.dot(normal) < ONE_WAY_FACING:
            return None
        point = pairing.point((x + hx * distance, y + hy * distance), (nx, ny))
        return RayHit(pairing.fixture.id, point, normal, distance)
