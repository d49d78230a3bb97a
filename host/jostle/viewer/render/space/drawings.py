"""What scripts have drawn in the world. Solids hide it."""

from typing import Final

import numpy as np

from jostle.viewer.render.drawings import stroke_of
from jostle.viewer.render.palette import rgba
from jostle.viewer.render.space.faces import LIT, Space, frame_about
from jostle_api.drawing import Drawing
from jostle_physics.geometry import Box, Sphere
from jostle_physics.solids import Solid, lathe, solid
from jostle_physics.vectors import Vec3, rotate

_ROUND: Final = 48  # sides
_RAISED: Final = 0.001  # of its distance that a flat thing comes nearer, to lie on a surface


def add_drawing(space: Space, drawing: Drawing) -> None:
    color, stroke = rgba(drawing.color), stroke_of(drawing, space.view.size[1])
    layer, points = space.things, np.array(drawing.points, float).reshape(-1, 3)
    radius = drawing.radius

    def placed(shape: Solid, axis: Vec3) -> Solid:
        turn = frame_about(axis if any(axis) else space.up.tolist())
        return shape._replace(vertices=shape.vertices @ turn + points[0], closed=False)

    def add_flat(shape: Solid) -> None:
        nearer = shape.vertices + (space.view.eye - shape.vertices) * _RAISED
        layer.add(shape._replace(vertices=nearer), color)

    match drawing.kind:
        case "line" | "polyline" | "conic":
            layer.lines([np.concatenate([points, points[: drawing.closed]])], color, stroke)
        case "tri":
            add_flat(Solid(points, np.array([(0, 1, 2)]), (), closed=False))
        case "box":
            box = solid(Box(drawing.half * 2))
            corners = [rotate(Vec3(*at), Vec3(0.0, drawing.yaw)) for at in box.vertices.tolist()]
            layer.wires(box._replace(vertices=points[0] + corners), color, stroke)
        case "cone":
            base, tip = drawing.points
            cone = lathe(np.array([(0, base.distance(tip)), (radius, 0), (0, 0)]))
            layer.add(placed(cone, tip - base), color, LIT)
        case "sphere":
            layer.wires(placed(solid(Sphere(radius), _ROUND), drawing.normal), color, stroke)
        case "ring":
            ring = placed(lathe(np.array([(radius, 0.0)]), _ROUND), drawing.normal)
            layer.lines([ring.vertices], color, stroke)
        case "disc":
            band = lathe(np.array([(drawing.inner_radius, 0.0), (radius, 0.0)]), _ROUND)
            add_flat(placed(band, drawing.normal))
