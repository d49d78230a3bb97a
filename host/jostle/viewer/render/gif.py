"""Writes a GIF with one palette, holding only a few frames in memory however long it is."""

import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Final

from jostle_physics.extras import require

require("PIL", "viewer")

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402
from PIL import GifImagePlugin, Image  # noqa: E402

FRAMES_PER_SECOND: Final = 20
_UNCHANGED: Final = 255  # the palette's last entry, which lets the frame before show through
_FRAMES_SAMPLED: Final = 24
_KEEP_FRAME: Final = 1  # GIF's disposal method


class Gif:
    """Frames wait in a temporary file, so that the palette can suit them all."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._count = size, 0
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (`close` does)

    def add(self, rgb: bytes) -> None:
        packed = zlib.compress(rgb, 1)
        self._spool.write(len(packed).to_bytes(4) + packed)
        self._count += 1

    def close(self) -> None:
        self._spool.close()

    def save(self, path: Path) -> None:
        palette, before = self._palette(), None
        with path.open("wb") as file:
            for frame in self._frames(1):
                indexed = frame.quantize(palette=palette, dither=Image.Dither.NONE)
                if before is None:
                    indexed.putpalette([*(palette.getpalette() or ()), *bytes(768)][:768])
                    file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0})[0])
                now = np.asarray(indexed)
                _write_change(file, now, before)
                before = now
            file.write(b";")

    def _frames(self, every: int) -> Iterator[Image.Image]:
        self._spool.seek(0)
        for number in range(self._count):
            packed = self._spool.read(int.from_bytes(self._spool.read(4)))
            if number % every == 0 or number == self._count - 1:
                yield Image.frombytes("RGB", self._size, zlib.decompress(packed))

    def _palette(self) -> Image.Image:
        """Weighted by the root of each colour's area, so that the backdrop does not take it all."""
        samples = []
        for frame in self._frames(self._count // _FRAMES_SAMPLED + 1):
            counts, colors = zip(*frame.getcolors(frame.width * frame.height) or (), strict=True)
            samples.append(np.repeat(np.array(colors, np.uint8), np.sqrt(counts).astype(int), 0))
        strip = Image.fromarray(np.concatenate(samples)[None])
        return strip.quantize(_UNCHANGED, kmeans=1, dither=Image.Dither.NONE)


def _write_change(file: BinaryIO, now: NDArray[np.uint8], before: NDArray[np.uint8] | None) -> None:
    left = top = 0
    if before is not None:
        changed = now != before
        now = np.where(changed, now, _UNCHANGED)
        changed[0, 0] |= not changed.any()
        rows, columns = changed.any(axis=1).nonzero()[0], changed.any(axis=0).nonzero()[0]
        left, top = int(columns[0]), int(rows[0])
        now = now[top : rows[-1] + 1, left : columns[-1] + 1]
    options = {"duration": 1000 // FRAMES_PER_SECOND, "disposal": _KEEP_FRAME}
    patch = Image.fromarray(now)
    file.writelines(GifImagePlugin.getdata(patch, (left, top), transparency=_UNCHANGED, **options))
