"""Fragments of Lua that remember their source, and the last step that makes text of them.

A user's text reaches the Lua only through `quote`, and a user's name only through `member` and
`identifier`, so neither can break out.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from jostle_dsl.tree import Span

Part: TypeAlias = "str | Code"
Data: TypeAlias = "bool | float | str | Sequence[Data] | Mapping[str, Data] | None"

NOWHERE = Span(0, 0, 0, 0)

_KEYWORDS = frozenset(
    {"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if"}
    | {"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while"}
)
# What a call takes before its arguments: the function, the VM's frame link, and a spare.
_CALL_REGISTERS = 3
_INDENT = "  "


class Code:
    """An expression or a statement.

    `size` counts its characters and `registers` is an upper estimate of what Lua needs to
    evaluate it. A `loose` expression needs brackets before it can be an operand.
    """

    __slots__ = ("loose", "origin", "parts", "registers", "size")

    def __init__(self, origin: Span, *parts: Part, loose: bool = False) -> None:
        self.origin, self.parts, self.loose = origin, parts, loose
        size = registers = 0
        held = _CALL_REGISTERS
        for part in parts:
            if isinstance(part, str):
                size += len(part)
            else:
                size += part.size
                registers = max(registers, held + part.registers)
                held += 1
        self.size: int = size
        self.registers: int = registers

    def tight(self) -> Code:
        return Code(self.origin, "(", *self.parts, ")") if self.loose else self

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


class Line(NamedTuple):
    indent: int
    code: Code


def fixed(text: str, indent: int = 0) -> Line:
    """A line that no part of the source asked for."""
    return Line(indent, Code(NOWHERE, text))


def indented(lines: Iterable[Line], by: int = 1) -> list[Line]:
    return [Line(indent + by, code) for indent, code in lines]


def joined(items: Iterable[Part], separator: str = ", ") -> list[Part]:
    return [part for item in items for part in (separator, item)][1:]


def call(origin: Span, function: str, *arguments: Part) -> Code:
    return Code(origin, f"{function}(", *joined(arguments), ")")


def quote(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if character.isprintable():
        return character
    return "".join(f"\\{byte:03}" for byte in character.encode(errors="replace"))


def number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in _KEYWORDS


def member(table: str, name: str) -> str:
    return f"{table}.{name}" if _is_identifier(name) else f"{table}[{quote(name)}]"


def identifier(name: str, serial: int) -> str:
    """A Lua name that recalls `name`. No keyword or library name ends in a serial number."""
    return f"{re.sub(r'^[^A-Za-z_]|[^A-Za-z0-9_]', '_', name)}_{serial}"


def literal(value: Data) -> str:
    """Plain data on one line. A mapping's None values are left out."""
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, Mapping):
        fields = [
            f"{key if _is_identifier(key) else f'[{quote(key)}]'} = {literal(item)}"
            for key, item in value.items()
            if item is not None
        ]
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, Sequence):
        return "{" + ", ".join(map(literal, value)) + "}"
    return number(value)


class Rendered(NamedTuple):
    text: str
    lines: tuple[int, ...]  # the source line of each Lua line, after one unused entry


def render(lines: Iterable[Line]) -> Rendered:
    """Make the text. A fragment from another source line starts a Lua line of its own."""
    pieces: list[str] = []
    origins = [0]

    def write(code: Code, margin: str) -> None:
        for part in code.parts:
            # Lua blames a call on the line where it opens; what follows needs no way back.
            if isinstance(part, str):
                pieces.append(part)
                continue
            line = part.origin.line
            if line and line != origins[-1]:
                pieces.append(f"\n{margin}{_INDENT * 2}")
                origins.append(line)
            write(part, margin)

    for indent, code in lines:
        margin = _INDENT * indent
        pieces.append(margin)
        origins.append(code.origin.line)
        write(code, margin)
        pieces.append("\n")
    return Rendered("".join(pieces), tuple(origins))
