"""The sun, the shadows that it casts, the pattern on scenery, and the dusk of distance."""

import math
from typing import Final

import numpy as np
import pygame
from numpy.typing import NDArray

from jostle.viewer.render.space.faces import CLOSED, LIT, TILED, Faces, Space, frame_about
from jostle.viewer.render.space.lens import Lens
from jostle.viewer.render.space.raster import FULL, NUMBER_MASK, Samples, nearest
from jostle_physics.arrays import units
from jostle_physics.world import Floats

# Towards each light, where Y is up. The second keeps apart the sides that the sun misses.
_SUN: Final = units(np.array([-0.5, 0.8, 0.3]))
_FILL: Final = units(np.array([0.7, 0.55, 0.45]))
_AMBIENT, _FILL_POWER, _SUN_POWER = 0.6, 0.24, 0.52
_SHADOW_REACH: Final = 1.5  # to each side of the focus, in distances to it
_SHADOW_DEPTH: Final = 200  # along the sun's rays, in reaches
_TILE_CONTRAST: Final = 0.1
_DUSK: Final = 0.5  # of its light that the farthest thing loses
_ROWS_AT_ONCE: Final = 48


class Light:
    """Lights some faces, which are in the lens's frame."""

    def __init__(self, space: Space, faces: Faces) -> None:
        self._space, self._faces = space, faces
        self._level = frame_about(space.up)
        sun, fill = np.array([_SUN, _FILL]) @ self._level @ space.view.axes.T
        a, b, c = faces.corners.transpose(1, 0, 2)
        normals = units(np.cross(b - a, c - a))
        is_front = np.einsum("ij,ij->i", normals, a) < 0
        self._is_closed, is_lit = faces.flags & CLOSED > 0, faces.flags & LIT > 0
        self.shown = np.flatnonzero(is_front | ~self._is_closed)
        sunward, side = normals @ sun, np.where(is_front, 1, -1)
        # A solid casts with its far side, so that its lit side never shades itself.
        self._casts = is_lit & (~self._is_closed | (sunward < 0))
        # The underside of the floor has nothing to shade, and would fill the whole map.
        heights = faces.corners.reshape(-1, 3) @ (space.view.axes @ space.up)
        lowest = float(heights.min(initial=0))
        self._casts &= (heights > lowest + 1e-3 * space.metre).reshape(-1, 3).any(axis=1)
        self._range = max(space.view.focus, min(-2 * lowest, 4 * space.view.focus))
        """How far off the things that matter are: the action, and the ground below it."""
        direct = _SUN_POWER * np.maximum(sunward * side, 0)
        total = _AMBIENT + _FILL_POWER * (normals @ fill) * side + direct
        self._sun_share = direct / total * is_lit
        shaded = faces.colors[:, :3] * np.where(is_lit, total, 1)[:, None]
        channels = np.column_stack([shaded.clip(0, 255)[:, ::-1], faces.colors[:, 3]])
        self.colors = np.ascontiguousarray(channels, np.uint8).view(np.uint32)[:, 0]
        """A pixel for each face, in BGRA order."""
        self._is_lit = is_lit
        self._is_level = abs(normals @ (space.view.axes @ space.up)) > np.where(
            self._is_closed, 0.75, 0.999
        )

    def _sun_view(self, side: int) -> tuple[Floats, Floats]:
        """The matrix and offset that take the lens's frame to the shadow map's."""
        lens = self._space.view
        # It grows in steps and moves by whole texels, so that shadows do not crawl.
        wanted = _SHADOW_REACH * max(self._range, 8 * self._space.metre)
        reach = 1.25 ** math.ceil(math.log(wanted, 1.25))
        scale = np.array([side / 2, side / 2, 0.5 / _SHADOW_DEPTH]) / reach
        axes = frame_about(_SUN @ self._level)[[0, 2, 1]] * scale[:, None]
        middle = axes @ (lens.eye + lens.axes[2] * wanted / _SHADOW_REACH)
        middle[:2] = middle[:2].round()
        return axes @ lens.axes.T, axes @ lens.eye - middle + (side / 2, side / 2, 0.5)

    def _shadow_map(self, matrix: Floats, offset: Floats, side: int) -> Samples:
        casting = self._faces.corners[self._casts]
        flat = (casting.reshape(-1, 3) @ matrix.T + offset).reshape(casting.shape)
        texel = 1 / side / _SHADOW_DEPTH
        flat[:, :, 2] -= np.where(self._is_closed[self._casts], 0.3, 3)[:, None] * texel
        found = nearest(flat, np.zeros(len(flat), np.intp), (side, side))
        found[[0, -1]] = found[:, [0, -1]] = 0  # what lies beyond the map is lit
        return found.ravel()

    def shade(self, lens: Lens, found: Samples) -> pygame.Surface:
        """A grey picture to multiply by. Faces are numbered from 1 in the samples."""
        (width, height), metre = lens.size, self._space.metre
        side = min(max(round(1.6 * height), 512), 2048)
        matrix, offset = self._sun_view(side)
        shadows = self._shadow_map(matrix, offset, side)
        tile = metre * 4 ** max(math.floor(math.log(self._range / metre / 9, 4)), 0)
        floor = self._level[[0, 2]] / tile
        # Each of these is linear in the lens's frame: three of the sun's view, two of the floor.
        weights = np.concatenate([matrix, floor @ lens.axes.T]).astype(np.float32)
        starts = [*offset.tolist(), *((floor @ lens.eye) % 2 + 0.013).tolist()]
        is_tiled = (self._faces.flags & TILED > 0) & self._is_level
        sun_share, tiling, dusk = (
            np.concatenate([[0], each]).astype(np.float32)
            for each in (self._sun_share, is_tiled * _TILE_CONTRAST, self._is_lit * _DUSK)
        )
        xs, ys = (
            (np.arange(count, dtype=np.float32) + (0.5 - count / 2)) / lens.focal
            for count in lens.size
        )
        clear = 6 * max(lens.focus, 10 * metre)
        grey = np.full((height, width), 0xFFFFFF, np.uint32)
        for top in range(0, height, _ROWS_AT_ONCE):
            rows = slice(top, top + _ROWS_AT_ONCE)
            numbers = found[rows] & NUMBER_MASK
            if not numbers.any():
                continue
            depth = (lens.near * FULL) / np.maximum(found[rows].astype(np.float32), FULL * 1e-8)
            u, v, w, x, z = (
                (xs * a + (ys[rows, None] * b + c)) * depth + start
                for (a, b, c), start in zip(weights, starts, strict=True)
            )
            texels = v.clip(0, side - 1).astype(np.int32) * side
            texels += u.clip(0, side - 1).astype(np.int32)
            is_shaded = shadows.take(texels).astype(np.float32) > np.maximum(w, 0) * FULL
            light = 1 - sun_share.take(numbers) * is_shaded
            is_dark = (np.floor(x).astype(np.int32) ^ np.floor(z).astype(np.int32)) & 1 > 0
            far = np.square(depth / clear)
            light -= tiling.take(numbers) * is_dark * light / (1 + 8 * far)
            light -= dusk.take(numbers) * light * (far / (1 + far))
            grey[rows] = (light * 255).astype(np.uint32) * 0x010101
        return surface_of(grey, opaque=True)


def surface_of(pixels: NDArray[np.uint32], *, opaque: bool = False) -> pygame.Surface:
    if opaque:
        pixels |= 0xFF000000
    return pygame.image.frombuffer(pixels.data.cast("B"), pixels.shape[::-1], "BGRA")
