"""Finds chains that carry heavy loads, which need more of the solver than a scene usually gets.

A light link between heavy things passes on only a little of their pull in each iteration, and
whips from side to side if a step is too long for the tension.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Final, NamedTuple, TypeVar

Body = TypeVar("Body", bound=Hashable)

# A chain's strain is how many times its heaviest body outweighs its lightest link.
_HARMLESS_STRAIN: Final = 4.0
_MOST_SUBSTEPS: Final = 16
_MOST_ITERATIONS: Final = 100
_ITERATIONS_PER_BODY: Final = 4


class Effort(NamedTuple):
    substeps: int
    iterations: int


def strained_chains(
    joints: Iterable[Sequence[Body]], mass_of: Callable[[Body], float]
) -> Iterator[tuple[Body, Effort]]:
    """One body of each such chain, and what it needs. A joint is given as its dynamic ends."""
    held_by: dict[Body, list[Sequence[Body]]] = {}
    for ends in joints:
        for body in ends:
            held_by.setdefault(body, []).append(ends)
    seen: set[Body] = set()
    for start in held_by:
        if start in seen:
            continue
        group = [start]
        seen.add(start)
        for body in group:
            for other in (end for ends in held_by[body] for end in ends if end not in seen):
                seen.add(other)
                group.append(other)
        middles = [mass_of(body) for body in group if len(held_by[body]) > 1]
        strain = max(map(mass_of, group)) / (min(middles, default=0.0) or math.inf)
        if strain > _HARMLESS_STRAIN:
            substeps = min(math.ceil(math.sqrt(strain) / 2), _MOST_SUBSTEPS)
            yield start, Effort(substeps, min(_ITERATIONS_PER_BODY * len(group), _MOST_ITERATIONS))
