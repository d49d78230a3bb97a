"""`Touches`, with short cuts for the plain shapes that most contacts are between.

The engine calls here with a bare address, and a touch is read from its structs. Two solid shapes
that part stay marked as watched, by `Gaps` in the engine's stead, until they meet again or the
gap is too wide. Whatever is not plain takes the long way, through pymunk's own objects.
"""

from typing import Any, NamedTuple

import pymunk

from jostle_physics.backends.chipmunk import structs
from jostle_physics.backends.chipmunk.gaps import Gaps, Shapes, sketch
from jostle_physics.backends.chipmunk.handlers import BareCallbacks
from jostle_physics.backends.chipmunk.overlaps import overlap
from jostle_physics.backends.chipmunk.records import Fixture, Pair
from jostle_physics.backends.chipmunk.structs import (
    CONTACT_SIZE,
    REMOVED,
    address,
    read_arbiter,
    read_body,
    read_contact,
    read_shapes,
)
from jostle_physics.backends.chipmunk.touches import Touches, may_meet
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, Floats, Touch

_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


class _Plain(NamedTuple):
    """A shape that has no seams, blocks from all sides, and has few corners."""

    id: ColliderId
    fixture: Fixture
    shape: pymunk.Shape
    sketch: bytes


class DirectTouches(Touches):
    def __init__(
        self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture], ties: Any, asleep: Floats
    ) -> None:
        super().__init__(space, fixtures, ties, asleep)
        self._memory = structs.memory()
        self._plain: dict[int, _Plain] = {}  # by address, from each one's first touch
        self._gaps = Gaps(asleep)
        self._fresh: list[tuple[Pair, int]] = []  # solid and not yet solved, with their arbiters

    def listen(self) -> None:
        super().listen()
        self._callbacks = BareCallbacks(self._space, self._begin_at, self._separate_at)

    def begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._begin_at(address(arbiter._arbiter))

    def separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._separate_at(address(arbiter._arbiter))

    def _wrapped(self, arbiter: int) -> pymunk.Arbiter:
        return pymunk.Arbiter(structs.engine().ffi.cast("cpArbiter *", arbiter), self._space)

    def _as_plain(self, shape: pymunk.Shape) -> _Plain | None:
        at, fixture = address(shape._shape), self._fixtures.get(shape)
        if fixture is None or fixture.seams or fixture.definition.one_way:
            return None
        if at not in self._plain and (drawn := sketch(shape, fixture.solid.row)):
            self._plain[at] = _Plain(fixture.id, fixture, shape, drawn)
        return self._plain.get(at)

    def _are_plain(self, a: int, b: int, arbiter: int) -> bool:
        if a in self._plain and b in self._plain:
            return True
        return all(map(self._as_plain, self._wrapped(arbiter).shapes))

    def _begin_at(self, arbiter: int) -> None:
        a, b, _ = read_shapes(self._memory, arbiter)
        if not self._are_plain(a, b, arbiter):
            super().begin(self._wrapped(arbiter), self._space, None)
            return
        plain = self._plain
        first_id, first, first_shape, _ = plain[a]
        second_id, second, second_shape, _ = plain[b]
        is_swapped = first_id > second_id
        if is_swapped:
            first, second, key = second, first, (second_id, first_id)
            shapes = (second_shape, first_shape)
        else:
            key, shapes = (first_id, second_id), (first_shape, second_shape)
        pair = self._pairs.get(key)
        if pair is None and second.solid.row not in first.solid.ignored:
            pair = self._add(first, second)
            pair.shapes[shapes] = True
            self._began[pair] = self._describe(key, arbiter, is_swapped)
            if pair.solid:
                self._fresh.append((pair, arbiter))
        elif pair is None or not self._gaps.watched.pop(shapes, None):
            super().begin(self._wrapped(arbiter), self._space, None)
        elif pair in self._began:
            self._fresh.append((pair, arbiter))

    def _describe(
        self, key: tuple[ColliderId, ColliderId], arbiter: int, is_swapped: bool
    ) -> Touch:
        """As `overlaps.describe` does."""
        memory = self._memory
        _, _, body_a, body_b, count, contacts, nx, ny, _ = read_arbiter(memory, arbiter)
        ax, ay, ux, uy, a_spin = read_body(memory, body_a)
        bx, by, vx, vy, b_spin = read_body(memory, body_b)
        x1, y1, x2, y2, _ = read_contact(memory, contacts)
        x, y = ((ax + x1) + (bx + x2)) / 2, ((ay + y1) + (by + y2)) / 2
        if count > 1:
            x1, y1, x2, y2, _ = read_contact(memory, contacts + CONTACT_SIZE)
            x, y = x / 2 + ((ax + x1) + (bx + x2)) / 4, y / 2 + ((ay + y1) + (by + y2)) / 4
        if not (nx or ny):
            ny = -1.0 if is_swapped else 1.0
        closing_x = (ux - (y - ay) * a_spin) - (vx - (y - by) * b_spin)
        closing_y = (uy + (x - ax) * a_spin) - (vy + (x - bx) * b_spin)
        speed = closing_x * nx + closing_y * ny
        way = (0.0 - nx, 0.0 - ny, 0.0) if is_swapped else (nx + 0.0, ny + 0.0, 0.0)
        point, normal = _new_tuple(Vec3, (x, y, 0.0)), _new_tuple(Vec3, way)
        return _new_tuple(Touch, (key[0], key[1], point, normal, speed if speed > 0 else 0.0, 0.0))

    def after_substep(self) -> None:
        memory, began = self._memory, self._began
        for pair, arbiter in self._fresh:
            _, _, _, _, count, contacts, nx, ny, state = read_arbiter(memory, arbiter)
            impulse = 0.0
            if count and state != REMOVED:
                impulse = read_contact(memory, contacts)[4]
                if count > 1:
                    impulse += read_contact(memory, contacts + CONTACT_SIZE)[4]
            if not (nx or ny):
                self._unstick(pair.first, pair.second)
            elif impulse:
                touch = began[pair]
                began[pair] = _new_tuple(Touch, (*touch[:5], touch[5] + impulse))
        self._fresh.clear()
        super().after_substep()

    def _separate_at(self, arbiter: int) -> None:
        a, b, state = read_shapes(self._memory, arbiter)
        plain = self._plain
        if a in plain and b in plain and state != REMOVED:
            one, other = plain[a], plain[b]
            first_id, first, first_shape, first_sketch = one if one[0] < other[0] else other
            second_id, second, second_shape, second_sketch = other if one[0] < other[0] else one
            pair, shapes = self._pairs.get((first_id, second_id)), (first_shape, second_shape)
            is_solid = pair is not None and pair.solid and pair.shapes.get(shapes)
            if is_solid and (not first.solid.links or may_meet(first.solid, second.solid)):
                self._gaps.watched[shapes] = first_sketch + second_sketch
                return
        super().separate(self._wrapped(arbiter), self._space, None)

    def _pair_of(self, shapes: Shapes) -> Pair:
        return self._pairs[self._fixtures[shapes[0]].id, self._fixtures[shapes[1]].id]

    def _unwatch(self, pair: Pair) -> None:
        """Take a pair's shapes from `Gaps`, for a closer look."""
        for shapes in pair.shapes:
            if self._gaps.watched.pop(shapes, None):
                pair.shapes[shapes] = False
                self._doubted[pair] = None

    def doubt(self, fixture: Fixture) -> None:
        super().doubt(fixture)
        for pair in fixture.pairs if self._gaps.watched else ():
            self._unwatch(pair)

    def forget(self, fixture: Fixture) -> None:
        if fixture.pairs:
            self.doubt(fixture)
        super().forget(fixture)
        for shape in fixture.shapes if self._plain else ():
            self._plain.pop(address(shape._shape), None)

    def _review(self, pair: Pair) -> None:
        super()._review(pair)
        if pair.solid and pair in self._doubted and not _has_sleeper(pair):
            for shapes, watched in pair.shapes.items():
                first, second = map(self._as_plain, shapes)
                if first and second and not watched and overlap(*shapes) is None:
                    self._gaps.watched[shapes] = first.sketch + second.sketch
                    pair.shapes[shapes] = True

    def report(self) -> tuple[list[Touch], list[tuple[ColliderId, ColliderId]]]:
        if watched := self._gaps.watched:
            parted, dozing = self._gaps.look(self._space.collision_slop)
            for shapes in parted:
                pair = self._pair_of(shapes)
                del watched[shapes]
                if len(pair.first.shapes) == len(pair.second.shapes) == 1:
                    self._end(pair)
                else:  # the engine overlooks an overlap at a line's inner corner
                    pair.shapes[shapes], self._doubted[pair] = False, None
            for shapes in dozing:
                self._unwatch(self._pair_of(shapes))
        return super().report()


def _has_sleeper(pair: Pair) -> bool:
    return pair.first.solid.body.is_sleeping or pair.second.solid.body.is_sleeping
