"""`Touches` for a world of many colliders, where lone ones have their touches kept in a ledger.

Even a few Python objects for each touch cost a stirred heap more than its step. So ledger.lua,
compiled by a LuaJIT of its own that no script can reach, takes the engine's callbacks, and passes
on only those that are not between two members. A collider is admitted as it begins a touch, and is
released for anything out of the ordinary, whereupon its touches become `Pair`s. No `Pair` is
between two members.
"""

from typing import Any, Final

import numpy as np
import pymunk

from jostle_physics import ledger
from jostle_physics.backends.chipmunk import private_lua, structs
from jostle_physics.backends.chipmunk.direct_touches import DirectTouches
from jostle_physics.backends.chipmunk.records import Fixture
from jostle_physics.backends.chipmunk.structs import OUTLINE_AT, address, outline_words, read_shapes
from jostle_physics.backends.chipmunk.touches import Touches
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, Floats, Touch

LEAST_SHAPES = 64  # with fewer, rows cost more than the records that they save
MANY_TOUCHES = 64  # from which even short-lived colliders are admitted
# How many numbers ledger.lua takes for a new member, and gives for each pair of a released one.
_MEMBER_WIDTH: Final = 9
_PAIR_WIDTH: Final = 10


class LedgerTouches(DirectTouches, ledger.Ledger):
    def __init__(
        self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture], ties: Any, asleep: Floats
    ) -> None:
        super().__init__(space, fixtures, ties, asleep)
        self.ledger = self
        self._may_open = self._is_open = False
        self._members: dict[int, Fixture] = {}  # by id
        self._post = np.zeros(1 + 2 * _MEMBER_WIDTH)  # a count, and that many new members
        self._listed = 0  # how many pairs it held after the last step
        # A bullet that goes with its first touch is not worth admitting. So if half of a step's
        # newcomers are released at once, the next ones wait until many things touch.
        self._newcomers: list[int] = []
        self._is_wary = False

    def listen(self) -> None:
        super().listen()
        self._may_open = True

    def before_step(self) -> None:
        if newcomers := self._newcomers:
            self._is_wary = 2 * sum(each in self._members for each in newcomers) <= len(newcomers)
            newcomers.clear()
        if self._may_open and len(self._fixtures) >= LEAST_SHAPES:
            self._may_open = False
            if self.keeper and private_lua.luajit():
                self._open()

    def _open(self) -> None:
        shared = (self._post, np.asarray(self._ties), self._asleep)
        begin, separate, *functions = private_lua.run(
            "ledger.lua",
            *self._callbacks.addresses,
            *(each.ctypes.data for each in shared),
            self._asleep.strides[0] // 8,
        )
        self._take_impulses, self._report, self._partners, self._release = functions
        self._is_open = self._callbacks.divert(begin, separate)

    def _numbers(self, at: int, count: int) -> Floats:
        """What the last call into Lua gave, which the next one overwrites."""
        return np.frombuffer(self._memory[at : at + 8 * count])

    def _begin_at(self, arbiter: int) -> None:
        if not (self._is_open and self._admit_both(arbiter)):
            super()._begin_at(arbiter)

    def _admit_both(self, arbiter: int) -> bool:
        """Lua is waiting for this, so it must not be called from here."""
        if self._is_wary and self.count < MANY_TOUCHES:
            return False
        a, b, _ = read_shapes(self._memory, arbiter)
        if not self._are_plain(a, b, arbiter):
            return False
        first, second = self._plain[a].fixture, self._plain[b].fixture
        if not (_is_lone(first) and _is_lone(second)):
            return False
        if (first.id, second.id) in self._pairs or (second.id, first.id) in self._pairs:
            return False
        return self._admit(first, a) and self._admit(second, b)

    def _admit(self, fixture: Fixture, at: int) -> bool:
        members, solid = self._members, fixture.solid
        if fixture.id in members:
            return True
        if any(pair.first.id in members or pair.second.id in members for pair in fixture.pairs):
            return False
        node = self.keeper.admit(fixture.id) if self.keeper else None
        words = outline_words(fixture.shapes[0])
        if node is None or words is None:
            return False
        members[fixture.id] = fixture
        self._newcomers.append(fixture.id)
        radius, corners = words
        stride = corners[1] - corners[0] if len(corners) > 1 else 1
        start = 1 + int(self._post[0]) * _MEMBER_WIDTH
        self._post[0] += 1
        self._post[start : start + _MEMBER_WIDTH] = (
            *(at, fixture.id, node, solid.row, solid.definition.type == "static"),
            *(8 * (OUTLINE_AT + radius), 8 * (OUTLINE_AT + corners[0])),
            *(corners[-1] - corners[0], stride),
        )
        return True

    def release(self, collider: ColliderId) -> None:
        members = self._members
        if collider not in members:
            return
        assert self.keeper is not None
        rows = self._numbers(*self._release(address(members[collider].shapes[0]._shape)))
        told = []
        pairs = sorted(rows.reshape(-1, _PAIR_WIDTH).tolist())
        for low, high, x, y, nx, ny, *strength, age, is_parted in pairs:
            first, second = members[int(low)], members[int(high)]
            pair = self._add(first, second)
            pair.shapes[first.shapes[0], second.shapes[0]] = not is_parted
            if is_parted:
                self._doubted[pair] = None
            touch = Touch(*pair.key, Vec3(x, y, 0.0), Vec3(nx, ny, 0.0), *strength)
            if age:
                told.append((touch, age == 1))
            else:  # the game's own handler has done this in mid-step
                self._began[pair] = touch
        self._listed -= len(told)
        del members[collider]
        self.keeper.take_back(collider, told)

    def doubt(self, fixture: Fixture) -> None:
        self.release(fixture.id)
        super().doubt(fixture)

    def forget(self, fixture: Fixture) -> None:
        self.release(fixture.id)
        super().forget(fixture)

    def _partners_of(self, fixture: Fixture) -> list[Fixture]:
        partners = super()._partners_of(fixture)
        if fixture.id in self._members:
            listed = self._numbers(*self._partners(fixture.id))
            partners += [self._members[int(collider)] for collider in listed.tolist()]
        return partners

    @property
    def count(self) -> int:
        return len(self._pairs) + self._listed

    def after_substep(self) -> None:
        super().after_substep()
        if self._members:
            at, count = self._take_impulses()
            for ids in self._numbers(at, count).reshape(-1, 2).tolist() if count else ():
                self._unstick(*(self._members[int(collider)] for collider in ids))

    def report(self) -> tuple[list[Touch], list[tuple[ColliderId, ColliderId]]]:
        self.rows = None
        if self._members:
            self._listed, at, count = self._report(self._space.collision_slop)
            if count:
                self.rows = self._numbers(at, count).reshape(-1, ledger.WIDTH).copy()
        return super().report()


def _is_lone(fixture: Fixture) -> bool:
    solid = fixture.solid
    is_alone = len(solid.colliders) == len(fixture.shapes) == 1
    return is_alone and not (fixture.definition.trigger or solid.ignored)


def best_touches() -> type[Touches]:
    """The quickest way that works with the installed pymunk."""
    return LedgerTouches if structs.are_readable() else Touches
