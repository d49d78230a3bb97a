"""Tells a step's contacts to those who listen: the game's callbacks, and scripts."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Final

import numpy as np

from jostle_api.values import Hit
from jostle_physics import ledger
from jostle_physics.contact_changes import Changes, Contact, in_order
from jostle_physics.entity import Entity

if TYPE_CHECKING:
    from jostle.game import Game

# By a contact's `phase` and then its `trigger`: the host's event.
_EVENTS: Final = {
    phase: (f"collision_{phase}", f"trigger_{phase}") for phase in ("enter", "stay", "exit")
}
_EVENT_NAMES: Final = frozenset(name for names in _EVENTS.values() for name in names)
_HOOKS: Final = {phase: [f"on_{name}" for name in names] for phase, names in _EVENTS.items()}


def tell_contacts(game: Game, changes: Changes) -> None:
    """Tell the step's enters and exits, and then its stays."""
    stays = _stays(game)
    if stays or changes.records or changes.rows is not None:
        if not _EVENT_NAMES.isdisjoint(game.events.listeners):
            _tell_host(game, [*changes, *stays])
        _tell_scripts(game, changes, stays)


def _stays(game: Game) -> list[Contact]:
    listeners = game.events.listeners
    everyone = "collision_stay" in listeners or "trigger_stay" in listeners
    nodes = game.nodes.present.values() if everyone else game.attachments.hearing_stays
    return game.physics.staying(node._entity for node in nodes) if nodes else []


def _tell_host(game: Game, contacts: list[Contact]) -> None:
    events = game.events
    for phase, trigger, entity, other, part, other_part, point, normal, speed, impulse in contacts:
        if (name := _EVENTS[phase][trigger]) in events.listeners:
            nodes = (other.handle, part.handle, other_part.handle)
            events.tell_host(name, Hit(*nodes, point, normal, 0.0, speed, impulse), entity)


def _tell_scripts(game: Game, changes: Changes, stays: list[Contact]) -> None:
    """Lua takes them all as the ledger's rows, and picks from those what its scripts hear."""
    numbers: list[float] = []
    named: list[Entity] = []
    for turn, records in (*enumerate(changes.records), (ledger.STAY, stays)):
        for phase, trigger, entity, other, part, other_part, point, normal, *strength in records:
            if _HOOKS[phase][trigger] in entity.handle._hooks:
                numbers += (turn, trigger, entity.id, other.id, part.id, other_part.id, *strength)
                numbers.extend(point)
                numbers.extend(normal)
                if part is not entity or other_part is not other:
                    named += (other, part, other_part)
                elif not (other.handle._in_lua and other.alive):
                    named.append(other)
    if changes.rows is None and not numbers:
        return
    strangers = [entity.handle for entity in dict.fromkeys(named)]
    if (rows := changes.rows) is None:
        game.runtime.contacts(array("d", numbers), strangers)
        return
    if numbers:
        rows = np.concatenate((rows, np.reshape(numbers, (-1, ledger.WIDTH))))
    game.runtime.contacts(in_order(rows).ravel().data, strangers)
