"""Reading and writing many engine bodies at once.

pymunk's own bulk setter misplaces bodies while any is asleep, and a call for each body costs more
than the step. So the bodies' C structs are read and written in place, by numpy. Their layout is
private: it is checked once on a trial body, and if it is not as expected, pymunk's public
properties do the same work.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray

from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.world import BodyDef, Floats, Rows

# The columns of a block: velocity, force, angle, spin and torque; a wide one adds the origin.
VX, VY, FX, FY, ANGLE, SPIN, TORQUE = range(7)
X, Y = 11, 12
NARROW, WIDE = 7, 13

# Where a block, the sleeping group's root and the time spent idle are, in 8-byte words.
_BLOCK_AT, _ROOT_AT, _IDLE_AT = 10, 31, 33


class Access(ABC):
    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        self._solids = solids

    @abstractmethod
    def add(self, solid: Solid) -> None:
        """Get ready for a new body."""

    @abstractmethod
    def load(self, rows: Rows, width: int) -> Floats:
        """A block for each body."""

    @abstractmethod
    def store(self, rows: Rows, blocks: Floats, restless: Rows | None = None) -> None:
        """Write all but the angle of narrow blocks to bodies that are awake, and keep them so.

        If `restless` names some, the others need not be kept awake.
        """

    @abstractmethod
    def asleep(self, rows: Rows) -> NDArray[np.bool_]: ...

    @abstractmethod
    def add_drag(self, rows: Rows, drag: Floats) -> None:
        """Add an x force, a y force and a torque for one step, without keeping a body awake."""

    @abstractmethod
    def end_drag(self, rows: Rows) -> None:
        """Take back the drag that sleeping bodies did not use."""


class PublicAccess(Access):
    """Body by body, through pymunk's documented properties."""

    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        super().__init__(solids, capacity)
        self._drag: dict[pymunk.Body, list[float]] = {}

    def _bodies(self, rows: Rows) -> list[pymunk.Body]:
        return [self._solids[row].body for row in rows.tolist()]

    def add(self, solid: Solid) -> None:
        """The body is all that it needs."""

    def load(self, rows: Rows, width: int) -> Floats:
        blocks = np.zeros((len(rows), width))
        for block, body in zip(blocks, self._bodies(rows), strict=True):
            turning = (body.angle, body.angular_velocity, body.torque)
            block[:NARROW] = (*body.velocity, *body.force, *turning)
            if width == WIDE:
                block[X:] = body.position
        return blocks

    def store(self, rows: Rows, blocks: Floats, restless: Rows | None = None) -> None:
        for body, block in zip(self._bodies(rows), blocks.tolist(), strict=True):
            body.velocity, body.force = (block[VX], block[VY]), (block[FX], block[FY])
            body.angular_velocity, body.torque = block[SPIN], block[TORQUE]

    def asleep(self, rows: Rows) -> NDArray[np.bool_]:
        return np.array([body.is_sleeping for body in self._bodies(rows)], bool)

    def add_drag(self, rows: Rows, drag: Floats) -> None:
        self._drag = dict(zip(self._bodies(rows), drag.tolist(), strict=True))
        for body in self._drag:
            body.velocity_func = self._integrate

    def end_drag(self, rows: Rows) -> None:
        self._drag = {}

    def _integrate(self, body: pymunk.Body, gravity: pymunk.Vec2d, _: float, dt: float) -> None:
        # Every setter would wake the body. This call does not, but its one factor scales speed
        # and spin alike, so the acceleration gives the speed back.
        x, y, torque = self._drag.get(body, (0.0, 0.0, 0.0))
        spin = body.angular_velocity
        keep = 1.0 + torque / body.moment * dt / spin if spin else 1.0
        pull = gravity + pymunk.Vec2d(x, y) * (1 / body.mass) + body.velocity * ((1 - keep) / dt)
        pymunk.Body.update_velocity(body, pull, keep, dt)


class _Memory:
    """A run of words at one place in each of many structs, found by address.

    The view spans all memory, so it must never be printed or read whole.
    """

    def __init__(self, first_word: int, width: int, kind: type[np.generic] = np.float64) -> None:
        self._width, self._kind = width, kind
        self._record = np.dtype(f"V{8 * width}") if width > 1 else np.dtype(kind)
        layout = {
            "version": 3,
            "data": (8 * first_word, False),
            "shape": (2**53,),
            "strides": (8,),
            "typestr": self._record.str,
        }
        self.__view = np.asarray(SimpleNamespace(__array_interface__=layout))

    def get(self, words: Rows) -> NDArray[Any]:
        found: NDArray[Any] = self.__view[words]
        return found.view(self._kind).reshape(-1, self._width) if self._width > 1 else found

    def set(self, words: Rows, values: Floats) -> None:
        self.__view[words] = values.view(self._record).reshape(-1)

    def zero(self, words: Rows) -> None:
        self.__view[words] = 0


class DirectAccess(Access):
    """All bodies at once, in the engine's own memory."""

    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        super().__init__(solids, capacity)
        from pymunk._chipmunk import ffi

        self._cast = ffi.cast
        self._words = np.zeros(capacity, np.intp)  # each body's address, over 8
        self._blocks = {width: _Memory(_BLOCK_AT, width) for width in (NARROW, WIDE)}
        self._root = _Memory(_ROOT_AT, 1, np.int64)
        self._idle = _Memory(_IDLE_AT, 1)

    def add(self, solid: Solid) -> None:
        self._words[solid.row] = int(self._cast("uintptr_t", solid.body._body)) >> 3

    def load(self, rows: Rows, width: int) -> Floats:
        return self._blocks[width].get(self._words[rows])

    def store(self, rows: Rows, blocks: Floats, restless: Rows | None = None) -> None:
        words = self._words[rows]
        self._blocks[NARROW].set(words, blocks)
        self._idle.zero(words if restless is None else self._words[restless])

    def asleep(self, rows: Rows) -> NDArray[np.bool_]:
        return self._root.get(self._words[rows]).astype(bool)

    def add_drag(self, rows: Rows, drag: Floats) -> None:
        blocks = self.load(rows, NARROW)
        for place, column in enumerate((FX, FY, TORQUE)):
            blocks[:, column] += drag[:, place]
        self._blocks[NARROW].set(self._words[rows], blocks)

    def end_drag(self, rows: Rows) -> None:
        rows = rows[self.asleep(rows)]
        if len(rows):
            blocks = self.load(rows, NARROW)
            blocks[:, (FX, FY, TORQUE)] = 0.0
            self._blocks[NARROW].set(self._words[rows], blocks)

    def matches(self, space: pymunk.Space) -> bool:
        """Whether the trial body in row 0 reads and writes as pymunk says. Reads come first."""
        body, rows = self._solids[0].body, np.zeros(1, np.intp)
        public = PublicAccess(self._solids, 1)
        self.add(self._solids[0])
        space.step(0.125)
        if self._idle.get(self._words[rows])[0] != 0.125 or self.asleep(rows)[0]:
            return False
        body.center_of_gravity, body.angle, body.position = (0.5, 0.25), 1.0, (2.0, 3.0)
        public.store(rows, np.arange(4.0, 4.0 + NARROW).reshape(1, -1))
        body.sleep()
        compared = [*range(NARROW), X, Y]
        same = self.load(rows, WIDE)[0, compared] == public.load(rows, WIDE)[0, compared]
        if not (same.all() and self.asleep(rows)[0]):
            return False
        body.activate()
        blocks = self.load(rows, NARROW) * 2
        self.store(rows, blocks)
        return bool((public.load(rows, NARROW) == blocks).all())


@cache
def best_access() -> type[Access]:
    """The quickest way that works with the installed pymunk."""
    space, body = pymunk.Space(), pymunk.Body(2.0, 3.0)
    space.sleep_time_threshold = 1.0
    space.add(body)
    try:
        works = DirectAccess({0: Solid(0, BodyDef(), body)}, 1).matches(space)
    except (ImportError, AttributeError, TypeError, ValueError, OverflowError, IndexError):
        works = False
    return DirectAccess if works else PublicAccess
