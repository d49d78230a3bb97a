"""Reads the half-typed line before the cursor, with the compiler's lexer."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from jostle.lsp.source import Place, excerpt
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import Limits
from jostle_dsl.lexer import Lexer
from jostle_dsl.tokens import BRACKETS, RESERVED, GiveUp, Line, Token
from jostle_dsl.tree import Span

_OPENERS = (*BRACKETS, "TEXT_START")
_CLOSERS = (*BRACKETS.values(), "TEXT_END")
_WORDS = ("WORD", "NAME")


def lex(rows: list[str]) -> tuple[list[Line], Lexer]:
    lexer, lines = Lexer("\n".join(rows), Report(""), Limits().nesting), list[Line]()
    with suppress(GiveUp):
        lines.extend(lexer.lines())
    return lines, lexer


def word_at(rows: list[str], place: Place) -> Span:
    """The word that the place is in or touches. It may be empty."""
    line, column = place
    row = rows[line - 1]
    before, after = (
        len(list(takewhile(lambda letter: f"_{letter}".isidentifier(), side)))
        for side in (row[: column - 1][::-1], row[column - 1 :])
    )
    return Span(line, column - before, line, column + after)


@dataclass(slots=True)
class Opening:
    """A bracket or a quote that is still open."""

    at: int  # among the cursor's tokens
    commas: int = 0


class Cursor:
    def __init__(self, rows: list[str], place: Place) -> None:
        self.rows = rows
        self.line, self.column = place
        lines, lexer = lex([*rows[: self.line - 1], rows[self.line - 1][: self.column - 1]])
        self.in_comment = any(each.span.line == self.line for each in lexer.comments[-1:])
        last = lines[-1].tokens if lines else []
        self.tokens: list[Token] = last[:-1] if last and last[-1].span.line == self.line else []
        """From the start of the line, which may be rows above inside brackets, to the cursor."""
        self.first_line = self.tokens[0].span.line if self.tokens else self.line
        self.open: list[Opening] = []
        self._partners: dict[int, int] = {}
        for at, token in enumerate(self.tokens):
            if token.kind in _OPENERS:
                self.open.append(Opening(at))
            elif token.kind in _CLOSERS and self.open:
                self._partners[at] = self.open.pop().at
            elif token.kind == "," and self.open:
                self.open[-1].commas += 1

    @property
    def quote(self) -> int | None:
        """Where the text that the cursor is directly in begins."""
        at = self.open[-1].at if self.open else None
        return at if at is not None and self.tokens[at].kind == "TEXT_START" else None

    def words(self, end: int | None = None) -> list[str]:
        return [token.text for token in self.tokens[:end]]

    def operand(self, end: int) -> str:
        """The source of the name or literal, with its fields, calls and indexes, before a token."""
        start = end
        while start > 0 and self._ends_operand(start - 1):
            start = self._partners.get(start - 1, start - 1)
            first, before = self.tokens[start], self.tokens[start - 1]
            if start and first.kind == "NAME":
                start -= 1  # its dot
            elif not (start and first.kind in ("(", "[") and before.touches(first)):
                break
        if start == end:
            return ""
        return excerpt(self.rows, self.tokens[start].span.to(self.tokens[end - 1].span))

    def _ends_operand(self, at: int) -> bool:
        token = self.tokens[at]
        if token.kind == "WORD":
            return token.text not in RESERVED
        return at in self._partners or token.kind in (*_WORDS, "COLOR")
