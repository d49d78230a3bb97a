"""Writes each row's tokens out again, with the right indent and the right spaces between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from jostle_dsl import tree
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import Limits
from jostle_dsl.formatting.roles import Roles
from jostle_dsl.lexer import Lexer
from jostle_dsl.tokens import BRACKETS, Token

_INDENT = "  "
_RANGES = ("..", "..=")
_NO_SPACE_AFTER = frozenset({*BRACKETS, *_RANGES, "."})
_NO_SPACE_BEFORE = frozenset({*BRACKETS.values(), *_RANGES, ".", ",", ":", "?"})


def lay_out(source: str, root: tree.File, limits: Limits) -> str:
    """`root` is the tree of `source`, which has LF line ends and no syntax error."""
    roles = Roles(root)
    lines: list[str] = []
    # The level of the row on which each open block or bracket began, so that several which open
    # on one row indent the next only once.
    opened = [-1]
    previous = 0
    for number, row in _rows(source, root, limits):
        if lines and number > previous + 1:
            lines.append("")
        previous = number
        level = opened[-1] if roles.closes(row[0]) or roles.divides(row[0]) else opened[-1] + 1
        lines.append(_INDENT * level + _spaced(row, roles))
        for token in row:
            if roles.opens(token):
                opened.append(level)
            elif roles.closes(token):
                opened.pop()
    return "".join(f"{line}\n" for line in lines)


def _rows(source: str, root: tree.File, limits: Limits) -> list[tuple[int, list[Token]]]:
    """The tokens of each row that is not blank, comments included, with the row's number."""
    rows: dict[int, list[Token]] = defaultdict(list)
    for line in Lexer(source, Report(""), limits.nesting).lines():
        for token in _with_whole_texts(line.tokens[:-1]):
            rows[token.span.line].append(token)
    for comment in root.comments:
        rows[comment.span.line].append(Token("COMMENT", comment.text.rstrip(), comment.span))
    return sorted(rows.items())


def _with_whole_texts(tokens: list[Token]) -> Iterator[Token]:
    """A text is one token, spelled as it was written, `{expressions}` and all."""
    quotes: list[Token] = []
    for token in tokens:
        if token.kind == "TEXT_START":
            quotes.append(token)
        elif token.kind == "TEXT_END":
            span = quotes.pop().span.to(token.span)
            if not quotes:
                yield Token("TEXT", token.text, span)
        elif not quotes:
            yield token


def _spaced(row: list[Token], roles: Roles) -> str:
    pieces = [row[0].text]
    for left, right in pairwise(row):
        pieces.append(f" {right.text}" if _needs_space(left, right, roles) else right.text)
    return "".join(pieces)


def _needs_space(left: Token, right: Token, roles: Roles) -> bool:
    # Run together, `- -x` would be a comment, and `0.. .5` would read as three dots.
    if right.kind == "COMMENT" or (left.kind, right.text[0]) in (("-", "-"), ("..", ".")):
        return True
    return not (
        left.kind in _NO_SPACE_AFTER or right.kind in _NO_SPACE_BEFORE or roles.clings(left)
    )
