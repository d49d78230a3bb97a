"""How much room each body takes up, kept on arrays."""

from typing import Final, NamedTuple

import numpy as np

from jostle_physics.arrays import grown, lengths
from jostle_physics.component import System
from jostle_physics.world import Floats, Rows, Volume

_BODY: Final = np.dtype(
    [
        ("known", bool),
        ("gravity_scale", float),
        ("volume", float),  # an area in 2D
        ("reach", float),  # from its origin
        ("faces", float, 3),  # the area that it shows along each of its own axes
    ]
)
# A volume in its body's frame. A ball has no facets; the others' are a run of `Pieces.facets`.
_PIECE: Final = np.dtype(
    [
        ("row", np.intp),
        ("center", float, 3),
        ("radius", float),
        ("volume", float),
        ("first", np.intp),
        ("count", np.intp),
    ]
)


class Pieces(NamedTuple):
    records: np.ndarray[tuple[int, ...], np.dtype[np.void]]
    facets: Floats  # about their pieces' centres


class Bulk(System):
    """Measures a body when it is first asked about, and again after it changes."""

    def set_up(self) -> None:
        self._dimensions = dimensions = self.simulation.settings.dimensions
        self._bodies = np.zeros(0, _BODY)
        self._volumes: dict[int, list[Volume]] = {}  # those that are not yet among the pieces
        self._pieces = Pieces(np.zeros(0, _PIECE), np.zeros((0, dimensions, 3)))
        self.simulation.rigs.on_weighed.append(self._forget)

    def _forget(self, row: int) -> None:
        if row < len(self._bodies):
            self._bodies["known"][row] = False

    def of(self, rows: Rows, name: str) -> Floats:
        """One of the measures, for some dynamic bodies."""
        self._bodies = grown(self._bodies, self.simulation.table.top)
        for row in rows[~self._bodies["known"][rows]].tolist():
            self._measure(row)
        measures: Floats = self._bodies[name][rows]
        return measures

    def _measure(self, row: int) -> None:
        simulation = self.simulation
        volumes = self._volumes[row] = simulation.world.volumes(row)
        corners = np.concatenate([_corners(each) for each in volumes] or [np.zeros((1, 3))])
        extents = np.ptp(corners, axis=0)
        extents[self._dimensions :] = simulation.units_per_metre
        self._bodies[row] = (
            True,
            simulation.by_row[row].components["body"]._values["gravity_scale"],
            sum(each.volume for each in volumes),
            lengths(corners).max(),
            extents[[1, 2, 0]] * extents[[2, 0, 1]],
        )

    def pieces(self) -> Pieces:
        """The volumes of every body that has been measured."""
        if self._volumes:
            records, facets = self._pieces
            kept = ~np.isin(records["row"], list(self._volumes))
            fresh = [
                (row, each)
                for row, volumes in self._volumes.items()
                for each in volumes
                if each.volume
            ]
            self._volumes = {}
            outlines = [each.facets - each.center for _, each in fresh if len(each.facets)]
            facets = np.concatenate([facets[np.repeat(kept, records["count"])], *outlines])
            added = [
                (row, each.center, each.radius, each.volume, 0, len(each.facets))
                for row, each in fresh
            ]
            records = np.concatenate([records[kept], np.array(added, _PIECE)])
            records["first"] = records["count"].cumsum() - records["count"]
            self._pieces = Pieces(records, facets)
        return self._pieces


def _corners(volume: Volume) -> Floats:
    if len(volume.facets):
        return volume.facets.reshape(-1, 3)
    return np.concatenate([np.eye(3), -np.eye(3)]) * volume.radius + volume.center
