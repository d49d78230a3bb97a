"""Turns touches between colliders into contacts between nodes.

A body hears one enter and one exit for each other body, however many of their colliders touch.
A part hears the same of its own collider.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

from jostle_physics import ledger
from jostle_physics.contact_changes import Changes, Contact, Phase
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, StepEvents, Touch, World

_Pair: TypeAlias = tuple[ColliderId, ColliderId]


class Owner(NamedTuple):
    """Whose a collider is."""

    body: Entity
    part: Entity
    trigger: bool


# One node's contact with one other body: its latest record, the step in which it began, and the
# colliders that touch. A plain tuple, as a busy world makes and drops hundreds in a tick.
_Meeting: TypeAlias = tuple[Contact, int, tuple[_Pair, ...]]
# Records by a key that sorts them: by who is told, then by the other, with triggers last.
_Records: TypeAlias = dict[int, Contact]

_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


def _key(entity: Entity, other: Entity, trigger: bool) -> int:
    return entity.id << 41 | other.id << 1 | trigger


def _in_order(records: _Records) -> list[Contact]:
    return [records[key] for key in sorted(records)]


def _strongest(known: Contact, more: Contact) -> Contact:
    """One record for two pairs of colliders: the faster's place, and the impulse of both."""
    faster = more if more.speed > known.speed else known
    return faster._replace(impulse=known.impulse + more.impulse)


def _bare(phase: Phase, last: Contact) -> Contact:
    """A record for colliders that the engine has nothing to say of."""
    _, trigger, entity, other, part, other_part, point, normal, _, _ = last
    fields = (phase, trigger, entity, other, part, other_part, point, normal, 0.0, 0.0)
    return _new_tuple(Contact, fields)


class Contacts:
    def __init__(self, world: World) -> None:
        self._world = world
        self.owners: dict[ColliderId, Owner] = {}
        self._pairs: dict[_Pair, list[tuple[Entity, int]]] = {}  # the meetings that each is in
        self._meetings: defaultdict[Entity, dict[int, _Meeting]] = defaultdict(dict)
        self._steps = 0
        self.supplied: dict[_Pair, Touch] = {}  # characters' touches, which the world cannot see
        self._begun: list[Contact] = []  # the last step's enters, before any were merged
        self._blows: dict[Entity, list[Contact]] | None = None
        self._ledger = world.ledger
        self._members: dict[Entity, ColliderId] = {}  # of the ledger
        self._by_id: dict[int, Entity] = {}  # those, and the ones that left it since the last step
        self._left: list[Entity] = []
        self._changes = self._nothing = Changes((), None, {})
        if self._ledger:
            self._ledger.keeper = self

    def digest(self, events: StepEvents) -> Changes:
        """A step's exits, then its enters, each by node id; then the exits of passing touches."""
        self._steps += 1
        self._begun, self._blows = [], None
        while self._left:
            if (entity := self._left.pop()) not in self._members:
                self._by_id.pop(entity.id, None)
        rows = self._ledger.rows if self._ledger else None
        records = self._sort_out(events) if events.began or events.ended else ()
        is_quiet = rows is None and not records
        self._changes = self._nothing if is_quiet else Changes(records, rows, self._by_id)
        return self._changes

    def _sort_out(self, events: StepEvents) -> tuple[list[Contact], ...]:
        # Beginnings count first, so that a contact outlives the collider that an edit replaced.
        enters = self._begin(events.began, self._steps, self._begun)
        exits, passing = self._end(events.ended)
        return _in_order(exits), _in_order(enters), _in_order(passing)

    def _records(self, phase: Phase, touch: Touch) -> list[Contact]:
        """What the two bodies would be told of a touch, and then their parts."""
        first, second, point, normal, speed, impulse = touch
        a, a_part, a_trigger = self.owners[first]
        b, b_part, b_trigger = self.owners[second]
        trigger, (x, y, z) = a_trigger or b_trigger, normal
        back = _new_tuple(Vec3, (0.0 - x, 0.0 - y, 0.0 - z))
        to_a = (phase, trigger, a, b, a_part, b_part, point, back, speed, impulse)
        to_b = (phase, trigger, b, a, b_part, a_part, point, normal, speed, impulse)
        records = [_new_tuple(Contact, to_a), _new_tuple(Contact, to_b)]
        if a_part is not a:
            records.append(records[0]._replace(entity=a_part))
        if b_part is not b:
            records.append(records[1]._replace(entity=b_part))
        return records

    def _begin(self, touches: list[Touch], step: int, begun: list[Contact]) -> _Records:
        enters: _Records = {}
        by_entity = self._meetings
        for touch in touches:
            pair, records = touch[:2], self._records("enter", touch)
            begun += records[:2]
            joined = self._pairs[pair] = []
            for record in records:
                entity = record.entity
                key, meetings = _key(entity, record.other, record.trigger), by_entity[entity]
                joined.append((entity, key))
                if key not in meetings:
                    enters[key], meetings[key] = record, (record, step, (pair,))
                    continue
                last, entered, pairs = meetings[key]
                if entered == step:
                    record = enters[key] = _strongest(last, record)
                meetings[key] = (record, entered, (*pairs, pair))
        return enters

    def _end(self, ended: list[_Pair]) -> tuple[_Records, _Records]:
        """The exits of older contacts, and of those that began in this step."""
        exits: _Records = {}
        passing: _Records = {}
        step, by_entity = self._steps, self._meetings
        for pair in ended:
            for entity, key in self._pairs.pop(pair):
                meetings = by_entity[entity]
                last, entered, pairs = meetings.pop(key)
                if len(pairs) > 1:
                    place = pairs.index(pair)
                    meetings[key] = (last, entered, pairs[:place] + pairs[place + 1 :])
                    continue
                if not meetings:
                    del by_entity[entity]
                if entity.alive:
                    (passing if entered == step else exits)[key] = _bare("exit", last)
        return exits, passing

    def admit(self, collider: ColliderId) -> int | None:
        """For the ledger. A body may still have contacts through a collider that it has lost."""
        body, part, _ = self.owners.get(collider) or (None, None, None)
        if body is None or part is not body or "character" in body.components:
            return None
        meetings = self._meetings.get(body, {}).values()
        if any(collider not in pair for _, _, pairs in meetings for pair in pairs):
            return None
        self._members[body], self._by_id[body.id] = collider, body
        return body.id

    def take_back(self, collider: ColliderId, touches: list[tuple[Touch, bool]]) -> None:
        body = self.owners[collider].body
        del self._members[body]
        self._left.append(body)
        for touch, is_new in touches:
            self._begin([touch], self._steps if is_new else 0, [])

    def _meetings_of(self, entity: Entity) -> dict[int, _Meeting]:
        if self._ledger and entity in self._members:
            self._ledger.release(self._members[entity])
        return self._meetings.get(entity, {})

    def blows(self, body: Entity) -> list[Contact]:
        """A record for each pair of solid colliders that began to touch in the last step."""
        if self._blows is None:
            self._blows = {}
            begun = self._begun + self._changes.listed(ledger.ENTER, 0.0)
            for record in sorted(begun, key=lambda each: each.other.id):
                if not record.trigger:
                    self._blows.setdefault(record.entity, []).append(record)
        return self._blows.get(body, [])

    def touching(self, entity: Entity, other: Entity) -> bool:
        """Whether a node had a solid contact with a body after the last step."""
        return _key(entity, other, False) in self._meetings_of(entity)

    def staying(self, entities: Iterable[Entity]) -> list[Contact]:
        """The contacts of these nodes that began before the last step and lasted through it."""
        stays: _Records = {}
        records_of = cache(self._current)  # both sides may ask
        for entity in entities:
            for key, (last, entered, pairs) in self._meetings_of(entity).items():
                if entered < self._steps:
                    own = [
                        each for pair in pairs for each in records_of(pair) if each.entity is entity
                    ]
                    stays[key] = reduce(_strongest, own) if own else _bare("stay", last)
        return _in_order(stays)

    def _current(self, pair: _Pair) -> list[Contact]:
        touch = self.supplied.get(pair) or self._world.touch(*pair)
        return [] if touch is None else self._records("stay", touch)
