"""A space's one wildcard handler: sharing it with the game that owns the space, or rewiring it.

pymunk has no public way to read a handler, so this looks at `Space._handlers`.
"""

import weakref
from collections.abc import Callable
from typing import Any

import pymunk

from jostle_physics.backends.chipmunk.callbacks import copied_as
from jostle_physics.backends.chipmunk.structs import address, engine
from jostle_physics.errors import BadValueError

Callback = Callable[[pymunk.Arbiter, pymunk.Space, Any], None]


class Wildcard:
    """One phase of the wildcard handler: the game's callback if it has one, and then ours."""

    def __init__(self, space: pymunk.Space, phase: str, ours: Callback) -> None:
        space.on_collision()
        self._handler, self._phase, self._ours = space._handlers[None, None], phase, ours
        self._theirs: Callback | None = None
        self._handler.data.setdefault(phase, None)
        self.reclaim()

    @staticmethod
    def require_free(space: pymunk.Space) -> None:
        handler = space._handlers.get((None, None))
        if handler is not None and isinstance(handler.begin, Wildcard):
            raise BadValueError("space belongs to another host; close that one first")

    def __call__(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        try:
            if self._theirs is not None:
                self._theirs(arbiter, space, data)
        finally:
            self._ours(arbiter, space, data)

    def __reduce__(self) -> tuple[Any, ...]:
        return copied_as(self._theirs)

    def reclaim(self) -> None:
        """The game may have set or cleared its callback, which put ours out."""
        current = getattr(self._handler, self._phase)
        if current is not self:
            self._theirs = current
            setattr(self._handler, self._phase, self)

    def leave(self) -> None:
        if getattr(self._handler, self._phase) is self:
            setattr(self._handler, self._phase, self._theirs)


class BareCallbacks:
    """Has the engine call two functions with an arbiter's address, and no wrapper made for it.

    The space keeps this alive. A callback that is set through pymunk takes its phase back.
    """

    def __init__(
        self, space: pymunk.Space, begin: Callable[[int], None], separate: Callable[[int], None]
    ) -> None:
        ffi, handler = engine().ffi, space._handlers[None, None]
        # The engine passes two more arguments, which C lets a function ignore.
        self._kept = [ffi.callback("void(uintptr_t)", each) for each in (begin, separate)]
        self.addresses = [address(each) for each in self._kept]
        self._handler = handler._handler
        handler.data[BareCallbacks] = self
        _point_at(handler._handler, *self._kept)
        # A dying space reports partings. The collector runs this first, before it frees anything.
        nothing = ffi.addressof(engine().lib, "DoNothing")
        weakref.finalize(self, _point_at, handler._handler, nothing, nothing)

    def __reduce__(self) -> tuple[Any, ...]:
        return copied_as(None)

    def divert(self, begin: int, separate: int) -> bool:
        """Have the engine call C functions that live as long as this, if it still calls ours."""
        current = [address(self._handler.beginFunc), address(self._handler.separateFunc)]
        if current == self.addresses:
            _point_at(self._handler, begin, separate)
        return current == self.addresses


def _point_at(handler: Any, begin: object, separate: object) -> None:
    handler.beginFunc = engine().ffi.cast("cpCollisionBeginFunc", begin)
    handler.separateFunc = engine().ffi.cast("cpCollisionSeparateFunc", separate)
