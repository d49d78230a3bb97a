"""Fields, water and cloth."""

import cmath
import math
from itertools import product
from typing import Final

import numpy as np

from jostle.viewer.render import palette
from jostle.viewer.render.palette import INK, WHITE, color_of, faded, mixed
from jostle.viewer.render.pen import ellipse
from jostle.viewer.render.stage import Stage
from jostle_physics.components.cloth import Cloth
from jostle_physics.components.field import ForceField
from jostle_physics.components.water import Water
from jostle_physics.media.pools import sound
from jostle_physics.vectors import UNIT_X, UNIT_Y

_WAVE_STEP: Final = 6  # pixels between the points of a surface
_CHEVRON_SPACING: Final = 46  # pixels
_MOST_CHEVRONS_ACROSS: Final = 8
_MOST_CELLS_ACROSS: Final = 16  # of a cloth


def paint_field(stage: Stage, field: ForceField, *, debug: bool) -> None:
    """A faint patch, with chevrons that drift the way it pushes."""
    given, view, pose = field._values, stage.view, stage.pose(field._entity)
    center, is_box = view.pixel(pose.point(given["offset"])), given["shape"] == "box"
    if is_box:
        outline = stage.box(pose, given["size"], given["offset"])
        axes = (outline[1] - outline[0]) / 2, (outline[3] - outline[0]) / 2
    else:
        radius = given["radius"] * max(map(abs, pose.scale[:2])) * view.zoom
        axes = complex(radius), radius * 1j
        outline = ellipse(center, *axes)
    color = color_of(field._entity.handle, palette.FIELD)
    if not (given["enabled"] and all(axes) and view.shows(center, abs(axes[0] + axes[1]))):
        return
    if not (color[3] or debug):
        return
    stage.pen.polygon(outline, faded(color, min(color[3] / 255, 0.4) * 0.4))
    stage.pen.lines(outline, faded(color, 0.9 if debug else 0.3), closed=True)
    counts = [
        min(max(round(2 * abs(a) / _CHEVRON_SPACING), 1), _MOST_CHEVRONS_ACROSS) for a in axes
    ]
    along, drift = view.heading(pose.direction(given["direction"])), stage.host.time % 1
    stride = min(2 * abs(axis) / count for axis, count in zip(axes, counts, strict=True)) * 0.6
    for u, v in product(*([(2 * i + 1) / n - 1 for i in range(n)] for n in counts)):
        outward = axes[0] * u + axes[1] * v
        ways = {"radial": outward, "gravity": -outward, "vortex": outward * 1j * view.y_sign}
        way = ways.get(given["kind"], along) * given["strength"]
        if way and (is_box or math.hypot(u, v) < 0.9):
            way /= abs(way)
            tip = center + outward + way * (stride * (drift - 0.5) + 2)
            wings = [tip - way * (4 + 4j), tip, tip - way * (4 - 4j)]
            stage.pen.lines(wings, faded(color, 0.25 + 0.55 * math.sin(math.pi * drift)))


def paint_water(stage: Stage, water: Water) -> None:
    """The surface is sounded from the physics, so that things float on the waves that are seen."""
    view, pose, pool = stage.view, stage.pose(water._entity), water._pool()
    up = view.heading(stage.host._game.physics.up) or -1j
    up /= abs(up)
    # In this frame, the real axis runs along the surface and the imaginary one runs down.
    frame, middle = up * 1j, complex(*view.size) / 2
    center = (view.pixel(pose.position) - middle) / frame
    sides = [
        (abs((view.heading(pose.direction(axis)) / up).real), abs(length) * view.zoom / 2)
        for axis, length in zip((UNIT_X, UNIT_Y), water.size * pose.scale, strict=False)
    ]
    (_, half_width), (_, half_height) = sorted(sides)
    reach = abs(middle)
    left, right, bottom = -reach, reach, reach
    if not water.endless:
        left, right = max(center.real - half_width, left), min(center.real + half_width, right)
        bottom = min(center.imag + half_height, bottom)
    if left >= right or bottom < -reach:
        return
    xs = np.linspace(left + 0.01, right - 0.01, int((right - left) / _WAVE_STEP) + 2).tolist()
    probes = [view.point(middle + complex(x, center.imag) * frame) for x in xs]
    depths = sound([pool], np.array(probes)).depth * view.zoom
    tops = [
        complex(x, min(center.imag - depth, bottom))
        for x, depth in zip(xs, depths.tolist(), strict=True)
        if math.isfinite(depth)
    ]
    if not tops:
        return
    color = color_of(water._entity.handle, palette.WATER)
    body = [*tops, complex(tops[-1].real, bottom), complex(tops[0].real, bottom)]
    stage.pen.polygon([middle + p * frame for p in body], faded(color, min(color[3] / 255, 0.6)))
    foam = faded(mixed(color, WHITE, 0.55), min(color[3] / 128, 0.9))
    stage.pen.lines([middle + top * frame for top in tops], foam, 2)


def paint_cloth(stage: Stage, cloth: Cloth) -> None:
    """Cells darken as they bunch up, which reads as folds."""
    grid = cloth._flat() if cloth._points is None else cloth._points
    rows, columns = (
        np.linspace(0, count - 1, min(count, _MOST_CELLS_ACROSS + 1)).round().astype(int)
        for count in grid.shape[:2]
    )
    points = [stage.view.pixels(row) for row in grid[rows][:, columns].tolist()]
    if not any(stage.view.shows(point, stage.metre) for row in points for point in row):
        return
    color = color_of(cloth._entity.handle)
    cells = [
        [points[r][c], points[r][c + 1], points[r + 1][c + 1], points[r + 1][c]]
        for r, c in product(range(len(rows) - 1), range(len(columns) - 1))
    ]
    for number, cell in enumerate(cells):
        across, down = cell[1] - cell[0], cell[3] - cell[0]
        shear = abs(math.cos(cmath.phase(across) - cmath.phase(down)))
        stripe = 0.1 * (number % (len(columns) - 1) % 2)
        stage.pen.polygon(cell, mixed(color, INK, round(0.4 * shear + stripe, 1)))
