"""Velocities that keep agents apart, by optimal reciprocal collision avoidance (ORCA)."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle_physics.extras import require
from jostle_physics.world import Floats

# For each level of `avoidance`: the neighbours that it heeds, and the seconds that it looks ahead.
CARE: Final = {"none": (0, 1.0), "low": (4, 0.4), "medium": (8, 0.8), "high": (16, 1.5)}
PADDING: Final = 1.05  # on radii, since walls and standing agents take no share in avoiding
_NEIGHBOURS, _HORIZONS = (np.array(column) for column in zip(*CARE.values(), strict=True))


def storeys(heights: Floats, apart: float) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Masks of agents at about one height, and of all whom they can meet, less than `apart` off."""
    left = np.ones(len(heights), bool)
    while left.any():
        low = heights[left].min()
        own = left & (heights <= low + 0.4 * apart)
        yield own, (heights >= low - 0.6 * apart) & (heights <= heights[own].max() + 0.6 * apart)
        left &= ~own


def avoid(
    records: NDArray[Any], places: Floats, velocities: Floats, wishes: Floats, dt: float
) -> Floats:
    """The safe velocity nearest to each wish, and no faster. The vectors are (n, 2)."""
    solver = require("pyrvo", "nav").RVOSimulator()
    solver.set_time_step(dt)
    paces, care = np.hypot(*wishes.T), records["care"].astype(np.intp)
    radii, horizons = records["radius"] * PADDING, _HORIZONS[care]
    neighbours = _NEIGHBOURS[care] * (paces > 0)
    sight = radii + radii.max() + (paces + paces.max()) * horizons
    # The solver works in single precision, and cannot part two agents at the very same point.
    scatter = np.arange(len(places))[:, None] * (1e-4 * radii.min() / len(places) ** 0.5)
    places = places - places.mean(axis=0) + scatter
    columns = (places, sight, neighbours, horizons, horizons, radii, paces, velocities)
    add, prefer = solver.add_agent, solver.set_agent_pref_velocity
    for wish, *agent in zip(wishes.tolist(), *(each.tolist() for each in columns), strict=True):
        prefer(add(*agent), wish)
    solver.do_step()
    heeding, safe = np.flatnonzero(neighbours), wishes.copy()
    if len(heeding):
        found = np.array([(v.x, v.y) for v in map(solver.get_agent_velocity, heeding.tolist())])
        differs = np.hypot(*(found - wishes[heeding]).T) > 1e-4 * paces[heeding]
        safe[heeding[differs]] = found[differs]
    return safe
