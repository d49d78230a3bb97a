"""The colours, text and panels that the overlays share."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import Final, Literal

import pygame

from jostle.cli.terminal import printable

Rgb = tuple[int, int, int]
Face = Literal["text", "title", "code"]

TEXT: Final = (232, 236, 244)
DIM: Final = (156, 166, 186)
ACCENT: Final = (112, 190, 255)
GOOD: Final = (120, 222, 150)
WARNING: Final = (255, 204, 102)
BAD: Final = (255, 120, 120)
TRACK: Final = (62, 70, 90)
PANEL: Final = (16, 19, 28)

MARGIN: Final = 12
PADDING: Final = 12
LINE: Final = 20

_MONOSPACED: Final = "dejavusansmono,menlo,consolas,liberationmono,couriernew"
_PROPORTIONAL: Final = "segoeui,helveticaneue,dejavusans,liberationsans,arial"
# More than any window shows on a line.
_LONGEST_LINE: Final = 400


class Ink:
    """Draws on `surface`. `fallback` gives a font of a size, where the system has none."""

    def __init__(self, surface: pygame.Surface, fallback: Callable[[int], pygame.Font]) -> None:
        def font(names: str, size: int, *, bold: bool = False) -> pygame.Font:
            path = pygame.font.match_font(names, bold)
            return pygame.Font(path, size) if path else fallback(size + 2)

        self.surface = surface
        self._fonts: dict[Face, pygame.Font] = {
            "text": font(_PROPORTIONAL, 13),
            "title": font(_PROPORTIONAL, 14, bold=True),
            "code": font(_MONOSPACED, 13),
        }
        self._rendered = lru_cache(512)(self._render)
        self.wrap = lru_cache(128)(self._wrap)

    def width(self, text: str, face: Face = "text") -> int:
        return self._fonts[face].size(_one_line(text))[0]

    def write(
        self,
        text: str,
        x: int,
        y: int,
        room: int,
        color: Rgb = TEXT,
        face: Face = "text",
        *,
        to_right: bool = False,
    ) -> int:
        """One line, cut to the room that there is from x. Returns where it ends."""
        image = self._rendered(text[:_LONGEST_LINE], room, color, face)
        x += room - image.width if to_right else 0
        self.surface.blit(image, (x, y + (LINE - self._fonts[face].get_height()) // 2))
        return x + image.width

    def panel(self, area: pygame.Rect, edge: Rgb | None = None, opacity: int = 236) -> None:
        sheet = pygame.Surface((max(area.width, 0), max(area.height, 0)), pygame.SRCALPHA)
        pygame.draw.rect(sheet, (*PANEL, opacity), sheet.get_rect(), border_radius=7)
        if edge:
            pygame.draw.rect(sheet, edge, sheet.get_rect(), 1, border_radius=7)
        self.surface.blit(sheet, area)

    def bar(self, area: pygame.Rect, share: float, color: Rgb = ACCENT) -> None:
        pygame.draw.rect(self.surface, TRACK, area, border_radius=3)
        filled = (*area.topleft, round(area.width * min(share, 1)), area.height)
        pygame.draw.rect(self.surface, color, filled, border_radius=3)

    def _render(self, text: str, room: int, color: Rgb, face: Face) -> pygame.Surface:
        text = _one_line(text)
        if self.width(text, face) > room:
            text = text[: self._fitting(text, room - self.width("…", face), face)] + "…"
        if not self.width(text, face):
            return pygame.Surface((0, 0))
        return self._fonts[face].render(text, True, color)

    def _fitting(self, text: str, room: int, face: Face) -> int:
        """How many characters fit."""
        lengths = range(1, min(len(text), _LONGEST_LINE) + 1)
        return bisect_right(lengths, room, key=lambda length: self.width(text[:length], face))

    def _wrap(self, text: str, room: int, most: int) -> list[str]:
        """The last of the `most` lines takes all the rest, for `write` to cut."""
        lines: list[str] = []
        while len(lines) < most - 1 and (end := self._fitting(text, room, "text")) < len(text):
            space = text.rfind(" ", 0, end + 1)
            end = space if space > 0 else max(end, 1)
            lines.append(text[:end])
            text = text[end:].lstrip()
        return [*lines, text]


def _one_line(text: str) -> str:
    plain = printable(text[:_LONGEST_LINE].replace("\n", " ").replace("\t", "    "))
    return plain.encode(errors="replace").decode()
