"""Cuts shapes down to a box: pygame takes as long over what is out of sight, or overflows."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

_Inside: TypeAlias = Callable[[complex], float]


def _sides(low: complex, high: complex) -> tuple[_Inside, ...]:
    return (
        lambda point: point.real - low.real,
        lambda point: high.real - point.real,
        lambda point: point.imag - low.imag,
        lambda point: high.imag - point.imag,
    )


def clip_polygon(points: Sequence[complex], low: complex, high: complex) -> list[complex]:
    corners = list(points)
    for inside in _sides(low, high):
        kept = []
        for start, end in zip(corners[-1:] + corners, corners, strict=False):
            before, after = inside(start), inside(end)
            if (before < 0) != (after < 0):
                kept.append(start + (end - start) * (before / (before - after)))
            if after >= 0:
                kept.append(end)
        corners = kept
    return corners


def clip_line(start: complex, end: complex, low: complex, high: complex) -> list[complex]:
    """Its two ends, or none."""
    for inside in _sides(low, high):
        before, after = inside(start), inside(end)
        if before < 0 and after < 0:
            return []
        if before < 0 or after < 0:
            crossing = start + (end - start) * (before / (before - after))
            start, end = (crossing, end) if before < 0 else (start, crossing)
    return [start, end]
