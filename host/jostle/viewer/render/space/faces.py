"""The triangles of one frame, as its painters gather them."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jostle.host import Host
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.space.lens import Lens
from jostle.viewer.render.stage import Cast
from jostle_physics.arrays import units
from jostle_physics.solids import Solid
from jostle_physics.vectors import UNIT_Y
from jostle_physics.world import Floats

# How a face is treated.
LIT: Final = 1  # it is shaded, and unless it is see-through it casts a shadow
CLOSED: Final = 2  # its back is never seen
TILED: Final = 4  # it is scenery, which has a faint pattern

_LIFT: Final = 0.997  # lines come this much nearer, so that they show on the surface they lie on


class Faces(NamedTuple):
    corners: Floats
    """Shaped (n, 3, 3), in the lens's frame."""
    colors: NDArray[np.uint8]
    flags: NDArray[np.uint8]
    ids: NDArray[np.int64]
    """Of their nodes, or 0."""

    def only(self, chosen: NDArray[np.bool_]) -> "Faces":
        return Faces(
            self.corners[chosen], self.colors[chosen], self.flags[chosen], self.ids[chosen]
        )


class Layer:
    def __init__(self, lens: Lens) -> None:
        self._lens = lens
        self._batches: list[Faces] = []
        self.add_seen(np.zeros((0, 3, 3)), (0, 0, 0, 0))

    def add_seen(
        self, corners: Floats, colors: ArrayLike, flags: ArrayLike = 0, ids: ArrayLike = 0
    ) -> None:
        count = len(corners)
        self._batches.append(
            Faces(
                corners,
                np.full((count, 4), colors, np.uint8),
                np.full(count, flags, np.uint8),
                np.full(count, ids, np.int64),
            )
        )

    def add(self, shape: Solid, colors: ArrayLike, flags: int = 0, id: int = 0) -> None:
        """Something in world space."""
        corners = self._lens.seen(shape.vertices)[shape.triangles]
        self.add_seen(corners, colors, flags | CLOSED * shape.closed, id)

    def lines(self, paths: Iterable[ArrayLike], color: ArrayLike, width: float) -> None:
        """Paths in world space, as ribbons that are `width` pixels wide all along."""
        points = [np.asarray(path, float).reshape(-1, 3) for path in paths]
        if not points:
            return
        a = self._lens.seen(np.concatenate([path[:-1] for path in points])) * _LIFT
        b = self._lens.seen(np.concatenate([path[1:] for path in points])) * _LIFT
        a, b = self._lens.ahead(a, b)
        aside = units(np.cross(a, b) * (1, 1, 0)) * (width / 2 / self._lens.focal)
        at_a, at_b = aside * a[:, 2:], aside * b[:, 2:]
        corners = [a - at_a, a + at_a, b + at_b, a - at_a, b + at_b, b - at_b]
        self.add_seen(np.stack(corners, axis=1).reshape(-1, 3, 3), color)

    def wires(self, shape: Solid, color: ArrayLike, width: float) -> None:
        self.lines((shape.vertices[wire] for wire in shape.wires), color, width)

    def faces(self) -> Faces:
        return Faces(*map(np.concatenate, zip(*self._batches, strict=True)))


class Space(Cast):
    """What every painter needs to know about one frame in 3D."""

    def __init__(self, host: Host, pen: Pen, view: Lens) -> None:
        super().__init__(host, pen)
        self.view = view
        self.metre = host._game.settings.units_per_metre
        """In world units."""
        self.up = units(np.array(host._game.physics.up if any(host._game.physics.up) else UNIT_Y))
        # What is see-through in each layer is laid over those before it.
        self.water, self.things, self.glow = Layer(view), Layer(view), Layer(view)

    def thickness(self, at: Floats, metres: float, least: float, most: float) -> float:
        """In pixels."""
        distance = max(float(np.linalg.norm(at - self.view.eye)), self.view.near)
        return min(max(metres * self.metre * self.view.focal / distance, least), most)


def frame_about(axis: Floats | Sequence[float]) -> Floats:
    """Right-handed unit axes as rows, of which the second lies along this one."""
    y = units(np.array(axis, float))
    z = units(np.cross((0.0, 0.0, 1.0) if abs(y[0]) > 0.9 else (1.0, 0.0, 0.0), y))
    return np.array([np.cross(y, z), y, z])
