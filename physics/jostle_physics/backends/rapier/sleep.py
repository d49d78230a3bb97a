"""When bodies fall asleep, and putting them to sleep."""

from collections.abc import Callable, Iterator
from typing import Final

from jostle_physics import state
from jostle_physics.backends.rapier.exchange import Exchange
from jostle_physics.backends.rapier.records import BodyRecord, Engine
from jostle_physics.state import STRIDE
from jostle_physics.vectors import ZERO, Vec3

_SLEEP_AFTER: Final = 0.5  # seconds at rest
_NEVER: Final = 1e30
# At rest is slower than gravity makes a body in this many seconds, or than this many m/s.
_REST_FALL_TIME: Final = 0.002
_REST_SPEED: Final = 0.001


class Sleep:
    def __init__(self, engine: Engine, exchange: Exchange) -> None:
        self._engine, self._exchange = engine, exchange
        self._rest_speed = _REST_SPEED  # in m/s
        self._radii: dict[BodyRecord, float] = {}  # of gyration
        self._lulled: dict[BodyRecord, None] = {}  # put to sleep since the last step

    def set_gravity(self, gravity: Vec3) -> None:
        """Wake every body, and say anew what counts as rest."""
        fall = gravity.length() / self._engine.settings.units_per_metre * _REST_FALL_TIME
        self._rest_speed = max(fall, _REST_SPEED)
        for body, radius in self._radii.items():
            self.tune(body, radius)
            self._engine.wake(body.row)

    def tune(self, body: BodyRecord, radius: float) -> None:
        """By the engine's own thresholds, a slow drift or a slow spin would be stopped."""
        if body.definition.type != "dynamic":
            self.forget(body)
            return
        self._radii[body] = radius
        settings, activation = self._engine.settings, body.native.activation
        activation.linear_threshold = self._rest_speed
        activation.angular_threshold = self._rest_speed * settings.units_per_metre / radius
        wait = max(_SLEEP_AFTER, 2 / settings.tick_rate)
        activation.time_until_sleep = wait if settings.allow_sleep else _NEVER
        body.native.activation = activation

    def forget(self, body: BodyRecord) -> None:
        self._radii.pop(body, None)
        self._lulled.pop(body, None)

    def _jointed(self, body: BodyRecord) -> list[BodyRecord]:
        world, bodies = self._engine.native, self._engine.bodies
        ends = [
            (end, bodies.get(world.rigid_bodies[end].user_data))
            for joint in world.impulse_joints.attached_joints(body.handle)
            for end in world.impulse_joints.bodies_connected_by_joint(joint)
            if end != body.handle
        ]
        return [other for end, other in ends if other is not None and other.handle == end]

    def _jointed_or_touching(self, body: BodyRecord) -> list[BodyRecord]:
        narrow, by_handle = self._engine.native.narrow_phase, self._engine.by_handle
        return self._jointed(body) + [
            by_handle[side].body
            for collider in body.colliders
            for pair in narrow.contact_pairs_with(collider.handle)
            if pair.has_any_active_contact
            for side in (pair.collider1, pair.collider2)
            if side != collider.handle and side in by_handle
        ]

    def wake_neighbours(self, body: BodyRecord) -> None:
        self._wake_all(self._jointed_or_touching(body))

    def lose_support(self, body: BodyRecord) -> None:
        """Before a collider goes. The engine wakes what it touched, which must not be undone."""
        if self._lulled:
            self.wake_neighbours(body)

    def sleep(self, row: int) -> None:
        if self._engine.settings.allow_sleep:
            group = _group(self._engine.bodies[row], self._jointed)
            # A kinematic body could move off without waking them.
            if all(body.definition.type == "dynamic" for body in group):
                self._sleep_together(group)
                self._lulled.update(dict.fromkeys(group))

    def settle(self, rows: list[int]) -> None:
        """Put to sleep the piles in which every body is ready."""
        ready = [self._engine.bodies[row] for row in rows]
        all_ready, seen = set(ready), set[BodyRecord]()
        for body in ready:
            if body not in seen:
                group = _group(body, self._jointed_or_touching)
                seen.update(group)
                if all_ready.issuperset(group):
                    self._sleep_together(group)
                    self._lulled.update(dict.fromkeys(group))

    def _is_marked(self, body: BodyRecord) -> bool:
        return bool(self._engine.table.cells[body.row * STRIDE + state.ASLEEP])

    def _lulled_piles(self) -> Iterator[list[BodyRecord]]:
        seen = set[BodyRecord]()
        for body in self._lulled:
            if body not in seen:
                pile = _group(body, self._jointed_or_touching)
                seen.update(pile)
                yield pile

    def before_step(self) -> None:
        """A pile sleeps whole or not at all: the engine lets a lone sleeper sink through it."""
        for pile in self._lulled_piles():
            if not all(map(self._is_marked, pile)):
                self._wake_all(pile)
        self._lulled = {body: None for body in self._lulled if self._is_marked(body)}

    def after_step(self) -> list[int]:
        """Undo the waking that the engine does when it first sees what a sleeper lies on.

        Returns those rows, which the engine lists as active until its next step.
        """
        if not self._lulled:
            return []
        again: list[BodyRecord] = []
        active = set(self._engine.native.active_bodies())
        for pile in self._lulled_piles():
            if active.isdisjoint(body.handle for body in pile):
                continue
            if all(self._is_marked(body) and not body.native.is_sleeping for body in pile):
                self._sleep_together(pile)
                again += pile
            else:
                self._wake_all(pile)
        self._lulled = dict.fromkeys(again)
        return [body.row for body in again]

    def _wake_all(self, group: list[BodyRecord]) -> None:
        for body in group:
            self._engine.wake(body.row)

    def _sleep_together(self, group: list[BodyRecord]) -> None:
        table = self._engine.table
        for body in group:
            self._exchange.halt(body)
            body.native.sleep()
            for column in (state.VX, state.FX, state.WX, state.TX):
                table.set_vector(body.row, column, ZERO)
            table.cells[body.row * STRIDE + state.PUSHED] = 0.0
            table.cells[body.row * STRIDE + state.ASLEEP] = 1.0


def _group(
    first: BodyRecord, neighbours: Callable[[BodyRecord], list[BodyRecord]]
) -> list[BodyRecord]:
    """A body, and every moving one that its neighbours lead to."""
    group, seen = [first], {first}
    for body in group:
        for other in neighbours(body):
            if other not in seen and other.definition.type != "static":
                seen.add(other)
                group.append(other)
    return group
