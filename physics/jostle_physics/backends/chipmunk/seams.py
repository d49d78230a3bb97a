"""Concave shapes are made of convex pieces. This keeps bodies from feeling where they join."""

import cmath
import math
from typing import Final

import numpy as np
import pymunk

from jostle_physics.outlines import Filled

# In radians: how far a contact's normal may be from one that the outline really has.
_LEEWAY: Final = 0.001


class Seams:
    """One collider's outline, in its body's frame. Points and directions are x + iy."""

    def __init__(self, body: pymunk.Body, filled: Filled) -> None:
        self._body = body
        self._ring = ring = np.array([complex(*point) for point in filled.ring])
        self._edges = np.roll(ring, -1) - ring
        before = np.roll(self._edges, 1)
        # For each corner: where it is, the normal of the edge before it, and its turn to the left.
        turns = np.angle(self._edges * before.conj())
        corners = list(zip(ring.tolist(), (before * -1j).tolist(), turns.tolist(), strict=True))
        # The engine's search tree becomes a list if a row of pieces is added from end to end.
        order = sorted(range(len(filled.pieces)), key=lambda place: -(place & -place))
        self.pieces: dict[pymunk.Shape, list[tuple[complex, complex, float]]] = {}
        for piece in (filled.pieces[place] for place in order):
            shape = pymunk.Poly(body, [filled.ring[place] for place in piece])
            self.pieces[shape] = [corners[place] for place in piece]

    def is_outward(self, piece: pymunk.Shape, normal: pymunk.Vec2d) -> bool:
        """Whether a piece that pushes this way, in world space, does so with the outline."""
        way = complex(*normal) * cmath.rect(1.0, -self._body.angle)
        if not way:  # the engine has no normal for shapes that are concentric
            return False
        corners = self.pieces[piece]
        for corner, first, turn in corners:
            angle = cmath.phase(way * first.conjugate())
            if turn > 0:
                fits = abs(math.remainder(angle - turn / 2, math.tau)) <= turn / 2 + _LEEWAY
            else:
                fits = min(abs(angle), abs(angle - turn)) <= _LEEWAY
            spokes = (other - corner for other, _, _ in corners)
            if fits and all((each / way).real <= 2 * _LEEWAY * abs(each) for each in spokes):
                return True
        return False

    def way_out(self, point: pymunk.Vec2d) -> pymunk.Vec2d:
        """From a world point to the nearest place on the outline."""
        spokes = complex(*self._body.world_to_local(point)) - self._ring
        ways = (spokes / self._edges).real.clip(0.0, 1.0) * self._edges - spokes
        way = complex(ways[abs(ways).argmin()])
        return pymunk.Vec2d(way.real, way.imag).rotated(self._body.angle)

    def admit(self, arbiter: pymunk.Arbiter, piece: pymunk.Shape) -> bool:
        """Whether to solve a contact. One with a shape that is buried is turned to lift it out."""
        first, second = arbiter.shapes
        other, sign = (second, 1.0) if first is piece else (first, -1.0)
        if self.is_outward(piece, arbiter.normal * sign):
            return True
        center = other.bb.center()
        if piece.point_query(center).distance > 0:
            return False
        way, found = self.way_out(center), arbiter.contact_point_set
        if not way.length:
            return False
        found.normal = way.normalized() * sign
        surface = center + way + way.normalized() * abs(other.point_query(center).distance)
        for each in found.points:
            each.point_a, each.point_b = (surface, center) if sign > 0 else (center, surface)
        arbiter.contact_point_set = found
        return True


class Snags:
    """The contacts that go unsolved because they are only where pieces join.

    The engine keeps a refusal until the shapes part, so these are the only ones to be taken back.
    """

    def __init__(self) -> None:
        self._refused: set[frozenset[pymunk.Shape]] = set()

    def judge(self, arbiter: pymunk.Arbiter, pieces: list[tuple[Seams, pymunk.Shape]]) -> None:
        shapes = frozenset(arbiter.shapes)
        if arbiter.process_collision or shapes in self._refused:
            admitted = all(seams.admit(arbiter, piece) for seams, piece in pieces)
            arbiter.process_collision = admitted
            (self._refused.discard if admitted else self._refused.add)(shapes)

    def forget(self, a: pymunk.Shape, b: pymunk.Shape) -> None:
        if self._refused:
            self._refused.discard(frozenset((a, b)))
