"""The spawner: a source of copies of a prefab."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any, ClassVar, Never

from jostle_physics import fields, values
from jostle_physics.component import Component, System
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError, FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.nursery import Copy, Nursery
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3
from jostle_physics.world import StepEvents

_BODY_TYPES = ("dynamic", "kinematic", "static")
_SMALLEST_SIZE = 0.05
# Keeps rounding from holding a copy back for a tick.
_MARGIN = 1e-9


def _whole(default: int, doc: str) -> Field[int, int]:
    return Field("number", partial(values.integer, minimum=0), default, doc)


def _extents(value: object) -> Vec3:
    extents = values.vector(value)
    if min(extents) < 0:
        raise BadValueError(f"must have no negative side, but has {min(extents):g}")
    return extents


class Spawners(System):
    """Runs the spawners, and ends their copies' lives."""

    order = 10

    def set_up(self) -> None:
        self.running: dict[Spawner, None] = {}
        # The copies that outlive their spawner, by the tick at which their time is up.
        self._orphans: dict[int, list[Entity]] = {}
        self._reported: set[str] = set()
        self.tick = 0

    @property
    def nursery(self) -> Nursery:
        nursery = self.simulation.nursery
        assert nursery is not None, "only a host can run spawners"
        return nursery

    def fail(self, spawner: Entity, error: BadValueError) -> None:
        """Each cause is told once, however many spawners meet it and however often."""
        if str(error) not in self._reported:
            self._reported.add(str(error))
            self.nursery.report(spawner, error)

    def adopt(self, copy: Entity, last_tick: int) -> None:
        self._orphans.setdefault(max(last_tick, self.tick + 1), []).append(copy)

    def before_step(self, dt: float) -> None:
        for copy in self._orphans.pop(self.tick, ()):
            if self.nursery.exists(copy):
                self.nursery.destroy(copy)
        # A copy may be a spawner itself, which starts in the next tick.
        for spawner in list(self.running):
            spawner._run(dt)

    def after_step(self, events: StepEvents) -> None:
        self.tick += 1

    def state(self) -> object:
        orphans = ((tick, copy) for tick, due in self._orphans.items() for copy in due)
        return sorted((copy.id, tick - self.tick) for tick, copy in orphans if copy.alive)


class Spawner(Component):
    """Makes copies of a prefab at its node. They are not its children, and they outlive it."""

    section = "spawner"
    hints: ClassVar = {
        "enabled": "active",
        "template": "prefab",
        "interval": "rate",
        "max": "max_alive",
        "limit": "max_alive",
        "count": "total",
        "ttl": "lifetime",
        "velocity": "speed",
        "size": "area",
    }

    prefab: Field[str, str] = Field(
        "string", values.string, "", "A prefab's name, a built-in setup or a JSON file. Required."
    )
    active = fields.flag(True, "If false, only `spawner_burst` makes copies.")
    rate = fields.number(2, "Copies a second.", values.non_negative)
    burst = _whole(0, "Copies made at once, in the first tick in which it is active.")
    max_alive = _whole(200, "With more copies than this, the oldest goes; 0 is no limit.")
    lifetime = fields.number(0, "Seconds that a copy lasts; 0 is for ever.", values.non_negative)
    total = _whole(0, "How many copies it makes in all; 0 is endless.")
    speed = fields.number(0, "Added to a copy's velocity, along `direction`, in m/s.")
    direction = fields.vector(-UNIT_Y, "Which way copies leave, local.", values.direction)
    spread = fields.number(
        10,
        "How far from `direction` a copy may head, in degrees.",
        partial(values.number, minimum=0, maximum=360),
    )
    area = fields.vector(ZERO, "The size of the box in which copies appear, local.", _extents)
    spin = fields.number(1, "The most that a copy spins, in rad/s.", values.non_negative)
    size_variety = fields.number(
        0,
        "0.25 scales each copy by 0.75 to 1.25. Its mass follows its size.",
        partial(values.number, minimum=0, maximum=1),
    )
    body: Field[str | None, str | None] = Field(
        "string",
        partial(values.choice, choices=_BODY_TYPES),
        None,
        "A type of body for the copies, in place of the prefab's.",
        optional=True,
        choices=_BODY_TYPES,
    )
    spawned_count: Field[int, Never] = Field(
        "number", values.integer, 0, "How many of its copies are alive.", **READ_ONLY
    )

    _copies: dict[Entity, int]  # oldest first, each with the tick of its birth
    _system: Spawners
    _made = 0
    _owed = 0.0  # the part of a copy that the rate has earned
    _begun = False

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        if not complete["prefab"]:
            raise FieldValueError(cls.section, "prefab", "must name the prefab to make copies of")

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        # The scene has checked the one that it started with.
        if complete["prefab"] != self._values["prefab"]:
            try:
                self._system.nursery.check(complete["prefab"])
            except BadValueError as error:
                raise FieldValueError(self.section, "prefab", f"cannot be used: {error}") from None

    def _start(self) -> None:
        self._copies = {}
        self._system = self._simulation.system(Spawners)
        self._system.running[self] = None

    def _stop(self) -> None:
        del self._system.running[self]
        if self._values["lifetime"]:
            for copy, born in self._copies.items():
                self._system.adopt(copy, born + self._last_age)

    def _state(self) -> object:
        ages = [(copy.id, self._system.tick - born) for copy, born in self._living().items()]
        return (super()._state(), self._made, self._owed, self._begun, ages)

    def _emit(self, count: int) -> None:
        """Make copies now, active or not: all that `total` allows, or none if they do not fit."""
        self._require_alive()
        count = self._allowed(values.integer(count, 0))
        self._system.nursery.check(self._values["prefab"], count)
        self._make(count)

    def _get_spawned_count(self) -> int:
        return len(self._living())

    def _living(self) -> dict[Entity, int]:
        exists = self._system.nursery.exists
        self._copies = {copy: born for copy, born in self._copies.items() if exists(copy)}
        return self._copies

    @property
    def _last_age(self) -> int:
        """In ticks. A copy that is destroyed at this age leaves as the tick ends."""
        return int(math.ceil(self._values["lifetime"] / self._simulation.dt - _MARGIN) - 1)

    def _run(self, dt: float) -> None:
        given, system = self._values, self._system
        if given["active"] and self._entity.active and system.nursery.exists(self._entity):
            due, self._owed = divmod(self._owed + given["rate"] * dt + _MARGIN, 1)
            self._owed -= _MARGIN
            count = self._allowed(int(due) + (0 if self._begun else given["burst"]))
            self._begun = True
            try:
                self._make(count)
            except BadValueError as error:
                system.fail(self._entity, error)
        self._cull()
        if given["lifetime"]:
            latest = system.tick - self._last_age
            self._end(list(takewhile(lambda copy: self._copies[copy] <= latest, self._copies)))

    def _allowed(self, count: int) -> int:
        """Those beyond `max_alive` would only push each other out."""
        total, most = self._values["total"], self._values["max_alive"]
        return int(min(count, most or count, max(total - self._made, 0) if total else count))

    def _cull(self) -> None:
        most = self._values["max_alive"]
        if most and len(self._copies) > most:
            self._end(list(self._living())[:-most])

    def _end(self, copies: list[Entity]) -> None:
        nursery = self._system.nursery
        for copy in copies:
            del self._copies[copy]
            if nursery.exists(copy):
                nursery.destroy(copy)

    def _make(self, count: int) -> None:
        for _ in range(count):
            self._make_one()
            # Copies that the game destroys are otherwise noticed only at `max_alive`.
            if self._made % 1024 == 0:
                self._living()
        self._cull()

    def _make_one(self) -> None:
        given, simulation, pose = self._values, self._simulation, self._entity.world_pose
        dimensions = simulation.settings.dimensions
        random = Random(f"{simulation.seed} {self._entity.id} {self._made}")
        place = pose.point(given["area"] * _scatter(random, dimensions) / 2)
        size = max(1 + given["size_variety"] * random.uniform(-1, 1), _SMALLEST_SIZE)
        aim = pose.direction(given["direction"].normalized())
        velocity = _stray(random, aim, given["spread"], dimensions) * given["speed"]
        spin = _scatter(random, 3) * given["spin"]
        wanted = Copy(given["prefab"], place, size, size**dimensions, given["body"])
        copy = self._system.nursery.spawn(wanted)
        self._made += 1
        self._copies[copy] = self._system.tick
        for each in copy.subtree():
            if each.body_entity is each and velocity != ZERO:
                simulation.motion.set_velocity(each, each.velocity + velocity)
        # A sketch has a body, and to ask for its components would make them.
        if spin != ZERO and (copy.sketch is not None or "body" in copy.components):
            simulation.motion.set_angular_velocity(copy, copy.angular_velocity + spin)


def _scatter(random: Random, dimensions: int) -> Vec3:
    """From -1 to 1 along each of the world's axes."""
    return Vec3(*(random.uniform(-1, 1) for _ in range(dimensions)))


def _stray(random: Random, aim: Vec3, degrees: float, dimensions: int) -> Vec3:
    """A unit vector within a cone about `aim`."""
    aside = Vec3(*(random.gauss() for _ in range(dimensions)))
    aside = (aside - aim * aim.dot(aside)).normalized()
    angle = math.radians(min(degrees, 180)) * random.random() ** (1 / (dimensions - 1))
    return aim * math.cos(angle) + aside * math.sin(angle)
