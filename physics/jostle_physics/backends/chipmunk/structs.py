"""Reading the engine's contacts and shapes in place, as pymunk's wrappers cost more than a step.

The layouts are private. Nothing here may be used unless `are_readable()`.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, Final

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.access import Memory

MOST_CORNERS: Final = 6  # a polygon with more keeps them outside its struct
OUTLINE_AT: Final = 24  # the 8-byte words that all kinds of shape begin with

# Each takes `memory()` and a struct's address.
# Its two shapes and their bodies, how many contacts it has and where, its normal, and its state.
read_arbiter: Final = struct.Struct("=40x4Q32xi4xQ2d40xi").unpack_from
# The two shapes and the state alone.
read_shapes: Final = struct.Struct("=40x2Q120xi").unpack_from
# Its place on each body, from the centre of mass, and the impulse along the normal.
read_contact: Final = struct.Struct("=4d24xd").unpack_from
# Its centre of mass, its velocity and its spin.
read_body: Final = struct.Struct("=64x4d24xd").unpack_from
CONTACT_SIZE: Final = 96
REMOVED: Final = 4  # an arbiter's state, once a shape has left the space

_DECLARED: Final = (
    ("cpArbiter", {"a": 40, "b": 48, "body_a": 56, "body_b": 64}),
    ("cpArbiter", {"count": 104, "contacts": 112, "n": 120, "state": 176}),
    ("cpContact", {"r1": 0, "r2": 16, "jnAcc": 56}),
)


@cache
def engine() -> Any:
    """pymunk's C binding, with `ffi` and `lib`."""
    from pymunk import _chipmunk

    return _chipmunk


def memory() -> memoryview:
    """All of it, so this must never be printed or read whole."""
    ffi = engine().ffi
    return memoryview(ffi.buffer(ffi.cast("char *", 0), 2**56))


def address(pointer: object) -> int:
    return int(engine().ffi.cast("uintptr_t", pointer))


def outline_readers() -> tuple[Memory, Memory]:
    """For radii and for corners."""
    return Memory(OUTLINE_AT, np.float64), Memory(OUTLINE_AT, np.complex128)


def outline_words(shape: pymunk.Shape) -> tuple[int, list[int]] | None:
    """Where a shape's radius and its corners in the world are: in words, less `OUTLINE_AT`."""
    start = address(shape._shape) >> 3
    if isinstance(shape, pymunk.Circle):
        return start + 4, [start + 2]
    if isinstance(shape, pymunk.Segment):
        return start + 12, [start + 6, start + 8]
    count = engine().lib.cpPolyShapeGetCount(shape._shape)
    corners = [start + 3 + 4 * place for place in range(count)]
    return (start, corners) if count <= MOST_CORNERS else None


def _contacts_are_as_declared() -> bool:
    ffi, lib = engine().ffi, engine().lib
    return (
        ffi.sizeof("struct cpContact") == CONTACT_SIZE
        and lib.CP_ARBITER_STATE_INVALIDATED == REMOVED
        and all(
            ffi.offsetof(f"struct {name}", field) == offset
            for name, fields in _DECLARED
            for field, offset in fields.items()
        )
    )


def _trial_reads_right() -> bool:
    space, body = pymunk.Space(), pymunk.Body(2.0, 3.0)
    body.position, body.velocity, body.angular_velocity = (16.0, 32.0), (4.0, 5.0), 6.0
    hexagon = pymunk.Poly(body, [(0, 0), (2, 0), (3, 1), (2, 2), (0, 2), (-1, 1)], radius=0.5)
    shapes: dict[pymunk.Circle | pymunk.Segment | pymunk.Poly, Sequence[tuple[float, float]]] = {
        pymunk.Circle(body, 0.125, (1, 2)): [(1, 2)],
        pymunk.Segment(body, (3, 4), (5, 7), 0.25): [(3, 4), (5, 7)],
        hexagon: hexagon.get_vertices(),
    }
    space.add(body, *shapes)
    radii, points = outline_readers()
    for shape, corners in shapes.items():
        words = outline_words(shape)
        if words is None or radii.get(np.array([words[0]]))[0] != shape.radius:
            return False
        found = points.get(np.array(words[1])).tolist()
        if found != [complex(x + 16, y + 32) for x, y in corners]:
            return False
    return read_body(memory(), address(body._body)) == (16, 32, 4, 5, 6)


@cache
def are_readable() -> bool:
    """Whether the installed pymunk is laid out as expected, and C may call Python directly."""
    try:
        engine().ffi.callback("void(uintptr_t)", abs)  # some systems forbid the code this makes
        return _contacts_are_as_declared() and _trial_reads_right()
    except Exception:  # cffi has errors of its own, and any means no
        return False
