"""Reading and writing many engine bodies at once.

pymunk's own bulk setter misplaces bodies while any is asleep, and a call for each body costs more
than the step. So the bodies' C structs are read and written in place, by numpy. Their layout is
private: it is checked once on a trial body, and if it is not as expected, pymunk's public
properties do the same work.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any, Final, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray

from jostle_physics.backends.chipmunk.callbacks import Uncopied
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.rows import pairs
from jostle_physics.world import BodyDef, Floats, Rows


class Field(NamedTuple):
    """A number of a body's, or a vector as x + iy: numpy is far slower with wider records."""

    name: str  # pymunk's
    word: int  # where it is in the struct, in 8-byte words
    kind: type[np.generic]


VELOCITY: Final = Field("velocity", 10, np.complex128)
FORCE: Final = Field("force", 12, np.complex128)
ANGLE: Final = Field("angle", 14, np.float64)
SPIN: Final = Field("angular_velocity", 15, np.float64)
TORQUE: Final = Field("torque", 16, np.float64)
ORIGIN: Final = Field("position", 21, np.complex128)
# Where the sleeping group's root and the time spent idle are.
_ROOT_AT, _IDLE_AT = 31, 33


class Bodies(ABC):
    """Some of the engine's bodies. It must not outlive any of them."""

    @abstractmethod
    def read(self, field: Field) -> NDArray[Any]: ...

    @abstractmethod
    def write(self, field: Field, values: NDArray[Any]) -> None:
        """Give a velocity, a force, a spin or a torque to bodies that are awake."""

    @abstractmethod
    def keep_awake(self) -> None:
        """After a write: start their time at rest afresh."""

    @abstractmethod
    def asleep(self) -> NDArray[np.bool_]: ...


class Access(ABC):
    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        self._solids = solids

    @abstractmethod
    def add(self, solid: Solid) -> None:
        """Get ready for a new body."""

    @abstractmethod
    def bodies(self, rows: Rows) -> Bodies: ...

    @abstractmethod
    def add_drag(self, rows: Rows, drag: Floats) -> None:
        """Add an x force, a y force and a torque for one step, without keeping a body awake."""

    @abstractmethod
    def end_drag(self, rows: Rows) -> None:
        """Take back the drag that sleeping bodies did not use."""


class _PublicBodies(Bodies):
    def __init__(self, natives: list[pymunk.Body]) -> None:
        self.natives = natives

    def read(self, field: Field) -> NDArray[Any]:
        values = [getattr(body, field.name) for body in self.natives]
        return np.array(values, float).reshape(-1).view(field.kind)

    def write(self, field: Field, values: NDArray[Any]) -> None:
        for body, value in zip(self.natives, values.tolist(), strict=True):
            setattr(body, field.name, (value.real, value.imag) if type(value) is complex else value)

    def keep_awake(self) -> None:
        """Every setter has done so."""

    def asleep(self) -> NDArray[np.bool_]:
        return np.array([body.is_sleeping for body in self.natives], bool)


class PublicAccess(Access):
    """Body by body, through pymunk's documented properties."""

    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        super().__init__(solids, capacity)
        self._drag: dict[pymunk.Body, list[float]] = {}

    def add(self, solid: Solid) -> None:
        """The body is all that it needs."""

    def bodies(self, rows: Rows) -> _PublicBodies:
        return _PublicBodies([self._solids[row].body for row in rows.tolist()])

    def add_drag(self, rows: Rows, drag: Floats) -> None:
        self._drag = dict(zip(self.bodies(rows).natives, drag.tolist(), strict=True))
        for body in self._drag:
            body.velocity_func = Uncopied(self._integrate)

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


class Memory:
    """The value at one place in each of many structs, found by their addresses over 8.

    The view spans all memory, so it must never be printed or read whole.
    """

    def __init__(self, word: int, kind: type[np.generic]) -> None:
        layout = {
            "version": 3,
            "data": (8 * word, False),
            "shape": (2**53,),
            "strides": (8,),
            "typestr": np.dtype(kind).str,
        }
        self.__view = np.asarray(SimpleNamespace(__array_interface__=layout))

    def get(self, words: Rows) -> NDArray[Any]:
        found: NDArray[Any] = self.__view[words]
        return found

    def set(self, words: Rows, values: NDArray[Any] | float) -> None:
        self.__view[words] = values


_memory_at: Final[Callable[..., Memory]] = cache(Memory)


class _DirectBodies(Bodies):
    def __init__(self, words: Rows) -> None:
        self._words = words

    def read(self, field: Field) -> NDArray[Any]:
        return _memory_at(field.word, field.kind).get(self._words)

    def write(self, field: Field, values: NDArray[Any] | float) -> None:
        _memory_at(field.word, field.kind).set(self._words, values)

    def idle_times(self) -> Floats:
        return _memory_at(_IDLE_AT, np.float64).get(self._words)

    def keep_awake(self) -> None:
        _memory_at(_IDLE_AT, np.float64).set(self._words, 0.0)

    def asleep(self) -> NDArray[np.bool_]:
        return _memory_at(_ROOT_AT, np.int64).get(self._words).astype(bool)


class DirectAccess(Access):
    """All bodies at once, in the engine's own memory."""

    def __init__(self, solids: Mapping[int, Solid], capacity: int) -> None:
        super().__init__(solids, capacity)
        from pymunk._chipmunk import ffi

        self._cast = ffi.cast
        self.words = np.zeros(capacity, np.intp)  # each body's address, over 8
        self._word_cells = self.words.data  # quicker for one

    def add(self, solid: Solid) -> None:
        solid.address = solid.address or int(self._cast("uintptr_t", solid.body._body))
        self._word_cells[solid.row] = solid.address >> 3

    def bodies(self, rows: Rows) -> _DirectBodies:
        return _DirectBodies(self.words[rows])

    def add_drag(self, rows: Rows, drag: Floats) -> None:
        bodies = self.bodies(rows)
        bodies.write(FORCE, bodies.read(FORCE) + pairs(drag, 0))
        bodies.write(TORQUE, bodies.read(TORQUE) + drag[:, 2])

    def end_drag(self, rows: Rows) -> None:
        rows = rows[self.bodies(rows).asleep()]
        if len(rows):
            for field in (FORCE, TORQUE):
                self.bodies(rows).write(field, 0.0)

    def matches(self, space: pymunk.Space) -> bool:
        """Whether the trial body in row 0 reads and writes as pymunk says. Reads come first."""
        body, rows = self._solids[0].body, np.zeros(1, np.intp)
        self.add(self._solids[0])
        direct, public = self.bodies(rows), _PublicBodies([body])
        space.step(0.125)
        if direct.idle_times()[0] != 0.125 or direct.asleep()[0]:
            return False
        body.center_of_gravity, body.angle, body.position = (0.5, 0.25), 1.0, (2.0, 3.0)
        body.velocity, body.force, body.angular_velocity, body.torque = (4, 5), (6, 7), 8, 9
        body.sleep()
        written = (VELOCITY, FORCE, SPIN, TORQUE)
        fields = (*written, ANGLE, ORIGIN)
        if not direct.asleep()[0] or any(direct.read(each) != public.read(each) for each in fields):
            return False
        body.activate()
        doubled = {field: public.read(field) * 2 for field in written}
        for field, values in doubled.items():
            direct.write(field, values)
        return all(public.read(field) == values for field, values in doubled.items())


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
