"""Frees the nodes that leave the world at once, without Python's cyclic collector.

A node and its entity refer to each other. After they leave, the entity no longer holds its node,
and finds it by id. If nobody else has kept the node, nobody can tell that a new one stands for it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final
from weakref import ref

from jostle.node import Node
from jostle_physics.entity import Entity

if TYPE_CHECKING:
    from jostle.game import Game

_HANDLE_SLOT: Final[Any] = vars(Entity)["handle"]


class _Departed(Entity):
    """The slot that had its node has the game instead."""

    __slots__ = ()

    @property
    def handle(self) -> Node:
        game: Game = _HANDLE_SLOT.__get__(self)
        node = game.nodes.departed.get(self.id)
        if node is None:
            node = game.nodes.departed[self.id] = Node._of(game, self, None)
        return node


def let_go(game: Game, nodes: list[Node]) -> None:
    """Empty a list of nodes that have left, and remember by id those that are held elsewhere."""
    for entity in [node._entity for node in nodes]:
        entity.handle, entity.__class__ = game, _Departed
    traces = list(map(ref, nodes))
    nodes.clear()
    for trace in traces:
        if (held := trace()) is not None:
            game.nodes.departed[held._entity.id] = held
