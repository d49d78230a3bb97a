"""Smooth, see-through shapes and text on a surface, in pixels."""

import cmath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Final

import pygame
from pygame import draw

from jostle.viewer.render.clipping import clip_line, clip_polygon
from jostle.viewer.render.palette import INK, Rgba, faded

_MARGIN: Final = 64  # pixels beyond the edges, in which nothing is clipped
_LARGEST_CIRCLE: Final = 600  # radius; a larger one is a polygon, which can be clipped
_MOST_CRISP: Final = 8  # corners
_IN_NO_FONT: Final = "\uffff"
_LARGEST_FONT: Final = 512
_LONGEST_LINE: Final = 400  # letters
_MOST_TEXTS_KEPT: Final = 256


def ellipse(center: complex, first: complex, second: complex) -> list[complex]:
    """The outline around two half axes."""
    count = int(min(12 + 4 * max(abs(first), abs(second)) ** 0.5, 360))
    turns = (cmath.rect(1, cmath.tau * step / count) for step in range(count))
    return [center + first * turn.real + second * turn.imag for turn in turns]


def _pairs(points: Sequence[complex]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]


def _solid(surface: pygame.Surface, points: Sequence[complex], fill: Rgba, rim: Rgba) -> None:
    corners = [(round(point.real), round(point.imag)) for point in points]
    draw.polygon(surface, fill, corners)
    # Whole pixels keep a box crisp, but would make a curve lumpy.
    draw.aalines(surface, rim, True, _pairs(points) if len(points) > _MOST_CRISP else corners)


def _symbol_font() -> Path | None:
    """pygame's font has no hearts, stars or arrows. matplotlib, slow to import, ships one."""
    package = find_spec("matplotlib")
    if package is None or package.origin is None:
        return None
    file = Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"
    return file if file.is_file() else None


class Pen:
    def __init__(self, size: tuple[int, int]) -> None:
        self._scratch = pygame.Surface(size, pygame.SRCALPHA)
        self.surface = self._scratch
        self._low = complex(-_MARGIN, -_MARGIN)
        self._high = complex(*size) - self._low
        self._fonts: dict[tuple[int, bool], pygame.font.Font] = {}
        self._texts: dict[tuple[str, Rgba, int], pygame.Surface] = {}

    def _holds(self, points: Sequence[complex]) -> bool:
        right, bottom = self._high.real, self._high.imag
        return all(-_MARGIN < p.real < right and -_MARGIN < p.imag < bottom for p in points)

    @contextmanager
    def _layer(
        self, color: Rgba, points: Sequence[complex], reach: float
    ) -> Iterator[pygame.Surface]:
        """Where to draw in solid colour, for it to come out with this colour's opacity."""
        if color[3] == 255:
            yield self.surface
            return
        xs, ys = [point.real for point in points], [point.imag for point in points]
        area = pygame.Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        area = area.inflate(2 * reach + 6, 2 * reach + 6).clip(self._scratch.get_rect())
        self._scratch.fill(faded(color, 0), area)
        yield self._scratch
        self._scratch.set_alpha(color[3])
        self.surface.blit(self._scratch, area, area)

    def polygon(self, points: Sequence[complex], fill: Rgba, rim: Rgba | None = None) -> None:
        if not self._holds(points):
            points = clip_polygon(points, self._low, self._high)
        if len(points) < 3:
            return
        if fill[3] == 255:
            _solid(self.surface, points, fill, rim or fill)
        elif fill[3]:
            with self._layer(fill, points, 0) as surface:
                _solid(surface, points, faded(fill, 1), faded(rim or fill, 1))

    def speck(self, points: Sequence[complex], fill: Rgba) -> None:
        """A small solid polygon, quickly: it is neither clipped nor smoothed."""
        draw.polygon(self.surface, fill, _pairs(points))

    def lines(
        self, points: Sequence[complex], color: Rgba, width: float = 1, *, closed: bool = False
    ) -> None:
        if len(points) < 2:
            return
        path, width = [*points, points[0]] if closed else list(points), min(width, 2 * _MARGIN)
        runs = [path]
        if not self._holds(path):
            runs = [
                run for ends in pairwise(path) if (run := clip_line(*ends, self._low, self._high))
            ]
        if not runs:
            return
        solid = faded(color, 1)
        with self._layer(color, [point for run in runs for point in run], width) as surface:
            for run in runs:
                if width < 1.5:
                    draw.aalines(surface, solid, False, _pairs(run))
                    continue
                for start, end in pairwise(_pairs(run)):
                    draw.aaline(surface, solid, start, end, round(width))
                for corner in _pairs(run) if width > 3 else ():
                    draw.aacircle(surface, solid, corner, width / 2)

    def disc(self, center: complex, radius: float, fill: Rgba, rim: Rgba | None = None) -> None:
        if radius > _LARGEST_CIRCLE or not self._holds([center]):
            self.polygon(ellipse(center, radius, radius * 1j), fill, rim)
            return
        at, radius = (round(center.real), round(center.imag)), max(round(radius), 1)
        with self._layer(fill, [center], radius) as surface:
            draw.aacircle(surface, faded(rim or fill, 1), at, radius)
            if rim and radius > 1:
                draw.aacircle(surface, faded(fill, 1), at, radius - 1)

    def arrow(self, start: complex, end: complex, color: Rgba) -> None:
        if length := abs(end - start):
            back = (start - end) / length * min(6, length / 2)
            self.lines([start, end, end + back * (1 + 0.6j), end, end + back * (1 - 0.6j)], color)

    def font(self, size: float, *, for_symbols: bool = False) -> pygame.font.Font:
        """A font whose lines are about this many pixels high."""
        height = min(max(round(size), 1), _LARGEST_FONT)
        key = (height, for_symbols)
        if key not in self._fonts:
            pygame.font.init()
            file = _symbol_font() if for_symbols else None
            self._fonts[key] = pygame.font.Font(file, round(height * (0.85 if file else 1.35)) or 1)
        return self._fonts[key]

    def _font_for(self, line: str, size: float) -> pygame.font.Font:
        usual = self.font(size)
        lacks_some = not line.isascii() and usual.metrics(_IN_NO_FONT)[0] in usual.metrics(line)
        return self.font(size, for_symbols=lacks_some)

    def text(self, at: complex, text: str, color: Rgba, size: float, *, centred: bool) -> None:
        """Lines of text with a shadow, from their top left corner or around their middle."""
        lines, spacing = text.split("\n"), self.font(size).get_linesize() * 1.1
        top = at.imag - (spacing * len(lines) / 2 if centred else 0)
        for number, line in enumerate(lines):
            y = top + number * spacing
            if line and -spacing < y < self._high.imag and abs(at.real) < 1e6:
                picture = self._lettering(line[:_LONGEST_LINE], color, round(size))
                self.surface.blit(picture, (at.real - centred * picture.width / 2, y))

    def _lettering(self, line: str, color: Rgba, size: int) -> pygame.Surface:
        key = (line, color, size)
        if key not in self._texts:
            if len(self._texts) >= _MOST_TEXTS_KEPT:
                self._texts.clear()
            # A space comes last because pygame refuses text that has no width.
            shown = "".join(letter if letter.isprintable() else " " for letter in line) + " "
            font = self._font_for(shown, size)
            shadow, face = (font.render(shown, True, ink[:3]) for ink in (INK, color))
            picture = pygame.Surface((face.width + 1, face.height + 1), pygame.SRCALPHA)
            picture.blits([(shadow, (1, 1)), (face, (0, 0))])
            picture.set_alpha(color[3])
            self._texts[key] = picture
        return self._texts[key]
