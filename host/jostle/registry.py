"""The nodes of a world, by id, name and tag."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from jostle_api.values import Handle, Hit
from jostle_physics import values
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError, RemovedError
from jostle_physics.spelling import did_you_mean

if TYPE_CHECKING:
    from jostle.node import Node

# Searching every name for a near one is not worth it in a huge scene.
_MOST_NAMES_SEARCHED = 2000


class _Index:
    """Entities by a word, oldest first."""

    def __init__(self) -> None:
        self.groups: dict[str, dict[Entity, None]] = {}
        self._unsorted: set[str] = set()
        self._highest = 0  # of the ids ever added

    def add(self, word: str, entity: Entity) -> None:
        group = self.groups.get(word)
        if group is None:
            group = self.groups[word] = {}
        elif entity.id < self._highest and next(reversed(group)).id > entity.id:
            self._unsorted.add(word)
        if entity.id > self._highest:
            self._highest = entity.id
        group[entity] = None

    def remove(self, word: str, entity: Entity) -> None:
        group = self.groups[word]
        del group[entity]
        if not group:
            del self.groups[word]
            self._unsorted.discard(word)

    def get(self, word: str) -> dict[Entity, None]:
        if word in self._unsorted:
            self._unsorted.remove(word)
            self.groups[word] = dict.fromkeys(sorted(self.groups[word], key=attrgetter("id")))
        return self.groups.get(word, {})


class Registry:
    def __init__(self) -> None:
        self.present: dict[int, Node] = {}  # in order of id, and with the doomed
        self.doomed: dict[int, Entity] = {}
        self.departed: WeakValueDictionary[int, Node] = WeakValueDictionary()
        self._by_name, self._by_tag = _Index(), _Index()

    def add(self, node: Node) -> None:
        entity = node._entity
        self.present[entity.id] = node
        self.enlist(entity)

    def enlist(self, entity: Entity) -> None:
        """Let it be found by its name and tags."""
        self._by_name.add(entity.name, entity)
        for tag in entity.tags:
            self._by_tag.add(tag, entity)

    def unlist(self, entity: Entity) -> None:
        self._by_name.remove(entity.name, entity)
        for tag in entity.tags:
            self._by_tag.remove(tag, entity)

    def named(self, name: str) -> dict[Entity, None]:
        return self._by_name.get(name)

    def tagged(self, tag: str) -> dict[Entity, None]:
        return self._by_tag.get(tag)

    def living(self) -> Sequence[Node]:
        return [node for id, node in self.present.items() if id not in self.doomed]

    def exists(self, value: object) -> bool:
        if isinstance(value, str):
            return bool(self.named(value))
        try:
            is_given = value is not None and value is not False  # Lua's `a and b` can be false
            return is_given and self.resolve(value).id not in self.doomed
        except BadValueError:
            return False

    def resolve(self, value: object, near: Entity | None = None) -> Entity:
        """The node in the world that a handle, id, name or hit stands for.

        With `near`, a name means the match that is nearest to that node in the tree.
        """
        if isinstance(value, Hit):
            value = value.node
        if isinstance(value, Handle):
            entity = value._entity
            if not entity.alive:
                raise RemovedError(f"is node '{entity.name}', which was destroyed")
            if self.present.get(entity.id) is not value:
                raise BadValueError(f"is node '{entity.name}' of another host")
            return entity
        if isinstance(value, str):
            return self._match(value, near)
        if isinstance(value, bool) or not isinstance(value, int | float | np.integer):
            raise BadTypeError(f"must be a node, an id or a name, not {values.describe(value)}")
        if value not in self.present:
            raise BadValueError(f"is {value:g}, but no node has that id")
        return self.present[int(value)]._entity

    def _match(self, name: str, near: Entity | None) -> Entity:
        matches = self.named(name)
        if not matches:
            names = self._by_name.groups
            advice = did_you_mean(name, names) if len(names) <= _MOST_NAMES_SEARCHED else ""
            raise BadValueError(f"names '{name}', but there is no such node{advice}")
        if near is not None and len(matches) > 1:
            for ancestor in near.lineage():
                if found := _first_other(filter(matches.__contains__, ancestor.subtree()), near):
                    return found
        return _first_other(matches, near) or next(iter(matches))


def _first_other(entities: Iterable[Entity], unwanted: Entity | None) -> Entity | None:
    return next((entity for entity in entities if entity is not unwanted), None)
