"""Follows the open blocks, and guesses from indentation which of them lacks its `end`."""

from dataclasses import dataclass, replace

from jostle_dsl.diagnostics import Report
from jostle_dsl.tokens import Line, Token

OPENERS = frozenset(
    {"behavior", "state", "on", "fn", "test", "if", "while", "repeat", "for", "after", "every"}
)


@dataclass(frozen=True, slots=True)
class Block:
    opener: Token
    indent: int
    else_if: Token | None = None  # an `else` that has an `if` on its line
    suspect: "Block | None" = None  # the first block inside that took an outer block's `end`


class OpenBlocks:
    def __init__(self) -> None:
        self.stack: list[Block] = []

    @property
    def holder(self) -> str:
        """The word that opened the innermost block, or `file`."""
        return self.stack[-1].opener.kind if self.stack else "file"

    def follow(self, line: Line, at: int) -> None:
        """Take note of an opener or an `end` that the grammar has accepted."""
        token = line.tokens[at]
        if token.kind != "end":
            if at and line.tokens[at - 1].kind == "else" and token.kind == "if":
                self.stack[-1] = replace(self.stack[-1], else_if=line.tokens[at - 1])
            self.stack.append(Block(token, line.indent))
            return
        closed = self.stack.pop()
        if at == 0 and line.indent < closed.indent and self.stack and not self.stack[-1].suspect:
            self.stack[-1] = replace(self.stack[-1], suspect=closed.suspect or closed)

    def should_have_ended(self, line: Line) -> bool:
        """Whether the layout puts `line` outside the innermost block."""
        if not self.stack:
            return False
        return bool(self.stack[-1].suspect) or line.indent <= self.stack[-1].indent

    def count_inside_if(self, line: Line) -> int:
        """How many blocks stand between a stray `else` line and the `if` that it lines up with."""
        if self.holder != "if":
            for count, block in enumerate(reversed(self.stack)):
                if block.opener.kind == "if" and block.indent == line.indent:
                    return count
        return 0

    def report_missing_end(self, report: Report) -> None:
        block = self.stack[-1].suspect or self.stack[-1]
        if block.else_if:
            message = "`else if` opens a second block, which needs its own `end`; write `elif`"
            report.add(block.else_if.span, "missing-end", message)
        else:
            message = f"this `{block.opener.text}` block is never closed; expected an `end` for it"
            report.add(block.opener.span, "missing-end", message)
