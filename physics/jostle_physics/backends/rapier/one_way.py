"""Colliders that block from one side only."""

from typing import Final, TypeAlias

import rapier3d as rapier

from jostle_physics.backends.rapier.records import ColliderRecord, Engine
from jostle_physics.backends.tolerances import LEAST_FACING
from jostle_physics.vectors import Vec3

# Metres: something that was this little way in already still counts as outside.
_GRACE: Final = 0.05

_Handles: TypeAlias = tuple[rapier.ColliderHandle, rapier.ColliderHandle]
_Passage: TypeAlias = tuple[rapier.ColliderHandle, rapier.RigidBodyHandle | None]


def faces(side: Vec3 | None, body: rapier.RigidBody, normal: rapier.Vec3) -> bool:
    """Whether a collider that blocks from this side of its body may push along a world normal."""
    return side is None or body.position.transform_vector(side).dot(normal) > LEAST_FACING


class OneWays:
    """The engine may ask from any thread and in any order, so answers go by the last substep."""

    def __init__(self, units_per_metre: float) -> None:
        self._grace = _GRACE * units_per_metre
        self._sides: dict[rapier.ColliderHandle, Vec3] = {}  # in the body's frame
        self._dt = 0.0
        self._held: set[_Handles] = set()
        self._passing: dict[_Handles, list[_Passage]] = {}
        self._passages: set[_Passage] = set()  # one-way colliders, with who is passing
        self._seen: set[_Handles] = set()
        self._now_held: set[_Handles] = set()
        self._now_passing: dict[_Handles, list[_Passage]] = {}

    def add(self, record: ColliderRecord) -> None:
        if record.definition.one_way is not None and not record.definition.trigger:
            self._sides[record.handle] = record.definition.one_way

    def remove(self, record: ColliderRecord) -> None:
        self._sides.pop(record.handle, None)

    def __contains__(self, record: ColliderRecord) -> bool:
        return record.handle in self._sides

    def before_substep(self, dt: float) -> None:
        self._dt = dt

    def lets_rush(self, context: rapier.PairFilterContext) -> bool:
        """Whether one goes fast along the other's open way; the engine's sweep would stop it."""
        pair = (context.collider1, context.collider2)
        first, second = context.rigid_body1, context.rigid_body2
        if first is None or second is None or pair in self._held or pair[::-1] in self._held:
            return False
        bodies = (context.bodies[first], context.bodies[second])
        for own in (0, 1):
            if (side := self._sides.get(pair[own])) is not None:
                move = (bodies[1 - own].linvel - bodies[own].linvel) * self._dt
                if bodies[own].position.transform_vector(side).dot(move) > self._grace:
                    return True
        return False

    def judge(self, context: rapier.ContactModificationContext) -> None:
        """Drop the contacts of a pair that came together from a side that is open."""
        contacts = context.solver_contacts
        pair = (context.collider1, context.collider2)
        owners = (context.rigid_body1, context.rigid_body2)
        if not contacts or owners[0] is None or owners[1] is None:
            return
        self._seen.add(pair)
        bodies = (context.bodies[owners[0]], context.bodies[owners[1]])
        normal, deepest = context.normal, min(contacts, key=lambda contact: contact.dist)
        passages: list[_Passage] = []
        blocks = True
        for own, way in ((0, normal), (1, -normal)):
            if (side := self._sides.get(pair[own])) is not None:
                passages.append((pair[own], owners[1 - own]))
                blocks = blocks and faces(side, bodies[own], way)
        if pair in self._held:
            blocks = True
        elif blocks and deepest.dist < 0:
            first, second = (body.velocity_at_point(deepest.point) for body in bodies)
            travel = max(0.0, normal.dot(first - second)) * self._dt
            blocks = -deepest.dist <= travel + self._grace and self._passages.isdisjoint(passages)
        if blocks:
            self._now_held.add(pair)
            return
        context.clear_solver_contacts()
        if deepest.dist < 0:
            self._now_passing[pair] = passages

    def after_substep(self, engine: Engine) -> None:
        if not (self._seen or self._held or self._passing):
            return

        def lasts(pair: _Handles) -> bool:
            """The engine does not ask about sleepers, nor about what has parted."""
            found = None if pair in self._seen else engine.native.narrow_phase.contact_pair(*pair)
            deepest = found and found.find_deepest_contact()
            return bool(found and deepest and (found.has_any_active_contact or deepest.dist < 0))

        self._held = self._now_held | set(filter(lasts, self._held))
        kept = {pair: passages for pair, passages in self._passing.items() if lasts(pair)}
        self._passing = kept | self._now_passing
        self._passages = {each for passages in self._passing.values() for each in passages}
        self._seen, self._now_held, self._now_passing = set(), set(), {}
