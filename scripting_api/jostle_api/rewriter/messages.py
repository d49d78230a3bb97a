"""Turns Lua's messages about the rewritten chunk back into the user's words."""

import re
from collections import defaultdict
from typing import NamedTuple

from jostle_api.rewriter import names
from jostle_api.rewriter.expressions import ARGUMENT_STARTS
from jostle_api.rewriter.lexer import STRING, Tokens
from jostle_api.rewriter.outline import Outline
from jostle_api.rewriter.slots import Slots

_LINE = re.compile(r":([0-9]{1,9}): ")
_BAD_OPERAND = re.compile(
    r"attempt to (?P<action>call|index|perform arithmetic on|concatenate|get length of) "
    r"(?P<kind>field|local|upvalue) '(?P<name>[^']+)' \((?P<value>a \w+ value)\)"
)
_CALLEE = re.compile(r"(bad argument #[0-9]+ to|calling) '([^']+)'")
_NEAR_GENERATED = re.compile(rf" near '{names.PREFIX}\w*'")
_ACTIONS = {**dict.fromkeys(ARGUMENT_STARTS, "call"), **dict.fromkeys(".[:", "index")}


class _Use(NamedTuple):
    line: int
    kind: str
    action: str | None
    """Whether the value is called or indexed there."""


class Wording:
    """Lua calls every slot a field. This knows where each key is a variable, and where a field."""

    def __init__(self, tokens: Tokens, outline: Outline, slots: Slots) -> None:
        uses: defaultdict[str, set[_Use]] = defaultdict(set)

        def note(key: str, kind: str, token: int) -> None:
            if (following := tokens.kinds[token + 1]) != "=":
                uses[key].add(_Use(tokens.line(token), kind, _ACTIONS.get(following)))

        for reference in outline.references:
            if reference.local is None:
                note(reference.name, "global", reference.token)
            elif reference.local in slots.keys:
                note(slots.keys[reference.local], "local", reference.token)
        for token in outline.fields:
            if tokens.texts[token] in uses:
                note(tokens.texts[token], "field", token)
        for token, kind in enumerate(tokens.kinds):
            is_key = kind == STRING and tokens.kinds[token + 1] == "]"
            if is_key and (key := tokens.texts[token][1:-1]) in uses:
                note(key, "field", token + 1)
        self._uses = dict(uses)

    def plain(self, text: str, line: int | None) -> str:
        if line is None and (place := _LINE.search(text)):
            line = int(place[1])
        text = _BAD_OPERAND.sub(lambda fault: self._bad_operand(fault, line), text)
        text = _CALLEE.sub(lambda callee: f"{callee[1]} '{self._source_name(callee[2])}'", text)
        return _NEAR_GENERATED.sub("", text)

    def _bad_operand(self, fault: re.Match[str], line: int | None) -> str:
        action, kind, name, value = fault.groups()
        if kind == "field":
            kinds = self._kinds(name, action, line)
            if kinds != {"field"}:
                name = self._source_name(name)
            kind = kinds.pop() if len(kinds) == 1 else ""
        elif decoded := names.decode(name):
            kind, name = kind if decoded[0] == "name" else decoded[0], decoded[1]
        elif name.startswith(names.PREFIX):
            return f"attempt to {action} {value}"
        subject = f"{kind} '{name}'".lstrip()
        return f"attempt to {action} {subject} ({value})"

    def _kinds(self, key: str, action: str, line: int | None) -> set[str]:
        """What the key is, where it is used in this way nearest to the line."""
        uses = self._uses.get(key)
        if not uses:
            return {"field"}
        wanted = action if action in _ACTIONS.values() else None
        uses = {use for use in uses if use.action == wanted} or uses
        if line is None:
            return {use.kind for use in uses}
        nearest = min(abs(use.line - line) for use in uses)
        return {use.kind for use in uses if abs(use.line - line) == nearest}

    def _source_name(self, name: str) -> str:
        if name in self._uses:
            return re.split("[#@]", name)[0]
        decoded = names.decode(name)
        return decoded[1] if decoded else name
