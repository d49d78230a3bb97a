"""Which colliders touch.

The engine says when two shapes begin and cease to touch, but it is blind while both are static or
asleep, and it reports a parting when a body wakes in mid-step. So its word starts a touch, and
geometry has the last word on ending one. A solid touch lasts until the gap is wider than the
engine's slop, so that a rounding error does not end it.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.callbacks import Uncopied
from jostle_physics.backends.chipmunk.one_way import OneWays
from jostle_physics.backends.chipmunk.overlaps import describe, overlap, within
from jostle_physics.backends.chipmunk.records import Fixture, Pair, Solid
from jostle_physics.backends.chipmunk.seams import Snags
from jostle_physics.backends.chipmunk.shapes import ATTENDED
from jostle_physics.ledger import Ledger
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, Floats, Rows, Touch

_Key = tuple[ColliderId, ColliderId]


def _resting(solid: Solid) -> bool:
    return solid.definition.type == "static" or solid.body.is_sleeping


def may_meet(first: Solid, second: Solid) -> bool:
    if first.definition.type == second.definition.type == "static" or second.row in first.ignored:
        return False
    if first.row == second.row:
        return False
    return not any(link.keeps_apart and link in second.links for link in first.links)


def _is_one_way(first: Fixture, second: Fixture) -> bool:
    own, other = first.definition, second.definition
    return bool(own.one_way or other.one_way) and not (own.trigger or other.trigger)


class Touches:
    def __init__(
        self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture], ties: Any, asleep: Floats
    ) -> None:
        self._space = space
        self._fixtures = fixtures
        self._ties = ties  # by row: a count to which each solid touch adds 1
        self._asleep = asleep  # the state table's column
        self._pairs: dict[_Key, Pair] = {}
        self.ledger: Ledger | None = None
        self._began: dict[Pair, Touch] = {}
        self._ended: list[_Key] = []
        self._unsolved: list[tuple[Pair, pymunk.Arbiter]] = []
        self._doubted: dict[Pair, None] = {}  # with shapes that the engine is not watching
        # Sleepers with such pairs, which cannot change and need no look until they wake.
        self._parked: dict[Solid, None] = {}
        self._parked_rows: Rows | None = None
        self._to_survey: dict[Fixture, None] = {}
        self.attended = 0  # how many times a contact has needed a look before its solve
        space.on_collision(ATTENDED, pre_solve=Uncopied(self._attend))
        self._snags = Snags()
        self.one_ways = OneWays(space, fixtures)
        self._on_seams: set[Pair] = set()  # just begun, and so far only where pieces join

    def listen(self) -> None:
        """Take the space's wildcard handler."""
        self._space.on_collision(begin=Uncopied(self.begin), separate=Uncopied(self.separate))

    def before_step(self) -> None:
        """Get ready for the engine's callbacks."""

    @property
    def count(self) -> int:
        return len(self._pairs)

    def _partners_of(self, fixture: Fixture) -> list[Fixture]:
        solid_pairs = (pair for pair in fixture.pairs if pair.solid)
        return [pair.second if pair.first is fixture else pair.first for pair in solid_pairs]

    def neighbours(self, fixture: Fixture) -> list[Solid]:
        """The bodies that a collider touches solidly. The order in which they wake has effects."""
        if not self._ties[fixture.solid.row]:
            return []
        return [each.solid for each in sorted(self._partners_of(fixture), key=attrgetter("id"))]

    def _meet(self, a: pymunk.Shape, b: pymunk.Shape, watched: bool) -> tuple[Pair, float, bool]:
        """Note that two shapes touch. Gives their pair, -1 if swapped, and whether it is new."""
        first, second, sign = self._fixtures[a], self._fixtures[b], 1.0
        if first.id > second.id:
            first, second, a, b, sign = second, first, b, a, -1.0
        pair = self._pairs.get((first.id, second.id))
        is_new = pair is None
        pair = pair or self._add(first, second)
        pair.shapes[a, b] = watched or pair.shapes.get((a, b), False)
        if not watched:
            self._doubted[pair] = None
        return pair, sign, is_new

    def _add(self, first: Fixture, second: Fixture) -> Pair:
        pair = Pair(first, second)
        self._pairs[pair.key] = pair
        first.pairs[pair] = second.pairs[pair] = None
        if pair.solid:
            self._ties[first.solid.row] += 1
            self._ties[second.solid.row] += 1
        return pair

    def begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = arbiter.shapes
        if a not in self._fixtures or b not in self._fixtures:
            # A shape that the game added to the space itself. Ours may have a shared elasticity.
            for fixture in filter(None, map(self._fixtures.get, (a, b))):
                arbiter.restitution = fixture.definition.restitution
            return
        if self._fixtures[b].solid.row in self._fixtures[a].solid.ignored:
            arbiter.process_collision = False
            return
        first, second = self._fixtures[a], self._fixtures[b]
        if _is_one_way(first, second) and self._passes(first, second, arbiter.contact_point_set):
            self.one_ways.begin_passing((a, b))
            arbiter.process_collision = False
            return
        pair, sign, is_new = self._meet(a, b, True)
        if is_new or pair in self._on_seams:
            self._began[pair] = describe(pair, arbiter.contact_point_set, sign)
            self._on_seams.discard(pair)
            if (first.seams or second.seams) and self.is_seam(a, b, arbiter.normal):
                self._on_seams.add(pair)
        if pair.solid and pair in self._began:
            self._unsolved.append((pair, arbiter))

    def _passes(self, first: Fixture, second: Fixture, found: pymunk.ContactPointSet) -> bool:
        if (min(first.id, second.id), max(first.id, second.id)) in self._pairs:
            return False
        one_ways = self.one_ways
        return one_ways.is_passing(first, second) or one_ways.refuses(first, second, found)

    def is_seam(self, a: pymunk.Shape, b: pymunk.Shape, normal: pymunk.Vec2d) -> bool:
        """Whether a normal from `a` to `b` belongs only to a join inside a concave shape."""
        sides = ((self._fixtures[a].seams, a, normal), (self._fixtures[b].seams, b, -normal))
        return any(seams and not seams.is_outward(piece, way) for seams, piece, way in sides)

    def _attend(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        """Before each solve: the engine would multiply restitutions, and catch on seams."""
        self.attended += 1
        a, b = arbiter.shapes
        first, second = self._fixtures.get(a), self._fixtures.get(b)
        sides = [(side, shape) for side, shape in ((first, a), (second, b)) if side is not None]
        arbiter.restitution = max((side.definition.restitution for side, _ in sides), default=0.0)
        pieces = [(side.seams, shape) for side, shape in sides if side.seams]
        if not pieces or a.sensor or b.sensor:
            return
        if not (first and second and self.one_ways.is_passing(first, second)):
            self._snags.judge(arbiter, pieces)

    def brush(
        self,
        a: pymunk.Shape,
        b: pymunk.Shape,
        point: pymunk.Vec2d,
        normal: pymunk.Vec2d,
        speed: float,
    ) -> None:
        """Note a touch in the middle of a move, which the engine may never see."""
        pair, sign, is_new = self._meet(a, b, False)
        if is_new:
            place, way = Vec3(*point, 0.0), Vec3(*(normal * sign), 0.0)
            self._began[pair] = Touch(*pair.key, place, way, speed, 0.0)

    def separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = arbiter.shapes
        self._snags.forget(a, b)
        first, second = self._fixtures.get(a), self._fixtures.get(b)
        if first is None or second is None:
            return
        self.one_ways.end_passing((a, b))
        if first.id > second.id:
            first, second, a, b = second, first, b, a
        pair = self._pairs.get((first.id, second.id))
        if pair is not None and (a, b) in pair.shapes:
            pair.shapes[a, b] = False
            self._doubted[pair] = None

    def _end(self, pair: Pair) -> None:
        first, second = pair.first, pair.second
        del self._pairs[pair.key], first.pairs[pair], second.pairs[pair]
        self._doubted.pop(pair, None)
        if pair.solid:
            self._ties[first.solid.row] -= 1
            self._ties[second.solid.row] -= 1
        self._ended.append(pair.key)

    def forget(self, fixture: Fixture) -> None:
        """End the touches of a collider that is being removed."""
        self._to_survey.pop(fixture, None)
        if fixture.solid in self._parked and not fixture.solid.colliders:
            del self._parked[fixture.solid]  # it may be reused, in another row
            self._parked_rows = None
        for pair in list(fixture.pairs) if fixture.pairs else ():
            self._end(pair)

    def survey_later(self, fixture: Fixture) -> None:
        """Look for the touches of a collider that was put down, or to sleep, out of sight."""
        self._to_survey[fixture] = None
        self.doubt(fixture)

    def doubt(self, fixture: Fixture) -> None:
        """Look again at those of a collider's touches that the engine is not watching."""
        self._doubted.update(fixture.pairs)

    @property
    def has_survey(self) -> bool:
        return bool(self._to_survey)

    def survey(self, anything_asleep: bool) -> Iterator[pymunk.Body]:
        """Find the touches that the engine would miss. Yields the sleepers that a wall has hit."""
        fixtures, self._to_survey = self._to_survey, {}
        for fixture in fixtures if anything_asleep else ():
            solid = fixture.solid
            for shape in fixture.live_shapes if _resting(solid) else ():
                for found in self._space.shape_query(shape):
                    other = self._fixtures.get(found.shape)
                    if other is None or not _resting(other.solid):
                        continue
                    points = found.contact_point_set
                    if _is_one_way(fixture, other) and self._passes(fixture, other, points):
                        continue
                    if may_meet(solid, other.solid):
                        pair, sign, is_new = self._meet(shape, found.shape, False)
                        if is_new:
                            self._began[pair] = describe(pair, points, sign)
                        if pair.solid and not solid.body.is_sleeping and other not in fixtures:
                            yield other.solid.body

    def discover(self, fixture: Fixture) -> None:
        """Find the touches of a collider whose shapes were in the space before it was made."""
        for shape in fixture.live_shapes:
            for found in self._space.shape_query(shape):
                other = self._fixtures.get(found.shape)
                if other is not None and may_meet(fixture.solid, other.solid):
                    pair, sign, is_new = self._meet(shape, found.shape, False)
                    if is_new:
                        self._began[pair] = describe(pair, found.contact_point_set, sign)

    def after_substep(self) -> None:
        """Now the solver has dealt with the touches that began in it."""
        for pair, arbiter in self._unsolved:
            touch = self._began[pair]
            impulse = abs(arbiter.total_impulse.dot(arbiter.normal))
            self._began[pair] = Touch(*touch[:5], touch.impulse + impulse)
            if not impulse and arbiter.normal == (0, 0):
                self._unstick(pair.first, pair.second)
        self._unsolved.clear()
        self._on_seams.clear()

    def _unstick(self, first: Fixture, second: Fixture) -> None:
        """The engine finds no way to part concentric shapes, such as two spawned at one point."""
        for solid in (second.solid, first.solid):
            if solid.definition.type == "dynamic":
                solid.body.position += (0.0, self._space.collision_slop)
                return

    def _unpark(self) -> None:
        if self._parked_rows is None:
            self._parked_rows = np.array([solid.row for solid in self._parked], np.intp)
        asleep = self._asleep[self._parked_rows]
        if not asleep.all():
            for solid, still in zip(list(self._parked), asleep.tolist(), strict=True):
                if not still:
                    del self._parked[solid]
                    for fixture in solid.colliders:
                        self._doubted.update(fixture.pairs)
            self._parked_rows = None

    def _review(self, pair: Pair) -> None:
        """End a doubted pair, trust the engine with it again, park it, or leave it in doubt."""
        sides = (pair.first.solid, pair.second.solid)
        gap = self._space.collision_slop if pair.solid else 0.0
        for shapes, watched in list(pair.shapes.items()):
            if not (watched or (within(*shapes, gap) and may_meet(*sides))):
                del pair.shapes[shapes]
        if not pair.shapes:
            self._end(pair)
        elif all(pair.shapes.values()):
            del self._doubted[pair]
        elif _resting(sides[0]) and _resting(sides[1]):
            del self._doubted[pair]
            for side in sides:
                if side.definition.type == "dynamic" and side not in self._parked:
                    self._parked[side] = self._parked_rows = None

    def report(self) -> tuple[list[Touch], list[_Key]]:
        """After a step, once the table is current: what began and what ended."""
        if self._parked:
            self._unpark()
        for pair in list(self._doubted):
            self._review(pair)
        began, ended = list(self._began.values()), self._ended
        self._began, self._ended = {}, []
        return began, ended

    def current(self, key: _Key) -> Touch | None:
        pair = self._pairs.get(key)
        if pair is None:
            return None
        overlaps = ((shapes, overlap(*shapes)) for shapes in pair.shapes)
        real = (
            each
            for shapes, each in overlaps
            if each and not (pair.solid and self.is_seam(*shapes, each.normal))
        )
        found = next(real, None)
        if found is None:
            return None
        touch = describe(pair, found, 1.0)
        impulses = []

        def note(arbiter: pymunk.Arbiter) -> None:
            if arbiter.shapes in pair.shapes or arbiter.shapes[::-1] in pair.shapes:
                impulses.append(abs(arbiter.total_impulse.dot(arbiter.normal)))

        if pair.solid:
            # The floor may touch thousands of things, so ask the side that touches fewer.
            sides = (pair.first.solid, pair.second.solid)
            min(sides, key=lambda solid: self._ties[solid.row]).body.each_arbiter(note)
        return touch._replace(impulse=sum(impulses, 0.0))
