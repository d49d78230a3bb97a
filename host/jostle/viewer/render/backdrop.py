"""A dark sky, with faint dots that are fixed in the world and so show the camera's motion."""

import math
from typing import Final

import pygame

from jostle.viewer.render.palette import SKY_BOTTOM, SKY_TOP, WHITE, mixed
from jostle.viewer.render.projection import Projection

_LEAST_SPACING: Final = 40  # pixels between dots


class Backdrop:
    def __init__(self, size: tuple[int, int]) -> None:
        self._sky = pygame.Surface(size)
        for y in range(size[1]):
            self._sky.fill(mixed(SKY_TOP, SKY_BOTTOM, y / size[1]), (0, y, size[0], 1))

    def paint(self, surface: pygame.Surface, view: Projection) -> None:
        surface.blit(self._sky, (0, 0))
        width, height = view.size
        spacing = view.zoom * 2 ** math.ceil(math.log2(_LEAST_SPACING / view.zoom))
        origin = view.pixel((0, 0))
        for row in range(math.ceil(height / spacing)):
            y = round(origin.imag % spacing + row * spacing)
            color = mixed(mixed(SKY_TOP, SKY_BOTTOM, min(y / height, 1)), WHITE, 0.09)
            for column in range(math.ceil(width / spacing)):
                surface.fill(color, (round(origin.real % spacing + column * spacing), y, 2, 2))
