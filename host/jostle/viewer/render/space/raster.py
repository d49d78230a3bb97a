"""Fills triangles, many at once.

A sample is one integer, its nearness above its triangle's number, so the greatest is the one seen.
Nearness is linear along a row of pixels, which makes a whole frame one running sum.
"""

from collections.abc import Iterator
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jostle.viewer.render.space.lens import Lens
from jostle_physics.world import Floats, Rows

Samples: TypeAlias = NDArray[np.int64]

_NUMBER_BITS: Final = 22
NUMBER_MASK: Final = 2**_NUMBER_BITS - 1
_LEVELS: Final = 2.0**40
FULL: Final = _LEVELS * 2**_NUMBER_BITS
"""A sample whose nearness is 1."""
_BATCH: Final = 2**16  # samples at a time, which keeps them in the processor's cache


def project(lens: Lens, seen: Floats, numbers: Rows) -> tuple[Floats, Rows]:
    """Triangles in the lens's frame as x, y and nearness, cut off at the near plane."""
    is_ahead = seen[:, :, 2] >= lens.near
    ahead = is_ahead[:, 0].astype(np.int8) + is_ahead[:, 1] + is_ahead[:, 2]
    pieces, owners = [seen[ahead == 3]], [numbers[ahead == 3]]
    for count in (1, 2):
        cut = np.flatnonzero(ahead == count)
        lone = (is_ahead[cut] == (count == 1)).argmax(axis=1)
        a, b, c = (seen[cut, (lone + step) % 3] for step in range(3))
        ab, ac = (a + (p - a) * (lens.near - a[:, 2:]) / (p - a)[:, 2:] for p in (b, c))
        for corners in [(a, ab, ac)] if count == 1 else [(ab, b, c), (ab, c, ac)]:
            pieces.append(np.stack(corners, axis=1))
            owners.append(numbers[cut])
    flat = np.concatenate(pieces)
    inverse = 1 / flat[:, :, 2]
    for axis in (0, 1):
        flat[:, :, axis] = flat[:, :, axis] * inverse * lens.focal + lens.size[axis] / 2
    flat[:, :, 2] = inverse * lens.near
    return flat, np.concatenate(owners)


def _runs(counts: Rows) -> Rows:
    """Where each of some runs starts, when they are laid end to end."""
    return np.cumsum(counts) - counts


def _first_pixel(edge: Floats, most: int) -> Rows:
    return np.ceil(edge - 0.5).clip(0, most).astype(np.intp)


def _spans(
    flat: Floats, numbers: Rows, size: tuple[int, int]
) -> tuple[Rows, Rows, Samples, Samples]:
    """For each row of each triangle: its first pixel, its length, its first sample and its step."""
    order = flat[:, :, 1].argsort(axis=1)
    corners = flat[np.arange(len(flat))[:, None], order]
    (x0, y0, w0), (x1, y1, w1), (x2, y2, w2) = corners.transpose(1, 2, 0)
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    top = _first_pixel(y0, size[1])
    is_shown = (np.maximum(np.maximum(x0, x1), x2) > 0) & (abs(area) > 1e-9)
    is_shown &= np.minimum(np.minimum(x0, x1), x2) < size[0]
    rows = (_first_pixel(y2, size[1]) - top) * is_shown
    of = np.repeat(np.arange(len(flat)), rows)
    row = np.arange(len(of)) + (top - _runs(rows))[of]
    below_top, below_middle = row + 0.5 - y0[of], row + 0.5 - y1[of]
    with np.errstate(all="ignore"):  # only for the slopes of triangles that have no rows there
        long = x0[of] + below_top * ((x2 - x0) / (y2 - y0))[of]
        upper, lower = (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1)
        short = x1[of] + below_middle * np.where(below_middle < 0, upper[of], lower[of])
        across = (((w1 - w0) * (y2 - y0) - (w2 - w0) * (y1 - y0)) / area)[of]
        nearness = w0[of] + below_top * ((w2 - w0) / (y2 - y0))[of]
    left = _first_pixel(np.minimum(long, short), size[0])
    lengths = _first_pixel(np.maximum(long, short), size[0]) - left
    nearness += (left + 0.5 - long) * across
    first = (nearness.clip(0, 1) * _LEVELS).astype(np.int64) << _NUMBER_BITS | numbers[of]
    step = np.rint(across.clip(-1, 1) * _LEVELS).astype(np.int64) << _NUMBER_BITS
    kept = np.flatnonzero(lengths)
    return (row * size[0] + left)[kept], lengths[kept], first[kept], step[kept]


def samples(flat: Floats, numbers: Rows, size: tuple[int, int]) -> Iterator[tuple[Rows, Samples]]:
    """Batches of pixels' indices with their samples, in the triangles' order."""
    spans = _spans(flat, numbers, size)
    cuts = np.flatnonzero(np.diff(np.cumsum(spans[1]) // _BATCH)) + 1
    for start, lengths, first, step in zip(*(np.split(each, cuts) for each in spans), strict=True):
        if len(start):
            runs = _runs(lengths)
            values = np.repeat(step, lengths)
            values[runs] = first
            values[runs[1:]] -= (first + step * (lengths - 1))[:-1]
            pixels = np.repeat(start - runs, lengths)
            pixels += np.arange(len(pixels))
            yield pixels, values.cumsum(out=values)


def nearest(flat: Floats, numbers: Rows, size: tuple[int, int]) -> Samples:
    """The sample that is seen at each pixel, or 0, shaped (height, width)."""
    found = np.zeros(size[0] * size[1], np.int64)
    for pixels, values in samples(flat, numbers, size):
        np.maximum.at(found, pixels, values)
    return found.reshape(size[::-1])
