"""One agent's goal, and how far along its path it is."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final, Literal

import numpy as np

from jostle_physics.entity import Entity
from jostle_physics.navigation.avoidance import PADDING
from jostle_physics.navigation.mesh import NavMesh
from jostle_physics.vectors import ZERO, Vec3, across

if TYPE_CHECKING:
    from jostle_physics.components.nav_agent import NavAgent
    from jostle_physics.navigation.crowd import Crowd

# What the crowd works on in bulk, for each row of the state table.
RECORD: Final = np.dtype(
    [
        *((name, float) for name in ("speed", "acceleration", "radius", "turn_speed", "care")),
        ("stop", float),  # how far short of its path's end it has arrived
        ("place", float, 3),  # where its node should be by now
        ("lift", float),  # of the node over the floor
        ("corner", float, 3),  # the next point of its path
        ("gate", float, 3),  # from that corner towards the side on which the next is in sight
        ("beyond", float),  # the path's length after that corner
        ("pace", float),  # how fast it would go with nothing in its way
        ("velocity", float, 3),
        ("hindrance", float),  # from 0 to 1: how much others have lately put it off its way
        ("bears_left", float),  # 1 once bearing right has wedged it against a wall
        ("wary", float),  # seconds for which it takes short steps, since its body was snagged
        ("astray", float),  # seconds spent off its path since that was planned
    ]
)
SLACK: Final = 0.005  # metres within which it is at a point
_STUCK: Final = 0.9  # the hindrance at which it makes no more headway
_STALE: Final = 0.1  # the share of the way left by which a followed node moves before a new path

# One that is `stranded` has come as near as it can to a goal that it cannot reach.
Stage = Literal["idle", "going", "arrived", "stranded"]


class Journey:
    def __init__(self, crowd: Crowd, agent: NavAgent) -> None:
        self._crowd, self.agent = crowd, agent
        self.entity: Entity = agent._entity
        self.record: Any = crowd.records[self.entity.row]  # a view
        self.stage: Stage = "idle"
        self.goal: Vec3 | None = None
        self.quarry: Entity | None = None  # the node that it follows
        self.mesh: NavMesh | None = None  # what its path was planned on; None if one is due
        self.reachable = True
        self.ahead: list[Vec3] = []  # the rest of the path, last point first
        self._reached: Vec3 | None = None  # where it arrived, until it sets off again

    @property
    def given(self) -> Mapping[str, Any]:
        return self.agent._values

    def state(self) -> object:
        path = (self.goal, self.ahead, self.reachable, self.mesh is None, self._reached)
        return self.stage, self.quarry and self.quarry.id, path, self.record.tobytes()

    def shift(self, offset: Vec3) -> None:
        self.ahead = [point + offset for point in self.ahead]
        self.goal, self._reached = (
            None if point is None else point + offset for point in (self.goal, self._reached)
        )
        self.record["place"] += offset
        self.record["corner"] += offset

    # Orders.

    def is_bound_for(self, goal: Vec3 | Entity) -> bool:
        """Whether sending it there would change nothing."""
        if self.stage == "idle" or (self.stage != "going" and not self.is_where_it_stopped()):
            return False
        if isinstance(goal, Entity):
            return goal is self.quarry
        return self.quarry is None and goal == self.goal

    def send(self, goal: Vec3 | Entity) -> None:
        """Its path is planned later."""
        self.quarry = goal if isinstance(goal, Entity) else None
        self.goal = goal.world_position if isinstance(goal, Entity) else goal
        self.stage, self.mesh = "going", None

    def halt(self, stage: Stage) -> None:
        if self.record["pace"]:
            self._crowd.drives.brake(self.entity)
        self.stage, self.ahead = stage, []
        for name in ("pace", "velocity", "hindrance", "bears_left", "wary"):
            self.record[name] = 0.0
        self.record["place"] = self.entity.world_position

    def finish(self) -> None:
        if not self.reachable:
            self.halt("stranded")
            return
        here = self.entity.world_position
        if self._reached is None or math.dist(here, self._reached) > self._leeway:
            self._crowd.simulation.notify(self.entity, "arrived", {})
        self._reached = here
        self.halt("arrived")

    @property
    def _leeway(self) -> float:
        """A nudge smaller than this does not undo an arrival."""
        return float(self.given["radius"] / 2)

    def is_where_it_stopped(self) -> bool:
        moved = self.entity.world_position - Vec3(*self.record["place"].tolist())
        level = across(moved, self._crowd.up).length()
        return level <= self._leeway and moved.length() <= self._crowd.storey

    def is_kept_from_goal_by(self, other: Journey, gathered: int) -> bool:
        """Whether an agent that it is up against stands on its goal, or is gathered round that."""
        if other.stage == "arrived" and other.goal == self.goal:
            # It first tries to get as near as so many can, or they would all end in a queue.
            reach = 1.5 * self.given["radius"] * (1 + math.sqrt(gathered))
            left = across(self.ahead[0] - self.entity.world_position, self._crowd.up).length()
            return bool(left < reach or self.record["hindrance"] > _STUCK)
        gap = across(other.entity.world_position - self.ahead[0], self._crowd.up).length()
        room = (self.given["radius"] + other.given["radius"]) * PADDING
        return bool(gap + self.record["stop"] < room and self.record["beyond"] < room)

    # The path.

    def review(self, mesh: NavMesh) -> None:
        """Plan again if the mesh or the node that it follows has changed."""
        is_due = self.mesh is None or (
            self.mesh is not mesh and self.stage != "arrived" and self.given["auto_repath"]
        )
        if self.quarry is not None and not self.quarry.alive:
            self.quarry = None
        if self.quarry is not None and self.goal is not None:
            there = self.quarry.world_position
            if self.stage == "going":
                left = math.dist(self.entity.world_position, there)
                is_due = is_due or math.dist(there, self.goal) > _STALE * left
            else:
                is_due = is_due or math.dist(there, self.goal) > self._leeway
                is_due = is_due or not self.is_where_it_stopped()
            if is_due:
                self.goal = there
        if is_due:
            self.plan(mesh)

    def plan(self, mesh: NavMesh) -> None:
        assert self.goal is not None
        record, up, here = self.record, self._crowd.up, self.entity.world_position
        route = mesh.route(here, self.goal)
        start, end = route.points[0], route.points[-1]
        heading = across(Vec3(*record["corner"].tolist()) - here, up).normalized()
        self.stage, self.mesh = "going", mesh
        self.ahead = route.points[:0:-1] or [end]
        self.fit_stop()
        self.reachable = route.reachable
        if not route.reachable:
            short = math.dist(end, self.goal)
            self.reachable = bool(short <= record["stop"])
            record["stop"] = max(record["stop"] - short, self._crowd.slack)
        if not record["pace"] or here != tuple(record["place"]):
            record["lift"] = (here - start).dot(up)
        record["place"], record["astray"] = here, 0.0
        record["beyond"] = sum(across(b - a, up).length() for a, b in pairwise(self.ahead))
        self._aim(start)
        way = across(self.ahead[-1] - here, up)
        if way.length() + record["beyond"] <= record["stop"]:
            self.finish()
            return
        self._reached = None
        # Only the speed that it has along its new way is kept.
        record["pace"] *= max(heading.dot(way.normalized()), 1e-9)

    def fit_stop(self) -> None:
        """It cannot come nearer to another agent than their radii allow."""
        stop = max(self.given["stopping_distance"], self._crowd.slack)
        other = self.quarry and self.quarry.components.get("nav_agent")
        if other and self.record["care"]:
            stop = max(stop, self._crowd.touching(self.given["radius"], other._values["radius"]))
        self.record["stop"] = stop

    def _aim(self, origin: Vec3) -> None:
        up, corner, gate = self._crowd.up, self.ahead[-1], ZERO
        if len(self.ahead) > 1:
            before = across(corner - origin, up).normalized()
            after = across(self.ahead[-2] - corner, up).normalized()
            outward = across(before, after)
            gate = outward if outward.length() > 1e-3 else before
        self.record["corner"], self.record["gate"] = corner, gate

    def turn_corner(self) -> Vec3:
        """Head for the point after this one, which it gives."""
        corner = self.ahead.pop()
        leg = across(self.ahead[-1] - corner, self._crowd.up).length()
        self.record["beyond"] = max(self.record["beyond"] - leg, 0.0) * (len(self.ahead) > 1)
        self._aim(corner)
        return corner

    def run_on(self, start: Vec3, distance: float) -> tuple[Vec3, Vec3]:
        """Go along the path. Gives the start of the leg that it comes to, and its place on that."""
        while True:
            way = self.ahead[-1] - start
            leg = across(way, self._crowd.up).length()
            if leg > distance:
                return start, start + way * (distance / leg)
            if len(self.ahead) == 1:
                return start, self.ahead[0]
            start, distance = self.turn_corner(), distance - leg
