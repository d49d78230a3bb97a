"""Decides whether a word is a keyword or a name, from what stands around it."""

import re

from jostle_dsl import habits
from jostle_dsl.automaton import Automaton
from jostle_dsl.tokens import ASSIGNERS, BRACKETS, RESERVED, Token

_ALSO_BUILTINS = ("log", "emit", "destroy")
_FUNCTION = re.compile(r"^[ \t]*fn[ \t]+(\w+)", re.MULTILINE)


class Words:
    def __init__(self, source: str, automaton: Automaton) -> None:
        self._automaton = automaton
        self._callable = {*_ALSO_BUILTINS, *_FUNCTION.findall(source)}

    def kind(self, tokens: list[Token], at: int) -> str:
        word, following = tokens[at].text, tokens[at + 1]
        if word in RESERVED:
            is_key = at and tokens[at - 1].kind in ("{", ",") and following.kind == ":"
            return "NAME" if is_key and not self._in_parameters() else word
        if word == "state" and at == 0 and following.kind == "WORD":
            return word
        if not self._automaton.offers(word):
            return "NAME"
        return "NAME" if self._automaton.offers("NAME") and self._is_name(tokens, at) else word

    def habit(self, tokens: list[Token], at: int) -> str | None:
        """Our spelling, if the word is another language's keyword and cannot be a name here."""
        ours = habits.KEYWORDS.get(tokens[at].text)
        if ours is None or not self._automaton.offers("NAME"):
            return ours
        starts_statement = at == 0 or tokens[at - 1].kind in ("then", "else")
        return ours if starts_statement and not self._is_name(tokens, at) else None

    def _in_parameters(self) -> bool:
        return not self._automaton.offers("NUMBER")

    def _is_name(self, tokens: list[Token], at: int) -> bool:
        word, following = tokens[at], tokens[at + 1]
        if following.kind == "(":
            return word.text in self._callable and word.touches(following)
        if following.kind == "[":
            return _is_assigned_to(tokens, at + 1)
        return following.kind == "." or following.kind in ASSIGNERS


def _is_assigned_to(tokens: list[Token], start: int) -> bool:
    """Whether the indexes and fields from `start` on lead up to an assignment."""
    depth = 0
    for at in range(start, len(tokens)):
        kind = tokens[at].kind
        if kind in BRACKETS:
            depth += 1
        elif kind in BRACKETS.values():
            depth -= 1
        elif depth == 0 and kind not in (".", "NAME"):
            return kind in ASSIGNERS
    return False
