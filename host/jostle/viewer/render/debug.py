"""The debug view: what physics and scripts see."""

from typing import Final

from jostle.viewer.render.palette import GROUND, STEEL, WHITE, Rgba, faded
from jostle.viewer.render.rays import Ray
from jostle.viewer.render.shapes import Shape, is_scenery
from jostle.viewer.render.stage import Stage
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


def _state(shape: Shape) -> str:
    body = shape.node._entity.body_entity
    if shape.is_trigger:
        return "trigger"
    if body is None or is_scenery(shape.node):
        return "static"
    if "character" in body.components:
        return "character"
    if body.mover._values["type"] == "kinematic":
        return "kinematic"
    return "asleep" if body.asleep else "awake"


def state_color(shape: Shape) -> Rgba:
    return _STATES[_state(shape)]


def paint_debug(stage: Stage, shapes: list[Shape], rays: list[Ray]) -> None:
    pen, view = stage.pen, stage.view
    for water in stage.components(Water):
        pen.lines(stage.box(stage.pose(water._entity), water.size), _RAY, closed=True)
    owners = (shape.node._entity.body_entity for shape in shapes if not is_scenery(shape.node))
    bodies = [body for body in dict.fromkeys(owners) if body is not None][:_MOST_DETAILED]
    for body in bodies:
        at = view.pixel(stage.pose(body).position)
        way = view.heading(body.velocity) * view.zoom * _VELOCITY_SECONDS
        if abs(way) > 3:
            pen.arrow(at, at + way, WHITE)
    for contact in stage.host._game.physics.staying(bodies):
        if not contact.trigger:
            at = view.pixel(contact.point)
            pen.lines([at, at + view.heading(contact.normal) * 10], _CONTACT)
            pen.disc(at, 3, _CONTACT)
    for ray in rays:
        pen.lines(view.pixels((ray.start, ray.end)), _RAY if ray.hits else STEEL)
        for hit in ray.hits:
            pen.disc(view.pixel(hit.point), 3, _RAY)
    _paint_key(stage)


def _paint_key(stage: Stage) -> None:
    key = {**_STATES, "contact": _CONTACT, "ray": _RAY}
    for row, (name, color) in enumerate(reversed(key.items()), 1):
        at = complex(*stage.view.size) - complex(84, 15 * row + 6)
        stage.pen.disc(at + 6j, 4, faded(color, 1), STEEL)
        stage.pen.text(at + 10, name, STEEL, 12, centred=False)
