"""How far apart two convex pieces are, and when they meet.

The engine has no distance query, and its casts' normals are too rough to walk on in single
precision. So it only finds what is near, and this measures in double precision.
"""

import math
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from jostle_physics.backends.rapier.simplex import Point, Simplex, dot, minus, nearest, plus
from jostle_physics.world import Floats

TOUCHING: Final = 1e-5  # pieces that overlap by less than this only touch
_MET: Final = 1e-7  # nearer than this, the way from one core to another is noise
_GRAZE: Final = 1e-6  # the sine of an approach that is taken as parallel
_ROUNDS: Final = 48
_MOST_EDGE_PAIRS: Final = 4096  # beyond which faces alone judge the depth of an overlap
_ORIGIN: Final = (0.0, 0.0, 0.0)

Points: TypeAlias = tuple[Point, ...]


class Piece(NamedTuple):
    """The hull of some corners, which is its core, and all within `radius` of that."""

    corners: Points
    radius: float = 0.0
    faces: Points = ()  # unit normals, either way out
    edges: Points = ()  # directions
    rim: float = 0.0  # a cylinder's core has discs of this radius at its corners, along faces[0]

    def furthest(self, x: float, y: float, z: float) -> Point:
        """The point of its core that reaches furthest one way."""
        best, most = self.corners[0], -math.inf
        for corner in self.corners:
            reach = corner[0] * x + corner[1] * y + corner[2] * z
            if reach > most:
                best, most = corner, reach
        if self.rim:
            aside = plus((x, y, z), self.faces[0], -dot((x, y, z), self.faces[0]))
            length = math.hypot(*aside)
            if length > 1e-9 * math.hypot(x, y, z):
                return plus(best, aside, self.rim / length)
        return best

    def reaches(self, ways: Floats) -> Floats:
        """How far its core goes along each of some unit vectors."""
        reach: Floats = np.einsum("ci,wi->cw", np.array(self.corners), ways).max(axis=0)
        if self.rim:
            along = np.einsum("wi,i->w", ways, self.faces[0])
            reach += self.rim * np.sqrt((1 - along**2).clip(0))
        return reach

    def leading(self, way: Point) -> Points:
        """The corners that reach furthest one way, or as good as."""
        reaches = [dot(corner, way) for corner in self.corners]
        least = max(reaches) - TOUCHING
        return tuple(c for c, reach in zip(self.corners, reaches, strict=True) if reach >= least)


class Separation(NamedTuple):
    distance: float  # negative where they overlap
    normal: Point  # from the fixed piece to the moving one
    witness: Point  # on the fixed piece's core


def middle(points: Points) -> Point:
    x, y, z = (sum(column) / len(points) for column in zip(*points, strict=True))
    return x, y, z


def _between_cores(fixed: Piece, moving: Piece, shift: Point) -> tuple[Point, Point]:
    """The shortest way from one core to the other, and where it starts (Gilbert's method)."""
    way = minus(plus(moving.corners[0], shift), fixed.corners[0])
    simplex: Simplex = [(1.0, way, fixed.corners[0])]
    squared = dot(way, way)
    for _ in range(_ROUNDS):
        if squared < _MET**2:
            break
        x, y, z = way
        start = fixed.furthest(x, y, z)
        corner = minus(plus(moving.furthest(-x, -y, -z), shift), start)
        if squared - dot(way, corner) <= 1e-12 * squared:
            break
        shorter, smaller = nearest([*simplex, (0.0, corner, start)])
        if dot(shorter, shorter) >= squared:
            break
        way, simplex, squared = shorter, smaller, dot(shorter, shorter)
    witness = _ORIGIN
    for weight, _, start in simplex:
        witness = plus(witness, start, weight)
    return way, witness


def _way_out(fixed: Piece, moving: Piece, shift: Point) -> tuple[float, Point]:
    """The distance and the normal of overlapping cores: the best of their separating axes."""
    apart = minus(plus(middle(moving.corners), shift), middle(fixed.corners))
    axes = [np.array([*fixed.faces, *moving.faces, (0.0, 1.0, 0.0), (1.0, 0.0, 0.0), apart])]
    if 0 < len(fixed.edges) * len(moving.edges) <= _MOST_EDGE_PAIRS:
        axes.append(np.cross(np.array(fixed.edges)[:, None], moving.edges).reshape(-1, 3))
    for tube, other, offset in ((fixed, moving, shift), (moving, fixed, minus(_ORIGIN, shift))):
        if len(tube.corners) == 2:
            spokes = np.array(other.corners) + minus(offset, tube.corners[0])
            axes.append(np.cross(np.cross(spokes, tube.edges[0]), tube.edges[0]))
    ways = np.concatenate(axes)
    lengths = np.linalg.norm(ways, axis=1)
    ways = ways[lengths > 1e-9] / lengths[lengths > 1e-9, None]
    ways = np.concatenate([ways, -ways])
    gaps = np.einsum("wi,i->w", ways, shift) - moving.reaches(-ways) - fixed.reaches(ways)
    best = int((gaps >= gaps.max() - 1e-9).argmax())  # in a tie, a face
    return float(gaps[best]), tuple(ways[best].tolist())


def separation(fixed: Piece, moving: Piece, shift: Point = _ORIGIN) -> Separation:
    """How they lie once the moving piece has been shifted."""
    way, witness = _between_cores(fixed, moving, shift)
    distance = math.hypot(*way)
    if distance > _MET:
        normal = (way[0] / distance, way[1] / distance, way[2] / distance)
    else:
        distance, normal = _way_out(fixed, moving, shift)
    return Separation(distance - fixed.radius - moving.radius, normal, witness)


def distance_to(piece: Piece, point: Point) -> float:
    """It is 0 from inside."""
    way, _ = _between_cores(piece, Piece((point,)), _ORIGIN)
    distance = math.hypot(*way) - piece.radius
    return distance if distance > _MET else 0.0


def contact_point(fixed: Piece, moving: Piece, shift: Point, found: Separation) -> Point:
    """On the fixed piece. Where flat parts face each other, it is as central as can be."""
    gap, normal, witness = found
    gap += fixed.radius + moving.radius
    back = minus(_ORIGIN, normal)
    front = moving.leading(back)
    if moving.rim and len(front) == 1 and abs(dot(normal, moving.faces[0])) < 1 - 1e-9:
        front = (moving.furthest(*back),)
    elif moving.rim and len(front) == 2:
        front = (plus(middle(front), back, moving.rim),)
    if gap < _MET or len(front) > 1 or moving.rim:
        wanted = plus(plus(middle(front), shift), back, gap)
        way, central = _between_cores(fixed, Piece((wanted,)), _ORIGIN)
        if gap < _MET or abs(dot(way, normal)) < TOUCHING:
            witness = central
    return plus(witness, normal, fixed.radius)


def entry(
    fixed: Piece, moving: Piece, start: Separation, heading: Point, reach: float
) -> tuple[float, Separation] | None:
    """How far the moving piece goes before it meets the other, and how they lie then."""
    # A round piece has to sink in a little, so that it passes over the seams of a floor.
    # Others stop short, where there is still a way between their cores to give the normal.
    goal = -TOUCHING if fixed.radius + moving.radius > 10 * TOUCHING else TOUCHING
    travelled, now = 0.0, start
    for _ in range(_ROUNDS):
        closing = -dot(now.normal, heading)
        if closing < _GRAZE:
            return None  # Convex pieces that are not closing never will.
        if now.distance <= goal + abs(goal) / 2 or (travelled == reach and now.distance < _MET):
            break
        if now.distance - closing * (reach - travelled) > _MET:
            return None
        travelled = min(travelled + (now.distance - goal) / closing, reach)
        now = separation(fixed, moving, plus(_ORIGIN, heading, travelled))
    met = min(max(travelled + now.distance / closing, 0.0), reach)
    if goal < 0:
        return met, separation(fixed, moving, plus(_ORIGIN, heading, met))
    return met, now._replace(distance=now.distance - closing * (met - travelled))
