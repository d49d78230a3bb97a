"""The debug view: what physics and scripts see."""

from collections.abc import Sequence
from typing import Final

from jostle.node import Node
from jostle.outlines import ColliderOutline
from jostle.viewer.render.palette import GROUND, STEEL, WHITE, Rgba, faded
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.projection import Projection
from jostle.viewer.render.rays import Ray
from jostle.viewer.render.shapes import Shape, is_scenery
from jostle.viewer.render.space.lens import Lens
from jostle.viewer.render.stage import Cast, Stage
from jostle_physics.components.water import Water

_STATES: Final = {
    "awake": (244, 162, 97, 255),
    "asleep": (104, 132, 196, 255),
    "kinematic": (179, 146, 240, 255),
    "character": (126, 211, 150, 255),
    "static": GROUND,
    "trigger": (240, 224, 110, 24),
}
_CONTACT: Final = (255, 84, 112, 255)
_RAY: Final = (110, 240, 255, 255)
_MOST_DETAILED: Final = 400  # bodies whose contacts and velocities are shown
_VELOCITY_SECONDS: Final = 0.2


def _state(shape: Shape | ColliderOutline) -> str:
    body = shape.node._entity.body_entity
    if shape.trigger:
        return "trigger"
    if body is None or is_scenery(shape.node):
        return "static"
    if "character" in body.components:
        return "character"
    if body.mover._values["type"] == "kinematic":
        return "kinematic"
    return "asleep" if body.asleep else "awake"


def state_color(shape: Shape | ColliderOutline) -> Rgba:
    return _STATES[_state(shape)]


def paint_pools(stage: Stage) -> None:
    for water in stage.components(Water):
        stage.pen.lines(stage.box(stage.pose(water._entity), water.size), _RAY, closed=True)


def paint_debug(
    cast: Cast, view: Projection | Lens, nodes: list[Node], rays: Sequence[Ray]
) -> None:
    pen = cast.pen
    owners = (node._entity.body_entity for node in nodes if not is_scenery(node))
    bodies = [body for body in dict.fromkeys(owners) if body is not None][:_MOST_DETAILED]
    for body in bodies:
        at = cast.pose(body).position
        ends = view.segment(at, at + body.velocity * _VELOCITY_SECONDS)
        if ends and abs(ends[1] - ends[0]) > 3:
            pen.arrow(ends[0], ends[1], WHITE)
    for contact in cast.host._game.physics.staying(bodies):
        if not contact.trigger and (spot := view.spot(contact.point)):
            tip = contact.point + contact.normal * (10 / spot[1])
            pen.lines(view.segment(contact.point, tip), _CONTACT)
            pen.disc(spot[0], 3, _CONTACT)
    for ray in rays:
        pen.lines(view.segment(ray.start, ray.end), _RAY if ray.hits else STEEL)
        for hit in ray.hits:
            if spot := view.spot(hit.point):
                pen.disc(spot[0], 3, _RAY)
    _paint_key(pen, view.size)


def _paint_key(pen: Pen, size: tuple[int, int]) -> None:
    key = {**_STATES, "contact": _CONTACT, "ray": _RAY}
    for row, (name, color) in enumerate(reversed(key.items()), 1):
        at = complex(*size) - complex(84, 15 * row + 6)
        pen.disc(at + 6j, 4, faded(color, 1), STEEL)
        pen.text(at + 10, name, STEEL, 12, centred=False)
