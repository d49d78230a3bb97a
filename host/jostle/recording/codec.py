"""Values as JSON that keeps their types, their floats to the bit, and their shared parts.

A list of values becomes a table of containers, itself first. An item is a JSON atom or a
`{tag: …}`, and `{"ref": n}` is the nth container, so neither depth nor cycles matter.
"""

from __future__ import annotations

import math
import os
import struct
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

from jostle.api import Api
from jostle.node import Node
from jostle.node_data import DataList, DataMap
from jostle.scripts.script import Script
from jostle_api.colors import Color
from jostle_api.values import Hit, opaque, simplified
from jostle_physics.component import Component
from jostle_physics.errors import BadTypeError
from jostle_physics.vectors import Vec3

if TYPE_CHECKING:
    from jostle.host import Host

_RECORDS: Final[dict[str, Any]] = {"vec": Vec3, "color": Color, "hit": Hit}
_RECORD_TAGS: Final = {kind: tag for tag, kind in _RECORDS.items()}


class AbsentError(Exception):
    """A recorded node, script or component is not in this run."""


class Encoder:
    """`lenient` is for arguments, where a path or another library's vector may be accepted."""

    def __init__(self, host: Host, *, lenient: bool = False) -> None:
        self._host, self._lenient = host, lenient
        self.is_exact = True
        self._containers: list[Any] = []
        self._numbers: dict[int, tuple[int, object]] = {}

    def encode(self, values: Sequence[object]) -> list[Any]:
        self._containers.append(values)
        return [
            {"map": [[self._key(key), self._item(value)] for key, value in each.items()]}
            if isinstance(each, Mapping)
            else [self._item(value) for value in each]
            for each in self._containers
        ]

    def _key(self, key: object) -> object:
        return self._foreign(key) if isinstance(key, tuple | frozenset) else self._item(key)

    def _item(self, value: Any) -> object:
        if value is None or type(value) in (bool, int, str):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else {"bits": struct.pack(">d", value).hex()}
        if tag := _RECORD_TAGS.get(type(value)):
            return {tag: [self._item(part) for part in value]}
        if value is self._host or isinstance(value, Api):
            return {"front": "host" if value is self._host else "api"}
        if isinstance(value, Node | Script | Component):
            return self._address(value) or self._foreign(value)
        if isinstance(value, DataMap | DataList):
            return self._reference(value, value.copy())
        try:
            simple = simplified(value)
        except BadTypeError:
            return self._unusual(value)
        if simple is not value:
            return self._item(simple)
        return value if isinstance(value, int | str) else self._reference(value, value)

    def _address(self, value: Node | Script | Component) -> object:
        if isinstance(value, Script):
            if not value._attached:
                return None
            place = _scripts_named(value.node, value.name).index(value)
            return {"script": [self._item(value.node), value.name, place]}
        entity = value._entity
        if isinstance(value, Component):
            owner = self._item(entity.handle)
            return None if value._removed else {"component": [owner, value.section]}
        if not entity.alive:
            return {"departed": [entity.id, entity.name, list(entity.tags)]}
        return {"node": [entity.id, entity.name]} if value._game is self._host._game else None

    def _reference(self, owner: object, contents: object) -> object:
        if id(owner) not in self._numbers:
            self._numbers[id(owner)] = len(self._containers), owner
            self._containers.append(contents)
        return {"ref": self._numbers[id(owner)][0]}

    def _unusual(self, value: Any) -> object:
        stand_in = self._foreign(value)
        if not self._lenient:
            return stand_in
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, Collection) or hasattr(value, "__len__"):
            try:
                return self._reference(value, list(value))
            except TypeError:
                return stand_in
        if hasattr(value, "x") and hasattr(value, "y"):
            return self._reference(value, [value.x, value.y, getattr(value, "z", 0.0)])
        return stand_in

    def _foreign(self, value: object) -> object:
        self.is_exact = False
        return {"foreign": type(value).__name__}


def decode(host: Host, table: Sequence[Any]) -> list[Any]:
    containers: list[Any] = [[] if isinstance(each, list) else {} for each in table]

    def item(raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        [(tag, body)] = raw.items()
        if tag == "ref":
            return containers[body]
        if tag in _RECORDS:
            return _RECORDS[tag](*map(item, body))
        return _TAGS[tag](host, *(map(item, body) if isinstance(body, list) else [body]))

    for container, raw in zip(containers, table, strict=True):
        if isinstance(raw, list):
            container.extend(map(item, raw))
        else:
            container.update((item(key), item(value)) for key, value in raw["map"])
    return list(containers[0])


def _node(host: Host, id: int, name: str) -> Node:
    """After an edit ids may have shifted, so the name counts for more."""
    node = host._game.nodes.present.get(id)
    if node is None or node.name != name:
        node = host.find(name) or node
    if node is None:
        raise AbsentError(f"node '{name}'")
    return node


def _departed(host: Host, id: int, name: str, tags: list[str]) -> Node:
    return Node._departed(host._game, id, name, tags)


def _scripts_named(node: Node, name: str) -> list[Script]:
    return [each for each in node._scripts if each.name == name]


def _script(_host: Host, node: Node, name: str, place: int) -> Script:
    scripts = _scripts_named(node, name)
    if place >= len(scripts):
        raise AbsentError(f"script '{name}' of node '{node.name}'")
    return scripts[place]


def _component(_host: Host, node: Node, section: str) -> Component:
    if section not in node._entity.components:
        raise AbsentError(f"the {section} of node '{node.name}'")
    return node._entity.components[section]


_TAGS: Final[dict[str, Any]] = {
    "bits": lambda _host, digits: struct.unpack(">d", int(digits, 16).to_bytes(8))[0],
    "front": lambda host, which: host.api if which == "api" else host,
    "foreign": lambda _host, kind: opaque(kind),
    "node": _node,
    "departed": _departed,
    "script": _script,
    "component": _component,
}
