"""What a recording notes of the state each second, and how a difference from it is named.

Besides the state hash, a small world's values are kept as text, each only when it has changed.
A large world gets two bytes for each node, and for each name of a variable.
"""

from __future__ import annotations

import json
import reprlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final
from zlib import crc32

from jostle.recording.codec import Encoder
from jostle_physics import state

if TYPE_CHECKING:
    from jostle.host import Host
    from jostle.node import Node

MOST_NODES_IN_FULL: Final = 100
_LONGEST_TEXT: Final = 100
_FIELDS: Final = "position velocity rotation angular_velocity scale tags layer enabled color"
_SCRIPT_PARTS: Final = {"machine": "the state", "timers": "the timers", "random": "the randomness"}


class Checks:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._values: dict[str, str] = {}  # as of the last check

    def take(self) -> dict[str, Any]:
        check: dict[str, Any] = {"hash": self._host.state_hash()}
        if len(self._host._game.nodes.present) > MOST_NODES_IN_FULL:
            by_node, by_name = self._digests()
            packed = b"".join(by_node.values())
            return {**check, "nodes": b64encode(packed).decode(), "names": by_name}
        before, self._values = self._values, self._texts()
        changes = {key: text for key, text in self._values.items() if before.get(key) != text}
        return {
            **check,
            "values": changes | {key: None for key in before if key not in self._values},
        }

    def follow(self, check: dict[str, Any]) -> None:
        """Take in a recorded check."""
        merged = {**self._values, **check.get("values", {})}
        self._values = {key: text for key, text in merged.items() if text is not None}

    def difference(self, check: dict[str, Any]) -> str | None:
        """How the world differs from the check that was followed last, if it does."""
        if check["hash"] == self._host.state_hash():
            return None
        found = self._unlike_values() if "values" in check else self._unlike_digests(check)
        return next(found, "the state hash differs, in something that the recording does not name")

    def _unlike_values(self) -> Iterator[str]:
        texts = self._texts()
        for key in {**self._values, **texts}:
            then, now = self._values.get(key, "absent"), texts.get(key, "absent")
            if then != now:
                yield f"{key} was {then}, and is now {now}"

    def _unlike_digests(self, check: dict[str, Any]) -> Iterator[str]:
        packed, (by_node, by_name) = b64decode(check["nodes"]), self._digests()
        if len(packed) != 2 * len(by_node):
            yield f"there were {len(packed) // 2:,} nodes, and are now {len(by_node):,}"
        then = check["names"]
        names = [name for name in {**then, **by_name} if then.get(name) != by_name.get(name)]
        for place, (node, digest) in enumerate(by_node.items()):
            if digest != packed[2 * place : 2 * place + 2]:
                where = f"; among all nodes, so does {' and '.join(names[:3])}" if names else ""
                yield f"{_label(node)} differs{where}"
        yield from (f"{name} differs" for name in names)

    def _texts(self) -> dict[str, str]:
        nodes = self._host._game.nodes.present.values()
        texts = {_label(node): "there" if node.alive else "destroyed" for node in nodes}
        for owner, name, value in (*self._script_facts(), *self._node_facts()):
            texts[f"{name} of {_label(owner)}" if owner else name] = self._text(value)
        return texts

    def _digests(self) -> tuple[dict[Node, bytes], dict[str, int]]:
        game = self._host._game
        rows = game.physics.table.rows[: game.physics.table.top] + 0.0
        rows[:, state.POSE] = 0
        by_node = {
            node: crc32(rows[node._entity.row].data, crc32(ascii(node._entity.name).encode()))
            for node in game.nodes.present.values()
        }
        by_name: dict[str, int] = {}
        for owner, name, value in self._script_facts():
            text = self._text(value).encode(errors="replace")
            by_name[name] = crc32(text, by_name.get(name, 0))
            if owner in by_node:
                by_node[owner] = crc32(text, by_node[owner])
        return {node: (crc & 0xFFFF).to_bytes(2) for node, crc in by_node.items()}, by_name

    def _node_facts(self) -> Iterator[tuple[Node, str, object]]:
        for node in self._host._game.nodes.present.values():
            for field in _FIELDS.split():
                yield node, field, getattr(node, field)
            for section, component in node._entity.components.items():
                yield node, section, ascii(component._state())

    def _script_facts(self) -> Iterator[tuple[Any, str, object]]:
        game = self._host._game
        everything = game.runtime.inspect("everything")
        for instance in everything["instances"] or ():
            node, script = instance["node"], instance["script"]
            for part, noun in (("variables", "variable"), ("params", "param")):
                for name, value in _entries(instance.get(part)):
                    yield node, f"{noun} {script}.{name}", value
            for part, noun in _SCRIPT_PARTS.items():
                if value := instance.get(part):
                    yield node, f"{noun} of {script}", tuple(value) if part == "random" else value
        for path, module in _entries(everything["modules"]):
            for name, value in _entries(module.get("variables")):
                yield None, f"variable {name} of {path}", value
            yield None, f"module {path}", module.get("value")
        for key in game.saves.texts:
            yield None, f"saved value {key}", game.saves.get(key)
        for id, data in _entries(everything["data"]):
            yield game.nodes.present.get(int(id)), "data", data

    def _text(self, value: object) -> str:
        """Short, and different for different values."""
        if isinstance(value, list | dict):
            shown = reprlib.repr(value)
            if "..." not in shown:
                return shown
            whole = json.dumps(Encoder(self._host).encode([value]))
        else:
            shown = whole = ascii(value)
            if len(shown) <= _LONGEST_TEXT:
                return shown
        return f"{shown[:_LONGEST_TEXT]} (digest {crc32(whole.encode()):08x})"


def _entries(table: Any) -> Iterator[tuple[Any, Any]]:
    """Lua's empty map arrives as a list."""
    return iter(table.items()) if isinstance(table, dict) else enumerate(table or (), 1)


def _label(node: Node) -> str:
    return f"node '{node._entity.name}' (id {node._entity.id})"
