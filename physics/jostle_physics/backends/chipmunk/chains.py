"""Finds chains that carry heavy loads, which need more of the solver than a scene usually gets.

A light link between heavy things passes on only a little of their pull in each iteration, and
whips from side to side if a step is too long for the tension.
"""

import math
from collections.abc import Collection
from typing import Final, NamedTuple

from jostle_physics.backends.chipmunk.joints import Link
from jostle_physics.backends.chipmunk.records import Solid

# A chain's strain is how many times its heaviest body outweighs its lightest link.
_HARMLESS_STRAIN: Final = 4.0
_MOST_SUBSTEPS: Final = 16
_MOST_ITERATIONS: Final = 100
_ITERATIONS_PER_BODY: Final = 4


class Effort(NamedTuple):
    substeps: int
    iterations: int


def _joined_to(start: Solid) -> list[Solid]:
    """The dynamic bodies that pull on one another through joints."""
    group, seen = [start], {start}
    for solid in group:
        for other in (end for link in solid.links for end in link.solids):
            if other not in seen and other.definition.type == "dynamic":
                seen.add(other)
                group.append(other)
    return group


def _effort_for(group: list[Solid]) -> Effort | None:
    middles = [solid.body.mass for solid in group if len(solid.links) > 1]
    strain = max(solid.body.mass for solid in group) / min(middles, default=math.inf)
    if strain <= _HARMLESS_STRAIN:
        return None
    substeps = min(math.ceil(math.sqrt(strain) / 2), _MOST_SUBSTEPS)
    return Effort(substeps, min(_ITERATIONS_PER_BODY * len(group), _MOST_ITERATIONS))


class Chains:
    def __init__(self, links: Collection[Link]) -> None:
        self._links = links
        self._strained: list[tuple[Solid, Effort]] | None = []

    def changed(self) -> None:
        """Note a change to joints, or to the bodies on them."""
        self._strained = None

    def _survey(self) -> list[tuple[Solid, Effort]]:
        strained, seen = [], set[Solid]()
        for solid in (end for link in self._links for end in link.solids):
            if solid not in seen and solid.definition.type == "dynamic":
                group = _joined_to(solid)
                seen.update(group)
                if effort := _effort_for(group):
                    strained.append((solid, effort))
        return strained

    def effort(self, substeps: int, iterations: int) -> tuple[int, int]:
        """The scene's own settings, raised to what the chains that are awake need."""
        if self._strained is None:
            self._strained = self._survey()
        for solid, needed in self._strained:
            if not solid.body.is_sleeping:
                substeps = max(substeps, needed.substeps)
                iterations = max(iterations, needed.iterations)
        return substeps, iterations
