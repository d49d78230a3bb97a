"""Lines, shapes and text, which last until the next tick or frame, whichever drew them.

Each takes a colour, or loose `r, g, b, a`, and then the options `screen` (measure in fractions of
the window, from the top left), `size` (in pixels) and `closed`. Gizmos show only in the debug view.
"""

import math
from typing import Annotated, Any, Final, TypedDict, Unpack

from jostle_api.colors import Color
from jostle_api.declaration import builtin
from jostle_api.drawing import MAX_POINTS, WHITE, Drawing
from jostle_api.kinds import NonNegative, Point, plain
from jostle_api.protocol import Game
from jostle_physics import values
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3

# An open conic is drawn out to this many times `p` from its focus.
_CONIC_REACH: Final = 20


def _text(value: Any) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return f"{value:.14g}" if is_number else values.string(value)


Unit = Annotated[Vec3, plain("vec", lambda raw: values.direction(raw).normalized(), loose=True)]
Positive = Annotated[float, plain("number", values.positive)]
Text = Annotated[str, plain("string|number", _text)]
Segments = Annotated[int, plain("number", lambda raw: values.integer(raw, 2, MAX_POINTS - 1))]


class Style(TypedDict, total=False):
    screen: bool
    size: Positive
    closed: bool
    caller: Entity | None


def _add(game: Game, drawing: Drawing, style: Style) -> None:
    caller = style.pop("caller")
    given: dict[str, Any] = {name: value for name, value in style.items() if value is not None}
    is_pausable = caller is not None and not caller.handle._always
    game.canvas.add(drawing._replace(**given), is_pausable)


@builtin("draw.line((0, 0), (3, 1), #f80)", name="draw.line")
def draw_line(game: Game, a: Point, b: Point, color: Color = WHITE, **style: Unpack[Style]) -> None:
    """A line between two points."""
    _add(game, Drawing("line", (a, b), color), style)


@builtin("draw.polyline([(0, 0), (1, 2), (2, 0)])", name="draw.polyline")
def draw_polyline(
    game: Game, points: list[Point], color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """Lines through a list of points."""
    _add(game, Drawing("polyline", tuple(points), color), style)


@builtin("draw.ring(self, (0, 0, 1), 2)", name="draw.ring")
def draw_ring(
    game: Game,
    center: Point,
    normal: Unit,
    radius: NonNegative,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """A circle's outline, facing along `normal`."""
    _add(game, Drawing("ring", (center,), color, radius, normal=normal), style)


@builtin("draw.sphere(self, 1)", name="draw.sphere")
def draw_sphere(
    game: Game, center: Point, radius: NonNegative, color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """A sphere's outline."""
    _add(game, Drawing("sphere", (center,), color, radius), style)


@builtin("draw.box(self, (1, 0.5), 0)", name="draw.box")
def draw_box(
    game: Game,
    center: Point,
    half: Vec3,
    yaw: float = 0.0,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """A box's outline, from half of its size, turned by `yaw` radians."""
    _add(game, Drawing("box", (center,), color, half=half, yaw=yaw), style)


@builtin("draw.tri((0, 0), (1, 2), (2, 0))", name="draw.tri")
def draw_tri(
    game: Game, a: Point, b: Point, c: Point, color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """A filled triangle."""
    _add(game, Drawing("tri", (a, b, c), color), style)


@builtin("draw.cone(self, (0, 1), 0.5, 2)", name="draw.cone")
def draw_cone(
    game: Game,
    base: Point,
    direction: Unit,
    radius: NonNegative,
    height: float,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """A filled cone, whose tip is `height` from its base."""
    _add(game, Drawing("cone", (base, base + direction * height), color, radius), style)


@builtin("draw.disc(self, (0, 0, 1), 1, 2)", name="draw.disc")
def draw_disc(
    game: Game,
    center: Point,
    normal: Unit,
    r0: NonNegative,
    r1: NonNegative,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """A filled band between two radii, facing along `normal`."""
    _add(game, Drawing("disc", (center,), color, max(r0, r1), min(r0, r1), normal), style)


@builtin("draw.conic(self, (1, 0), (0, 1), 3, 0.5, 64)", name="draw.conic")
def draw_conic(
    game: Game,
    focus: Point,
    e1: Unit,
    e2: Unit,
    p: Positive,
    ecc: NonNegative,
    segments: Segments = 64,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """An orbit: `p / (1 + ecc × cos θ)` from the focus, as θ turns from `e1` towards `e2`."""
    widest = math.pi if ecc < 1 else math.acos((1 / _CONIC_REACH - 1) / ecc)
    angles = (widest * (2 * step / segments - 1) for step in range(segments + 1))
    points = (
        focus + (e1 * math.cos(angle) + e2 * math.sin(angle)) * (p / (1 + ecc * math.cos(angle)))
        for angle in angles
    )
    _add(game, Drawing("conic", tuple(points), color), style)


@builtin('draw.text((0.02, 0.02), "Score", #fff, {screen: true})', name="draw.text")
def draw_text(
    game: Game, point: Point, text: Text, color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """Text, or a number, at a point."""
    _add(game, Drawing("text", (point,), color, text=text), style)


@builtin("gizmo.line(self, (3, 1))", name="gizmo.line")
def gizmo_line(
    game: Game, a: Point, b: Point, color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """A line in the debug view."""
    _add(game, Drawing("line", (a, b), color, gizmo=True), style)


@builtin("gizmo.ray(self, (0, -1), 2)", name="gizmo.ray")
def gizmo_ray(
    game: Game,
    origin: Point,
    direction: Vec3,
    length: float | None = None,
    color: Color = WHITE,
    **style: Unpack[Style],
) -> None:
    """A line from a point, in the debug view. Without `length`, it is as long as `direction`."""
    reach = direction if length is None else direction.normalized() * length
    _add(game, Drawing("line", (origin, origin + reach), color, gizmo=True), style)


@builtin("gizmo.sphere(self, 1)", name="gizmo.sphere")
def gizmo_sphere(
    game: Game, center: Point, radius: NonNegative, color: Color = WHITE, **style: Unpack[Style]
) -> None:
    """A sphere's outline in the debug view."""
    _add(game, Drawing("sphere", (center,), color, radius, gizmo=True), style)


@builtin("gizmo.point(self)", name="gizmo.point")
def gizmo_point(game: Game, point: Point, color: Color = WHITE, **style: Unpack[Style]) -> None:
    """A dot in the debug view."""
    _add(game, Drawing("point", (point,), color, gizmo=True), style)
