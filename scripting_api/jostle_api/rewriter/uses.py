"""How a file uses the globals that it never assigns, and their members."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from jostle_api.rewriter.lexer import COMPOUND_OPERATORS, NAME, STRING, Tokens
from jostle_api.rewriter.outline import Outline
from jostle_api.rewriter.slots import Slots
from jostle_api.rewriter.source import Position

Role = Literal["needed", "tested", "passed"]

_OPERATORS = frozenset({"+", "-", "*", "/", "%", "^", "..", "<", ">", "<=", ">="})
_NEEDS_THE_NEXT = _OPERATORS | {"#"}
_NEEDS_THE_LAST = _OPERATORS | {"(", "{", STRING, ".", ":", "["}
_TESTS_THE_NEXT = frozenset({"not", "==", "~=", "until"})
_TESTS_THE_LAST = frozenset({"and", "or", "then", "do", "==", "~="})


class Use(NamedTuple):
    name: str
    member: str | None
    position: Position
    role: Role
    """`needed` fails on nil, `tested` asks whether it is nil, and `passed` hands it on."""


def global_uses(tokens: Tokens, outline: Outline, slots: Slots) -> Iterator[Use]:
    """In source order. A member that the file writes anywhere is left out, as its own."""
    kinds, texts = tokens.kinds, tokens.texts
    written = {texts[token] for token in outline.written_fields}
    for reference in filter(slots.is_builtin, outline.references):
        name, at = reference.name, reference.token
        yield Use(name, None, tokens.position(at), _role(tokens, at, at))
        if kinds[at + 1 : at + 3] == [".", NAME] and texts[at + 2] not in written:
            yield Use(name, texts[at + 2], tokens.position(at + 2), _role(tokens, at, at + 2))


def _role(tokens: Tokens, first: int, last: int) -> Role:
    before, after = tokens.kinds[first - 1], tokens.kinds[last + 1]
    if before in _NEEDS_THE_NEXT or before in COMPOUND_OPERATORS or after in _NEEDS_THE_LAST:
        return "needed"
    if before == "(" and after == ")":
        callee = tokens.texts[first - 2]
        if callee in ("pairs", "ipairs"):
            return "needed"
        if callee in ("type", "exists"):
            return "tested"
        if tokens.kinds[first - 2] not in (NAME, ")", "]"):
            return _role(tokens, first - 1, last + 1)
    return "tested" if before in _TESTS_THE_NEXT or after in _TESTS_THE_LAST else "passed"
