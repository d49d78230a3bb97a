"""The `save` values. Each is kept as JSON text, which no script can reach into and change."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, Final

from jostle_api.colors import Color
from jostle_api.values import Handle, Hit
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.vectors import Vec3

if TYPE_CHECKING:
    from jostle.host import Host

MAX_CHARACTERS: Final = 4_000_000
_MAX_DEPTH: Final = 100
_TOO_LARGE: Final = f"the saved values would take more than {MAX_CHARACTERS:,} characters"
# What JSON has no form for is an object with one of these keys.
_RECORDS: Final = {"$vec": Vec3, "$color": Color}
_PAIRS: Final = "$map"


class _Packer:
    """It counts as it goes: a few tables that hold each other twice make a huge tree."""

    def __init__(self) -> None:
        self._room = MAX_CHARACTERS

    def pack(self, value: Any, depth: int = 0) -> object:
        self._room -= len(value) + 8 if isinstance(value, str) else 8
        if self._room < 0:
            raise BadValueError(_TOO_LARGE)
        if depth > _MAX_DEPTH:
            raise BadValueError(f"'value' holds itself, or is nested over {_MAX_DEPTH} deep")
        if isinstance(value, Handle | Hit):
            raise BadTypeError("'value' holds a node or a hit, which ends with its scene")
        if isinstance(value, float) and not math.isfinite(value):
            raise BadValueError(f"'value' must hold only finite numbers, not {value}")
        if isinstance(value, Vec3 | Color):
            tag = "$vec" if isinstance(value, Vec3) else "$color"
            return {tag: self.pack(list(value), depth)}
        if isinstance(value, list):
            return [self.pack(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        pairs = [(self.pack(key), self.pack(item, depth + 1)) for key, item in value.items()]
        is_plain = all(isinstance(key, str) and not key.startswith("$") for key in value)
        return dict(pairs) if is_plain else {_PAIRS: pairs}


def _unpack(written: dict[str, Any]) -> object:
    for tag, record in _RECORDS.items():
        if tag in written:
            return record(*values.sequence(written[tag], values.number))
    return dict(written[_PAIRS]) if _PAIRS in written else written


class Saves:
    def __init__(self, written: Mapping[str, Any] | None = None) -> None:
        """`written` is a save file's values. Wrong ones raise `ValueError` or `TypeError`."""
        self.texts: dict[str, str] = {}
        self._size = 0
        for key, value in (written or {}).items():
            self.set(key, json.loads(json.dumps(value), object_hook=_unpack))

    def written(self) -> dict[str, Any]:
        return {key: json.loads(text) for key, text in self.texts.items()}

    def get(self, key: str) -> Any:
        return json.loads(self.texts.get(key, "null"), object_hook=_unpack)

    def set(self, key: str, value: object) -> None:
        """`value` is made of atoms, lists and dicts. None removes the key."""
        size = self._size - (len(key) + len(self.texts[key]) if key in self.texts else 0)
        if value is None:
            self.texts.pop(key, None)
        else:
            text = json.dumps(_Packer().pack(value))
            size += len(key) + len(text)
            if size > MAX_CHARACTERS:
                raise BadValueError(_TOO_LARGE)
            self.texts[key] = text
        self._size = size


class SavedValues(MutableMapping[str, Any]):
    """`host.saved`. Reading gives a copy, so to change a list or a map, assign it again."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def __getitem__(self, key: str) -> Any:
        value = self._host._game.saves.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        self._host.api.save.set(key, value)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self[key] = None

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._host._game.saves.texts))

    def __len__(self) -> int:
        return len(self._host._game.saves.texts)

    def __repr__(self) -> str:
        return repr(dict(self))
