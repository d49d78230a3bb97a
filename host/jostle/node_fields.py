"""The declaration of a node's fields, from which both languages and the reference learn them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Never, Self, TypeVar, overload

from jostle_api.calling import prefixed
from jostle_physics.errors import BadTypeError, BadValueError, FieldError, RemovedError

if TYPE_CHECKING:
    from jostle.node import Node

Read = TypeVar("Read")
Written = TypeVar("Written")

_UNSEEN_BY_THE_ENGINE = frozenset({"name", "tags", "color", "data"})


class ReadOnlyError(BadValueError, AttributeError):
    """A write to a field that can only be read."""


class NodeField(Generic[Read, Written]):
    """A descriptor. `kind` is its type in the behavior checker's words."""

    def __init__(
        self,
        kind: str,
        doc: str,
        read: Callable[[Node], Read],
        write: Callable[[Node, Written], object] | None = None,
        *,
        outlives: bool = False,
    ) -> None:
        self.kind, self.optional = kind.removesuffix("?"), kind.endswith("?")
        self.doc = self.__doc__ = doc
        self.writable = write is not None
        self._read, self._write, self._outlives = read, write, outlives

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        NODE_FIELDS[name] = self

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: Node, owner: type) -> Read: ...
    def __get__(self, node: Node | None, owner: type) -> Any:
        if node is None:
            return self
        if not self._outlives:
            refuse_departed(node, self.name)
            if node._entity.adopted:
                _refresh(node)
        return self._read(node)

    def __set__(self, node: Node, value: Written) -> None:
        refuse_departed(node, self.name)
        if self._write is None:
            raise ReadOnlyError(f"{self.name} of node '{node._entity.name}' is read-only")
        if self.name not in _UNSEEN_BY_THE_ENGINE:
            node._game.physics.refuse_in_mid_step("move or change a node")
        if node._entity.adopted:
            _refresh(node)
        try:
            self._write(node, value)
        except FieldError:
            raise
        except (BadTypeError, BadValueError) as error:
            raise prefixed(f"{self.name} of node '{node._entity.name}'", error) from None
        if node._entity.adopted:
            _refresh(node)


def _refresh(node: Node) -> None:
    assert node._game.adopted is not None
    node._game.adopted.refresh(node._entity)


def read_only(
    kind: str, doc: str, read: Callable[[Node], Read], *, outlives: bool = False
) -> NodeField[Read, Never]:
    return NodeField(kind, doc, read, outlives=outlives)


def refuse_departed(node: Node, wanted: str) -> None:
    if not node._entity.alive:
        raise RemovedError(f"node '{node._entity.name}' was destroyed, so '{wanted}' is gone")


NODE_FIELDS: dict[str, NodeField[Any, Any]] = {}
