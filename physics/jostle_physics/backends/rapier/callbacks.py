"""What the engine calls in mid-step.

Nothing here refers to the engine's world, which would then never be freed.
"""

from typing import NamedTuple

import rapier3d as rapier

from jostle_physics.backends.rapier.meetings import Motion, motion_of
from jostle_physics.backends.rapier.one_way import OneWays


class Change(NamedTuple):
    first: rapier.ColliderHandle
    second: rapier.ColliderHandle
    motions: tuple[Motion, Motion] | None  # before the solver, if they met; None if they parted


def _motion(bodies: rapier.RigidBodySet, collider: rapier.Collider) -> Motion:
    assert collider.parent is not None
    return motion_of(bodies[collider.parent], collider.position)


class Callbacks:
    def __init__(self, one_ways: OneWays) -> None:
        self.changes: list[Change] = []
        self.ignored: dict[int, set[int]] = {}  # by row, both ways round
        self.rows: dict[rapier.ColliderHandle, int] = {}
        self._one_ways = one_ways
        self.modify_solver_contacts = one_ways.judge

    def handle_collision_event(
        self,
        bodies: rapier.RigidBodySet,
        colliders: rapier.ColliderSet,
        event: rapier.CollisionEvent,
        contact_pair: rapier.ContactPair | None,
    ) -> None:
        first, second, motions = event.collider1, event.collider2, None
        if first not in self.rows or second not in self.rows:
            return  # removed, or added by the game itself
        if event.started:
            motions = _motion(bodies, colliders[first]), _motion(bodies, colliders[second])
        self.changes.append(Change(first, second, motions))

    def filter_intersection_pair(self, context: rapier.PairFilterContext) -> bool:
        first, second = self.rows.get(context.collider1), self.rows.get(context.collider2)
        return first is None or second not in self.ignored.get(first, ())

    def filter_contact_pair(self, context: rapier.PairFilterContext) -> rapier.SolverFlags | None:
        if self.filter_intersection_pair(context) and not self._one_ways.lets_rush(context):
            return rapier.SolverFlags.default_()
        return None
