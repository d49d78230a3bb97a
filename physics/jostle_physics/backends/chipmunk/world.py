"""The `World` contract, on a pymunk space."""

import math
from itertools import count
from typing import Final

import numpy as np
import pymunk
from pymunk.space import SolverMode

from jostle_physics import state
from jostle_physics.backends.chipmunk.balance import Balance
from jostle_physics.backends.chipmunk.bounces import Bounces
from jostle_physics.backends.chipmunk.casts import Casts
from jostle_physics.backends.chipmunk.ccd import Ccd
from jostle_physics.backends.chipmunk.chains import Chains
from jostle_physics.backends.chipmunk.exchange import Exchange
from jostle_physics.backends.chipmunk.glides import Glides
from jostle_physics.backends.chipmunk.joints import ERROR_BIAS, Link, discard, position_lock
from jostle_physics.backends.chipmunk.ledger import best_touches
from jostle_physics.backends.chipmunk.moulds import ReusingMould
from jostle_physics.backends.chipmunk.passes import Passes
from jostle_physics.backends.chipmunk.records import BODY_TYPES, NOBODY, Fixture, Solid
from jostle_physics.backends.chipmunk.shapes import make_fixture, mass_properties
from jostle_physics.backends.chipmunk.sleep import drop_ghost, keep_a_shape, put_to_sleep, settle
from jostle_physics.backends.chipmunk.sweeps import Sweeps
from jostle_physics.backends.chipmunk.world_joints import WorldJoints
from jostle_physics.backends.chipmunk.world_queries import WorldQueries
from jostle_physics.backends.rest import REST_FALL_TIME, REST_SPEED, sleep_delay
from jostle_physics.outlines import Point
from jostle_physics.settings import WorldSettings
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import Vec3
from jostle_physics.world import (
    BodyDef,
    ColliderDef,
    ColliderId,
    Floats,
    JointId,
    Mould,
    Rows,
    StepEvents,
    Touch,
)

_SLOP: Final = 0.005  # metres of overlap that keep a resting contact from flickering
_NEVER: Final = 1e300  # finite, so that the engine lets a body be put to sleep


class ChipmunkWorld(WorldJoints, WorldQueries):
    def __init__(
        self, settings: WorldSettings, table: StateTable, space: pymunk.Space | None = None
    ) -> None:
        self._table = table
        self._units_per_metre = settings.units_per_metre
        self._allow_sleep = settings.allow_sleep
        self.is_exposed = space is not None  # the game may hold or change the engine's objects
        self._space = space = space or pymunk.Space()
        self._solids: dict[int, Solid] = {}
        self._fixtures: dict[ColliderId, Fixture] = {}
        self._by_shape: dict[pymunk.Shape, Fixture] = {}
        self._links: dict[JointId, Link] = {}
        self._breakable: dict[JointId, Link] = {}
        self._ignored: dict[int, frozenset[int]] = {}
        self._chains = Chains(self._links.values())
        self._numbers = count(1)
        self._moments = np.zeros(len(table.rows))  # of dynamic bodies, as if they could turn
        self._exchange = Exchange(table, self._solids)
        self._ties = self._exchange.ties.data  # quicker for one
        self._touches = best_touches()(
            space, self._by_shape, self._ties, table.rows[:, state.ASLEEP]
        )
        self._casts = Casts(space, self._by_shape)
        self._ccd = Ccd(space, self._by_shape, self._exchange, self._touches)
        self._glides = Glides(self._units_per_metre)
        # Only a space of our own gets these.
        self._balance: Balance | None = None
        self._bounces: Bounces | None = None
        self._passes: Passes | None = None
        self._take_over(settings)
        self._sweeps = Sweeps(self._casts, space.collision_slop)

    def _take_over(self, settings: WorldSettings) -> None:
        """Give the space its settings and its handlers."""
        space = self._space
        space.collision_slop = _SLOP * self._units_per_metre
        space.collision_bias = ERROR_BIAS
        # pymunk means to change its default to one whose results depend on the processor.
        space.solver_mode = SolverMode.BASELINE
        if settings.iterations:
            space.iterations = settings.iterations
        else:
            self._passes = Passes(self._exchange, self._table.rows[:, state.ASLEEP])
        if settings.allow_sleep:
            space.sleep_time_threshold = sleep_delay(settings.tick_rate)
        self._touches.listen()
        self.ledger = self._touches.ledger
        self._balance = Balance(space)
        self._bounces = Bounces(self._fixtures.values(), self._exchange.ties)
        self.set_gravity(settings.gravity)

    @property
    def native(self) -> pymunk.Space:
        self.is_exposed = True
        return self._space

    def set_gravity(self, gravity: Vec3) -> None:
        self._gravity = self._space.gravity = gravity[:2]
        self._space.idle_speed_threshold = max(
            math.hypot(*self._gravity) * REST_FALL_TIME, REST_SPEED * self._units_per_metre
        )
        self._wake_all()

    def _wake_all(self) -> None:
        rows = self._exchange.moving
        for row in rows[self._table.rows[rows, state.ASLEEP] != 0].tolist():
            self.wake(row)

    def step(self, dt: float, substeps: int) -> StepEvents:
        if self._balance:
            self._balance.before_step(len(self._by_shape))
        iterations = usual = self._space.iterations
        if self._passes:
            iterations = max(usual, self._passes.affordable(self._touches.count))
        substeps, iterations = self._chains.effort(substeps, iterations)
        if iterations != usual:
            self._space.iterations = iterations
        exchange, touches, slice_dt = self._exchange, self._touches, dt / substeps
        broken: list[tuple[JointId, float]] = []
        exchange.take_pushes(slice_dt, substeps)
        touches.before_step()
        if touches.has_survey:
            self._casts.refile()
            anything_asleep = bool(exchange.access.bodies(exchange.moving).asleep().any())
            for body in list(touches.survey(anything_asleep)):
                body.activate()
        if self._ccd.bodies:
            self._casts.refile()
        self._casts.count_as_filed()  # the step files every moving body
        self._glides.start(dt)
        for substep in range(substeps):
            if substep:
                exchange.repeat_forces()
            if self._ccd.bodies:
                self._ccd.before_substep(slice_dt)
            exchange.drag.apply(self._gravity, slice_dt)
            self._space.step(slice_dt)
            exchange.drag.finish()
            touches.after_substep()
            if self._ccd.bodies:
                self._ccd.after_substep()
            self._break_joints(broken)
        if iterations != usual:
            self._space.iterations = usual
        self._glides.finish()
        if self._bounces:
            self._bounces.note_calls(touches.attended)
        if len(exchange.moving):
            exchange.read_back()
        return StepEvents(*touches.report(), broken)

    # Bodies.

    def add_body(self, body: int, definition: BodyDef, position: Vec3, rotation: Vec3) -> None:
        native = pymunk.Body(1.0, 1.0, BODY_TYPES[definition.type])
        native.position = position[:2]
        if rotation.z:
            native.angle = rotation.z
        self._space.add(native)
        self._enrol(Solid(body, definition, native))

    def _enrol(self, solid: Solid) -> None:
        self._solids[solid.row], solid.ignored = solid, self._ignored.get(solid.row, NOBODY)
        self._exchange.add(solid)

    def mould(
        self, body: BodyDef, collider: ColliderDef, mass: float | None, center: Vec3 | None
    ) -> Mould:
        is_simple = collider.enabled and not body.lock_position.rstrip("z")
        kind = ReusingMould if is_simple and not self.is_exposed else Mould
        return kind(self, body, collider, mass, center)

    def change_body(self, body: int, definition: BodyDef) -> None:
        solid = self._solids[body]
        self.wake(body)
        retyped = definition.type != solid.definition.type
        if retyped or definition.lock_rotation != solid.definition.lock_rotation:
            for link in solid.links:
                link.dismantle()  # `set_mass` builds them again, for what the body can now do
        self._unlock(solid)
        self._exchange.remove(solid)
        solid.definition, solid.weighed = definition, False
        if retyped:
            self._retype(solid)
        self._exchange.add(solid)

    def _retype(self, solid: Solid) -> None:
        native = solid.body
        goal = self._glides.cancel(native) or (*native.position, native.angle)
        shapes = self._lift(solid)
        drop_ghost(solid, self._space)
        self._space.remove(native)
        # Every type starts from rest, about its origin; the table has the velocity that it keeps.
        native.body_type = BODY_TYPES[solid.definition.type]
        native.center_of_gravity = native.velocity = native.force = (0.0, 0.0)
        native.angular_velocity = native.torque = 0.0
        native.angle, native.position = goal[2], goal[:2]
        self._space.add(native, *shapes)
        if self._bounces:
            self._bounces.tune(solid.colliders)

    def _lift(self, solid: Solid) -> list[pymunk.Shape]:
        """Take a body's shapes out of the space, so that the engine forgets what they touched."""
        shapes = []
        for fixture in solid.colliders:
            self._wake_neighbours(fixture)
            self._touches.survey_later(fixture)
            shapes += [shape for shape in fixture.live_shapes if shape.space]
        self._space.remove(*shapes)
        return shapes

    def _wake_neighbours(self, fixture: Fixture) -> None:
        for solid in self._touches.neighbours(fixture):
            self.wake(solid.row)

    def remove_body(self, body: int) -> None:
        solid = self._solids[body]
        self._unlock(solid)
        self._unenrol(solid)
        drop_ghost(solid, self._space)
        if solid.body.space:  # the game may have removed it
            self._space.remove(solid.body)

    def _unenrol(self, solid: Solid) -> None:
        del self._solids[solid.row]
        if self._ccd.bodies:
            self._ccd.remove(solid)
        self._glides.cancel(solid.body)
        self._casts.forget(solid.body)
        self._exchange.remove(solid)

    def native_body(self, body: int) -> pymunk.Body:
        self.is_exposed = True
        return self._solids[body].body

    def set_mass(self, body: int, own: float, center: Vec3 | None) -> None:
        solid = self._solids[body]
        native, definition = solid.body, solid.definition
        if definition.type == "dynamic":
            mass, local, moment = self._weigh(solid, own, center)
            # A game stops its own body from turning with an infinite moment, which sums cannot use.
            solid.moment = self._moments[body] = moment if moment < math.inf else mass
            self._exchange.drag.update(solid, mass, solid.moment)
            native.mass = mass
            native.moment = math.inf if "z" in definition.lock_rotation else moment
            if local != native.center_of_gravity:
                self._unlock(solid)
                origin = native.position
                native.center_of_gravity = local
                native.position = origin
            self._exchange.centers[body] = complex(*local)
            self._table.cells[body * STRIDE + state.ASLEEP] = 0.0
            self._lock(solid)
            self._keep_a_shape(solid)
            solid.weighed = True
        self._ccd.update(solid)
        for link in solid.links:
            link.build()
            self._chains.changed()

    def _weigh(self, solid: Solid, own: float, center: Vec3 | None) -> tuple[float, Point, float]:
        return mass_properties(solid.colliders, own, center and center[:2], self._units_per_metre)

    def _keep_a_shape(self, solid: Solid) -> None:
        keep_a_shape(solid, self._space)

    def _lock(self, solid: Solid) -> None:
        axes = solid.definition.lock_position
        if axes.rstrip("z") and solid.lock is None and solid.definition.type == "dynamic":
            solid.lock = position_lock(solid.body, axes)
            self._space.add(solid.lock)

    def _unlock(self, solid: Solid) -> None:
        if solid.lock is not None:
            discard(self._space, solid.lock)
            solid.lock = None

    def place(self, body: int, position: Vec3, rotation: Vec3) -> None:
        solid = self._solids[body]
        native = solid.body
        self._glides.cancel(native)
        if native.position == position[:2] and native.angle == rotation.z:
            return
        native.angle, native.position = rotation.z, position[:2]
        if solid.definition.type != "static":
            self._casts.misfile(native)
            self._table.cells[body * STRIDE + state.ASLEEP] = 0.0
            for fixture in solid.colliders:
                self._wake_neighbours(fixture)
            self._unlock(solid)
            self._lock(solid)
        elif any(each.pairs or self._touches.neighbours(each) for each in solid.colliders):
            self._space.add(*self._lift(solid))
        else:
            self._space.reindex_shapes_for_body(native)
            for fixture in solid.colliders:
                self._touches.survey_later(fixture)
        for link in solid.links:
            self._wake_ends(link)

    def glide(self, body: int, position: Vec3, rotation: Vec3) -> None:
        self._glides.set(self._solids[body].body, (position.x, position.y, rotation.z))

    def push_locally(self, bodies: Rows, forces: Floats, torques: Floats) -> None:
        self._exchange.push_locally(bodies, forces, torques)

    def wake(self, body: int) -> None:
        self._solids[body].body.activate()
        self._table.cells[body * STRIDE + state.ASLEEP] = 0.0

    def settle(self, bodies: Rows) -> None:
        if not self._allow_sleep:
            self._space.sleep_time_threshold = _NEVER
        solids = [self._solids[row] for row in bodies.tolist()]
        settle(solids, self._space, self._table, self._touches)

    def sleep(self, body: int) -> None:
        if self._allow_sleep:
            put_to_sleep(self._solids[body], self._space, self._table, self._touches)

    def ignore_pair(self, first: int, second: int, ignored: bool) -> None:
        for row, other in ((first, second), (second, first)):
            partners = self._ignored.get(row, frozenset())
            partners = self._ignored[row] = partners | {other} if ignored else partners - {other}
            if row in self._solids:
                self._solids[row].ignored = partners
                for fixture in self._solids[row].colliders:
                    self._touches.doubt(fixture)
        if first in self._solids and second in self._solids:
            self.wake(first)
            self.wake(second)
            # The engine asks about two shapes only when they begin to touch.
            pair = (self._solids[first], self._solids[second])
            self._space.add(*self._lift(min(pair, key=lambda each: self._exchange.ties[each.row])))

    # Colliders.

    def add_collider(self, body: int, definition: ColliderDef) -> ColliderId:
        fixture = make_fixture(ColliderId(next(self._numbers)), self._solids[body], definition)
        self._space.add(*fixture.live_shapes)
        self._install(fixture)
        return fixture.id

    def _install(self, fixture: Fixture) -> None:
        self._fixtures[fixture.id], solid = fixture, fixture.solid
        if len(solid.colliders) == 1:
            self._touches.doubt(*solid.colliders)  # it is no longer alone
        solid.colliders[fixture] = None
        for shape in fixture.live_shapes:
            self._by_shape[shape] = fixture
        if self._bounces:
            self._bounces.tune((fixture,))
        if solid.definition.type == "static":
            self._touches.survey_later(fixture)

    def remove_collider(self, collider: ColliderId) -> None:
        fixture = self._uninstall(collider)
        for shape in fixture.live_shapes:
            if shape.space:  # the game may have removed it
                self._space.remove(shape)
            del self._by_shape[shape]
        for shape in fixture.shapes:
            shape.body = None

    def _uninstall(self, collider: ColliderId) -> Fixture:
        """Its shapes stay known, for what the engine reports as they leave the space."""
        fixture = self._fixtures.pop(collider)
        del fixture.solid.colliders[fixture]
        if self._ties[fixture.solid.row]:
            self._wake_neighbours(fixture)
        self._touches.forget(fixture)
        return fixture

    def volume(self, collider: ColliderId) -> float:
        return sum(shape.area for shape in self._fixtures[collider].shapes) or SMALLEST

    def touch(self, first: ColliderId, second: ColliderId) -> Touch | None:
        return self._touches.current((first, second))
