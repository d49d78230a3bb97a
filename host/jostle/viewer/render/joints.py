"""Ropes, rods, springs, rails and pins."""

import math
from typing import Final, TypeVar

from jostle.viewer.render.palette import INK, ROPE, STEEL, faded
from jostle.viewer.render.stage import Stage
from jostle_physics.components.joint import Joint
from jostle_physics.poses import IDENTITY
from jostle_physics.vectors import Vec3

Point = TypeVar("Point", complex, Vec3)
COILS: Final = 7
_ROPE_LINKS: Final = 16
_LEAST_PIN: Final = 1.5  # pixels of radius; from further off, pins would hide what they join


def paint_joint(stage: Stage, joint: Joint) -> None:
    if joint._placed is None:
        return
    given, pen, view = joint._values, stage.pen, stage.view
    kind, target = given["kind"], given["target"]
    frame = IDENTITY if target is None else stage.pose(target)
    start = view.pixel(stage.pose(joint._entity).point(given["anchor"]))
    end = view.pixel(frame.point(joint._pivot))
    length = (joint._get_length() or 0.0) * view.zoom
    width = stage.thickness(0.07, 1, 5)
    if kind == "slider":
        axis = view.heading(frame.then(joint._rest).direction(given["axis"].normalized()))
        rail = [end + axis * limit * view.zoom for limit in given["limits"] or ()]
        pen.lines(rail or [start, end], faded(STEEL, 0.35), width)
    if kind == "fixed" or not view.shows(start, max(abs(end - start), length) + 8):
        return
    if kind == "rope":
        down = -view.heading(stage.host._game.physics.up)
        pen.lines(hanging(start, end, abs(end - start), length, down), ROPE, width)
    elif kind in ("distance", "wheel"):
        pen.lines([start, end], STEEL, width)
    elif kind == "spring" and abs(end - start) > 2:
        pen.lines(_coiled(start, end, stage.thickness(0.14, 3, 14)), STEEL, width / 2)
    if (radius := stage.thickness(0.05, 0, 6)) >= _LEAST_PIN:
        for pin in (start, end) if length else (start,):
            pen.disc(pin, radius, INK, STEEL)


def hanging(start: Point, end: Point, span: float, length: float, down: Point) -> list[Point]:
    """A parabola that is about as long as the rope."""
    slack = max(length - span, 0)
    if slack <= length / 300:
        return [start, end]
    sag = math.sqrt(3 * span * slack / 8 + slack**2 / 4)
    shares = (link / _ROPE_LINKS for link in range(_ROPE_LINKS + 1))
    return [start + (end - start) * s + down * 4 * sag * s * (1 - s) for s in shares]


def _coiled(start: complex, end: complex, radius: float) -> list[complex]:
    way = end - start
    aside, turns = way / abs(way) * 1j * radius, 2 * COILS
    zigzag = [
        start + way * (0.1 + 0.8 * (turn + 0.5) / turns) + aside * (-1) ** turn
        for turn in range(turns)
    ]
    return [start, start + way * 0.1, *zigzag, start + way * 0.9, end]
