"""When bodies fall asleep, and putting them to sleep."""

from typing import Final

from jostle_physics import state
from jostle_physics.backends.rapier.exchange import Exchange
from jostle_physics.backends.rapier.records import BodyRecord, Engine
from jostle_physics.backends.rest import (
    REST_FALL_TIME,
    REST_SPEED,
    can_sleep,
    mark_asleep,
    pile_of,
    piles_of,
    sleep_delay,
)
from jostle_physics.state import STRIDE
from jostle_physics.vectors import Vec3

_NEVER: Final = 1e30


class Sleep:
    def __init__(self, engine: Engine, exchange: Exchange) -> None:
        self._engine, self._exchange = engine, exchange
        self._rest_speed = REST_SPEED  # in m/s
        self._radii: dict[BodyRecord, float] = {}  # of gyration
        self._lulled: dict[BodyRecord, None] = {}  # put to sleep since the last step

    def set_gravity(self, gravity: Vec3) -> None:
        """Wake every body, and say anew what counts as rest."""
        fall = gravity.length() / self._engine.settings.units_per_metre * REST_FALL_TIME
        self._rest_speed = max(fall, REST_SPEED)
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
        wait = sleep_delay(settings.tick_rate)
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
            group = pile_of(self._engine.bodies[row], self._jointed)
            if can_sleep(group):
                self._sleep_together(group)
                self._lulled.update(dict.fromkeys(group))

    def settle(self, rows: list[int]) -> None:
        """Put to sleep the piles in which every body is ready."""
        ready = [self._engine.bodies[row] for row in rows]
        all_ready = set(ready)
        for pile in piles_of(ready, self._jointed_or_touching):
            if all_ready.issuperset(pile):
                self._sleep_together(pile)
                self._lulled.update(dict.fromkeys(pile))

    def _is_marked(self, body: BodyRecord) -> bool:
        return bool(self._engine.table.cells[body.row * STRIDE + state.ASLEEP])

    def before_step(self) -> None:
        """A pile sleeps whole or not at all: the engine lets a lone sleeper sink through it."""
        for pile in piles_of(self._lulled, self._jointed_or_touching):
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
        for pile in piles_of(self._lulled, self._jointed_or_touching):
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
        for body in group:
            self._exchange.halt(body)
            body.native.sleep()
            mark_asleep(self._engine.table, body.row)
