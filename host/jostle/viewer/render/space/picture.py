"""Turns a frame's faces into pixels, and remembers what is at each."""

import math
from typing import Final

import numpy as np
import pygame
from numpy.typing import NDArray

from jostle.viewer.render.palette import HORIZON, SKY_TOP, mixed
from jostle.viewer.render.space.faces import Faces, Space
from jostle.viewer.render.space.light import Light, surface_of
from jostle.viewer.render.space.raster import FULL, NUMBER_MASK, nearest, project, samples

_FINEST: Final = 2  # samples along a pixel's side
_SKY_COLORS: Final = [mixed(SKY_TOP, HORIZON, (1 - step / 160) ** 2.5) for step in range(161)]
_SKY: Final = np.array([(b, g, r, a) for r, g, b, a in _SKY_COLORS], np.uint8).view(np.uint32)[:, 0]


class Picture:
    """It takes about `most_samples`, and is scaled to fit."""

    def __init__(self, space: Space, most_samples: int) -> None:
        self._space, (width, height) = space, space.view.size
        self._scale = min(math.sqrt(most_samples / (width * height)), _FINEST)
        if 0.9 < self._scale < 1.4:  # too little gain for the blur of scaling
            self._scale = 1
        size = math.ceil(width * self._scale), math.ceil(height * self._scale)
        self._lens = space.view.resized(size)
        layers = [layer.faces() for layer in (space.water, space.things, space.glow)]
        self._veils = [each.only(each.colors[:, 3] < 255) for each in layers[:2]] + layers[2:]
        solids = (each.only(each.colors[:, 3] == 255) for each in layers[:2])
        self._solid = Faces(*map(np.concatenate, zip(*solids, strict=True)))
        self._light = Light(space, self._solid)
        shown = self._light.shown
        self._found = nearest(*project(self._lens, self._solid.corners[shown], shown + 1), size)

    def at(self, pixel: complex) -> tuple[int, float]:
        """The id of the node that is seen at a pixel, or 0, and how far ahead it is."""
        x, y = math.floor(pixel.real * self._scale), math.floor(pixel.imag * self._scale)
        width, height = self._lens.size
        sample = int(self._found[y, x]) if 0 <= x < width and 0 <= y < height else 0
        if not sample & NUMBER_MASK:
            return 0, math.inf
        return int(self._solid.ids[(sample & NUMBER_MASK) - 1]), self._lens.near * FULL / sample

    def paint(self, surface: pygame.Surface) -> None:
        pixels = np.concatenate([np.zeros(1, np.uint32), self._light.colors])
        pixels = pixels.take(self._found & NUMBER_MASK)
        np.copyto(pixels, self._sky(), where=pixels == 0)
        picture = surface_of(pixels)
        picture.blit(
            self._light.shade(self._lens, self._found), special_flags=pygame.BLEND_RGB_MULT
        )
        for faces in self._veils:
            if len(faces.corners):
                picture.blit(self._veil(faces))
        if picture.size != surface.size:
            picture = pygame.transform.smoothscale(picture, surface.size)
        picture.set_alpha(None)
        surface.blit(picture)

    def _sky(self) -> NDArray[np.uint32]:
        """It is brightest at the horizon."""
        lens = self._lens
        right, down, ahead = (lens.axes @ self._space.up).tolist()
        xs, ys = ((np.arange(n, dtype=np.float32) - n / 2) / lens.focal for n in lens.size)
        rise = ys[:, None] * down + ahead
        if abs(right) > 1e-3:
            rise = rise + xs * right
        return np.asarray(_SKY.take((abs(rise) * len(_SKY)).astype(np.int32), mode="clip"))

    def _veil(self, faces: Faces) -> pygame.Surface:
        """What is see-through and not hidden. Of faces that overlap, the last one shows."""
        light, found = Light(self._space, faces), self._found.ravel()
        pixels = np.zeros(len(found), np.uint32)
        flat, numbers = project(self._lens, faces.corners[light.shown], light.shown)
        order = numbers.argsort(kind="stable")
        for at, values in samples(flat[order], numbers[order], self._lens.size):
            is_seen = values > found.take(at)
            pixels[at[is_seen]] = light.colors.take(values[is_seen] & NUMBER_MASK)
        return surface_of(pixels.reshape(self._found.shape))
