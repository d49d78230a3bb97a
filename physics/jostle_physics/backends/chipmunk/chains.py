"""Raises the solver's effort while a chain with a heavy load is awake."""

from collections.abc import Collection

from jostle_physics.backends.chains import Effort, strained_chains
from jostle_physics.backends.chipmunk.joints import Link
from jostle_physics.backends.chipmunk.records import Solid


class Chains:
    def __init__(self, links: Collection[Link]) -> None:
        self._links = links
        self._strained: list[tuple[Solid, Effort]] | None = []

    def changed(self) -> None:
        """Note a change to joints, or to the bodies on them."""
        self._strained = None

    def _survey(self) -> list[tuple[Solid, Effort]]:
        ends = ([s for s in link.solids if s.definition.type == "dynamic"] for link in self._links)
        return list(strained_chains(ends, lambda solid: solid.body.mass))

    def effort(self, substeps: int, iterations: int) -> tuple[int, int]:
        """The scene's own settings, raised to what the chains that are awake need."""
        if self._strained is None:
            self._strained = self._survey()
        for solid, needed in self._strained:
            if not solid.body.is_sleeping:
                substeps = max(substeps, needed.substeps)
                iterations = max(iterations, needed.iterations)
        return substeps, iterations
