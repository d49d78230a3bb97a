"""One character's tick.

Before the step it moves itself, and its kinematic body glides there, so that triggers and other
bodies meet it at its true speed. After the step it follows what it stands on, gets out of what has
moved into it, and finds its footing.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from jostle_physics import state
from jostle_physics.components.water import WaterSample, water_at
from jostle_physics.entity import Entity
from jostle_physics.geometry import Capsule
from jostle_physics.poses import Pose
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3, across
from jostle_physics.walking import pushing
from jostle_physics.walking.footing import steepest_wall, up_of, widest
from jostle_physics.walking.gait import Gait
from jostle_physics.walking.mover import Ground, Mover
from jostle_physics.walking.upright import facing, facing_about, righted, standing
from jostle_physics.world import ONE_WAY_FACING, ColliderId, Gap, Probe, QueryFilter, RayHit

if TYPE_CHECKING:
    from jostle_physics.components.character import Character
    from jostle_physics.simulation import Simulation

_SKIN: Final = 0.005  # metres that it keeps from everything, so that seams never catch it
_REACH: Final = 4  # skins within which it touches something
# Skins in a tick. Following loose ground that moves less than this would keep it from sleeping.
_TREMOR: Final = 1e-3


class Walker:
    def __init__(self, simulation: Simulation, character: Character) -> None:
        self._simulation, self._character = simulation, character
        self.entity: Entity = character._entity
        self._skin = _SKIN * simulation.units_per_metre
        self.gait = Gait()
        self.wish = ZERO  # this tick's direction, no longer than 1
        self.climb = 0.0  # the steps on its agent's path in this tick
        self.ground: Ground | None = None
        self.passing: tuple[ColliderId, ...] = ()  # the one-way colliders that it is inside
        self.touches: dict[ColliderId, tuple[Vec3, Vec3]] = {}  # each with a point and a normal
        self.approach = ZERO  # its velocity in this tick, before anything stopped it
        self._wall: Vec3 | None = None
        self._footed_at: Vec3 | None = None  # where it was when it last found its footing
        self._tilted = False  # by a gravity field
        self._stance = (ZERO, ZERO)  # the rotation and the up that its capsule was made for
        self._wedged = False
        self._mover: Mover | None = None
        self._perch: tuple[int, Vec3, Vec3] | None = None  # a body, a local point, its world place

    @property
    def _given(self) -> Mapping[str, Any]:
        return self._character._values

    def _cells(self, column: int) -> Vec3:
        return self._simulation.table.vector(self.entity.row, column)

    def _gravity(self) -> Vec3:
        scale: float = self._given["gravity_scale"]
        return self._simulation.gravity * scale * self._cells(state.FREE_X)

    def _is_weightless(self) -> bool:
        return self._gravity() == ZERO and self._cells(state.UP_X) == ZERO

    def up(self) -> Vec3:
        up = up_of(self._simulation, self.entity) * self._cells(state.FREE_X)
        return up.normalized() if up != ZERO else UNIT_Y

    def capsule(self, scale: Vec3) -> Capsule:
        factor, given = widest(self._simulation, scale), self._given
        return Capsule(given["radius"] * factor, max(given["height"], 2 * given["radius"]) * factor)

    def shift(self, offset: Vec3) -> None:
        """The whole world has moved, which is no ride."""
        if self._perch is not None:
            row, local, place = self._perch
            self._perch = (row, local, place + offset)

    def _new_mover(self, pose: Pose) -> Mover:
        simulation, given, skin, up = self._simulation, self._given, self._skin, self.up()
        radius, height = self.capsule(pose.scale)
        probe = Probe(
            Capsule(radius + skin, height + 2 * skin), pose.point(given["offset"]), standing(up)
        )
        layers = simulation.layers.meets[self.entity.layer]
        only = QueryFilter(layers, skip_body=self.entity.row, as_body=True)
        return Mover(
            simulation.world,
            probe,
            only,
            up,
            height=height,
            skin=skin,
            max_slope=given["max_slope"],
            step_height=max(given["step_height"], self.climb),
        )

    # Footing.

    def forget_footing(self) -> None:
        self._footed_at = None

    def footing(self) -> tuple[Vec3 | None, Vec3 | None]:
        """The normals of its ground and its wall. After a teleport, it looks again."""
        ground, wall = self.ground, self._wall
        if self._is_displaced():
            mover = self._new_mover(self.entity.world_pose)
            ground, wall = self._footing_here(mover)
        return None if ground is None or self._is_rising() else ground.normal, wall

    @property
    def _reach(self) -> float:
        return _REACH * self._skin

    def _is_displaced(self) -> bool:
        if self.ground and self.ground.collider not in self._simulation.contacts.owners:
            return True
        return self._footed_at != self.entity.world_position

    def _is_rising(self) -> bool:
        own = self._cells(state.VX) - self.gait.carried - self.gait.stride
        return own.dot(self.up()) > self._skin and not self._is_weightless()

    def _solid(self, gaps: list[Gap]) -> list[Gap]:
        return [
            gap
            for gap in gaps
            if gap.one_way is None
            or (gap.collider not in self.passing and gap.normal.dot(gap.one_way) >= ONE_WAY_FACING)
        ]

    def _footing_among(self, mover: Mover, gaps: list[Gap]) -> tuple[Ground | None, Vec3 | None]:
        up, supports = self.up(), [(gap, mover.support(gap)) for gap in gaps]
        grounds = [ground for _, ground in supports if ground]
        others = [gap.normal for gap, ground in supports if not ground]
        ground = max(grounds, key=lambda each: each.normal.dot(up), default=None)
        if ground is None and self._wedged and len(gaps) > 1:
            ground = Ground(gaps[0].collider, gaps[0].point, up)
        return ground, steepest_wall(others, up, 1.0)

    def _footing_here(self, mover: Mover) -> tuple[Ground | None, Vec3 | None]:
        return self._footing_among(mover, self._solid(mover.gaps(self._reach)))

    # Orders.

    def walk(self, direction: Vec3) -> None:
        if self.entity.active:
            direction *= self._cells(state.FREE_X)
            self.wish = direction / max(direction.length(), 1.0)

    def jump(self, speed: float) -> bool:
        center = self._character._center()
        if self._is_weightless() or self._is_rising():
            return False
        if self.footing()[0] is None and water_at(self._simulation, center) is None:
            return False
        up = self.up()
        lift = max(self.gait.carried.dot(up), 0.0) + max(self.gait.stride.dot(up), 0.0)
        velocity = across(self._cells(state.VX), up) + up * (speed + lift)
        self._simulation.motion.set_velocity(self.entity, velocity)
        return True

    # Before the step.

    def orient(self, dt: float) -> None:
        """Stand the node up in a gravity field, and turn it towards where it walks."""
        entity, dimensions = self.entity, self._simulation.settings.dimensions
        pose, in_field, up = entity.world_pose, self._cells(state.UP_X) != ZERO, self.up()
        rotation = pose.rotation
        if in_field or self._tilted:
            # In a Y-down game, a node that is not turned stands upright.
            head = -up if self._simulation.up.y < 0 else up
            if dimensions == 3:
                rotation = righted(rotation, head)
            else:
                rotation = rotation._replace(z=standing(head).z)
        self._tilted = in_field
        if self._given["turn_speed"] and self.wish != ZERO:
            most = math.radians(self._given["turn_speed"]) * dt
            if dimensions == 3:
                rotation = facing_about(rotation, self.wish, most, up)
            else:
                rotation = facing(rotation, self.wish, most, self._is_weightless())
        if rotation != pose.rotation:
            entity.turn_to(pose._replace(rotation=rotation))
        if (rotation, up) != self._stance:
            self._stance = (rotation, up)
            self._character._refresh()

    def move(self, dt: float) -> Vec3:
        """Work out this tick's move, and give where it ends."""
        simulation, gait, free = self._simulation, self.gait, self._cells(state.FREE_X)
        pose = self.entity.world_pose
        mover = self._mover = self._new_mover(pose)
        start = mover.center
        if self._is_displaced():
            self._wedged = False
            self.ground, _ = self._footing_here(mover)
        mover.passing = self.passing
        gait.drift += self._cells(state.VX) - gait.velocity
        force = self._cells(state.FX) * free / self._character._total_mass()
        water = water_at(simulation, start)
        water = water and water._replace(current=water.current * free)
        if self._is_weightless():
            self._roam(mover, force, ZERO if water is None else water.current, dt)
        elif water is not None:
            self._swim(mover, force, water, dt)
        else:
            self._stride(mover, force, dt)
        self.touches = {hit.collider: (hit.point, hit.normal) for hit in mover.hits}
        self._push(mover.hits, dt)
        self.wish, self.climb = ZERO, 0.0
        return pose.position + (mover.center - start)

    def _slide(self, mover: Mover, dt: float) -> None:
        self.ground, self.approach = None, self.gait.velocity
        for hit in mover.slide(self.approach * dt):
            self.gait.stop_at(hit.normal, pushing.surface_velocity(self._simulation, hit))

    def _roam(self, mover: Mover, force: Vec3, current: Vec3, dt: float) -> None:
        gait = self.gait
        gait.steer(self.wish * self._given["move_speed"])
        gait.drift += force * dt
        gait.carried = current
        self._slide(mover, dt)
        gait.grip(dt, self._simulation.units_per_metre, force != ZERO)

    def _swim(self, mover: Mover, force: Vec3, water: WaterSample, dt: float) -> None:
        gait, up = self.gait, self.up()
        depth = water.depth / self.capsule(self.entity.world_pose.scale).height
        gait.stroke(self.wish * self._given["move_speed"], up, depth)
        # A gravity field's pull comes as a force, and water bears that up too.
        pull, push = self._gravity() + force, ZERO
        if self._cells(state.UP_X) == ZERO:
            pull, push = self._gravity(), force
        gait.drift += push * dt
        gait.float_in(water, depth, pull, dt)
        self._slide(mover, dt)

    def _stride(self, mover: Mover, force: Vec3, dt: float) -> None:
        gait, given, up = self.gait, self._given, self.up()
        pull, wanted = (self._gravity() + force) * dt, across(self.wish, up) * given["move_speed"]
        # Round a planet, or out of water, the last stride is no longer level.
        level = across(gait.stride, up)
        if self.ground is None:
            gait.drift += gait.stride - level
        gait.stride = level
        rising = gait.drift.dot(up) > self._skin or pull.dot(up) > 0
        grounded = self.ground is not None and not rising
        if self.ground is not None:
            gait.steer(wanted)
        else:
            gait.steer_in_air(wanted, given["move_speed"], given["air_control"], dt)
        if not grounded:
            gait.leave_ground(up)
        gait.drift += pull
        if grounded:
            gait.drift = across(gait.drift, up)
        self.approach = gait.velocity
        own = gait.stride + gait.drift + (ZERO if grounded else gait.carried)
        level = across(own, up) * dt
        mover.walk(level, grounded)
        for wall, hit in mover.walls:
            gait.stop_at(wall, pushing.surface_velocity(self._simulation, hit), grounded)
        self._wedged = self._wedged and grounded and level == ZERO
        if grounded:
            if level.length() > self._skin * 1e-6:
                self.ground = mover.keep_to_ground(level.length()) or self._footing_here(mover)[0]
            forced = across(pull, up).length() > self._skin * dt
            gait.grip(dt, self._simulation.units_per_metre, forced)
            return
        self.ground, height = None, (gait.drift - pull / 2).dot(up) * dt
        if mover.rise(height):
            gait.drift = across(gait.drift, up)
            self._wedged = height < 0

    def _push(self, hits: list[RayHit], dt: float) -> None:
        simulation, strength = self._simulation, self._given["push_strength"]
        up = ZERO if self._is_weightless() else self.up()
        underfoot = self.ground and simulation.contacts.owners[self.ground.collider].body
        for hit in {hit.collider: hit for hit in hits}.values():
            if simulation.contacts.owners[hit.collider].body is not underfoot:
                pushing.shove(simulation, hit, self.approach, up, strength, dt)
        if self.ground is not None:
            weight = min(self._gravity().length() * self._character._total_mass(), strength)
            pushing.weigh_on(simulation, self.ground, up * -weight, self.approach != ZERO)

    def _body_pose(self, row: int) -> Pose:
        positions, rotations = self._simulation.world.poses(np.array([row], np.intp))
        return Pose(Vec3(*positions[0].tolist()), Vec3(*rotations[0].tolist()))

    def take_hold(self) -> Vec3:
        """Note where it stands on moving ground, and give how fast that is expected to go."""
        self._perch = None
        if self.ground is None:
            return ZERO
        rig = self._simulation.contacts.owners[self.ground.collider].body.rig
        if rig is not None and rig.definition is not None and rig.definition.type != "static":
            point = self.ground.point
            self._perch = (rig.row, self._body_pose(rig.row).local_point(point), point)
        return self.gait.carried

    # After the step.

    def settle(self, moved: Pose, dt: float) -> None:
        """End the tick, given the node's pose after its own move."""
        mover, gait, up = self._mover, self.gait, self.up()
        assert mover is not None
        start, stood = mover.center, self.ground is not None
        if stood:
            gait.carried = self._ride(mover, dt)
        gaps = self._get_clear(mover)
        self.ground, self._wall = self._footing_among(mover, gaps)
        if not self._is_weightless():
            if stood and self.ground is None and mover.keep_to_ground(0.0):
                gaps = self._get_clear(mover)
                self.ground, self._wall = self._footing_among(mover, gaps)
            if self.ground is not None and not stood:
                self._land(mover, self.ground, up)
        for gap in gaps:
            self.touches[gap.collider] = (gap.point, gap.normal)
        self._simulation.table.set_vector(self.entity.row, state.VX, gait.velocity)
        self._arrive(moved.position + (mover.center - start), moved.rotation)

    def _carry(self, ground: Ground, surface: Vec3) -> Vec3:
        simulation = self._simulation
        if not pushing.is_loose(simulation, ground):
            return surface
        return self.gait.slipping(surface, self.up(), simulation.dt, simulation.units_per_metre)

    def _ride(self, mover: Mover, dt: float) -> Vec3:
        """Go as far as its ground went in the step, and give that velocity."""
        owners = self._simulation.contacts.owners
        if self._perch is None or self.ground is None or self.ground.collider not in owners:
            return ZERO
        row, local, before = self._perch
        shift = (self._body_pose(row).point(local) - before) * self._cells(state.FREE_X)
        is_tremor = shift.length() < _TREMOR * self._skin
        if is_tremor and pushing.is_loose(self._simulation, self.ground):
            shift = ZERO
        velocity = self._carry(self.ground, shift / dt)
        mover.slide(velocity * dt, lambda collider: owners[collider].body.row == row)
        return velocity

    def _land(self, mover: Mover, ground: Ground, up: Vec3) -> None:
        surface, gait = pushing.surface_velocity(self._simulation, ground), self.gait
        rise = (gait.drift + gait.stride).dot(up)
        if rise > max(surface.dot(up), 0.0) + self._skin:
            self.ground = None
        else:
            mover.advance(up * -self._reach)
            gait.drift, gait.carried = across(gait.drift, up), self._carry(ground, surface)

    def _get_clear(self, mover: Mover) -> list[Gap]:
        """Back out of what overlaps it, without going through anything else. Gives its touches."""
        simulation = self._simulation
        found = mover.gaps(self._reach)
        for _ in range(3):
            # A loose body gives way instead, unless it is underfoot.
            firm = (
                gap
                for gap in self._solid(found)
                if gap.distance < -self._skin / 10
                and (mover.is_walkable(gap.normal) or not pushing.is_loose(simulation, gap))
            )
            deepest, start = min(firm, key=lambda gap: gap.distance, default=None), mover.center
            if deepest is None:
                break
            mover.slide(deepest.normal * -deepest.distance)
            if mover.center == start:
                break
            found = mover.gaps(self._reach)
        solid = self._solid(found)
        self.passing = tuple(gap.collider for gap in found if gap.distance < 0 and gap not in solid)
        return solid

    def _arrive(self, position: Vec3, rotation: Vec3) -> None:
        """Not a teleport, which could replace colliders that the step's events still name."""
        entity = self.entity
        self._simulation.table.set_vector(entity.row, state.X, entity.in_parent(position))
        self._simulation.world.place(entity.row, position, rotation)
        self._footed_at = self.entity.world_position
