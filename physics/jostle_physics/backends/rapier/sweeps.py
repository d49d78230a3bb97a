"""Sweeps and overlaps of any shape. The engine finds what is near, and `convex` does the rest."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from jostle_physics.backends.rapier import convex
from jostle_physics.backends.rapier.convex import TOUCHING, Piece, Separation
from jostle_physics.backends.rapier.finder import Finder, Found
from jostle_physics.backends.rapier.forms import Surface, form_of
from jostle_physics.backends.rapier.frames import Frame
from jostle_physics.backends.rapier.simplex import Point, dot, minus, plus
from jostle_physics.geometry import Geometry
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import ONE_WAY_FACING, ColliderId, Gap, Probe, QueryFilter, RayHit

_SUNK: Final = 0.02  # metres into a one-way collider, beyond which a shape is on its way through
_FIRST_LEG: Final = 2.0  # metres. A long sweep goes in legs, so that it looks at little at a time


@lru_cache(maxsize=256)
def _pieces(geometry: Geometry, rotation: Vec3, _kind: str) -> list[Piece]:
    """The kind is for the cache: tuples of two kinds may be equal."""
    return list(map(Frame.at(ZERO, rotation).piece, form_of(geometry).pieces()))


def _bounds(piece: Piece, start: Point, end: Point, margin: float) -> tuple[Point, Point]:
    """Of all that a piece passes through between two shifts."""
    pad = piece.radius + piece.rim + margin + TOUCHING
    spans = zip(zip(*piece.corners, strict=True), start, end, strict=True)
    (x0, x1), (y0, y1), (z0, z1) = (
        (min(along) + min(a, b) - pad, max(along) + max(a, b) + pad) for along, a, b in spans
    )
    return (x0, y0, z0), (x1, y1, z1)


class _Pairing(NamedTuple):
    """One piece of a probe against a collider, in the collider's frame."""

    found: Found
    moving: Piece
    start: Vec3  # the probe's position in the world

    def gap(self, fixed: Piece, lie: Separation, shift: Point = ZERO) -> Gap:
        record, _, frame, side = self.found
        point = frame.point(convex.contact_point(fixed, self.moving, shift, lie))
        return Gap(record.id, point, frame.direction(lie.normal), lie.distance, side)

    def buried(self) -> Gap | None:
        """How it lies if its middle is under a collider's surface."""
        record, form, frame, side = self.found
        center = convex.middle(self.moving.corners)
        if (burial := form.burial(center)) is None:
            return None
        depth, normal = burial
        lowest = self.moving.furthest(*minus(ZERO, normal))
        distance = dot(minus(lowest, center), normal) - depth - self.moving.radius
        point = frame.point(plus(center, normal, depth))
        return Gap(record.id, point, frame.direction(normal), distance, side)

    def gaps(self, margin: float) -> list[Gap]:
        if buried := self.buried():
            return [buried]
        form, faces, edges = self.found.form, list[Gap](), list[Gap]()
        for fixed in form.near(*_bounds(self.moving, ZERO, ZERO, margin)):
            lie = convex.separation(fixed, self.moving)
            if lie.distance <= margin + TOUCHING / 10:
                square = any(abs(dot(face, lie.normal)) > 1 - 1e-9 for face in fixed.faces)
                (faces if square else edges).append(self.gap(fixed, lie))
        # An edge in the plane of a face that it touches is only a seam between triangles.
        seams = faces if isinstance(form, Surface) else []
        return faces + [
            edge
            for edge in edges
            if all(abs(face.normal.dot(edge.point - face.point)) > 10 * TOUCHING for face in seams)
        ]


class Sweeps:
    def __init__(self, finder: Finder, units_per_metre: float) -> None:
        self._finder = finder
        self._metre = units_per_metre

    def _pairings(
        self, probe: Probe, start: Point, end: Point, margin: float, only: QueryFilter
    ) -> Iterator[_Pairing]:
        place = Frame(probe.position, (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
        start, end = plus(probe.position, start), plus(probe.position, end)
        for piece in _pieces(probe.geometry, probe.rotation, type(probe.geometry).__name__):
            for found in self._finder.within(*_bounds(piece, start, end, margin), only):
                yield _Pairing(found, found.frame.local_frame(place).piece(piece), probe.position)

    def overlap(self, probe: Probe, margin: float, only: QueryFilter) -> list[Gap]:
        pairings = self._pairings(probe, ZERO, ZERO, margin, only)
        gaps = [gap for each in pairings for gap in each.gaps(margin)]
        return sorted(gaps, key=lambda gap: (gap.distance, gap[:3]))

    def sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        gaps, reach = [], radius + TOUCHING / 10
        pad = (reach, reach, reach)
        for record, form, frame, _ in self._finder.within(center - pad, center + pad, only):
            local = frame.local_point(center)
            gap, searched = 0.0 if form.burial(local) else math.inf, 0.0
            # Widening the search spares most of a large surface's triangles.
            while gap > searched < reach:
                searched = min(2 * searched + self._metre, reach)
                if not isinstance(form, Surface):
                    searched = reach
                near = form.near(*_bounds(Piece((local,)), ZERO, ZERO, searched))
                gap = min((convex.distance_to(piece, local) for piece in near), default=math.inf)
            if gap <= reach:
                gaps.append((record.id, gap))
        return gaps

    def sweep(
        self, probe: Probe, direction: Vec3, reach: float, only: QueryFilter, escape: bool
    ) -> RayHit | None:
        heading, done = direction.normalized(), 0.0
        while heading != ZERO:
            leg = done, min(1.5 * done + _FIRST_LEG * self._metre, reach)
            pairings = self._pairings(probe, heading * done, heading * leg[1], 0.0, only)
            hits = [hit for each in pairings for hit in self._hits(each, heading, leg, escape)]
            if hits:
                return min(hits, key=lambda hit: (hit.distance, hit[:3]))
            if leg[1] >= reach:
                break
            done = leg[1]
        return None

    def _hits(
        self, pairing: _Pairing, heading: Vec3, leg: tuple[float, float], escape: bool
    ) -> Iterator[RayHit]:
        (record, form, frame, side), moving, _ = pairing
        if side is not None and side.dot(heading) > ONE_WAY_FACING:
            return
        inside = RayHit(record.id, pairing.start, -heading, 0.0)
        if not leg[0] and (buried := pairing.buried()):
            if side is None and not escape:
                yield inside
            elif side is None and buried.normal.dot(heading) < 0:
                yield RayHit(*buried[:3], 0.0)
            return
        way = frame.local_direction(heading)
        path = _bounds(moving, plus(ZERO, way, leg[0]), plus(ZERO, way, leg[1]), 0.0)
        for fixed in form.near(*path):
            start = convex.separation(fixed, moving)
            if side is not None and start.distance < -_SUNK * self._metre:
                continue
            if start.distance < -2 * TOUCHING and not escape and side is None:
                yield inside
            elif met := convex.entry(fixed, moving, start, way, leg[1]):
                distance, lie = met
                gap = pairing.gap(fixed, lie, plus(ZERO, way, distance))
                if side is None or side.dot(gap.normal) >= ONE_WAY_FACING:
                    yield RayHit(*gap[:3], distance)
