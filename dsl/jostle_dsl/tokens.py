"""Tokens, and the lines that the lexer groups them into."""

from dataclasses import dataclass, field

from jostle_dsl.tree import Span

BRACKETS = {"(": ")", "[": "]", "{": "}"}
ASSIGNERS = frozenset({"=", "+=", "-=", "*=", "/="})
BLOCK_WORDS = frozenset(
    {"behavior", "on", "fn", "if", "then", "elif", "else", "while", "repeat", "for", "end"}
)
RESERVED = BLOCK_WORDS | {"and", "or", "not", "in", "true", "false", "none"}


@dataclass(slots=True)
class Token:
    """`kind` is a terminal that the grammar declares, a symbol's own text, or `WORD`.

    A `WORD` becomes a `NAME` or a keyword once the parser reaches it. The `text` of a `TEXT_PART`
    is decoded, and that of a `TEXT_END` is the whole literal as it was written.
    """

    kind: str
    text: str
    span: Span
    type: str = ""  # Lark's name for the kind

    def touches(self, following: "Token") -> bool:
        return self.span[2:] == following.span[:2]


@dataclass(slots=True)
class Line:
    """One line, or several joined by open brackets. The last token is a `NEWLINE`."""

    tokens: list[Token] = field(default_factory=list)
    indent: int = 0
    broken: bool = False  # its fault is already reported


class GiveUp(Exception):
    """Nothing is gained by reading further. The reason is already reported."""
