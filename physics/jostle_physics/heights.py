"""A heightfield's samples, from a list or from a file."""

import math
import zlib
from typing import Final, TypeAlias

import numpy as np
import png
from numpy.typing import NDArray

from jostle_physics import values
from jostle_physics.errors import BadValueError

Grid: TypeAlias = tuple[tuple[float, ...], ...]

# In 2D, each costs an engine shape.
MAX_IN_A_ROW: Final = 10_000
# The largest map that terrain tools commonly export.
MAX_SAMPLES: Final = 4097**2
MAX_FILE_BYTES: Final = 2 * MAX_SAMPLES + 2**20


def _row(value: object) -> tuple[float, ...]:
    return values.sequence(value, values.number, MAX_IN_A_ROW)


def parse_heights(value: object) -> tuple[float, ...] | Grid:
    """One row of numbers, or several of one length."""
    first = value[0] if isinstance(value, list | tuple | np.ndarray) and len(value) else None
    if not isinstance(first, list | tuple | np.ndarray):
        return _row(value)
    rows = values.sequence(value, _row, MAX_IN_A_ROW)
    if len({len(row) for row in rows}) > 1:
        raise BadValueError("must have rows of one length")
    return rows


def as_grid(heights: tuple[float, ...] | Grid) -> Grid:
    rows = tuple(row for row in heights if isinstance(row, tuple))
    return rows or (tuple(each for each in heights if isinstance(each, float)),)


def _check_size(width: int, depth: int) -> None:
    if not 2 <= width <= MAX_IN_A_ROW or width * depth > MAX_SAMPLES:
        limits = f"2 to {MAX_IN_A_ROW:,} in a row, and {MAX_SAMPLES:,} in all"
        raise BadValueError(f"it has {width} × {depth} samples; the limits are {limits}")


def decode_heightmap(name: str, data: bytes) -> NDArray[np.float64]:
    """Rows of heights from 0 to 1, out of a PNG or of raw little-endian 16-bit samples."""
    if name.lower().endswith((".raw", ".r16")):
        if len(data) % 2:
            raise BadValueError("it has an odd number of bytes, so is not of 16-bit samples")
        count = len(data) // 2
        width = math.isqrt(count) if math.isqrt(count) ** 2 == count else count
        _check_size(width, count // max(width, 1))
        return np.frombuffer(data, "<u2").reshape(-1, width).astype(np.float64) / 65535.0
    try:
        width, depth, rows, info = png.Reader(bytes=data).asDirect()
        _check_size(width, depth)
        samples = np.array([row[:: info["planes"]] for row in rows], np.float64)
    except (png.Error, zlib.error, EOFError):
        raise BadValueError("it is not a whole PNG, nor named .raw or .r16") from None
    return samples / float(2 ** info["bitdepth"] - 1)
