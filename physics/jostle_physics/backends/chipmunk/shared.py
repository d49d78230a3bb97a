"""The `SharedWorld` contract: a world on a space that the game made, and goes on using."""

import math
from typing import Any

import pymunk

from jostle_physics import values
from jostle_physics.backends.chipmunk import guests
from jostle_physics.backends.chipmunk.guests import (
    TYPE_NAMES,
    Guest,
    has_mass,
    inertia_of,
    keeping_inertia,
)
from jostle_physics.backends.chipmunk.handlers import Wildcard
from jostle_physics.backends.chipmunk.idle_joints import IdleJoints
from jostle_physics.backends.chipmunk.mirror import Mirror
from jostle_physics.backends.chipmunk.records import BODY_TYPES, Fixture, Solid
from jostle_physics.backends.chipmunk.tracing import trace
from jostle_physics.backends.chipmunk.world import ChipmunkWorld
from jostle_physics.errors import BadTypeError
from jostle_physics.outlines import Point
from jostle_physics.settings import WorldSettings
from jostle_physics.shared import Arrival, News, SharedWorld
from jostle_physics.state import StateTable
from jostle_physics.vectors import Vec3
from jostle_physics.world import (
    ALL_LAYERS,
    BodyDef,
    ColliderDef,
    ColliderId,
    Gap,
    JointDef,
    JointId,
    Motor,
    Rows,
    StepEvents,
)


class SharedChipmunkWorld(ChipmunkWorld, SharedWorld):
    def __init__(self, settings: WorldSettings, table: StateTable, space: object) -> None:
        if not isinstance(space, pymunk.Space):
            raise BadTypeError(f"space must be a pymunk.Space, not {values.describe(space)}")
        Wildcard.require_free(space)
        super().__init__(settings, table, space)
        self._casts.unfiltered = ALL_LAYERS
        self._mirror = Mirror(table, self._exchange.access, self._solids)
        self._guests: dict[int, Guest] = {}
        self._rows: dict[object, int] = {}  # of guests, by the game's object
        self._foreign: dict[Fixture, Guest] = {}  # the colliders that the game made
        self._sweeps.pliable = self._foreign
        self._idle_joints = IdleJoints(space)
        self._old_colliders: list[ColliderId] = []
        # Shapes whose touches may have begun unheard, and the colliders that were made for them.
        self._stepped: set[pymunk.Shape] = set(space.shapes if space.current_time_step else ())
        self._latecomers: list[Fixture] = []

    def _take_over(self, settings: WorldSettings) -> None:
        """The space keeps its settings and its handlers."""
        self._gravity = self._space.gravity
        self._wildcards = (
            Wildcard(self._space, "begin", self._begin),
            Wildcard(self._space, "separate", self._touches.separate),
        )

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        first, second = map(self._by_shape.get, arbiter.shapes)
        if first is None or second is None or first.solid.row == second.solid.row:
            return
        ignored = self._ignored.get(first.solid.row, ())
        if second.solid.row in ignored or not first.definition.layer & second.definition.meets:
            arbiter.process_collision = False
        elif arbiter.process_collision or first.definition.trigger or second.definition.trigger:
            self._touches.begin(arbiter, space, data)

    def leave(self) -> None:
        for wildcard in self._wildcards:
            wildcard.leave()

    # The space's own settings.

    @property
    def gravity(self) -> Vec3:
        return Vec3(*self._space.gravity, 0.0)

    def set_gravity(self, gravity: Vec3) -> None:
        self._space.gravity = gravity[:2]
        self._wake_all()
        for body in self._space.bodies:  # the engine means to wake them all, but misses half
            if body.is_sleeping:
                body.activate()

    def sleep(self, body: int) -> None:
        self._allow_sleep = self._space.sleep_time_threshold < math.inf
        super().sleep(body)

    def settle(self, bodies: Rows) -> None:
        if self._space.sleep_time_threshold < math.inf:
            self._allow_sleep = True
            super().settle(bodies)

    def step(self, dt: float, substeps: int) -> StepEvents:
        self._gravity = self._space.gravity
        for wildcard in self._wildcards:
            wildcard.reclaim()
        if self._latecomers:
            self._casts.refile()
        for fixture in self._latecomers:
            if fixture in self._foreign:
                self._touches.discover(fixture)
        self._latecomers.clear()
        if self._stepped != self._space.shapes:
            self._stepped = set(self._space.shapes)
        events = super().step(dt, substeps)
        self._mirror.note_step(self._exchange.moving)
        return events

    # Guests.

    def row_of(self, native: object) -> int | None:
        if not isinstance(native, pymunk.Body | pymunk.Shape):
            return None
        if native in self._rows:
            return self._rows[native]
        if isinstance(native, pymunk.Shape):
            return self.row_of(native.body)
        if native not in self._space.bodies:
            return None
        own = (row for row, solid in self._solids.items() if solid.body is native)
        return next(own, None) if len(self._solids) > len(self._guests) else None

    def inspect(self, native: object) -> Arrival:
        return guests.inspect(native, self._space)

    def admit(self, body: int, native: object | None) -> None:
        assert isinstance(native, pymunk.Body | pymunk.Shape | None)
        self._guests[body], self._rows[native] = Guest(native), body
        shapes = native.shapes if isinstance(native, pymunk.Body) else [native] if native else []
        for shape in shapes:
            fixture = self._by_shape.get(shape)
            if fixture is not None and self._rows.get(shape, body) == body:
                self._drop(fixture)

    def dismiss(self, body: int) -> None:
        guest = self._guests.pop(body)
        del self._rows[guest.native]
        if guest.body is not None:
            self._idle_joints.forget(guest.body)

    def set_layer(self, body: int, layer: int, meets: int) -> None:
        guest = self._guests[body]
        guest.layer, guest.meets = layer, meets
        for fixture in guest.fixtures:
            fixture.definition = fixture.definition._replace(layer=layer, meets=meets)
            self._casts.notes.forget(fixture.shapes[0])

    def guest_shapes(self, body: int) -> list[ColliderDef]:
        solid = self._solids.get(body)
        fixtures = self._guests[body].fixtures
        return [trace(each.shapes[0], solid.body) for each in fixtures] if solid else []

    def take_motion(self, body: int | None = None) -> list[tuple[int, Vec3, Vec3]]:
        moved = self._mirror.take(body)
        for row, _, _ in moved:
            solid = self._solids[row]
            self._glides.cancel(solid.body)
            if solid.definition.type == "static":
                self._space.reindex_shapes_for_body(solid.body)
            else:
                self._casts.misfile(solid.body)
                self._unlock(solid)
                self._lock(solid)
        return moved

    def give_motion(self, body: int | None = None) -> None:
        self._mirror.give(body)

    def redefinition(self, body: int) -> dict[str, object] | None:
        guest, solid = self._guests[body], self._solids.get(body)
        if guest.body is None or solid is None or guest.inertia == inertia_of(guest.body):
            return None
        fields: dict[str, object] = {"type": TYPE_NAMES[guest.body.body_type]}
        if has_mass(guest.body):
            parts = sum(each.definition.mass for each in solid.colliders)
            fields["mass"] = max(guest.body.mass - parts, 0.0)
        return fields

    def leanings(self, body: int) -> list[Gap]:
        gaps = []

        def note(arbiter: pymunk.Arbiter) -> None:
            other, found = self._by_shape.get(arbiter.shapes[1]), arbiter.contact_point_set
            if other is None:
                return
            for each in found.points:
                point, normal = Vec3(*each.point_b), Vec3(*-found.normal)
                gaps.append(Gap(other.id, point, normal, each.distance, None))

        self._solids[body].body.each_arbiter(note)
        return gaps

    def news(self) -> News:
        present, shapes = self._space.bodies, self._space.shapes
        departed = []
        for row, solid in self._solids.items():
            guest, body = self._guests.get(row), solid.body
            if guest is not None and guest.body is None:
                if guest.native is not None and guest.native not in shapes:
                    departed.append(row)
            elif body not in present:
                departed.append(row)
        for fixture in [
            each
            for each in self._foreign
            if each.shapes[0] not in shapes or each.shapes[0].sensor != each.definition.trigger
        ]:
            self._drop(fixture)
        new = []
        if not shapes <= self._by_shape.keys():
            ghosts = {solid.ghost for solid in self._solids.values()}
            unknown = [each for each in shapes if each not in self._by_shape and each not in ghosts]
            new = [self._take_in(shape) for shape in unknown]
        old, self._old_colliders = self._old_colliders, []
        return News(departed, new, old)

    def _take_in(self, shape: pymunk.Shape) -> tuple[ColliderId, int, bool]:
        body = shape.body
        assert body is not None
        row = self._rows.get(shape, self._rows.get(body, self._rows[None]))
        guest, solid = self._guests[row], self._solids.get(row)
        if solid is None or solid.body is not body:
            # It shares a row with others, but touches are worked out from its real body.
            solid = Solid(row, BodyDef(TYPE_NAMES[body.body_type]), body)
        collider = ColliderId(next(self._numbers))
        fixture = Fixture(collider, solid, guests.describe(shape, guest), [shape])
        self._fixtures[collider] = self._by_shape[shape] = fixture
        solid.colliders[fixture] = guest.fixtures[fixture] = None
        self._foreign[fixture] = guest
        self._casts.notes.forget(shape)
        self._ccd.update(solid)
        if shape in self._stepped and guest.native is not None:
            self._latecomers.append(fixture)
        return collider, row, shape.sensor

    def _drop(self, fixture: Fixture) -> None:
        """Forget one of the game's shapes, and leave the shape itself alone."""
        self._touches.forget(fixture)
        del self._foreign.pop(fixture).fixtures[fixture], fixture.solid.colliders[fixture]
        del self._fixtures[fixture.id], self._by_shape[fixture.shapes[0]]
        self._old_colliders.append(fixture.id)
        self._casts.notes.forget(fixture.shapes[0])

    # Bodies. A guest that is not a body gets a static one of its own, outside the space.

    def add_body(self, body: int, definition: BodyDef, position: Vec3, rotation: Vec3) -> None:
        guest = self._guests.get(body)
        if guest is None:
            super().add_body(body, definition, position, rotation)
            return
        native = guest.body or guest.frame or pymunk.Body(body_type=pymunk.Body.STATIC)
        if guest.body is None and guest.frame is None:
            guest.frame, native.position = native, position[:2]
        if native.body_type != BODY_TYPES[definition.type]:
            guests.allow_new_type(native)
            native.body_type = BODY_TYPES[definition.type]
        guest.put_back(self._space, self._idle_joints)
        self._idle_joints.review(native)
        solid = Solid(body, definition, native)
        self._enrol(solid)
        if guest.body is not None:
            self._mirror.add(solid)
        self.place(body, position, rotation)

    def remove_body(self, body: int) -> None:
        guest = self._guests.get(body)
        if guest is not None and guest.native is not None:
            for fixture in list(guest.fixtures):
                self._wake_neighbours(fixture)
                self._drop(fixture)
            self._unlock(self._solids[body])
            self._mirror.remove(body)
            guest.take_out(self._space)
        elif guest is None:
            self._idle_joints.forget(self._solids[body].body)
        super().remove_body(body)

    def native_body(self, body: int) -> Any:
        guest = self._guests.get(body)
        if guest is None:
            return super().native_body(body)
        return guest.native or self._space.static_body

    def _retype(self, solid: Solid) -> None:
        native, wanted = solid.body, BODY_TYPES[solid.definition.type]
        if solid.row not in self._guests:
            for fixture in solid.colliders:
                self._wake_neighbours(fixture)  # while it still has the type that they lay on
            guests.allow_new_type(native)
            super()._retype(solid)
        elif native.body_type != wanted:
            self._glides.cancel(native)
            shapes = self._lift(solid)  # the engine would leave asleep what lies on it
            guests.allow_new_type(native)
            native.body_type = wanted
            self._space.add(*shapes)
        self._idle_joints.review(native)

    def _wake_neighbours(self, fixture: Fixture) -> None:
        super()._wake_neighbours(fixture)
        for solid in self._touches.neighbours(fixture):
            solid.body.activate()  # one that nobody adopted has no row to be woken by

    def ignore_pair(self, first: int, second: int, ignored: bool) -> None:
        one, other = (self._solids.get(row) for row in (first, second))
        with (
            keeping_inertia(one.body if one else None),
            keeping_inertia(other.body if other else None),
        ):
            super().ignore_pair(first, second, ignored)

    def set_mass(self, body: int, own: float, center: Vec3 | None) -> None:
        super().set_mass(body, own, center)
        if body in self._guests:
            self._guests[body].inertia = inertia_of(self._solids[body].body)

    def _weigh(self, solid: Solid, own: float, center: Vec3 | None) -> tuple[float, Point, float]:
        """A guest keeps the game's moment and centre. A new mass scales the moment."""
        guest, native = self._guests.get(solid.row), solid.body
        if guest is None:
            return super()._weigh(solid, own, center)
        mass = own + sum(each.definition.mass for each in solid.colliders)
        # A lock's infinite moment is not the game's.
        is_held = guest.is_locked and math.isinf(native.moment)
        if has_mass(native) and native.moment and not is_held:
            guest.mass, guest.moment = native.mass, native.moment
        guest.is_locked = "z" in solid.definition.lock_rotation
        moment = guest.moment * (mass / guest.mass)
        if not moment:
            moment = super()._weigh(solid, own, center)[2]
        return mass, center[:2] if center else native.center_of_gravity, moment

    def _keep_a_shape(self, solid: Solid) -> None:
        if solid.row not in self._guests:
            super()._keep_a_shape(solid)

    def wake(self, body: int) -> None:
        if body in self._solids:  # a disabled node still stands for the shapes that nobody adopted
            super().wake(body)

    def place(self, body: int, position: Vec3, rotation: Vec3) -> None:
        guest, frame = self._guests.get(body), self._solids[body].body
        is_moved = (frame.position, frame.angle) != (position[:2], rotation.z)
        if is_moved and guest is not None and isinstance(guest.native, pymunk.Shape):
            guests.carry(guest.native, frame, position, rotation.z)
            for fixture in guest.fixtures:
                self._wake_neighbours(fixture)
                self._touches.survey_later(fixture)
        super().place(body, position, rotation)
        if guest is not None:
            self._mirror.note(body)

    def _bring_in_frame(self, body: int | None) -> None:
        """pymunk wants a body in the space if it has a shape, or a constraint with a callback."""
        guest = None if body is None else self._guests.get(body)
        if guest is not None and guest.frame is not None and guest.frame.space is None:
            self._space.add(guest.frame)

    def add_collider(self, body: int, definition: ColliderDef) -> ColliderId:
        self._bring_in_frame(body)
        return super().add_collider(body, definition)

    def add_joint(self, definition: JointDef, motor: Motor) -> JointId:
        self._bring_in_frame(definition.target)
        return super().add_joint(definition, motor)
