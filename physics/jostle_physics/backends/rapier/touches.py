"""Which colliders touch.

The engine says that solid colliders touch once they are near. Here they begin to only when they
meet or push, and go on until the engine parts them, so that a rounding error does not end a touch.
"""

from typing import Final, TypeAlias

import rapier3d as rapier

from jostle_physics.backends.rapier.callbacks import Callbacks
from jostle_physics.backends.rapier.ccd import Ccd
from jostle_physics.backends.rapier.meetings import Motion, Pair, cast, solid_touch, trigger_touch
from jostle_physics.backends.rapier.one_way import OneWays
from jostle_physics.backends.rapier.records import BodyRecord, ColliderRecord, Engine
from jostle_physics.geometry import Heightfield
from jostle_physics.world import ColliderId, Touch

_Key: TypeAlias = tuple[ColliderId, ColliderId]

_MET: Final = 1e-4  # metres of gap that count as none
# Metres that a pair may move before the engine measures its gap again.
_STALE: Final = 0.002
_NOT_BOTH_STATIC: Final = (
    rapier.ActiveCollisionTypes.all() - rapier.ActiveCollisionTypes.FIXED_FIXED
)
_FILTERS: Final = (
    rapier.ActiveHooks.FILTER_CONTACT_PAIRS | rapier.ActiveHooks.FILTER_INTERSECTION_PAIR
)


def _is_resting(record: ColliderRecord) -> bool:
    return record.body.definition.type == "static" or record.body.native.is_sleeping


class Touches:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._one_ways = OneWays(engine.settings.units_per_metre)
        self._callbacks = Callbacks(self._one_ways)
        self._ccd = Ccd(engine, self.passes)
        engine.native.physics_hooks = self._callbacks
        # The protocol's other methods are optional.
        engine.native.event_handler = self._callbacks  # type: ignore[assignment]
        engine.native.integration_parameters.normalized_contact_recycle_distance = _STALE
        self._pairs: dict[_Key, Pair] = {}
        self._near: dict[_Key, Pair] = {}  # yet to meet, or overlapping but joined
        self._keys: dict[ColliderId, set[_Key]] = {}  # of both kinds, by collider
        self._motions: dict[_Key, tuple[Motion, Motion]] = {}  # of near pairs, before the solver
        self._parted: set[_Key] = set()  # they end with the step, unless they meet again
        self._terrains: dict[ColliderRecord, None] = {}
        self._on_terrain: set[_Key] = set()  # triggers' overlaps that the engine cannot see
        self._began: list[Touch] = []
        self._ended: list[_Key] = []

    def add(self, record: ColliderRecord) -> None:
        """Give a new collider the rules of contact."""
        self._callbacks.rows[record.handle] = record.body.row
        self._keys[record.id] = set()
        self._one_ways.add(record)
        if isinstance(record.definition.geometry, Heightfield):
            self._terrains[record] = None
        collider = record.native
        collider.friction = record.definition.friction
        collider.friction_combine_rule = rapier.CoefficientCombineRule.GEOMETRIC_MEAN
        collider.restitution = record.definition.restitution
        collider.restitution_combine_rule = rapier.CoefficientCombineRule.MAX
        collider.active_events = rapier.ActiveEvents.COLLISION_EVENTS
        collider.active_collision_types = _NOT_BOTH_STATIC
        self._set_hooks(record)
        self._ccd.update(record)

    def forget(self, record: ColliderRecord) -> None:
        """End the touches of a collider that is being removed."""
        for key in list(self._keys[record.id]):
            self._drop(key)
        del self._keys[record.id], self._callbacks.rows[record.handle]
        self._one_ways.remove(record)
        self._terrains.pop(record, None)
        self._ccd.remove(record)

    def _set_hooks(self, record: ColliderRecord) -> None:
        hooks, body = rapier.ActiveHooks.empty(), record.body
        if record in self._one_ways:
            hooks |= rapier.ActiveHooks.MODIFY_SOLVER_CONTACTS
            hooks |= rapier.ActiveHooks.FILTER_CONTACT_PAIRS
        # One side's hook serves a pair, and a floor's would be called for all that lies on it.
        if body.row in self._callbacks.ignored and body.definition.type != "static":
            hooks |= _FILTERS
        record.native.active_hooks = hooks

    def review(self, body: BodyRecord) -> None:
        """Note a change to a body's definition, or to whom it meets."""
        for record in body.colliders:
            self._set_hooks(record)
            self._ccd.update(record)

    def joined(self, row: int) -> None:
        """Note a body's new joint, of which the engine's triggers take no notice."""
        for record in self._engine.bodies[row].colliders:
            for pair in filter(None, map(self._pairs.get, list(self._keys[record.id]))):
                if not pair.solid and self._is_muted(pair):
                    self._drop(pair.key)
                    self._wait(pair)

    def ignore_pair(self, first: int, second: int, ignored: bool) -> None:
        for row, other in ((first, second), (second, first)):
            others = self._callbacks.ignored.setdefault(row, set())
            (others.add if ignored else others.discard)(other)
            if not others:
                del self._callbacks.ignored[row]
            if row in self._engine.bodies:
                self.review(self._engine.bodies[row])
                self._engine.wake(row)

    def passes(self, first: int, second: int) -> bool:
        """Whether two bodies go through each other unreported, whatever their layers."""
        if first == second or second in self._callbacks.ignored.get(first, ()):
            return True
        joints, bodies = self._engine.native.impulse_joints, self._engine.bodies
        return any(
            bodies[second].handle in (joint.body1, joint.body2) and not joint.data.contacts_enabled
            for joint in map(joints.__getitem__, joints.attached_joints(bodies[first].handle))
        )

    def _is_muted(self, pair: Pair) -> bool:
        return self.passes(pair.first.body.row, pair.second.body.row)

    def _link(self, pair: Pair) -> None:
        for collider in pair.key:
            self._keys[collider].add(pair.key)

    def _wait(self, pair: Pair) -> None:
        self._link(pair)
        self._near[pair.key] = pair

    def _begin(self, pair: Pair, touch: Touch) -> None:
        self._link(pair)
        self._near.pop(pair.key, None)
        self._pairs[pair.key] = pair
        self._began.append(touch)

    def _drop(self, key: _Key) -> None:
        for collider in key:
            self._keys[collider].discard(key)
        self._near.pop(key, None)
        self._parted.discard(key)
        if self._pairs.pop(key, None):
            self._ended.append(key)

    def before_substep(self, dt: float) -> None:
        self._one_ways.before_substep(dt)
        self._ccd.before_substep(dt)
        self._motions = {
            key: pair.motions_now()
            for key, pair in self._near.items()
            if not (_is_resting(pair.first) and _is_resting(pair.second))
        }

    def after_substep(self, dt: float) -> None:
        self._one_ways.after_substep(self._engine)
        by_handle = self._engine.by_handle
        changes, self._callbacks.changes = self._callbacks.changes, []
        for first, second, motions in changes:
            pair = Pair(by_handle[first], by_handle[second])
            if motions is None:
                self._part(pair.key)
            else:
                self._meet(pair, motions if pair.first.handle == first else motions[::-1], dt)
        if self._terrains:
            self._survey_terrains()
        for key, motions in self._motions.items():
            if key in self._near:
                self._begin_if_met(self._near[key], motions)
        for pair, touch in self._ccd.after_substep(dt):
            if pair.key not in self._pairs:
                self._begin(pair, touch)
                self._parted.add(pair.key)

    def _survey_terrains(self) -> None:
        """The engine tells whether a trigger overlaps a heightfield only if one is a sphere."""
        engine, before, self._on_terrain = self._engine, self._on_terrain, set()
        for terrain in self._terrains:
            for *handles, seen in engine.native.narrow_phase.intersection_pairs_with(
                terrain.handle
            ):
                first, second = map(engine.by_handle.get, handles)
                if first is None or second is None:
                    continue
                pair = Pair(first, second)
                if seen:
                    before.discard(pair.key)
                elif self._is_unseen_overlap(pair):
                    self._on_terrain.add(pair.key)
                    self._meet(pair, pair.motions_now(), 0.0)
        self._parted.update((before - self._on_terrain) & self._pairs.keys())

    def _is_unseen_overlap(self, pair: Pair) -> bool:
        first, second = pair.first, pair.second
        own, other = first.definition, second.definition
        return (
            not first.body.definition.type == second.body.definition.type == "static"
            and bool(own.layer & other.meets and other.layer & own.meets)
            and not self._is_muted(pair)
            and cast(self._engine, pair, pair.motions_now(), 0.0) is not None
        )

    def _part(self, key: _Key) -> None:
        if key in self._pairs:
            self._parted.add(key)
        else:
            self._drop(key)

    def _meet(self, pair: Pair, motions: tuple[Motion, Motion], dt: float) -> None:
        if pair.key in self._pairs:
            self._parted.discard(pair.key)
        elif pair.solid or self._is_muted(pair):
            self._wait(pair)
            self._motions[pair.key] = motions
        else:
            self._begin(pair, trigger_touch(self._engine, pair, motions, dt))

    def _contact(self, pair: Pair) -> rapier.ContactPair | None:
        return self._engine.native.narrow_phase.contact_pair(pair.first.handle, pair.second.handle)

    def _begin_if_met(self, pair: Pair, motions: tuple[Motion, Motion]) -> None:
        if not pair.solid:
            if not self._is_muted(pair):
                self._begin(pair, trigger_touch(self._engine, pair, motions, 0.0))
            return
        found = self._contact(pair)
        if found is None:
            return
        if not found.total_impulse_magnitude():
            deepest = found.find_deepest_contact()
            if deepest is None or deepest.dist > _MET * self._engine.settings.units_per_metre:
                return
        if touch := solid_touch(pair, found, motions):
            self._begin(pair, touch)

    def report(self) -> tuple[list[Touch], list[_Key]]:
        """After a step: what began and what ended, by number."""
        for key in list(self._parted):
            self._drop(key)
        began, ended = sorted(self._began, key=lambda touch: touch[:2]), sorted(self._ended)
        self._began, self._ended = [], []
        return began, ended

    def touch(self, first: ColliderId, second: ColliderId) -> Touch | None:
        pair = self._pairs.get((first, second))
        if pair is None:
            return None
        motions = pair.motions_now()
        if not pair.solid:
            self._engine.refresh_queries()
            return trigger_touch(self._engine, pair, motions, 0.0)
        found = self._contact(pair)
        return None if found is None else solid_touch(pair, found, motions)
