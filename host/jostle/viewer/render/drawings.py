"""What scripts have drawn with `draw` and `gizmo`."""

import cmath
from typing import Final

from jostle.viewer.render.palette import rgba
from jostle.viewer.render.pen import Pen, ellipse
from jostle.viewer.render.stage import Stage
from jostle_api.drawing import Drawing

_TEXT_HEIGHT: Final = 1 / 27  # of the window's
_LEAST_TEXT_HEIGHT: Final = 12


def stroke_of(drawing: Drawing, window_height: int) -> float:
    return drawing.size or (2 if window_height >= 480 else 1)


def paint_drawing(stage: Stage, drawing: Drawing) -> None:
    view = stage.view
    if drawing.screen:
        paint_on_screen(stage.pen, view.size, drawing)
    else:
        units = view.zoom, view.zoom, view.y_sign
        _paint(stage.pen, view.size[1], drawing, view.pixels(drawing.points), units)


def paint_on_screen(pen: Pen, size: tuple[int, int], drawing: Drawing) -> None:
    width, height = size
    points = [complex(x * width, y * height) for x, y, _ in drawing.points]
    _paint(pen, height, drawing, points, (width, height, 1.0))


def paint_label(pen: Pen, height: int, at: complex, drawing: Drawing) -> None:
    """Text or a point, which is as large from any distance."""
    if drawing.kind == "point":
        pen.disc(at, (drawing.size or 6) / 2, rgba(drawing.color))
    else:
        size = drawing.size or max(height * _TEXT_HEIGHT, _LEAST_TEXT_HEIGHT)
        pen.text(at, drawing.text, rgba(drawing.color), size, centred=not drawing.screen)


def _paint(
    pen: Pen,
    height: int,
    drawing: Drawing,
    points: list[complex],
    units: tuple[float, float, float],
) -> None:
    color, (x_unit, unit, y_sign) = rgba(drawing.color), units
    stroke, radius = stroke_of(drawing, height), drawing.radius * unit
    match drawing.kind:
        case "line" | "polyline" | "conic":
            pen.lines(points, color, stroke, closed=drawing.closed)
        case "tri":
            pen.polygon(points, color)
        case "point" | "text":
            paint_label(pen, height, points[0], drawing)
        case "box":
            x, y = drawing.half.x * x_unit, drawing.half.y * unit
            turn = cmath.rect(1, drawing.yaw * y_sign)
            corners = (complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y))
            pen.lines([points[0] + each * turn for each in corners], color, stroke, closed=True)
        case "cone":
            base, tip = points
            if tip == base:
                pen.disc(base, radius, color)
            else:
                aside = (tip - base) / abs(tip - base) * 1j * radius
                pen.polygon([base + aside, tip, base - aside], color)
        case "ring" | "sphere":
            pen.lines(_circle(drawing, points[0], radius, y_sign), color, stroke, closed=True)
        case "disc":
            band = _circle(drawing, points[0], radius, y_sign)
            if drawing.inner_radius:
                hole = _circle(drawing, points[0], drawing.inner_radius * unit, y_sign)
                band += [band[0], hole[0], *reversed(hole)]
            pen.polygon(band, color)


def _circle(drawing: Drawing, center: complex, radius: float, y_sign: float) -> list[complex]:
    """One that does not face the viewer is foreshortened."""
    lean = complex(drawing.normal.x, drawing.normal.y * y_sign)
    if not lean:
        return ellipse(center, radius, radius * 1j)
    lean *= radius / abs(lean)
    return ellipse(center, lean * drawing.normal.z, lean * 1j)
