"""A world's state in words, so that a difference can be named."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, Final
from zlib import crc32

from jostle.recording.codec import Encoder

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.host import Host
    from jostle.node import Node

_LONGEST_TEXT: Final = 100
_FIELDS: Final = "position velocity rotation angular_velocity scale tags layer enabled color"


def facts_of(host: Host) -> dict[str, str]:
    """Such as "velocity of node 'a' (id 1)", with its value. Causes come before their effects."""
    game = host._game
    facts = {label(n): "there" if n.alive else "destroyed" for n in game.nodes.present.values()}
    for owner, name, value in (*_script_facts(game), *_node_facts(game)):
        facts[f"{name} of {label(owner)}" if owner else name] = _text(host, value)
    return facts


def first_difference(then: Mapping[str, str], now: Mapping[str, str]) -> str | None:
    for key in {**then, **now}:
        if then.get(key) != now.get(key):
            return f"{key} was {then.get(key, 'absent')}, and is now {now.get(key, 'absent')}"
    return None


def label(node: Node) -> str:
    return f"node '{node._entity.name}' (id {node._entity.id})"


def _node_facts(game: Game) -> Iterator[tuple[Node, str, object]]:
    for node in game.nodes.present.values():
        for field in _FIELDS.split():
            yield node, field, getattr(node, field)
        for section, component in node._entity.components.items():
            yield node, section, ascii(component._state())


def _script_facts(game: Game) -> Iterator[tuple[Any, str, object]]:
    everything = game.runtime.inspect("everything")
    items = iter(everything["instances"])  # lua/census.lua has the layout
    for node in items:
        script, random_a, random_b, timers = islice(items, 4)
        for noun in ("variable", "variable", "param"):
            for name, value in _named_values(items):
                yield node, f"{noun} {script}.{name}", value
        if machine := dict(_named_values(items)):
            yield node, f"the state of {script}", machine
        if timers:
            yield node, f"the timers of {script}", timers
        yield node, f"the randomness of {script}", (random_a, random_b)
    for path, module in _entries(everything["modules"]):
        for name, value in _entries(module.get("variables")):
            yield None, f"variable {name} of {path}", value
        yield None, f"module {path}", module.get("value")
    for key in game.saves.texts:
        yield None, f"saved value {key}", game.saves.get(key)
    for id, data in _entries(everything["data"]):
        yield game.nodes.present.get(int(id)), "data", data


def _named_values(items: Iterator[Any]) -> Iterator[tuple[str, object]]:
    while (name := next(items)) is not False:
        yield name, next(items)


def _text(host: Host, value: object) -> str:
    """Short, and different for different values."""
    if isinstance(value, list | dict):
        shown = reprlib.repr(value)
        if "..." not in shown:
            return shown
        whole = json.dumps(Encoder(host).encode([value]))
    else:
        shown = whole = ascii(value)
        if len(shown) <= _LONGEST_TEXT:
            return shown
    return f"{shown[:_LONGEST_TEXT]} (digest {crc32(whole.encode()):08x})"


def _entries(table: Any) -> Iterator[tuple[Any, Any]]:
    """Lua's empty map arrives as a list."""
    return iter(table.items()) if isinstance(table, dict) else enumerate(table or (), 1)
