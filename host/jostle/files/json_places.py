"""Finds where in a JSON text a value is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from jostle.files.json_faults import COMMENT, STRING
from jostle_physics.spelling import fold

_TOKEN = re.compile(rf"{COMMENT}|({STRING}|[\[\]{{}}:,]|[^\s\[\]{{}}:,\"/]+)")
_STEP = re.compile(r"[^.\[\]]+")


@dataclass(slots=True)
class _Entry:
    offset: int
    inner: dict[str, "_Entry"] = field(default_factory=dict)


class JsonPlaces:
    """An index of a text that is known to parse."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._root = _Entry(0)
        tokens = (token for token in _TOKEN.finditer(text) if token[1])
        if first := next(tokens, None):
            _read(self._root, first[1], tokens)

    def find(self, path: str) -> tuple[int, int]:
        """The line and column of as much of a path like `nodes[2].body.mass` as is written."""
        entry = self._root
        for step in _STEP.findall(path):
            if fold(step) not in entry.inner:
                break
            entry = entry.inner[fold(step)]
        offset = entry.offset
        return self._text.count("\n", 0, offset) + 1, offset - self._text.rfind("\n", 0, offset)


def _read(entry: _Entry, opener: str, tokens: Iterator[re.Match[str]]) -> None:
    if opener not in ("[", "{"):
        return
    for token in tokens:
        if token[1] in ("]", "}"):
            return
        if token[1] == ",":
            continue
        key, value = str(len(entry.inner)), token
        if opener == "{":
            key, _colon, value = fold(token[1][1:-1]), next(tokens), next(tokens)
        entry.inner[key] = _Entry(token.start())
        _read(entry.inner[key], value[1], tokens)
