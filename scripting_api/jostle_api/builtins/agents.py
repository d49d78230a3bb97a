"""Sending agents across the navigation mesh."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import Kind, Point, component, having, kind_of
from jostle_api.protocol import Game
from jostle_api.values import Handle
from jostle_physics.components.nav_agent import NavAgent
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3

_POINT = kind_of(Point)


def _goal(game: Game, value: object) -> Vec3 | Entity:
    """Like a point, except that a node stays a node."""
    if isinstance(value, Handle | str | int) and not isinstance(value, bool):
        return game.nodes.resolve(value)
    point: Vec3 = _POINT.convert(game, value)
    return point


AgentNode = Annotated[Entity, having("nav_agent")]
Goal = Annotated[Vec3 | Entity, Kind("point", _goal, loose=True)]


@builtin("navigate(self, (4, 0))")
def navigate(node: AgentNode, point: Goal) -> bool:
    """Send an agent to a point, or after a node, and say whether it can get there.

    It gets the event `arrived` when it does. If it cannot, it goes as near as it can.
    """
    return component(node, NavAgent)._navigate(point)


@builtin("stop_navigation(self)")
def stop_navigation(node: AgentNode) -> None:
    """Stop an agent where it is."""
    component(node, NavAgent)._journey.halt("idle")


@builtin("let is_there = arrived(self)", only_reads=True)
def arrived(node: AgentNode) -> bool:
    """Whether an agent has reached the goal that it was last sent to, and is still there."""
    journey = component(node, NavAgent)._journey
    return journey.stage == "arrived" and journey.is_where_it_stopped()
