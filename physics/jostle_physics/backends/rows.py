"""Indexing the state table by many rows at once."""

import numpy as np
from numpy.typing import NDArray

from jostle_physics.world import Floats, Rows


def span(rows: Rows) -> slice | Rows:
    """Ascending rows as a slice if they have no gaps: that is several times quicker to index by."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first + 1 == len(rows) else rows


def cover(rows: Rows) -> slice | Rows:
    """Ascending rows, and those in between unless they are many."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first < 2 * len(rows) else rows


def pairs(table: Floats, column: int) -> NDArray[np.complex128]:
    """Two neighbouring columns as one of x + iy, which numpy moves in a single pass."""
    return table[:, column : column + 2].view(np.complex128)[:, 0]


class Run:
    """Neighbouring columns, which are cleared in a single pass."""

    def __init__(self, table: Floats, first: int, last: int) -> None:
        size = 8 * (last + 1 - first)
        self._cells, self._zeros = table[:, first : last + 1].view(f"V{size}")[:, 0], np.void(size)

    def clear(self, at: slice | Rows) -> None:
        self._cells[at] = self._zeros
