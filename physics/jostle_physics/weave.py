"""The threads of a cloth: what keeps a grid of points together. Grids are rows × columns × 3."""

from typing import Any, Final

import numpy as np

from jostle_physics.world import Floats

_PASSES: Final = 3
# Cloth folds far more readily than it stretches.
_FOLD_RESISTANCE: Final = 0.1
_TINY: Final = 1e-30

# For each way of pinning: the pinned points, and the pins that each point hangs from.
_PINS: Final[dict[str, tuple[Any, tuple[Any, ...]]]] = {
    "top": (np.s_[0], (np.s_[:1],)),
    "left": (np.s_[:, 0], (np.s_[:, :1],)),
    "corners": (np.s_[0, [0, -1]], (np.s_[:1, :1], np.s_[:1, -1:])),
    "none": (np.s_[:0], ()),
}
PINS: Final = tuple(_PINS)


def lengths(vectors: Floats) -> Floats:
    """Keeps the last axis, so that the result can scale the vectors."""
    squares = vectors * vectors
    return np.sqrt(squares[..., :1] + squares[..., 1:2] + squares[..., 2:])


class Weave:
    def __init__(self, columns: int, rows: int, pin: str, stiffness: float) -> None:
        self.pinned, self._tethers = _PINS[pin]
        self._firmness = 0.05 + 0.95 * stiffness
        self._reach = 1 + (1 - stiffness) ** 2 / 2
        free = np.ones((rows, columns, 1))
        free[self.pinned] = 0
        # Threads in four sets, in none of which two share a point, so that a set moves at once.
        self._threads: list[tuple[int, Any, Any, Floats, Floats]] = []
        for first in (0, 1):
            near, far = slice(first, -1, 2), slice(first + 1, None, 2)
            ends: list[tuple[Any, Any]] = [(np.s_[:, near], np.s_[:, far]), (near, far)]
            for axis, (a, b) in enumerate(ends):
                both = np.maximum(free[a] + free[b], 1)
                self._threads.append((axis, a, b, free[a] / both, free[b] / both))

    def tighten(self, points: Floats, flat: Floats) -> None:
        """Move points towards the spacing of `flat`, and pinned ones to their places in it."""
        points[self.pinned] = flat[self.pinned]
        spacing = lengths(np.array([flat[0, 1], flat[1, 0]]) - flat[0, 0])[:, 0]
        for _ in range(_PASSES):
            for axis, a, b, share_a, share_b in self._threads:
                thread = points[b] - points[a]
                length = lengths(thread)
                excess = length - spacing[axis]
                excess = np.maximum(excess, excess * _FOLD_RESISTANCE)
                thread *= excess * self._firmness / (length + _TINY)
                points[a] += thread * share_a
                points[b] -= thread * share_b
        # A few passes cannot carry a pull across a fine grid, so each point is also on a leash.
        for tether in self._tethers:
            leash = points - flat[tether]
            length = lengths(leash)
            excess = np.maximum(length - lengths(flat - flat[tether]) * self._reach, 0)
            points -= leash * (excess / (length + _TINY))
