"""From a 2D world to pixels. A pixel is a complex number: x + iy, from the top left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from jostle.host import Host
from jostle_physics.vectors import ZERO, Vec3


class Projection(NamedTuple):
    size: tuple[int, int]
    center: Vec3
    zoom: float
    """Pixels in one unit of the world."""
    y_sign: float
    """1 if the world's Y runs down the screen, else -1."""

    @classmethod
    def of(cls, host: Host, size: tuple[int, int], lag: Vec3 = ZERO) -> Self:
        # The scene's settings, so that a script that turns gravity over does not turn the picture.
        settings = host._game.settings
        is_y_down = (settings.up or -settings.gravity).y < 0
        zoom = size[1] / host.camera.height
        return cls(size, host.camera.position + lag, zoom, 1.0 if is_y_down else -1.0)

    def pixel(self, point: Sequence[float]) -> complex:
        (width, height), center, zoom, y_sign = self
        return complex(
            width / 2 + (point[0] - center[0]) * zoom,
            height / 2 + (point[1] - center[1]) * zoom * y_sign,
        )

    def pixels(self, points: Iterable[Sequence[float]]) -> list[complex]:
        return [self.pixel(point) for point in points]

    def spot(self, point: Sequence[float]) -> tuple[complex, float]:
        """A point's pixel, and the pixels in one unit there."""
        return self.pixel(point), self.zoom

    def segment(self, start: Sequence[float], end: Sequence[float]) -> list[complex]:
        return self.pixels((start, end))

    def heading(self, direction: Sequence[float]) -> complex:
        """A world direction on the screen, as long as it was."""
        return complex(direction[0], direction[1] * self.y_sign)

    def point(self, pixel: complex) -> Vec3:
        (width, height), center, zoom, y_sign = self
        return Vec3(
            center.x + (pixel.real - width / 2) / zoom,
            center.y + (pixel.imag - height / 2) / zoom * y_sign,
            0.0,
        )

    def shows(self, pixel: complex, reach: float) -> bool:
        """Whether anything within `reach` pixels of this one may be in view."""
        width, height = self.size
        return -reach < pixel.real < width + reach and -reach < pixel.imag < height + reach
