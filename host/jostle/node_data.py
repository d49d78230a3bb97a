"""Python's live views of `node.data`, which is kept in Lua so that scripts get a real table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, MutableSequence
from typing import TYPE_CHECKING, Any

from jostle.node_fields import refuse_departed
from jostle.recording.actions import recorded
from jostle_api.calling import prefixed
from jostle_api.values import checked_key, copy_data
from jostle_physics.errors import BadTypeError, RemovedError

if TYPE_CHECKING:
    from jostle.node import Node


@recorded
def _write_data(node: Node, entry: str, path: object, *arguments: object) -> None:
    try:
        checked = copy_data(arguments)
    except BadTypeError as error:
        raise prefixed("data", error) from None
    node._game.runtime.inspect(entry, node, path, *checked)


class _View:
    def __init__(self, node: Node, path: tuple[object, ...] = ()) -> None:
        self._node, self._path = node, path

    def copy(self) -> Any:
        """Its contents now, as plain dicts and lists."""
        refuse_departed(self._node, "data")
        contents = self._node._game.runtime.inspect("get_data", self._node, self._path)
        if not isinstance(contents, dict | list):
            raise RemovedError(f"this part of the data of node '{self._node.name}' is gone")
        return copy_data(contents, skip_opaque=True)

    def _write(self, entry: str, *arguments: object) -> None:
        self.copy()  # refuses a view whose table is gone
        _write_data(self._node, entry, self._path, *arguments)

    def _view_of(self, key: object, value: Any) -> Any:
        if not isinstance(value, dict | list):
            return value
        return (DataMap if isinstance(value, dict) else DataList)(self._node, (*self._path, key))

    def __len__(self) -> int:
        return len(self.copy())

    def __repr__(self) -> str:
        return repr(self.copy())

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Any:
        return self.copy()


class DataMap(_View, MutableMapping[Any, Any]):
    def copy(self) -> dict[Any, Any]:
        contents = super().copy()
        # A Lua script may have given it the keys 1, 2, 3.
        return contents if isinstance(contents, dict) else dict(enumerate(contents, 1))

    def __getitem__(self, key: object) -> Any:
        return self._view_of(key, self.copy()[key])

    def __setitem__(self, key: object, value: object) -> None:
        self._write("set_data_field", checked_key(key), value)

    def __delitem__(self, key: object) -> None:
        if key not in self:
            raise KeyError(key)
        self[key] = None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.copy())

    def pop(self, key: object, *default: Any) -> Any:
        value = self.copy().pop(key, *default)
        self[key] = None
        return value

    def __or__(self, more: Mapping[Any, Any]) -> dict[Any, Any]:
        return {**self.copy(), **more}

    def __ror__(self, first: Mapping[Any, Any]) -> dict[Any, Any]:
        return {**first, **self.copy()}

    def _replace(self, contents: object) -> None:
        self._write("set_data", contents)


class DataList(_View, MutableSequence[Any]):
    def copy(self) -> list[Any]:
        contents = super().copy()
        return list(contents.values() if isinstance(contents, dict) else contents)

    def __getitem__(self, index: Any) -> Any:
        items = self.copy()
        if isinstance(index, slice):
            return items[index]
        return self._view_of(range(len(items))[index] + 1, items[index])

    def __iter__(self) -> Iterator[Any]:
        return (self._view_of(place, item) for place, item in enumerate(self.copy(), 1))

    def _edit(self, method: str, *arguments: object) -> Any:
        items = self.copy()
        result = getattr(items, method)(*arguments)
        self._write("set_data", items)
        return result

    def __setitem__(self, index: Any, value: Any) -> None:
        self._edit("__setitem__", index, value)

    def __delitem__(self, index: Any) -> None:
        self._edit("__delitem__", index)

    def insert(self, index: int, value: Any) -> None:
        self._edit("insert", index, value)

    def pop(self, index: int = -1) -> Any:
        return self._edit("pop", index)

    def reverse(self) -> None:
        self._edit("reverse")

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        self._write("set_data", sorted(self.copy(), key=key, reverse=reverse))

    def __add__(self, more: Iterable[Any]) -> list[Any]:
        return [*self.copy(), *more]

    def __radd__(self, first: Iterable[Any]) -> list[Any]:
        return [*first, *self.copy()]

    def __eq__(self, other: object) -> bool:
        return self.copy() == (other.copy() if isinstance(other, DataList) else other)
