"""Shares a space's one wildcard handler with the game that owns the space.

pymunk has no public way to read a handler, so this looks at `Space._handlers`.
"""

from collections.abc import Callable
from typing import Any

import pymunk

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

    def reclaim(self) -> None:
        """The game may have set or cleared its callback, which put ours out."""
        current = getattr(self._handler, self._phase)
        if current is not self:
            self._theirs = current
            setattr(self._handler, self._phase, self)

    def leave(self) -> None:
        if getattr(self._handler, self._phase) is self:
            setattr(self._handler, self._phase, self._theirs)
