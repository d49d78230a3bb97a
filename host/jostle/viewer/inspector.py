"""The inspector's panel: it lays out an `Inspection`'s rows, and lets the mouse work them."""

from collections.abc import Callable
from typing import Final

import pygame

from jostle.host import Host
from jostle.node import Node
from jostle.viewer.ink import ACCENT, DIM, GOOD, LINE, PADDING, TEXT, TRACK, Ink
from jostle.viewer.inspection import (
    Heading,
    Inspection,
    Link,
    Prose,
    Row,
    Slider,
    Toggle,
    Value,
    scripted_nodes,
    shown,
)
from jostle_physics.errors import JostleError

WIDTH: Final = 340
_NAME_WIDTH: Final = 132
_NUMBER_WIDTH: Final = 58
_TITLE_HEIGHT: Final = 36
_READ_EVERY: Final = 0.1
_PROSE_LINES: Final = 5


class Inspector:
    """Without a node, it lists those that have scripts. `refuse` hears why a write failed."""

    def __init__(self, host: Host, node: Node | None, refuse: Callable[[str], object]) -> None:
        self._host, self._refuse = host, refuse
        self.is_open = True
        self.area = pygame.Rect()
        self.placed: list[tuple[Row, pygame.Rect]] = []
        """The rows as they were last drawn."""
        self._dragged: tuple[Slider, pygame.Rect] | None = None
        self._select(node)

    @property
    def node(self) -> Node | None:
        return self._inspection.node if self._inspection else None

    def _select(self, node: Node | None) -> None:
        self._inspection = Inspection(node) if node else None
        self._scroll = 0
        self._read()

    def _read(self) -> None:
        self._age = 0.0
        self._rows = list(
            self._inspection.rows() if self._inspection else scripted_nodes(self._host)
        )

    def advance(self, seconds: float) -> None:
        self._age += seconds
        if self._age >= _READ_EVERY:
            self._read()

    def take(self, event: pygame.Event) -> bool:
        """Whether the event was the panel's, and so is not the game's."""
        if event.type == pygame.MOUSEWHEEL and self.area.collidepoint(pygame.mouse.get_pos()):
            self._scroll -= 2 * LINE * event.y
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and self.area.collidepoint(event.pos):
            if event.button == pygame.BUTTON_LEFT:
                self._press(event.pos)
            return True
        if event.type == pygame.MOUSEMOTION and self._dragged:
            self._drag(*self._dragged, event.pos[0])
            return True
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._dragged = None
        return False

    def _press(self, pixel: tuple[int, int]) -> None:
        if pixel[1] < self.area.top + _TITLE_HEIGHT:
            self.is_open = pixel[0] < self.area.right - _TITLE_HEIGHT
            return
        for row, area in self.placed:
            if not area.collidepoint(pixel):
                continue
            if isinstance(row, Link):
                self._select(row.node)
            elif isinstance(row, Toggle):
                self._write(row.write, not row.is_on)
            elif isinstance(row, Slider) and track_of(area).inflate(16, LINE).collidepoint(pixel):
                self._dragged = row, track_of(area)
                self._drag(*self._dragged, pixel[0])

    def _drag(self, slider: Slider, track: pygame.Rect, x: int) -> None:
        self._write(slider.write, slider.span.at((x - track.left) / track.width))

    def _write(self, write: Callable[..., object], value: object) -> None:
        try:
            write(value)
        except JostleError as error:  # its node has gone, or a reload has changed the param
            self._dragged = None
            self._refuse(str(error))
        self._read()

    def draw(self, ink: Ink, room: pygame.Rect) -> None:
        width = WIDTH - 2 * PADDING
        heights = [_height(ink, row, width) for row in self._rows]
        whole = sum(heights) + PADDING
        height = min(_TITLE_HEIGHT + whole, room.height)
        self.area = area = pygame.Rect(room.right - WIDTH, room.top, WIDTH, height)
        body = pygame.Rect(area.x, area.y + _TITLE_HEIGHT, WIDTH, max(height - _TITLE_HEIGHT, 1))
        self._scroll = max(min(self._scroll, whole - body.height), 0)
        ink.panel(area, TRACK, 244)
        self._draw_title(ink)
        ink.surface.set_clip(body.inflate(0, -4))
        self.placed, y = [], body.top + 4 - self._scroll
        for row, row_height in zip(self._rows, heights, strict=True):
            place = pygame.Rect(area.x + PADDING, y, width, row_height)
            y += row_height
            if place.colliderect(body):
                self.placed.append((row, place))
                _draw_row(ink, row, place)
        if whole > body.height:
            top = body.top + self._scroll * body.height // whole
            thumb = (area.right - 7, top, 3, body.height**2 // whole)
            pygame.draw.rect(ink.surface, DIM, thumb, border_radius=2)
        ink.surface.set_clip(None)

    def _draw_title(self, ink: Ink) -> None:
        area, node = self.area, self.node
        x, y = area.x + PADDING, area.y + 8
        title = (node.name or "(no name)") if node else "Nodes with scripts"
        end = ink.write(title, x, y, WIDTH - 130, TEXT, "title")
        ink.write(f"id {node.id}" if node else "", end + 8, y, 70, DIM)
        ink.write("×", x, y, WIDTH - 2 * PADDING, DIM, "title", to_right=True)
        ink.surface.fill(TRACK, (area.x, area.y + _TITLE_HEIGHT - 1, WIDTH, 1))


def track_of(row: pygame.Rect) -> pygame.Rect:
    """Where a slider runs, in its row."""
    width = row.width - _NAME_WIDTH - _NUMBER_WIDTH - 6
    return pygame.Rect(row.x + _NAME_WIDTH + 6, row.centery - 2, width, 5)


def _height(ink: Ink, row: Row, width: int) -> int:
    if isinstance(row, Prose):
        return LINE * len(ink.wrap(row.text, width, _PROSE_LINES))
    return LINE + (12 if isinstance(row, Heading) else 4 if isinstance(row, Slider | Toggle) else 0)


def _draw_row(ink: Ink, row: Row, area: pygame.Rect) -> None:
    x, y, width = area.x, area.centery - LINE // 2, area.width
    right, room = x + _NAME_WIDTH, width - _NAME_WIDTH
    if isinstance(row, Heading):
        ink.surface.fill(TRACK, (x, area.y + 6, width, 1))
        end = ink.write(row.text, x, area.bottom - LINE, width * 2 // 3, ACCENT, "title") + 8
        ink.write(row.aside, end, area.bottom - LINE, area.right - end, DIM, to_right=True)
    elif isinstance(row, Prose):
        for place, line in enumerate(ink.wrap(row.text, width, _PROSE_LINES)):
            ink.write(line, x, area.y + place * LINE, width, DIM)
    elif isinstance(row, Value):
        end = ink.write(row.name, x, y, width // 2, DIM) + 8
        ink.write(row.text, end, y, area.right - end, TEXT, "code", to_right=True)
    elif isinstance(row, Link):
        ink.write(row.name, x, y, _NAME_WIDTH, DIM)
        name = row.node.name or f"node {row.node.id}"
        ink.write(f"{name} ›", right, y, room, ACCENT, to_right=True)
    elif isinstance(row, Toggle):
        ink.write(row.name, x, y, width - _NUMBER_WIDTH)
        pill = pygame.Rect(area.right - 32, area.centery - 8, 32, 16)
        pygame.draw.rect(ink.surface, GOOD if row.is_on else TRACK, pill, border_radius=8)
        knob = pill.right - 8 if row.is_on else pill.left + 8
        pygame.draw.aacircle(ink.surface, TEXT, (knob, pill.centery), 6)
    else:
        ink.write(row.name, x, y, _NAME_WIDTH - 4)
        track, share = track_of(area), row.span.share(row.value)
        ink.bar(track, share)
        pygame.draw.aacircle(ink.surface, TEXT, (track.x + share * track.width, track.centery), 6)
        ink.write(shown(row.value), track.right, y, _NUMBER_WIDTH, TEXT, "code", to_right=True)
