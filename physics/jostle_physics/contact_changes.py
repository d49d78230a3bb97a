"""What one node is told of a contact, and all that a step has to tell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

import numpy as np

from jostle_physics import ledger
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

Phase: TypeAlias = Literal["enter", "stay", "exit"]

_PHASES: Final[tuple[Phase, ...]] = ("exit", "enter", "exit")  # by turn


class Contact(NamedTuple):
    """What one node is told. The other side has a record of its own."""

    phase: Phase
    trigger: bool
    entity: Entity  # who is told: a body, a lone collider or a part
    other: Entity  # a body or a lone collider; in an exit, it may have been removed
    part: Entity  # the nodes whose colliders touch
    other_part: Entity
    point: Vec3
    normal: Vec3  # pointing at `entity`
    speed: float  # of closing, before the solver; 0 in an exit
    impulse: float  # N·s; 0 in an exit


def in_order(rows: Floats) -> Floats:
    """A copy, by turn, then by who is told, then by the other, with triggers last."""
    columns = rows.T
    keys = (ledger.TRIGGER, ledger.OTHER, ledger.ENTITY, ledger.TURN)
    return rows.take(np.lexsort([columns[key] for key in keys]), axis=0)


class Changes:
    """A step's enters and exits: some as records, and the ledger's as rows, until the next step.

    Going through it gives them all as records, in the order in which they are told.
    """

    __slots__ = ("_entities", "records", "rows")

    def __init__(
        self, records: Sequence[list[Contact]], rows: Floats | None, entities: Mapping[int, Entity]
    ) -> None:
        self.records = records  # by turn, each in order; perhaps none at all
        self.rows = rows  # in no order
        self._entities = entities  # by id, for the rows

    def __iter__(self) -> Iterator[Contact]:
        for turn in range(len(_PHASES)):
            yield from self._of_turn(turn, 0.0)

    def enters(self, least_speed: float) -> list[Contact]:
        return self._of_turn(ledger.ENTER, least_speed)

    def _of_turn(self, turn: int, least_speed: float) -> list[Contact]:
        records = self.records[turn] if self.records else []
        records = [each for each in records if each.speed >= least_speed]
        if listed := self.listed(turn, least_speed):
            records += listed
            records.sort(key=lambda each: (each.entity.id, each.other.id, each.trigger))
        return records

    def listed(self, turn: int, least_speed: float) -> list[Contact]:
        """Records for the rows of one turn."""
        rows, records = self.rows, list[Contact]()
        if rows is None:
            return records
        chosen = rows[(rows[:, ledger.TURN] == turn) & (rows[:, ledger.SPEED] >= least_speed)]
        for _, _, own_id, other_id, _, _, speed, impulse, x, y, z, nx, ny, nz in chosen.tolist():
            entity, other = self._entities[int(own_id)], self._entities[int(other_id)]
            place = (Vec3(x, y, z), Vec3(nx, ny, nz), speed, impulse)
            records.append(Contact(_PHASES[turn], False, entity, other, entity, other, *place))
        return records
