"""Moves every character around the step, and reports what they touch."""

from __future__ import annotations

from jostle_physics import state
from jostle_physics.component import System
from jostle_physics.poses import Pose
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.walking.pushing import surface_velocity
from jostle_physics.walking.walker import Walker
from jostle_physics.world import ColliderId, RayHit, StepEvents, Touch

_Pair = tuple[ColliderId, ColliderId]


class Characters(System):
    order = 30

    def set_up(self) -> None:
        self.capsules: dict[Walker, ColliderId] = {}
        self._moves: list[tuple[Walker, Pose, Vec3]] = []  # each with its start and its end
        self._by_engine: set[_Pair] = set()  # the touches of capsules that the engine also sees

    def entering_step(self, dt: float) -> None:
        simulation, world = self.simulation, self.simulation.world
        walkers = sorted(self.capsules, key=lambda each: each.entity.id)
        for walker in walkers:
            walker.orient(dt)
        simulation.sync()
        simulation.rigs.weigh()
        self._moves = []
        for walker in walkers:
            start, end = walker.entity.world_pose, walker.move(dt)
            self._moves.append((walker, start, end))
            world.place(walker.entity.row, end, start.rotation)  # in the next one's way
        for walker, start, _ in self._moves:
            world.place(walker.entity.row, start.position, start.rotation)
        for walker, start, end in self._moves:
            row = walker.entity.row
            # One that stands still is left alone, so that what it touches may sleep.
            goal = end + walker.take_hold() * dt
            if goal != start.position:
                world.glide(row, goal, start.rotation)
            if goal != start.position or walker.entity.velocity != ZERO:
                simulation.motion.set_velocity(walker.entity, ZERO)  # It only glides.
            for column in (state.FX, state.WX):
                simulation.table.set_vector(row, column, ZERO)

    def after_step(self, events: StepEvents) -> None:
        simulation = self.simulation
        for walker, start, end in self._moves:
            walker.settle(start._replace(position=end), simulation.dt)
        if self._moves or simulation.contacts.supplied or self._by_engine:
            self._report(events)

    def _touch(self, walker: Walker, other: ColliderId, point: Vec3, normal: Vec3) -> Touch:
        simulation, own = self.simulation, self.capsules[walker]
        surface = surface_velocity(simulation, RayHit(other, point, normal, 0.0))
        speed = max((surface - walker.approach).dot(normal), 0.0)
        rows = (walker.entity.row, simulation.contacts.owners[other].body.row)
        impulse = speed / sum(float(simulation.table.rows[row, state.INVERSE_MASS]) for row in rows)
        if own < other:
            return Touch(own, other, point, -normal, speed, impulse)
        return Touch(other, own, point, normal, speed, impulse)

    def _report(self, events: StepEvents) -> None:
        """A capsule stops a skin short of things, where the engine sees no touch, so add those.

        A pair touches for as long as either the character or the engine says so.
        """
        contacts, now = self.simulation.contacts, dict[_Pair, Touch]()
        for walker, _, _ in self._moves:
            for other, (point, normal) in walker.touches.items():
                if other in contacts.owners:
                    touch = self._touch(walker, other, point, normal)
                    if touch[:2] not in now or touch.speed > now[touch[:2]].speed:
                        now[touch[:2]] = touch
        before, contacts.supplied = contacts.supplied, now
        capsules = set(self.capsules.values())
        known = self._by_engine | before.keys()
        begun = {touch[:2] for touch in events.began if not capsules.isdisjoint(touch[:2])}
        self._by_engine = (self._by_engine | begun).difference(events.ended)
        events.began[:] = [
            *(touch for touch in events.began if touch[:2] not in known),
            *(touch for pair, touch in now.items() if pair not in known and pair not in begun),
        ]
        for place, touch in enumerate(events.began):
            if touch[:2] in now and now[touch[:2]].speed > touch.speed:
                events.began[place] = now[touch[:2]]
        events.ended[:] = [
            pair
            for pair in dict.fromkeys((*events.ended, *before))
            if pair not in now and pair not in self._by_engine
        ]
