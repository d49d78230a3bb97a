"""Turns touches between colliders into contacts between nodes.

A body hears one enter and one exit for each other body, however many of their colliders touch.
A part hears the same of its own collider.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, StepEvents, Touch, World

Phase: TypeAlias = Literal["enter", "stay", "exit"]
_Pair: TypeAlias = tuple[ColliderId, ColliderId]


class Contact(NamedTuple):
    """What one node is told. The other side has a record of its own."""

    phase: Phase
    trigger: bool
    entity: Entity  # who is told: a body, a lone collider or a part
    other: Entity  # a body or a lone collider; in an exit, it may have been removed
    part: Entity  # the nodes whose colliders touch
    other_part: Entity
    point: Vec3
    normal: Vec3  # pointing at `entity`
    speed: float  # of closing, before the solver; 0 in an exit
    impulse: float  # N·s; 0 in an exit


class Owner(NamedTuple):
    """Whose a collider is."""

    body: Entity
    part: Entity
    trigger: bool


class _Meeting:
    """One node's contact with one other body."""

    __slots__ = ("entered", "last", "pairs")

    def __init__(self, last: Contact, entered: int) -> None:
        self.last = last
        self.entered = entered
        # The touching colliders, each with whether the node's own is the first.
        self.pairs: dict[_Pair, bool] = {}


def _order(contact: Contact) -> tuple[int, int, bool]:
    return contact.entity.id, contact.other.id, contact.trigger


def _strongest(known: Contact, more: Contact) -> Contact:
    """One record for two pairs of colliders: the faster's place, and the impulse of both."""
    faster = more if more.speed > known.speed else known
    return faster._replace(impulse=known.impulse + more.impulse)


class Contacts:
    def __init__(self, world: World) -> None:
        self._world = world
        self.owners: dict[ColliderId, Owner] = {}
        self._pairs: dict[_Pair, list[_Meeting]] = {}
        self._meetings: dict[Entity, dict[tuple[Entity, bool], _Meeting]] = {}
        self._steps = 0
        self.supplied: dict[_Pair, Touch] = {}  # characters' touches, which the world cannot see
        self._blows: dict[Entity, list[Contact]] = {}

    def digest(self, events: StepEvents) -> list[Contact]:
        """A step's exits, then its enters, each by node id; then the exits of passing touches."""
        self._steps += 1
        self._blows.clear()
        if not events.began and not events.ended:
            return []
        # Beginnings count first, so that a contact outlives the collider that an edit replaced.
        entered: list[_Meeting] = []
        for touch in events.began:
            self._begin(touch, entered)
        left = [meeting for pair in events.ended for meeting in self._end(pair)]
        exits = {True: list[Contact](), False: list[Contact]()}
        for meeting in left:
            if meeting.last.entity.alive:
                record = Contact("exit", *meeting.last[1:8], 0.0, 0.0)
                exits[meeting.entered == self._steps].append(record)
        enters = [meeting.last for meeting in entered]
        groups = (exits[False], enters, exits[True])
        return [contact for group in groups for contact in sorted(group, key=_order)]

    def _record(self, phase: Phase, entity: Entity, touch: Touch, is_first: bool) -> Contact:
        first, second, point, normal, speed, impulse = touch
        own, other = self.owners[first], self.owners[second]
        if is_first:
            normal = -normal
        else:
            own, other = other, own
        trigger = own.trigger or other.trigger
        return Contact(
            phase, trigger, entity, other.body, own.part, other.part, point, normal, speed, impulse
        )

    def _begin(self, touch: Touch, entered: list[_Meeting]) -> None:
        pair = touch[:2]
        joined = self._pairs[pair] = []
        for is_first in (True, False):
            body, part, _ = self.owners[pair[not is_first]]
            for entity in (body,) if part is body else (body, part):
                record = self._record("enter", entity, touch, is_first)
                if entity is body and not record.trigger:
                    self._blows.setdefault(body, []).append(record)
                meetings = self._meetings.setdefault(entity, {})
                key = (record.other, record.trigger)
                meeting = meetings.get(key)
                if meeting is None:
                    meeting = meetings[key] = _Meeting(record, self._steps)
                    entered.append(meeting)
                elif meeting.entered == self._steps:
                    meeting.last = _strongest(meeting.last, record)
                else:
                    meeting.last = record
                meeting.pairs[pair] = is_first
                joined.append(meeting)

    def _end(self, pair: _Pair) -> list[_Meeting]:
        ended = []
        for meeting in self._pairs.pop(pair):
            del meeting.pairs[pair]
            if not meeting.pairs:
                last = meeting.last
                meetings = self._meetings[last.entity]
                del meetings[last.other, last.trigger]
                if not meetings:
                    del self._meetings[last.entity]
                ended.append(meeting)
        return ended

    def blows(self, body: Entity) -> list[Contact]:
        """A record for each pair of solid colliders that began to touch in the last step."""
        return self._blows.get(body, [])

    def touching(self, entity: Entity, other: Entity) -> bool:
        """Whether a node had a solid contact with a body after the last step."""
        return (other, False) in self._meetings.get(entity, ())

    def staying(self, entities: Iterable[Entity]) -> list[Contact]:
        """The contacts of these nodes that began before the last step and lasted through it."""
        found = []
        for entity in entities:
            for meeting in self._meetings.get(entity, {}).values():
                if meeting.entered < self._steps:
                    found.append(self._stay(meeting))
        return sorted(found, key=_order)

    def _stay(self, meeting: _Meeting) -> Contact:
        merged = None
        for pair, is_first in meeting.pairs.items():
            touch = self.supplied.get(pair) or self._world.touch(*pair)
            if touch is not None:
                record = self._record("stay", meeting.last.entity, touch, is_first)
                merged = record if merged is None else _strongest(merged, record)
        return merged or Contact("stay", *meeting.last[1:8], 0.0, 0.0)
