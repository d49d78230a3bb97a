"""From a 3D world to pixels. In the lens's frame X is right, Y is down and Z is ahead."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

import numpy as np

from jostle.host import Host
from jostle_physics.turns import matrices
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import Floats

_NEAR: Final = 0.05  # metres
_STEEPEST: Final = math.radians(89)


@dataclass(slots=True)
class Orbit:
    """The player's own turn and zoom about what the scene's camera looks at."""

    yaw: float = 0.0
    pitch: float = 0.0
    distance: float = 1.0
    """As a share of the camera's."""


class Lens(NamedTuple):
    size: tuple[int, int]
    eye: Floats
    axes: Floats
    """Its rows are the frame's axes."""
    focal: float
    """Pixels in one unit of the world, one unit ahead."""
    near: float
    focus: float
    """How far ahead the action is."""

    @classmethod
    def of(
        cls, host: Host, size: tuple[int, int], lag: Vec3 = ZERO, orbit: Orbit | None = None
    ) -> Self:
        camera, metre = host.camera, host._game.settings.units_per_metre
        eye, angles = np.array(camera.position + lag), np.radians([camera.rotation])
        focus = host._game.view.focus_distance()
        if orbit is not None and orbit != Orbit():
            pivot = eye - matrices(angles)[0, :, 2] * focus
            orbit.pitch = min(max(angles[0, 0] + orbit.pitch, -_STEEPEST), _STEEPEST) - angles[0, 0]
            angles, focus = np.add(angles, (orbit.pitch, orbit.yaw, 0)), focus * orbit.distance
            eye = pivot + matrices(angles)[0, :, 2] * focus
        axes = (matrices(angles)[0] * (1, -1, -1)).T
        focal = size[1] / 2 / math.tan(math.radians(camera.fov) / 2)
        return cls(size, eye, axes, focal, _NEAR * metre, focus)

    def resized(self, size: tuple[int, int]) -> Self:
        return self._replace(size=size, focal=self.focal * size[1] / self.size[1])

    def seen(self, points: Floats) -> Floats:
        """World points of any shape, in this frame."""
        return ((points.reshape(-1, 3) - self.eye) @ self.axes.T).reshape(points.shape)

    def _flat(self, seen: Floats) -> complex:
        return complex(*self.size) / 2 + complex(seen[0], seen[1]) * self.focal / float(seen[2])

    def spot(self, point: Sequence[float]) -> tuple[complex, float] | None:
        """A point's pixel, and the pixels in one unit there. None if it is behind the lens."""
        seen = self.seen(np.array(point, float))
        return (self._flat(seen), self.focal / float(seen[2])) if seen[2] >= self.near else None

    def ahead(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        """Lines between points of this frame, without what is behind the near plane."""
        is_ahead = np.maximum(a[:, 2], b[:, 2]) > self.near
        a, b = a[is_ahead], b[is_ahead]
        way = (b - a) / np.maximum(abs(b - a)[:, 2:], 1e-30)
        start, end = (np.maximum(self.near - each[:, 2:], 0) for each in (a, b))
        return a + way * start, b - way * end

    def segment(self, start: Sequence[float], end: Sequence[float]) -> list[complex]:
        """The ends of the part of a line that is ahead, or none."""
        ends = self.ahead(*self.seen(np.array([[start], [end]], float)))
        return [self._flat(point) for each in ends for point in each]

    def ray(self, pixel: complex) -> Floats:
        """From the eye through a pixel, to one unit ahead."""
        away = (pixel - complex(*self.size) / 2) / self.focal
        return np.asarray((away.real, away.imag, 1.0) @ self.axes)
