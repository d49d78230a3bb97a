"""Which colliders touch.

The engine says when two shapes begin and cease to touch, but it is blind while both are static or
asleep, and it reports a parting when a body wakes in mid-step. So its word starts a touch, and
geometry has the last word on ending one.
"""

from collections.abc import Iterator
from typing import Any

import pymunk

from jostle_physics.backends.chipmunk.records import Fixture
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, Touch

_Key = tuple[ColliderId, ColliderId]


class Pair:
    """Two colliders that touch, or did in this tick."""

    __slots__ = ("first", "key", "second", "shapes", "solid")

    def __init__(self, first: Fixture, second: Fixture) -> None:
        self.first, self.second = first, second
        self.key = (first.id, second.id)
        self.solid = not (first.definition.trigger or second.definition.trigger)
        # The pairs of shapes that touch, each with whether the engine is watching it.
        self.shapes: dict[tuple[pymunk.Shape, pymunk.Shape], bool] = {}


def _overlap(first: pymunk.Shape, second: pymunk.Shape) -> pymunk.ContactPointSet | None:
    try:
        found = first.shapes_collide(second)
    except AssertionError:  # how pymunk 7 says that there are no points
        return None
    # Under `python -O` that is junk with no normal, which otherwise only concentric shapes lack.
    real = __debug__ or found.normal != (0, 0) or first.bb.center() == second.bb.center()
    return found if real and found.points else None


def _resting(body: pymunk.Body) -> bool:
    return body.is_sleeping or body.body_type == pymunk.Body.STATIC


def _may_meet(first: pymunk.Body, second: pymunk.Body) -> bool:
    if first.body_type == second.body_type == pymunk.Body.STATIC:
        return False
    return not any(
        not joint.collide_bodies and second in (joint.a, joint.b) for joint in first.constraints
    )


def _describe(pair: Pair, found: pymunk.ContactPointSet, sign: float) -> Touch:
    """`sign` is -1 if `found` was measured from the second collider to the first."""
    x = y = 0.0
    for each in found.points:
        x += each.point_a[0] + each.point_b[0]
        y += each.point_a[1] + each.point_b[1]
    point = (x / (2 * len(found.points)), y / (2 * len(found.points)))
    nx, ny = found.normal[0] * sign + 0.0, found.normal[1] * sign + 0.0
    if not (nx or ny):  # The shapes are concentric, so any way is as good.
        ny = 1.0
    ux, uy = pair.first.solid.body.velocity_at_world_point(point)
    vx, vy = pair.second.solid.body.velocity_at_world_point(point)
    speed = max(0.0, (ux - vx) * nx + (uy - vy) * ny)
    return Touch(*pair.key, Vec3(*point, 0.0), Vec3(nx, ny, 0.0), speed, 0.0)


class Touches:
    def __init__(
        self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture], ties: Any
    ) -> None:
        self._space = space
        self._fixtures = fixtures
        self._ties = ties
        self._pairs: dict[_Key, Pair] = {}
        self._began: dict[Pair, Touch] = {}
        self._ended: list[_Key] = []
        self._unsolved: list[tuple[Pair, pymunk.Arbiter]] = []
        self._doubted: dict[Pair, None] = {}  # with shapes that the engine is not watching
        self._to_survey: dict[Fixture, None] = {}
        space.on_collision(begin=self._begin, separate=self._separate)

    def _meet(self, a: pymunk.Shape, b: pymunk.Shape, watched: bool) -> tuple[Pair, float, bool]:
        """Note that two shapes touch. Gives their pair, -1 if swapped, and whether it is new."""
        first, second, sign = self._fixtures[a], self._fixtures[b], 1.0
        if first.id > second.id:
            first, second, a, b, sign = second, first, b, a, -1.0
        pair = self._pairs.get((first.id, second.id))
        is_new = pair is None
        if pair is None:
            pair = Pair(first, second)
            self._pairs[pair.key] = pair
            first.pairs[pair] = second.pairs[pair] = None
            self._tie(pair, 1)
        pair.shapes[a, b] = watched or pair.shapes.get((a, b), False)
        if not watched:
            self._doubted[pair] = None
        return pair, sign, is_new

    def _tie(self, pair: Pair, change: int) -> None:
        if pair.solid:
            self._ties[pair.first.solid.row] += change
            self._ties[pair.second.solid.row] += change

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = arbiter.shapes
        if a not in self._fixtures or b not in self._fixtures:
            return  # a shape that the game added to the space itself
        pair, sign, is_new = self._meet(a, b, True)
        if is_new:
            self._began[pair] = _describe(pair, arbiter.contact_point_set, sign)
        if pair.solid:
            bounce = max(pair.first.definition.restitution, pair.second.definition.restitution)
            if bounce:
                arbiter.restitution = bounce
            if pair in self._began:
                self._unsolved.append((pair, arbiter))

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = arbiter.shapes
        first, second = self._fixtures.get(a), self._fixtures.get(b)
        if first is None or second is None:
            return
        if first.id > second.id:
            first, second, a, b = second, first, b, a
        pair = self._pairs.get((first.id, second.id))
        if pair is not None and (a, b) in pair.shapes:
            pair.shapes[a, b] = False
            self._doubted[pair] = None

    def _end(self, pair: Pair) -> None:
        del self._pairs[pair.key], pair.first.pairs[pair], pair.second.pairs[pair]
        self._doubted.pop(pair, None)
        self._tie(pair, -1)
        self._ended.append(pair.key)

    def forget(self, fixture: Fixture) -> None:
        """End the touches of a collider that is being removed."""
        self._to_survey.pop(fixture, None)
        for pair in list(fixture.pairs):
            self._end(pair)

    def survey_later(self, fixture: Fixture) -> None:
        """Look for the touches of a collider that was put down, or to sleep, out of sight."""
        self._to_survey[fixture] = None

    @property
    def has_survey(self) -> bool:
        return bool(self._to_survey)

    def survey(self, anything_asleep: bool) -> Iterator[pymunk.Body]:
        """Find the touches that the engine would miss. Yields the sleepers that a wall has hit."""
        fixtures, self._to_survey = self._to_survey, {}
        for fixture in fixtures if anything_asleep else ():
            body = fixture.solid.body
            for shape in fixture.live_shapes if _resting(body) else ():
                for found in self._space.shape_query(shape):
                    other = self._fixtures.get(found.shape)
                    if other is None or not _resting(other.solid.body):
                        continue
                    if _may_meet(body, other.solid.body):
                        pair, sign, is_new = self._meet(shape, found.shape, False)
                        if is_new:
                            self._began[pair] = _describe(pair, found.contact_point_set, sign)
                        if pair.solid and not body.is_sleeping and other not in fixtures:
                            yield other.solid.body

    def after_substep(self) -> None:
        """Now the solver has dealt with the touches that began in it."""
        for pair, arbiter in self._unsolved:
            touch = self._began[pair]
            impulse = abs(arbiter.total_impulse.dot(touch.normal[:2]))
            self._began[pair] = Touch(*touch[:5], touch.impulse + impulse)
            if not impulse and arbiter.normal == (0, 0):
                self._unstick(pair)
        self._unsolved.clear()

    def _unstick(self, pair: Pair) -> None:
        """The engine finds no way to part concentric shapes, such as two spawned at one point."""
        for solid in (pair.second.solid, pair.first.solid):
            if solid.definition.type == "dynamic":
                solid.body.position += (0.0, self._space.collision_slop)
                return

    def report(self) -> tuple[list[Touch], list[_Key]]:
        """After a step: what began and what ended."""
        for pair in list(self._doubted):
            allowed = None
            for shapes, watched in list(pair.shapes.items()):
                if not watched:
                    if _overlap(*shapes) is not None:
                        allowed = _may_meet(pair.first.solid.body, pair.second.solid.body)
                        if allowed:
                            continue
                    del pair.shapes[shapes]
            if not pair.shapes:
                self._end(pair)
            elif not allowed:
                del self._doubted[pair]
        began, ended = list(self._began.values()), self._ended
        self._began, self._ended = {}, []
        return began, ended

    def current(self, key: _Key) -> Touch | None:
        pair = self._pairs.get(key)
        if pair is None:
            return None
        found = next(filter(None, (_overlap(*shapes) for shapes in pair.shapes)), None)
        if found is None:
            return None
        touch = _describe(pair, found, 1.0)
        impulses = []

        def note(arbiter: pymunk.Arbiter) -> None:
            if arbiter.shapes in pair.shapes or arbiter.shapes[::-1] in pair.shapes:
                impulses.append(abs(arbiter.total_impulse.dot(arbiter.normal)))

        if pair.solid:
            # The floor may touch thousands of things, so ask the side that touches fewer.
            sides = (pair.first.solid, pair.second.solid)
            min(sides, key=lambda solid: self._ties[solid.row]).body.each_arbiter(note)
        return touch._replace(impulse=sum(impulses, 0.0))
