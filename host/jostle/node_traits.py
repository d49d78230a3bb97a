"""What a node is called and belongs to, and the data that it carries."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, Sequence
from typing import TYPE_CHECKING, Any

from jostle.node_data import DataMap
from jostle.node_fields import NodeField, read_only
from jostle_api.colors import Color, parse_color
from jostle_physics import values
from jostle_physics.copies import CopiedList
from jostle_physics.errors import BadTypeError, BadValueError

if TYPE_CHECKING:
    from jostle.node import Node


def _reidentify(node: Node, name: str, tags: Sequence[str]) -> None:
    entity, game = node._entity, node._game
    if node.alive:
        game.nodes.unlist(entity)
    entity.name, entity.tags = name, list(dict.fromkeys(tags))
    if node.alive:
        game.nodes.enlist(entity)
        game.physics.rigs.subtree_changed(entity)
    game.runtime.identity_changed(node)


def _set_parent(node: Node, value: object) -> None:
    game = node._game
    parent = None if value is None else game.nodes.resolve(value)
    if parent is not None and not parent.handle.alive:
        raise BadValueError(f"cannot be {parent.label}, which was destroyed")
    game.physics.set_parent(node._entity, parent)
    game.population.tell_activity(node._entity)


def _set_data(node: Node, value: Mapping[Any, Any]) -> None:
    if not isinstance(value, Mapping):
        raise BadTypeError(f"must be a map, not {values.describe(value)}")
    DataMap(node)._replace(value)


class TraitFields:
    __slots__ = ()

    id = read_only(
        "number", "From 1 up, and never used again.", lambda node: node._entity.id, outlives=True
    )
    name: NodeField[str, str] = NodeField(
        "string",
        "It need not be unique.",
        lambda node: node._entity.name,
        lambda node, name: _reidentify(node, values.string(name), node._entity.tags),
        outlives=True,
    )
    tags: NodeField[list[str], Sequence[str]] = NodeField(
        "list",
        "A copy; change it with `add_tag` and `remove_tag`, or assign a list.",
        lambda node: CopiedList(node._entity.tags),
        lambda node, tags: _reidentify(node, node.name, values.sequence(tags, values.string)),
        outlives=True,
    )
    alive = read_only(
        "bool",
        "False from the moment that it is destroyed.",
        lambda node: node._entity.alive and node._entity.id not in node._game.nodes.doomed,
        outlives=True,
    )
    enabled: NodeField[bool, bool] = NodeField(
        "bool",
        "If false, it and its children are out of the physics, and their hooks are not called.",
        lambda node: node._entity.enabled,
        lambda node, on: node._game.population.set_enabled(node._entity, values.boolean(on)),
    )
    layer: NodeField[str, str | None] = NodeField(
        "string",
        "One of the world's layers. Writing none has it follow from the components again.",
        lambda node: node._entity.layer,
        lambda node, layer: node._game.physics.set_layer(node._entity, layer),
    )
    color: NodeField[Color | None, object] = NodeField(
        "color?",
        'For whoever draws the game. It takes "#ff8800", a name, or numbers.',
        lambda node: node._color,
        lambda node, color: setattr(node, "_color", parse_color(color)),
    )
    parent: NodeField[Node | None, Node | str | None] = NodeField(
        "node?",
        "Writing it keeps the node's place in the world.",
        lambda node: None if node._entity.parent is None else node._entity.parent.handle,
        _set_parent,
    )
    data: NodeField[MutableMapping[Any, Any], Mapping[Any, Any]] = NodeField(
        "map",
        "Plain data for the game's own use: the same map in both languages and in Python.",
        DataMap,
        _set_data,
    )
