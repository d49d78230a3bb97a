"""Rebuilds the engine's trees of bounding boxes after a load.

The engine never balances them. Shapes that come in rows, as a level's do, make long chains, and
steps and rays then slow by more than the shapes grow. pymunk does not offer the engine's remedy, so
it is looked up in the library. Without it, the trees stay as they are.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Final

import pymunk

from jostle_physics.backends.chipmunk.structs import engine

# Where a space's count of shapes ever added is, and its static and moving trees, in 8-byte words.
_SERIAL_AT, _TREES_AT = 16, (17, 18)
# A load is one tick's growth by so many shapes and by this share of all. Making those has taken
# many times longer than a rebuild, so a running game gets no new pause.
_FEWEST_SHAPES: Final = 256
_LEAST_SHARE: Final = 0.25


def _word(space: pymunk.Space, at: int) -> int:
    return int(engine().ffi.cast("uintptr_t *", space._space)[at])


def _trial_reads_right() -> bool:
    """Nothing is followed as a pointer until the count beside it has been found."""
    space = pymunk.Space()
    for added in range(1, 4):
        space.add(pymunk.Circle(space.static_body, 1.0))
        if _word(space, _SERIAL_AT) != added:
            return False
    # Each tree starts with its class, its function for boxes, its static and its moving partner.
    static, moving = (_word(space, at) for at in _TREES_AT)
    first, second = (engine().ffi.cast("uintptr_t *", tree) for tree in (static, moving))
    return list(first[0:4]) == [second[0], second[1], 0, moving] and second[2] == static


@cache
def optimizer() -> Callable[[int], None] | None:
    """`cpBBTreeOptimize`, which leaves alone a spatial hash that a game has chosen instead."""
    try:
        optimize = ctypes.PyDLL(engine().__file__).cpBBTreeOptimize
        optimize.argtypes, optimize.restype = [ctypes.c_void_p], None
        return optimize if ctypes.sizeof(ctypes.c_void_p) == 8 and _trial_reads_right() else None
    except Exception:  # cffi has errors of its own, and any means no
        return None


class Balance:
    def __init__(self, space: pymunk.Space) -> None:
        self._space, self._shapes = space, 0

    def before_step(self, shapes: int) -> None:
        growth, self._shapes = shapes - self._shapes, shapes
        if growth >= max(_FEWEST_SHAPES, shapes * _LEAST_SHARE) and (optimize := optimizer()):
            for at in _TREES_AT:
                optimize(_word(self._space, at))
