"""The contacts of lone colliders, which a back end may keep by itself and report as rows.

Between two bodies of one collider each, a touch is a contact, and nothing needs merging. So the
touches of a ledger's members are left out of `StepEvents`, and no object is made for them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final, Protocol

if TYPE_CHECKING:
    from jostle_physics.world import ColliderId, Floats, Touch

# A row is a `Contact`, with ids for its nodes and a turn for its phase.
TURN, TRIGGER, ENTITY, OTHER, PART, OTHER_PART, SPEED, IMPULSE, POINT = range(9)
NORMAL: Final = POINT + 3
WIDTH: Final = NORMAL + 3
# The turns, in the order in which they are told. A passing contact entered in the same step.
EXIT, ENTER, PASSING_EXIT, STAY = range(4)


class Keeper(Protocol):
    """Whoever keeps all other contacts."""

    def admit(self, collider: ColliderId) -> int | None:
        """Its node's id, if a body's only collider may become a member."""

    def take_back(self, collider: ColliderId, touches: list[tuple[Touch, bool]]) -> None:
        """It is a member no more. With each of its touches: whether it began in the last step."""


class Ledger(ABC):
    keeper: Keeper | None = None
    rows: Floats | None = None  # the last step's enters and exits, if any, until the next step

    @abstractmethod
    def release(self, collider: ColliderId) -> None:
        """Give a member back to the keeper. `StepEvents` will tell how its touches end."""
