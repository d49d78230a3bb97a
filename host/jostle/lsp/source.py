"""Converts between the protocol's positions and the compiler's lines and columns."""

import re
from typing import TypeAlias

from lsprotocol import types
from pygls.workspace import PositionCodec

from jostle_dsl.tree import Span

Place: TypeAlias = tuple[int, int]
"""A line and a column as the compiler counts: from 1, in code points, and without a BOM."""

_BOM = "\ufeff"


class Source:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text = text
        # `str.splitlines`, which pygls uses, also breaks at form feeds and U+2028.
        self.rows: list[str] = re.split(r"\r\n?|\n", text.removeprefix(_BOM))
        self._units = codec.client_num_units
        self._margin = self._units(_BOM) if text.startswith(_BOM) else 0

    def place(self, position: types.Position) -> Place:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self.rows):
            return len(self.rows), len(self.rows[-1]) + 1
        row = self.rows[position.line]
        left = position.character - (0 if position.line else self._margin)
        for index, character in enumerate(row):
            left -= self._units(character)
            if left < 0:
                return position.line + 1, index + 1
        return position.line + 1, len(row) + 1

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(*span[:2]), self._position(*span[2:]))

    def whole(self) -> types.Range:
        return types.Range(types.Position(0, 0), self._position(len(self.rows) + 1, 1))

    def _position(self, line: int, column: int) -> types.Position:
        if line > len(self.rows):
            line, column = len(self.rows), len(self.rows[-1]) + 1
        margin = self._margin if line == 1 else 0
        return types.Position(line - 1, margin + self._units(self.rows[line - 1][: column - 1]))


def excerpt(rows: list[str], span: Span) -> str:
    """The text of a span, with its line breaks."""
    part = rows[span.line - 1 : span.end_line] or [""]
    part[-1] = part[-1][: span.end_column - 1]
    part[0] = part[0][span.column - 1 :]
    return "\n".join(part)
