"""Watches pairs of shapes that have parted, but by so little that they still count as touching.

A heap has hundreds of them at any time, so all are measured at once, in the engine's own memory.
"""

from array import array
from typing import Final, TypeAlias

import numpy as np
import pymunk

from jostle_physics.backends.chipmunk.structs import MOST_CORNERS, outline_readers, outline_words
from jostle_physics.world import Floats, Rows

Shapes: TypeAlias = tuple[pymunk.Shape, pymunk.Shape]

# A sketch's numbers: the body's row, how many corners, and where the radius and each corner are.
_ROW, _COUNT, _RADIUS, _CORNERS = range(4)
_WIDTH: Final = _CORNERS + MOST_CORNERS + 1
_TINY: Final = 1e-300


def sketch(shape: pymunk.Shape, row: int) -> bytes | None:
    """What `Gaps` needs of a shape, unless it has too many corners."""
    words = outline_words(shape)
    if words is None:
        return None
    radius, corners = words
    # The first corner fills the room, and so closes the outline wherever that is cut.
    ring = corners + corners[:1] * (MOST_CORNERS + 1 - len(corners))
    return array("q", [row, len(corners), radius, *ring]).tobytes()


class Gaps:
    def __init__(self, asleep: Floats) -> None:
        self._asleep = asleep  # the state table's column
        self._radii, self._points = outline_readers()
        # Each with its two sketches. They must not overlap, which the engine would report.
        self.watched: dict[Shapes, bytes] = {}

    def look(self, limit: float) -> tuple[list[Shapes], list[Shapes]]:
        """The pairs that are further apart than `limit`, and the others that have a sleeper."""
        joined = np.frombuffer(b"".join(self.watched.values()), np.int64)
        sketches = joined.reshape(-1, 2, _WIDTH).T.copy()  # by number, side and pair
        wide = self._widths(sketches) > limit
        listed = list(self.watched)
        parted = [listed[place] for place in wide.nonzero()[0].tolist()]
        asleep = self._asleep[sketches[_ROW]]
        if not np.count_nonzero(asleep):
            return parted, []
        return parted, [listed[place] for place in np.flatnonzero(asleep.any(axis=0) & ~wide)]

    def _widths(self, sketches: Rows) -> Floats:
        """Between convex shapes that are apart, the shortest way is from a corner to an edge."""
        count = int(sketches[_COUNT].max())
        ring = self._points.get(sketches[_CORNERS : _CORNERS + count + 1])
        corners, edges = ring[:-1], ring[1:] - ring[:-1]
        # By a corner of one side, an edge of the other, the side and the pair.
        spokes = corners[:, np.newaxis, ::-1] - corners
        along = (spokes * (1 / (edges + _TINY))).real
        spokes -= np.minimum(np.maximum(along, 0.0), 1.0) * edges
        radii = self._radii.get(sketches[_RADIUS])
        widths: Floats = abs(spokes).reshape(-1, radii.shape[1]).min(axis=0) - radii[0] - radii[1]
        return widths
