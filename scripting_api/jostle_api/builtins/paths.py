"""Ways round the static colliders, for something as wide as `world.navigation.agent_radius`.

They need the `nav` extra. An end that is just off the walkable area is moved onto it.
"""

from typing import NamedTuple

from jostle_api.declaration import builtin
from jostle_api.kinds import Point
from jostle_api.protocol import Game
from jostle_api.records import record
from jostle_physics.navigation.chart import mesh_of
from jostle_physics.vectors import Vec3


@record
class NavPath(NamedTuple):
    points: list[Vec3]
    length: float
    reachable: bool


@builtin("let way = nav_path(self, (5, 3))", only_reads=True)
def nav_path(game: Game, start: Point, goal: Point) -> NavPath:
    """The shortest way: `points`, `length` and `reachable`. If it is not, it ends nearby."""
    route = mesh_of(game.physics).route(start, goal)
    return NavPath(list(route.points), route.length, route.reachable)


@builtin("let far = path_length(self, (5, 3))", only_reads=True)
def path_length(game: Game, start: Point, goal: Point) -> float | None:
    """How far it is to walk, or nil if there is no way."""
    route = mesh_of(game.physics).route(start, goal)
    return route.length if route.reachable else None
