"""Thrusters' flames."""

import math
from typing import Final

from jostle.viewer.render.shapes import Shape
from jostle.viewer.render.stage import Stage
from jostle_physics.components.thruster import Thruster
from jostle_physics.poses import Pose

# From the outside in: each tongue's size, and its colour.
TONGUES: Final = (
    (1.25, (255, 96, 48, 70)),
    (1.0, (255, 138, 56, 255)),
    (0.68, (255, 208, 96, 255)),
    (0.36, (255, 250, 224, 255)),
)
# Half of a tongue: the way along it, and its width there.
PROFILE: Final = (-0.1 + 0.08j, 0.08 + 0.17j, 0.25 + 0.18j, 0.55 + 0.11j)
_TONGUE: Final = (*PROFILE, 1 + 0j, *(point.conjugate() for point in reversed(PROFILE)))


def flame_share(thruster: Thruster, time: float) -> float:
    """Of its full length. It flickers."""
    level = thruster.thrust
    flicker = 1 + 0.1 * math.sin(time * 47 + thruster._entity.id) * math.sin(time * 29)
    return math.sqrt(level) * flicker if level >= 0.02 else 0.0


def paint_flame(stage: Stage, thruster: Thruster, hulls: dict[int, Shape]) -> None:
    """It starts where the exhaust leaves the hull, and is sized by the hull and the throttle."""
    entity, given = thruster._entity, thruster._values
    if not (share := flame_share(thruster, stage.host.time)):
        return
    pose: Pose = stage.pose(entity)
    way = stage.view.heading(pose.direction(given["direction"])) * -given["force"]
    if not way:
        return
    way /= abs(way)
    nozzle, length = stage.view.pixel(pose.point(given["offset"])), stage.metre
    hull = hulls.get(entity.id) or hulls.get((entity.body_entity or entity).id)
    if hull is not None:
        nozzle += way * _way_out([(corner - nozzle) / way for corner in hull.corners])
        length = hull.form.reach * stage.view.zoom * (1.7 if hull.node is entity.handle else 0.8)
    length *= share
    if stage.view.shows(nozzle, 2 * length):
        for size, color in TONGUES:
            stage.pen.polygon([nozzle + point * way * length * size for point in _TONGUE], color)


def _way_out(corners: list[complex]) -> float:
    """The furthest that the positive real axis crosses an outline."""
    crossings = [
        a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
        if (a.imag < 0) != (b.imag < 0)
    ]
    return max([0.0, *crossings])
