"""What sleep means, whichever the engine."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final, Protocol, TypeVar

from jostle_physics import state
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import ZERO
from jostle_physics.world import BodyDef

_SLEEP_AFTER: Final = 0.5  # seconds at rest
# At rest is slower than gravity makes a body in this many seconds, or than this many m/s.
REST_FALL_TIME: Final = 0.002
REST_SPEED: Final = 0.001


class _Defined(Protocol):
    definition: BodyDef


Body = TypeVar("Body", bound=_Defined)


def sleep_delay(tick_rate: float) -> float:
    """The seconds for which a body must be at rest."""
    return max(_SLEEP_AFTER, 2 / tick_rate)


def pile_of(first: Body, neighbours: Callable[[Body], list[Body]]) -> list[Body]:
    """A body, and every moving one that its neighbours lead to."""
    pile, seen = [first], {first}
    for body in pile:
        for other in neighbours(body):
            if other not in seen and other.definition.type != "static":
                seen.add(other)
                pile.append(other)
    return pile


def piles_of(
    bodies: Iterable[Body], neighbours: Callable[[Body], list[Body]]
) -> Iterator[list[Body]]:
    """Each pile once."""
    seen = set[Body]()
    for body in bodies:
        if body not in seen:
            pile = pile_of(body, neighbours)
            seen.update(pile)
            yield pile


def can_sleep(pile: list[Body]) -> bool:
    """A kinematic body could move off without waking the others."""
    return all(body.definition.type == "dynamic" for body in pile)


def mark_asleep(table: StateTable, row: int) -> None:
    for column in (state.VX, state.FX, state.WX, state.TX):
        table.set_vector(row, column, ZERO)
    table.cells[row * STRIDE + state.PUSHED] = 0.0
    table.cells[row * STRIDE + state.ASLEEP] = 1.0
