"""Tells a step's contacts to those who listen: the game's callbacks, and scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from jostle_api.values import Handle, Hit
from jostle_api.wire import Numbers
from jostle_physics.contacts import Contact
from jostle_physics.entity import Entity

if TYPE_CHECKING:
    from jostle.game import Game

# By a contact's `phase` and then its `trigger`: the host's event.
_EVENTS: Final = {
    phase: (f"collision_{phase}", f"trigger_{phase}") for phase in ("enter", "stay", "exit")
}
_EVENT_NAMES: Final = tuple(name for names in _EVENTS.values() for name in names)
# Likewise the scripts' hook, with its place in the list that lua/contacts.lua has.
_HOOKS: Final = {
    phase: [(f"on_{name}", _EVENT_NAMES.index(name) + 1) for name in names]
    for phase, names in _EVENTS.items()
}


def tell_contacts(game: Game, changes: list[Contact]) -> None:
    """Tell the step's enters and exits, and then its stays."""
    if contacts := changes + _stays(game):
        if not game.events.listeners.keys().isdisjoint(_EVENT_NAMES):
            _tell_host(game, contacts)
        _tell_scripts(game, contacts)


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


def _tell_scripts(game: Game, contacts: list[Contact]) -> None:
    numbers = Numbers()
    named: list[Entity] = []
    for phase, trigger, entity, other, part, other_part, point, normal, speed, impulse in contacts:
        hook, place = _HOOKS[phase][trigger]
        if hook in entity.handle._hooks:
            numbers += (place, entity.id, other.id, part.id, other_part.id, speed, impulse)
            numbers += point
            numbers += normal
            if part is entity and other_part is other:
                if not (other.handle._in_lua and other.alive):
                    named.append(other)
            else:
                named += (other, part, other_part)
    if numbers:
        strangers: list[Handle] = [entity.handle for entity in dict.fromkeys(named)]
        game.runtime.contacts(numbers, strangers)
