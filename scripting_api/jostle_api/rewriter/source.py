"""A Lua file's text, places in it, and the error that names one."""

import re
from bisect import bisect_right
from typing import NamedTuple

from jostle_physics.errors import JostleError

_INDENT = re.compile(r"[ \t]*")


class Position(NamedTuple):
    """Both count from 1; a column counts characters."""

    line: int
    column: int


class LuaSyntaxError(JostleError):
    """The text is not a Lua program."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message, line, column)
        self.message = message
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.message}"


class Source:
    """The text with one kind of line end and no byte order mark."""

    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def position(self, offset: int) -> Position:
        line = self.line(offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def indent(self, line: int) -> int:
        """The width of the blanks that the line starts with."""
        blanks = _INDENT.match(self.text, self._line_starts[line - 1])
        return len(blanks[0].expandtabs(4)) if blanks else 0

    def error(self, offset: int, message: str) -> LuaSyntaxError:
        return LuaSyntaxError(message, *self.position(offset))
