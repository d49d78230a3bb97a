"""Changes values in a JSON text by splicing, so that everything around them stays as written."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jostle.editing.saving import line_end_of
from jostle.files.json_faults import COMMENT, STRING

_TOKEN = re.compile(rf"{COMMENT}|({STRING}|[\w.+-]+|[\[\]{{}},])")
_REST_OF_LINE = re.compile(rf"(?:[ \t]++|{COMMENT})*+(?=\n)")
_SPACES = re.compile(r"[ \t]*")
_LINE_END = re.compile(r"\r\n|\n|\r")


@dataclass(slots=True)
class Span:
    """Where a value is written. `lead` is where its key begins, or else the value itself."""

    lead: int
    start: int
    end: int
    opener: str = ""  # of a list or a map
    comma: int | None = None
    entries: dict[str | int, "Span"] = field(default_factory=dict)


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class JsonText:
    """A text that is known to parse, with its BOM and line ends. It never changes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._line_end = line_end_of(text)
        # The same offsets, with one character that ends lines.
        self._plain = text.replace("\r", "\n")
        tokens = (token for token in _TOKEN.finditer(self._plain) if token[1])
        self.root = _read(next(tokens), tokens)

    def spliced(self, splices: Iterable[Splice]) -> "JsonText":
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=lambda splice: splice.start):
            pieces += [self.text[done:start], text]
            done = end
        return JsonText("".join(pieces) + self.text[done:])

    def source(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def replace(self, span: Span, value: Any) -> list[Splice]:
        """A list or map of the same shape is changed entry by entry, which keeps its layout."""
        if isinstance(value, list | dict):
            opener = "{" if isinstance(value, dict) else "["
            given: dict[Any, Any] = value if isinstance(value, dict) else dict(enumerate(value))
            if span.opener == opener and given.keys() == span.entries.keys():
                return [
                    splice
                    for key, entry in span.entries.items()
                    for splice in self.replace(entry, given[key])
                ]
        elif not span.opener:
            old = json.loads(self.source(span))
            if old == value and isinstance(old, bool) == isinstance(value, bool):
                return []
        return [Splice(span.start, span.end, _written(value))]

    def append(self, container: Span, value: object, key: str | None = None) -> list[Splice]:
        """Add a last entry: on a line of its own, if the one before has that."""
        entry = _written(value) if key is None else f"{_written(key)}: {_written(value)}"
        if not container.entries:
            if (indent := self._indent(container.end - 1)) is not None:
                return [self._new_line(container.start + 1, f"{indent}  {entry}")]
            return [Splice(container.start + 1, container.start + 1, entry)]
        last = next(reversed(container.entries.values()))
        if (indent := self._indent(last.lead)) is None:
            return [Splice(last.end, last.end, f", {entry}")]
        if last.comma is not None:
            return [self._new_line(last.comma + 1, f"{indent}{entry},")]
        return [Splice(last.end, last.end, ","), self._new_line(last.end, indent + entry)]

    def remove(self, container: Span, key: str | int) -> list[Splice]:
        """Take out an entry and one comma. Comments beside it stay."""
        entry, entries = container.entries[key], list(container.entries.values())
        start, end, commas = entry.lead, entry.end, []
        if entry.comma is None:
            commas = [each.comma for each in entries[-2:-1] if each.comma is not None]
        elif self._plain[end : entry.comma].strip():
            commas = [entry.comma]
        else:
            end = entry.comma + 1
        indent, after = self._indent(start), self._past_spaces(end)
        line_end = _LINE_END.match(self.text, after)
        if indent is not None and line_end:
            start, end = start - len(indent), line_end.end()
        elif indent is None and (entry.comma is None or line_end):
            start = len(self.text[:start].rstrip(" \t"))
        else:
            end = after
        return [Splice(start, end, ""), *(Splice(comma, comma + 1, "") for comma in commas)]

    def _indent(self, offset: int) -> str | None:
        """What stands before `offset` on its line, if that is blank."""
        start = self._plain.rfind("\n", 0, offset) + 1
        return self.text[start:offset] if self._past_spaces(start) == offset else None

    def _past_spaces(self, offset: int) -> int:
        spaces = _SPACES.match(self.text, offset)
        return spaces.end() if spaces else offset

    def _new_line(self, offset: int, line: str) -> Splice:
        """A comment at the end of a line stays with what it is about."""
        if rest := _REST_OF_LINE.match(self._plain, offset):
            offset = rest.end()
        return Splice(offset, offset, self._line_end + line)


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _read(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> Span:
    span = Span(first.start(), first.start(), first.end())
    if first[1] not in ("[", "{"):
        return span
    span.opener = first[1]
    while (token := next(tokens))[1] not in ("]", "}"):
        if token[1] == ",":
            next(reversed(span.entries.values())).comma = token.start()
        elif span.opener == "[":
            span.entries[len(span.entries)] = _read(token, tokens)
        else:
            entry = span.entries[json.loads(token[1])] = _read(next(tokens), tokens)
            entry.lead = token.start()
    span.end = token.end()
    return span
