"""A heap of balls and boxes in a bin, stirred by paddles. Each counts its contacts."""

import math
from typing import NamedTuple

from benchmarks.workload import Side, Size, Workload, jostle_sides, python_command

# Jostle's defaults, which the peers are given. No side lets a body sleep.
GRAVITY = 9.81
FRICTION = 0.6
SLOP = 0.005
BIAS = 0.8**60
ITERATIONS = 10
TICK_RATE = 60
PADDLE_SPIN = 1.5  # radians a second

_SPACING = 1.1
_WALL = 4.0
# Chaos gives each side another heap, but any heap of these bodies is about this high and this
# well packed: its mean height over that of a solid block, and its contacts for each body.
_LOOSENESS = (1.0, 2.0)
_CONTACTS_EACH = (1.0, 6.0)


class Slab(NamedTuple):
    position: tuple[float, float]
    size: tuple[float, float]


def _columns(count: int) -> int:
    return math.ceil(math.sqrt(2.5 * count))


def _width(count: int) -> float:
    return _SPACING * (_columns(count) + 1)


def starts(count: int) -> list[tuple[float, float, bool]]:
    """Each body's x and y, and whether it is a ball. All are 1 m across."""
    columns, found = _columns(count), []
    for number in range(count):
        row, column = divmod(number, columns)
        x = _SPACING * (column - (columns - 1) / 2) + 0.3 * math.sin(2.4 * row)
        found.append((x, 4.5 + _SPACING * row, number % 3 > 0))
    return found


def walls(count: int) -> list[Slab]:
    width = _width(count)
    sides = [Slab((way * (width + _WALL) / 2, width), (_WALL, 2 * width)) for way in (-1, 1)]
    return [Slab((0, -_WALL / 2), (width + 2 * _WALL, _WALL)), *sides]


def paddles(count: int) -> list[Slab]:
    """One for each 16 m of floor, and at least one."""
    number = max(1, int(_width(count) / 16))
    return [Slab((16 * (place - (number - 1) / 2), 3.5), (4, 0.5)) for place in range(number)]


def heap_fault(size: Size, result: list[float]) -> str | None:
    """`result` holds each body's x and y, and then `tally` if the side hears contacts."""
    places, heard = result[: 2 * size.count], result[2 * size.count :]
    if len(places) != 2 * size.count:
        return f"it has {len(places) // 2} bodies, not {size.count}"
    width, xs, ys = _width(size.count), places[::2], places[1::2]
    if not all(abs(x) < width / 2 and y > 0 for x, y in zip(xs, ys, strict=True)):
        return "a body has left the bin"
    block = sum(math.pi / 4 if is_ball else 1 for *_, is_ball in starts(size.count)) / width
    looseness = sum(ys) / size.count / (block / 2)
    if not _LOOSENESS[0] < looseness < _LOOSENESS[1]:
        return f"the heap is {looseness:.2f} times as high as a solid block"
    return _tally_fault(size.count, *heard) if heard else None


def _tally_fault(
    count: int, enters: float, exits: float, overlapping: float, near: float
) -> str | None:
    if not overlapping <= enters - exits <= near:
        return f"it counts {enters - exits:.0f} contacts, not {overlapping:.0f} to {near:.0f}"
    if not exits or not _CONTACTS_EACH[0] < (enters - exits) / count < _CONTACTS_EACH[1]:
        return f"it heard {enters:.0f} enters and {exits:.0f} exits"
    return None


WORKLOAD = Workload(
    title="bodies in a heap",
    count=1000,
    sides=(
        *jostle_sides(f"{__name__}.on_jostle", "count.lua", "count.behavior"),
        Side("Bare step", python_command(f"{__name__}.on_pymunk", "bare"), is_peer=True),
        Side("Python callbacks", python_command(f"{__name__}.on_pymunk", "hear"), is_peer=True),
    ),
    fault=heap_fault,
)
