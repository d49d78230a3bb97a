"""Colliders and characters, painted from their outlines."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from jostle.node import Node
from jostle.outlines import ColliderOutline, collider_outlines
from jostle.viewer.render import palette
from jostle.viewer.render.palette import INK, WHITE, Rgba, color_of, faded, mixed
from jostle.viewer.render.stage import Stage
from jostle_physics.world import Floats

_LEAST_ROUND: Final = 12  # corners of an outline that may be a circle
# With more shapes than this in view, boxes of only a few pixels lose their smooth rims.
_CROWD: Final = 1000
_LARGEST_SPECK: Final = 12
_LEAST_CRUSTED: Final = 3  # metres of breadth
_LEAST_DETAILED: Final = 5  # pixels of radius, for a mark that shows a circle's spin


class _Form(NamedTuple):
    """An outline, ready to be turned and moved."""

    source: Floats
    corners: list[complex]
    reach: float
    center: complex
    radius: float
    """Of a circle; else 0."""
    breadth: float
    """Four times its area over its perimeter: a square's side, or twice a plank's thickness."""


class Shape(NamedTuple):
    """A collider that is in view."""

    node: Node
    trigger: bool
    is_closed: bool
    form: _Form
    origin: complex
    turn: complex
    """Takes the form to pixels."""

    @property
    def corners(self) -> list[complex]:
        origin, turn = self.origin, self.turn
        return [origin + corner * turn for corner in self.form.corners]


def _form(points: Floats, y_sign: float) -> _Form:
    corners = [complex(x, y * y_sign) for x, y, _ in points.tolist()]
    center = sum(corners) / len(corners)
    spokes = [abs(corner - center) for corner in corners]
    is_round = len(corners) >= _LEAST_ROUND and min(spokes) > 0.999 * max(spokes)
    perimeter = sum(abs(end - start) for start, end in _edges(corners))
    breadth = 4 * abs(_area(corners)) / (perimeter or 1)
    radius = spokes[0] if is_round else 0.0
    return _Form(points, corners, max(map(abs, corners)), center, radius, breadth)


def _edges(corners: list[complex]) -> Iterator[tuple[complex, complex]]:
    return pairwise([*corners, corners[0]])


def _area(corners: list[complex]) -> float:
    """Positive if they run clockwise on the screen."""
    return sum((start.conjugate() * end).imag for start, end in _edges(corners)) / 2


def is_scenery(node: Node) -> bool:
    body = node._entity.body_entity
    return body is None or body.mover._values.get("type") == "static"


def natural_color(shape: Shape | ColliderOutline) -> Rgba:
    if shape.trigger:
        return color_of(shape.node, palette.TRIGGER)
    return color_of(shape.node, palette.GROUND if is_scenery(shape.node) else None)


class Shapes:
    def __init__(self) -> None:
        self._keys: tuple[list[int], float] = ([], 0.0)  # the outlines' ids, and Y's sense
        self._forms: list[_Form] = []
        self._node_ids, self._reaches = np.zeros(0, np.int64), np.zeros(0)
        self._is_crowded = False
        self._facing: dict[int, float] = {}  # of characters: -1 is to the left

    def _learn(self, outlines: list[ColliderOutline], y_sign: float) -> None:
        """Make forms for the outlines that are new since the last frame."""
        keys = ([id(each.points) for each in outlines], y_sign)
        if keys == self._keys:
            return
        known = {id(form.source): form for form in self._forms if y_sign == self._keys[1]}
        self._keys = keys
        self._forms = [
            known.get(id(each.points)) or _form(each.points, y_sign) for each in outlines
        ]
        self._node_ids = np.array([each.node._entity.id for each in outlines], np.int64)
        self._reaches = np.array([form.reach for form in self._forms])

    def in_view(self, stage: Stage) -> list[Shape]:
        view, shown, outlines = stage.view, stage.transforms, collider_outlines(stage.host)
        self._learn(outlines, view.y_sign)
        rows = shown.ids.searchsorted(self._node_ids)
        away = (shown.positions[rows] - view.center)[:, :2] * (view.zoom, view.zoom * view.y_sign)
        half = np.array(view.size) / 2
        seen = (abs(away) < half + self._reaches[:, None] * view.zoom + 2).all(axis=1).nonzero()[0]
        self._is_crowded = len(seen) > _CROWD
        origins = (away[seen] + half) @ (1, 1j)
        turns = view.zoom * np.exp(1j * view.y_sign * np.radians(shown.rotations[rows[seen], 2]))
        shapes = []
        for at, origin, turn in zip(seen.tolist(), origins.tolist(), turns.tolist(), strict=True):
            node, is_trigger, is_closed, _, _ = outlines[at]
            shapes.append(Shape(node, is_trigger, is_closed, self._forms[at], origin, turn))
        return shapes

    def paint(self, stage: Stage, shape: Shape, fill: Rgba) -> None:
        is_small = shape.form.reach * stage.view.zoom < _LARGEST_SPECK
        if self._is_crowded and is_small and fill[3] == 255 and len(shape.form.corners) == 4:
            stage.pen.speck(shape.corners, fill)
        elif fill[3]:
            _paint(stage, shape, fill)
            if "character" in shape.node._entity.components:
                self._paint_eyes(stage, shape)

    def _paint_eyes(self, stage: Stage, shape: Shape) -> None:
        entity, corners = shape.node._entity, shape.corners
        middle = sum(corners) / len(corners)
        up = stage.view.heading(stage.host._game.physics.up) or -1j
        tip = max((corner - middle for corner in corners), key=lambda way: (way / up).real)
        up = tip / abs(tip) if tip else up
        radius = max(((corner - middle) / up).imag for corner in corners)
        pace = (stage.view.heading(entity.velocity) / up).imag * stage.view.zoom
        if abs(pace) > 0.3 * stage.metre:
            self._facing[entity.id] = math.copysign(1, pace)
        ahead = up * 1j * radius * self._facing.get(entity.id, 1)
        for along in (-0.15, 0.5):
            eye = middle + tip - up * radius * 1.05 + ahead * along
            stage.pen.disc(eye, radius * 0.3, WHITE)
            stage.pen.disc(eye + ahead * 0.1, radius * 0.15, INK)


def _paint(stage: Stage, shape: Shape, fill: Rgba) -> None:
    pen, form, rim = stage.pen, shape.form, mixed(fill, WHITE, 0.3)
    if not shape.is_closed:
        pen.lines(shape.corners, rim, stage.thickness(0.1, 2, 6))
        return
    if form.radius:
        center, radius = shape.origin + form.center * shape.turn, form.radius * stage.view.zoom
        pen.disc(center, radius, fill, rim)
        if radius > _LEAST_DETAILED and not shape.trigger and not is_scenery(shape.node):
            mark = center + shape.turn * form.radius * 0.55
            pen.disc(mark, radius * 0.18, mixed(fill, INK, 0.35))
    elif fill[3] == 255 and _is_slab(stage, shape):
        _paint_slab(stage, shape.corners, fill)
    else:
        pen.polygon(shape.corners, fill, rim)
    if shape.trigger and fill[3] < 255:
        pen.lines(shape.corners, faded(fill, fill[3] / 255 + 0.2), closed=True)


def _is_slab(stage: Stage, shape: Shape) -> bool:
    is_large = shape.form.breadth * stage.view.zoom > _LEAST_CRUSTED * stage.metre
    return is_large and is_scenery(shape.node)


def _paint_slab(stage: Stage, corners: list[complex], fill: Rgba) -> None:
    """Something large is dark inside and bright on top, so that it does not outshine the play."""
    stage.pen.polygon(corners, mixed(fill, INK, 0.42), mixed(fill, INK, 0.2))
    depth, sense = 1j * stage.thickness(0.25, 2, 14), _area(corners)
    for start, end in _edges(corners):
        if (end - start).real * math.copysign(1, sense) > 0.5 * abs(end - start):
            stage.pen.polygon([start, end, end + depth, start + depth], fill)
            stage.pen.lines([start, end], mixed(fill, WHITE, 0.3))
