"""Notes the rays that scripts cast, for the debug view."""

from collections import deque
from collections.abc import Sequence
from typing import Final, NamedTuple

from jostle.host import Host
from jostle_physics.queries import Hit, Queries
from jostle_physics.vectors import Vec3

_MOST_RAYS: Final = 2000
_LONGEST: Final = 1e6


class Ray(NamedTuple):
    tick: int
    start: Vec3
    end: Vec3
    hits: list[Hit]


class RayLog:
    """While it is on, it listens to the world's queries."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._rays: deque[Ray] = deque(maxlen=_MOST_RAYS)
        self._queries: Queries | None = None

    def switch(self, on: bool) -> None:
        """Call it every frame, as a new scene or a rewind brings new queries."""
        queries = self._host._game.physics.queries if on else None
        if queries is self._queries:
            return
        self._rays.clear()
        if self._queries is not None:
            self._queries.listen(None)
        if queries is not None:
            queries.listen(self._note)
        self._queries = queries

    def recent(self) -> list[Ray]:
        return [ray for ray in self._rays if ray.tick >= self._host.tick - 1]

    def _note(self, start: Vec3, way: Vec3, length: float, hits: Sequence[Hit]) -> None:
        end = start + way.normalized() * min(length, _LONGEST)
        self._rays.append(Ray(self._host.tick, start, end, list(hits)))
