"""The navigation agent: a node that finds its own way to a goal."""

from collections.abc import Mapping
from typing import Any, ClassVar, Never

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.copies import CopiedList
from jostle_physics.entity import Entity
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.navigation.avoidance import CARE
from jostle_physics.navigation.crowd import Crowd
from jostle_physics.navigation.journey import Journey
from jostle_physics.vectors import Vec3


class NavAgent(Component):
    """Walks the navigation mesh, by its character, else its body's velocity, else its transform.

    If there is nothing to walk on, it gets the event `navigation_failed`, with a `reason`.
    """

    section = "nav_agent"
    hints: ClassVar = {
        "max_speed": "speed",
        "move_speed": "speed",
        "angular_speed": "turn_speed",
        "target": "destination",
        "goal": "destination",
        "stop_distance": "stopping_distance",
    }

    speed = fields.number(3.5, "In m/s.", values.non_negative, scaled=True)
    acceleration = fields.number(
        20, "In m/s², when it sets off and as it nears its goal.", values.positive, scaled=True
    )
    radius = fields.number(
        0.4, "The room that it keeps from other agents, in metres.", values.positive, scaled=True
    )
    stopping_distance = fields.number(
        0.1, "How near to its goal it has arrived, in metres.", values.non_negative, scaled=True
    )
    turn_speed = fields.number(
        0, "In degrees a second, to face where it walks; 0 never turns.", values.non_negative
    )
    avoidance = fields.choice(
        ("medium", "none", "low", "high"), "How early it steers round other agents, and how many."
    )
    auto_repath = fields.flag(True, "Whether it finds a new path when the mesh changes.")
    destination = fields.optional_vector("Its goal, in the world. Writing it sends it there.")
    navigating = fields.flag(False, "Whether it is on its way. Writing it stops or resumes that.")
    path: Field[list[Vec3], Never] = Field(
        "list",
        lambda raw: values.sequence(raw, values.vector),
        (),
        "The points that it has still to walk to, in the world.",
        **READ_ONLY,
    )

    _crowd: Crowd
    _journey: Journey

    @classmethod
    def _completed(cls, given: Mapping[str, Any], units_per_metre: float) -> dict[str, Any]:
        sent = {"navigating": given.get("destination") is not None, **given}
        return super()._completed(sent, units_per_metre)

    def _start(self) -> None:
        self._crowd = self._simulation.system(Crowd)
        self._journey = Journey(self._crowd, self)
        self._crowd.journeys[self._journey] = None
        self._changed(dict(self._values), {})

    def _stop(self) -> None:
        self._journey.halt("idle")
        del self._crowd.journeys[self._journey]
        self._crowd.records[self._entity.row] = 0

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        journey, given = self._journey, self._values
        for name in ("speed", "acceleration", "radius", "turn_speed"):
            journey.record[name] = given[name]
        journey.record["care"] = list(CARE).index(given["avoidance"])
        if any(given[name] != before.get(name) for name in ("stopping_distance", "radius")):
            journey.fit_stop()
        if "destination" in changes or "navigating" in changes:
            goal = changes.get("destination", journey.quarry or journey.goal)
            if isinstance(goal, Entity) and not goal.alive:
                goal = journey.goal
            if goal is None or not changes.get("navigating", True):
                if not isinstance(goal, Entity):
                    journey.goal, journey.quarry = goal, None
                journey.halt("idle")
            elif not journey.is_bound_for(goal):
                journey.send(goal)

    def _navigate(self, goal: Vec3 | Entity) -> bool:
        """Plan at once, and say whether the goal can be reached."""
        journey, mesh = self._journey, self._crowd.mesh()
        is_stale = journey.mesh is not mesh and journey.stage != "arrived"
        if is_stale or not journey.is_bound_for(goal):
            journey.send(goal)
            journey.plan(mesh)
        return journey.reachable

    def _shift(self, offset: Vec3) -> None:
        self._journey.shift(offset)

    def _state(self) -> object:
        own = ("destination", "navigating")  # the journey has these
        given = [value for name, value in self._values.items() if name not in own]
        return given, self._journey.state()

    def _get_destination(self) -> Vec3 | None:
        return self._journey.goal

    def _get_navigating(self) -> bool:
        return self._journey.stage == "going"

    def _get_path(self) -> list[Vec3]:
        return CopiedList(reversed(self._journey.ahead))
