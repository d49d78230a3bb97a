"""Continuous collision: the engine has none, so a fast body's move is swept, and cut short."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

import numpy as np
import pymunk
from pymunk import Vec2d

from jostle_physics.backends.chipmunk.access import VELOCITY
from jostle_physics.backends.chipmunk.exchange import Exchange
from jostle_physics.backends.chipmunk.one_way import faces
from jostle_physics.backends.chipmunk.overlaps import overlap
from jostle_physics.backends.chipmunk.records import Fixture, Solid
from jostle_physics.backends.chipmunk.touches import Touches, may_meet
from jostle_physics.world import Floats, Rows

# In slops: how far into what it hits a body is put. It is more than a resting body sinks, so one
# that slides is not stopped by the next tile of the floor.
_BITE: Final = 2


class _Meeting(NamedTuple):
    fraction: float  # of the move
    point: Vec2d
    normal: Vec2d  # out of the other shape
    move: Vec2d  # relative to the other shape
    shape: pymunk.Shape
    other: pymunk.Shape


def _center(solid: Solid) -> Vec2d:
    return solid.body.local_to_world(solid.body.center_of_gravity)


def _half_thickness(shape: pymunk.Shape) -> float:
    assert shape.body is not None
    shape.cache_bb()
    return abs(shape.point_query(shape.body.local_to_world(shape.center_of_gravity)).distance)


def _probes(shape: pymunk.Shape, inset: float) -> list[tuple[Vec2d, float]]:
    """The world centres and radii of a shape's corners, drawn in a little."""
    assert shape.body is not None
    to_world = shape.body.local_to_world
    if isinstance(shape, pymunk.Circle | pymunk.Segment):
        ends = [shape.offset] if isinstance(shape, pymunk.Circle) else [shape.a, shape.b]
        return [(to_world(end), max(shape.radius - inset, 0.0)) for end in ends]
    assert isinstance(shape, pymunk.Poly)
    corners = [to_world(corner) for corner in shape.get_vertices()]
    edges = [(corner - corners[at - 1]).normalized() for at, corner in enumerate(corners)]
    inward = [edges[at] + edges[(at + 1) % len(edges)] for at in range(len(edges))]
    return [
        (corner + way.perpendicular() * inset, 0.0)
        for corner, way in zip(corners, inward, strict=True)
    ]


def _first_meeting(
    shape: pymunk.Shape,
    other: pymunk.Shape,
    move: Vec2d,
    inset: float,
    is_seam: Callable[[pymunk.Shape, pymunk.Shape, Vec2d], bool],
) -> _Meeting | None:
    """Convex shapes that do not turn first meet at a corner of one of them."""
    found = []
    for mover, target, sign in ((shape, other, 1.0), (other, shape, -1.0)):
        for start, radius in _probes(mover, inset):
            hit = target.segment_query(start, start + move * sign, radius)
            if hit is None or hit.shape is None or not hit.alpha:
                continue
            if not is_seam(target, mover, hit.normal):
                point = hit.point if sign > 0 else start
                found.append(_Meeting(hit.alpha, point, hit.normal * sign, move, shape, other))
    return min(found, key=lambda meeting: meeting.fraction, default=None)


def _center_meeting(
    shape: pymunk.Shape, other: pymunk.Shape, move: Vec2d, clearance: float
) -> _Meeting | None:
    """Where no corner tells, as in an overlap: the solver must act before the centre is in."""
    center = shape.bb.center()
    hit = other.segment_query(center, center + move)
    if hit is None or hit.shape is None or not hit.alpha:
        return None
    early = clearance / max(-hit.normal.dot(move), clearance)
    return _Meeting(max(0.0, hit.alpha - early), hit.point, hit.normal, move, shape, other)


class Ccd:
    def __init__(
        self,
        space: pymunk.Space,
        fixtures: dict[pymunk.Shape, Fixture],
        exchange: Exchange,
        touches: Touches,
    ) -> None:
        self._space, self._fixtures = space, fixtures
        self._exchange, self._touches = exchange, touches
        # Each swept body, with the longest move that cannot take it through anything.
        self.bodies: dict[Solid, float] = {}
        self._arrays: tuple[list[Solid], Rows, Floats] | None = None
        self._starts: list[tuple[Solid, Vec2d, float]] = []

    def update(self, solid: Solid) -> None:
        """Note a body's definition and shapes."""
        self.remove(solid)
        if solid.definition.ccd and solid.definition.type != "static":
            shapes = [shape for fixture in solid.colliders for shape in fixture.live_shapes]
            if shapes:
                self.bodies[solid] = min(map(_half_thickness, shapes)) / 2
                self._arrays = None

    def remove(self, solid: Solid) -> None:
        if self.bodies.pop(solid, None) is not None:
            self._arrays = None

    def _travel(self, rows: Rows, dt: float) -> Floats:
        velocity = self._exchange.access.bodies(rows).read(VELOCITY)
        travel: Floats = np.hypot(velocity.real, velocity.imag) * dt
        return travel

    def before_substep(self, dt: float) -> None:
        if self._arrays is None:
            rows = np.array([solid.row for solid in self.bodies], np.intp)
            self._arrays = list(self.bodies), rows, np.array(list(self.bodies.values()))
        solids, rows, safe = self._arrays
        kinematic = self._exchange.kinematic
        margin = float(self._travel(kinematic, dt).max()) if len(kinematic) else 0.0
        fast = [solids[at] for at in np.flatnonzero(self._travel(rows, dt) + margin > safe)]
        self._starts = [(solid, _center(solid), solid.body.angle) for solid in fast]
        # The engine adds the whole move, so a body is set back by the part that it must not make.
        for solid, excess in [(solid, self._sweep(solid, dt, margin)) for solid in fast]:
            if excess is not None:
                solid.body.position -= excess

    def after_substep(self) -> None:
        """Undo a move through a wall: the push out of one overlap is not swept, and can do that."""
        for solid, start, angle in self._starts:
            if self._crossed_a_wall(solid, start):
                solid.body.angle = angle
                solid.body.position += start - _center(solid)
                self._space.reindex_shapes_for_body(solid.body)

    def _crossed_a_wall(self, solid: Solid, start: Vec2d) -> bool:
        # Only a body of one shape is sure to be solid at its centre.
        own, *others = solid.colliders
        if others or own.definition.trigger or solid.definition.type != "dynamic":
            return False
        if own.definition.one_way or own.shapes[0].point_query(_center(solid)).distance > 0:
            return False
        for hit in self._space.segment_query(start, _center(solid), 0.0, own.shapes[0].filter):
            wall = self._fixtures.get(hit.shape)
            if wall is None or not hit.alpha or wall.definition.trigger or wall.definition.one_way:
                continue
            is_fixed = wall.solid.definition.type == "static" and may_meet(solid, wall.solid)
            if is_fixed and (wall.seams is None or wall.seams.is_outward(hit.shape, hit.normal)):
                return True
        return False

    def _sweep(self, solid: Solid, dt: float, margin: float) -> Vec2d | None:
        """Report the triggers on a body's way, and give the part of its move that is blocked."""
        meetings = sorted(
            self._meetings(solid, dt, margin),
            key=lambda each: (each.fraction, self._fixtures[each.other].id),
        )
        for fraction, point, normal, move, shape, other in meetings:
            if not (shape.sensor or other.sensor):
                # A little further, as a sharp tip cannot be drawn in, and must overlap to count.
                further = min(self._space.collision_slop, self.bodies[solid]) / 4
                return move * max(0.0, 1 - fraction - further / move.length)
            self._touches.brush(shape, other, point, -normal, max(0.0, -normal.dot(move) / dt))
        return None

    def _meetings(self, solid: Solid, dt: float, margin: float) -> Iterator[_Meeting]:
        velocity, safe = solid.body.velocity, self.bodies[solid]
        x, y = velocity * dt
        inset = min(_BITE * self._space.collision_slop, safe)
        for fixture in solid.colliders:
            for shape in fixture.live_shapes:
                left, bottom, right, top = shape.bb
                low = (left + min(x, 0) - margin, bottom + min(y, 0) - margin)
                high = (right + max(x, 0) + margin, top + max(y, 0) + margin)
                for other in self._space.bb_query(pymunk.BB(*low, *high), shape.filter):
                    theirs = self._fixtures.get(other)
                    if theirs is not None and may_meet(solid, theirs.solid):
                        move = (velocity - theirs.solid.body.velocity) * dt
                        if move.length > safe and (found := self._meet(shape, other, move, inset)):
                            yield found

    def _meet(
        self, shape: pymunk.Shape, other: pymunk.Shape, move: Vec2d, inset: float
    ) -> _Meeting | None:
        own, theirs = self._fixtures[shape], self._fixtures[other]
        if shape.sensor or other.sensor:
            return _first_meeting(shape, other, move, 0.0, self._touches.is_seam)
        # Two swept bodies would each give way for the whole of their approach.
        rival = theirs.solid.definition.type == "dynamic" and theirs.solid in self.bodies
        if rival or own.solid.definition.type != "dynamic":
            return None
        if self._touches.one_ways.is_passing(own, theirs):
            return None
        found = None
        if overlap(shape, other) is None:
            found = _first_meeting(shape, other, move, inset, self._touches.is_seam)
        found = found or _center_meeting(shape, other, move, self.bodies[own.solid])
        if found is None or not (faces(theirs, found.normal) and faces(own, -found.normal)):
            return None
        return found
