"""The pictures that nodes name in `data.image`."""

import io
import logging
import math
from collections.abc import Callable
from typing import Final

import pygame

from jostle.files import FileError, Folder
from jostle.node import Node
from jostle.viewer.render.shapes import Shape
from jostle.viewer.render.stage import Stage

_MAX_FILE_BYTES: Final = 32 * 2**20
# Asking Lua for a node's data is slow, so those without a picture take turns at being asked again.
_ASKED_PER_FRAME: Final = 30
_LARGEST_SIDE: Final = 4096  # pixels; a node that is larger on the screen shows its shape instead
_MOST_PIXELS_KEPT: Final = 16_000_000


class Pictures:
    def __init__(self) -> None:
        self.on_problem: Callable[[str], object] = logging.getLogger("jostle").warning
        self._names: dict[Node, str] = {}
        self._registry: object = None
        self._turn = self._newest = 0
        self._files: dict[str, pygame.Surface | None] = {}
        self._fitted: dict[tuple[str, int, int, int], pygame.Surface] = {}
        self._pixels_kept = 0

    def place(
        self, stage: Stage, shapes: list[Shape]
    ) -> dict[int, tuple[pygame.Surface, pygame.Rect]]:
        """What to blit, by node id. A picture covers its node's collider, or is a metre high."""
        self._ask(stage)
        named = {node: name for node, name in self._names.items() if node._entity.active}
        forms = {shape.node: shape.form for shape in shapes} if named else {}
        placed, view = {}, stage.view
        for node, name in named.items():
            picture = self._load(stage, name)
            if picture is None or (node not in forms and (node.collider or node.character)):
                continue
            pose = stage.pose(node._entity)
            if node in forms:
                xs, ys = zip(*((c.real, c.imag) for c in forms[node].corners), strict=True)
                low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
                size, offset = (high - low) * view.zoom, (high + low) / 2 * view.zoom
            else:
                size = complex(picture.width / picture.height * pose.scale.x, pose.scale.y)
                size, offset = size * stage.metre, 0j
            roll = pose.rotation.z * view.y_sign
            center = view.pixel(pose.position) + offset * complex(math.cos(roll), math.sin(roll))
            if abs(size) < _LARGEST_SIDE and view.shows(center, abs(size) / 2):
                width = int(math.copysign(max(round(abs(size.real)), 1), pose.scale.x))
                height = int(math.copysign(max(round(abs(size.imag)), 1), pose.scale.y))
                fitted = self._fit(picture, (name, width, height, round(-math.degrees(roll)) % 360))
                placed[node.id] = fitted, fitted.get_rect(center=(center.real, center.imag))
        return placed

    def _ask(self, stage: Stage) -> None:
        """Ask the new nodes, those that have a picture, and a few of the others."""
        registry, ids = stage.host._game.nodes, stage.transforms.ids
        if registry is not self._registry:  # a rewind uses ids again
            self._registry, self._newest = registry, 0
        self._turn += _ASKED_PER_FRAME
        if self._turn >= len(ids):
            self._turn = 0
        asked = [*ids[ids > self._newest].tolist(), *ids[self._turn :][:_ASKED_PER_FRAME].tolist()]
        self._newest = max([self._newest, *asked])
        nodes = dict.fromkeys([*self._names, *(registry.present[id] for id in asked)])
        names = ((node, node.data.get("image")) for node in nodes if node.alive)
        self._names = {node: name for node, name in names if isinstance(name, str) and name}

    def _load(self, stage: Stage, name: str) -> pygame.Surface | None:
        if name not in self._files:
            self._files[name] = None
            # A folder of its own, as a recording notes whatever the game's folder is asked for.
            folder = Folder(stage.host._game.library.folder.root)
            try:
                data = folder.read_bytes(folder.locate(name), _MAX_FILE_BYTES)
                loaded = pygame.image.load(io.BytesIO(data), name)
            except FileError as error:
                self.on_problem(f"cannot show the picture {name!r}: {error.message}")
            except pygame.error:
                self.on_problem(f"cannot show the picture {name!r}: its format is not known")
            else:
                picture = self._files[name] = pygame.Surface(loaded.size, pygame.SRCALPHA)
                picture.blit(loaded, (0, 0))
        return self._files[name]

    def _fit(self, picture: pygame.Surface, key: tuple[str, int, int, int]) -> pygame.Surface:
        """Negative sides mirror it."""
        if key not in self._fitted:
            if self._pixels_kept > _MOST_PIXELS_KEPT:
                self._fitted, self._pixels_kept = {}, 0
            _, width, height, degrees = key
            is_pixel_art = abs(width) >= 2 * picture.width
            scale = pygame.transform.scale if is_pixel_art else pygame.transform.smoothscale
            fitted = scale(picture, (abs(width), abs(height)))
            fitted = pygame.transform.flip(fitted, width < 0, height < 0)
            if degrees:
                fitted = pygame.transform.rotozoom(fitted, degrees, 1)
            self._fitted[key] = fitted
            self._pixels_kept += fitted.width * fitted.height
        return self._fitted[key]
