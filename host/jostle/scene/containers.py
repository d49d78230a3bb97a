"""Parsers for the maps, lists and free data that a scene is made of."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from jostle.scene.errors import Place
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import fold
from jostle_physics.vectors import Vec3

# A Python list that holds another twice, and so on down, is small until it is copied.
MAX_DATA_VALUES = 1_000_000


def as_map(value: object) -> Mapping[Any, Any]:
    if type(value) is dict or isinstance(value, Mapping):
        return value
    # An empty Lua table is as much a map as a list.
    if isinstance(value, list | tuple) and not value:
        return {}
    raise BadTypeError(f"must be a map, not {values.describe(value)}")


def as_list(value: object) -> Sequence[Any]:
    if type(value) is list or isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping) and not value:
        return ()
    advice = "; put it in square brackets" if isinstance(value, str | Mapping) else ""
    raise BadTypeError(f"must be a list, not {values.describe(value)}{advice}")


def as_name(value: object) -> str:
    if not values.string(value):
        raise BadValueError("must not be empty")
    return str(value)


def as_named(value: object) -> Mapping[str, Any]:
    """A map whose keys are the user's own names."""
    entries = as_map(value)
    for key in entries:
        if not isinstance(key, str) or not key:
            raise BadValueError(f"must have names for keys, not {values.describe(key)}")
    return entries


class Keys:
    """The keys that one kind of map may have, under the one spelling rule."""

    def __init__(self, names: Iterable[str], hints: Mapping[str, str]) -> None:
        self._names = tuple(names)
        self._spellings = {fold(name): name for name in self._names}
        self._hints = hints
        self._exact = frozenset(self._names)

    def read(self, raw: object, place: Place, field: str = "") -> dict[str, Any]:
        """The entries of `raw`, which is the value of `field`, under their canonical keys."""
        if type(raw) is dict and self._exact.issuperset(raw):
            return raw.copy()
        prefix = f"{field}." if field else ""
        entries: dict[str, Any] = {}
        for key, value in place.parse(field, as_map, raw).items():
            written = str(key)[:100]
            name = self._spellings.get(fold(written))
            if name is None:
                advice = values.advice(written, self._names, self._hints)
                known = f"; the fields are {', '.join(self._names)}"
                raise place.error(prefix + written, f"is not a field{advice or known}")
            if name in entries:
                raise place.error(prefix + name, f"is given twice, the second time as '{written}'")
            entries[name] = value
        return entries


def find_key(raw: object, name: str) -> object:
    """The value of one key in any spelling, before the rest of the map has been checked."""
    if type(raw) is not dict and not isinstance(raw, Mapping):
        return None
    if name in raw:
        return raw[name]
    return next((value for key, value in raw.items() if fold(str(key)) == name), None)


def plain_map(value: object, max_nesting: int, allow_handles: bool) -> dict[Any, Any]:
    """A checked copy of free data. A running game may also put its nodes and colours in it."""
    given = as_map(value)
    if max_nesting and len(given) < MAX_DATA_VALUES and all(map(_is_flat, given.items())):
        return dict(given)
    return dict(_Copier(max_nesting, allow_handles).copy(given, ()))


class _Copier:
    def __init__(self, max_nesting: int, allow_handles: bool) -> None:
        self._max_nesting, self._allow_handles = max_nesting, allow_handles
        self._budget = MAX_DATA_VALUES

    def copy(self, item: object, path: tuple[object, ...]) -> Any:
        self._budget -= 1
        if self._budget < 0:
            raise BadValueError(f"holds more than the limit of {MAX_DATA_VALUES:,} values")
        if len(path) > self._max_nesting:
            raise BadValueError(f"is deeper than the nesting limit of {self._max_nesting}")
        if item is None or isinstance(item, str | bool):
            return item
        if isinstance(item, Integral):
            return int(item) if _is_finite(item) else self.refuse(item, path)
        if isinstance(item, Real):
            return float(item) if _is_finite(item) else self.refuse(item, path)
        if isinstance(item, Vec3):
            return Vec3(*[self.copy(number, path) for number in item])
        if isinstance(item, np.ndarray | np.generic):
            return self.copy(item.tolist(), path)
        if isinstance(item, Mapping):
            return {
                self.copy_key(key, path): self.copy(inner, (*path, key))
                for key, inner in item.items()
            }
        if self._allow_handles and type(item) not in (list, tuple):
            return item
        if isinstance(item, list | tuple):
            return [self.copy(inner, (*path, index)) for index, inner in enumerate(item)]
        return self.refuse(item, path)

    def copy_key(self, key: object, path: tuple[object, ...]) -> Any:
        if not isinstance(key, str | Real):
            raise BadTypeError(f"must have strings or numbers for keys, not {values.describe(key)}")
        return self.copy(key, path)

    def refuse(self, item: object, path: tuple[object, ...]) -> None:
        raise BadValueError(
            f"holds {values.describe(item)} at '{'.'.join(map(str, path))}'; it can hold only "
            "finite numbers, strings, booleans, lists and maps"
        )


def _is_flat(entry: tuple[object, Any]) -> bool:
    key, kind = entry[0], type(entry[1])
    is_number = (kind is float or kind is int) and _is_finite(entry[1])
    return type(key) is str and (is_number or kind is str or kind is bool)


def _is_finite(number: Any) -> bool:
    try:
        return math.isfinite(number)
    except OverflowError:
        return False


def copy_plain(value: Any) -> Any:
    """A copy of checked data that shares no list or map with it."""
    if type(value) is dict:
        return {key: copy_plain(item) for key, item in value.items()}
    if type(value) is list:
        return [copy_plain(item) for item in value]
    return value


def copy_written(value: Any, copies: dict[int, tuple[object, Any]]) -> Any:
    """A copy of a scene as a caller wrote it. What is shared within it stays shared."""
    if id(value) in copies:
        return copies[id(value)][1]
    if type(value) in (list, tuple):
        items: list[Any] = []
        copies[id(value)] = value, items
        items += [copy_written(item, copies) for item in value]
        return items
    if isinstance(value, str | int | float) or not isinstance(value, Mapping):
        return value.copy() if isinstance(value, np.ndarray) else value
    entries: dict[Any, Any] = {}
    copies[id(value)] = value, entries
    entries |= {key: copy_written(item, copies) for key, item in value.items()}
    return entries
