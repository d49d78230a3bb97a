"""The navigation mesh, and the agents on it with their paths."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from jostle.viewer.render.palette import faded
from jostle.viewer.render.space.faces import Space, frame_about
from jostle.viewer.render.stage import Cast, Stage
from jostle_physics.components.nav_agent import NavAgent
from jostle_physics.errors import JostleError
from jostle_physics.navigation.chart import Chart
from jostle_physics.world import Floats

_WALKABLE: Final = (64, 200, 190, 44)
_SEAM: Final = (56, 122, 130, 255)
_PATH: Final = (255, 214, 102, 255)
_AGENT: Final = (255, 140, 200, 255)
_LIFT: Final = 0.04  # metres over the floor, which would otherwise show through
_ANGLES: Final = np.linspace(0, 2 * np.pi, 25)


def _polygons(cast: Cast) -> list[Floats]:
    """A scene that makes no use of navigation has none built for it."""
    chart = cast.host._game.physics.system(Chart)
    if not (chart.in_use or chart.given or cast.components(NavAgent)):
        return []
    try:
        return chart.mesh().polygons()
    except JostleError:  # Whatever asks for a path is told why there is no mesh.
        return []


def _ways(cast: Cast) -> Iterator[tuple[Floats, float]]:
    """Each agent's place followed by the rest of its path, and its radius."""
    for agent in cast.components(NavAgent):
        yield np.array([cast.pose(agent._entity).position, *agent.path]), agent.radius


def paint_mesh(stage: Stage) -> None:
    outlines = [stage.view.pixels(polygon.tolist()) for polygon in _polygons(stage)]
    for outline in outlines:
        stage.pen.polygon(outline, _WALKABLE)
    for outline in outlines:
        stage.pen.lines(outline, _SEAM, closed=True)


def paint_agents(stage: Stage) -> None:
    for way, radius in _ways(stage):
        pixels = stage.view.pixels(way.tolist())
        if len(pixels) > 1:
            stage.pen.lines(pixels, _PATH, 2)
            stage.pen.disc(pixels[-1], 3, _PATH)
        stage.pen.disc(pixels[0], radius * stage.view.zoom, faded(_AGENT, 0.7), _AGENT)


def add_navigation(space: Space) -> None:
    lift = space.up * _LIFT * space.metre
    polygons = [polygon + lift for polygon in _polygons(space)]
    fans = [each[[0, i, i + 1]] for each in polygons for i in range(1, len(each) - 1)]
    if fans:
        space.glow.add_seen(space.view.seen(np.array(fans)), faded(_WALKABLE, 0.3))
    space.glow.lines((np.vstack([each, each[0]]) for each in polygons), faded(_WALKABLE, 0.7), 1)
    across, _, along = frame_about(space.up)
    ring = np.outer(np.cos(_ANGLES), across) + np.outer(np.sin(_ANGLES), along)
    ways = [(way + 2 * lift, radius) for way, radius in _ways(space)]
    space.glow.lines((way for way, _ in ways), _PATH, 2.5)
    space.glow.lines((way[0] + ring * radius for way, radius in ways), _AGENT, 3)
