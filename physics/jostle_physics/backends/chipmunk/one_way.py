"""Colliders that block from one side only."""

from typing import Final

import pymunk

from jostle_physics.backends.chipmunk.records import Fixture, Solid
from jostle_physics.backends.tolerances import LEAST_FACING

# In slops: something that was this little way in already still counts as outside.
_GRACE: Final = 10


def faces(fixture: Fixture, normal: pymunk.Vec2d) -> bool:
    """Whether a collider may push along this world normal."""
    way = fixture.definition.one_way
    return way is None or normal.rotated(-fixture.solid.body.angle).dot(way[:2]) > LEAST_FACING


class OneWays:
    def __init__(self, space: pymunk.Space, fixtures: dict[pymunk.Shape, Fixture]) -> None:
        self._space, self._fixtures = space, fixtures
        # The overlapping shapes of each body that is on its way through a collider.
        self._passing: dict[tuple[Fixture, Solid], set[frozenset[pymunk.Shape]]] = {}

    def is_passing(self, first: Fixture, second: Fixture) -> bool:
        return (first, second.solid) in self._passing or (second, first.solid) in self._passing

    def refuses(self, first: Fixture, second: Fixture, found: pymunk.ContactPointSet) -> bool:
        """Whether two solid colliders that have just met came together from a side that is open."""
        normal, deepest = found.normal, min(found.points, key=lambda point: point.distance)
        if not (faces(first, normal) and faces(second, -normal)):
            return True
        own, other = (
            each.solid.body.velocity_at_world_point(deepest.point_a) for each in (first, second)
        )
        travel = max(0.0, normal.dot(own - other)) * self._space.current_time_step
        return -deepest.distance > travel + _GRACE * self._space.collision_slop

    def _keys(self, shapes: tuple[pymunk.Shape, pymunk.Shape]) -> list[tuple[Fixture, Solid]]:
        first, second = self._fixtures[shapes[0]], self._fixtures[shapes[1]]
        sides = ((first, second.solid), (second, first.solid))
        return [side for side in sides if side[0].definition.one_way is not None]

    def begin_passing(self, shapes: tuple[pymunk.Shape, pymunk.Shape]) -> None:
        for key in self._keys(shapes):
            self._passing.setdefault(key, set()).add(frozenset(shapes))

    def end_passing(self, shapes: tuple[pymunk.Shape, pymunk.Shape]) -> None:
        for key in self._keys(shapes) if self._passing else ():
            if key in self._passing:
                self._passing[key].discard(frozenset(shapes))
                if not self._passing[key]:
                    del self._passing[key]
