"""Asks the compiler about half-typed code, by analysing a mended copy of it.

The cursor's line becomes one that parses, opens the same block, and holds a mark and the
expression in question. Every other line keeps its number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from jostle.lsp.cursor import Cursor, lex
from jostle.lsp.documents import Document
from jostle_dsl import standard, tree
from jostle_dsl.analysis import Analysis, Binding, Members
from jostle_dsl.declarations import named
from jostle_dsl.parser import parse

_MARK = "_the_cursor_"
_HEAD = re.compile(r"(\s*)(\w*)\s*(\w*)")
_CLOSED = re.compile(r"\bend\s*(?:--.*)?$")
_ROW_END = re.compile(r"(?:--.*)?\n")
_HEADERS = ("behavior", "state", "on", "fn", "test")
_HARMLESS = ("missing-end", "extra-end", "foreign-syntax")  # the parser keeps their lines


@dataclass(frozen=True, slots=True)
class Probe:
    analysis: Analysis
    path: list[tree.Node]  # from the file down to the mark
    expression: tree.Expression | None

    @property
    def in_body(self) -> bool:
        return any(isinstance(node, tree.Statement) for node in self.path)

    @property
    def behavior(self) -> Members:
        blocks = [each for each in self.analysis.tree.members if isinstance(each, tree.Behavior)]
        pairs = zip(blocks, self.analysis.behaviors, strict=False)
        return next((members for block, members in pairs if block in self.path), self.analysis.top)

    def declared(self) -> dict[str, Binding]:
        """The file's own names that are in scope, the innermost meaning of each."""
        found: dict[str, Binding] = {
            each.name: each for each in (*named(self.analysis.top), *named(self.behavior))
        }
        for parent, child in pairwise(self.path):
            for name in _locals(parent, child):
                if binding := self.analysis.bindings.get(name):
                    found[name.text] = binding
        return found

    def unavailable(self) -> set[str]:
        """The special names that belong to other handlers."""
        triggers = standard.TRIGGERS
        states = self.behavior.states
        handlers = [*self.behavior.handlers, *(each for one in states for each in one.handlers)]
        here = [each.trigger for each in handlers if each.declaration in self.path]
        available = {name for each in here if each in triggers for name in triggers[each].names}
        return {name for each in triggers.values() for name in each.names} - available


def probe(document: Document, cursor: Cursor, expression: str = "") -> Probe:
    expression = _ROW_END.sub(" ", expression)
    rows = list(cursor.rows)
    _mend(rows, cursor.first_line, cursor.line, f"[{_MARK}, {expression}]")
    found = _analyse(document, rows)
    if not found.path:  # no statement may stand here, but a handler may
        rows[cursor.first_line - 1] = f"{_indent(rows[cursor.first_line - 1])}on {_MARK} end"
        found = _analyse(document, rows)
    return found


def _analyse(document: Document, rows: list[str]) -> Probe:
    """Other broken lines are mended too, as the compiler gives up on each name in one."""
    rows = list(rows)
    parsed = parse("\n".join(rows), document.file, document.language.environment.limits)
    broken = {each.line for each in parsed.diagnostics if each.code not in _HARMLESS}
    for line in lex(rows)[0] if broken else ():
        first, last = line.tokens[0].span.line, line.tokens[-1].span.line
        marked = [at for at in range(first, last + 1) if _MARK in rows[at - 1]]
        if not broken.isdisjoint(range(first, last + 1)) and first not in marked:
            _mend(rows, first, marked[0] - 1 if marked else last, "none")
    analysis = document.analyse("\n".join(rows))
    path = _path_to_mark(analysis.tree)
    items = path[-2].items if path and isinstance(path[-2], tree.ListOf) else []
    return Probe(analysis, path, items[1] if len(items) > 1 else None)


def _mend(rows: list[str], first: int, last: int, value: str) -> None:
    text = " ".join(rows[first - 1 : last])
    rows[first - 1 : last] = [_indent(text) + _stand_in(text, value), *[""] * (last - first)]


def _indent(row: str) -> str:
    return row[: len(row) - len(row.lstrip())]


def _stand_in(text: str, value: str) -> str:
    head = _HEAD.match(text)
    word, name = (head[2], head[3]) if head else ("", "")
    ending = " end" if _CLOSED.search(text) else ""
    if word in ("let", "var", "const", "param"):
        return f"{word} {name or '_'} = {value}"
    if word in ("else", "elif"):
        return f"elif {value}{ending}"
    if word == "for" and name:
        return f"for {name} in {value}{ending}"
    if word in ("if", "while", "repeat", "for", "after", "every"):
        return f"if {value}{ending}"
    if word in _HEADERS and name and _MARK not in value:
        return {"fn": f"fn {name}()", "test": 'test ""'}.get(word, f"{word} {name}") + ending
    return f"log {value}{ending}"


def _path_to_mark(root: tree.File) -> list[tree.Node]:
    parents: dict[tree.Node, tree.Node] = {}
    for node in tree.walk(root):
        if isinstance(node, tree.Name | tree.Word) and node.text == _MARK:
            path: list[tree.Node] = [node]
            while path[-1] in parents:
                path.append(parents[path[-1]])
            return path[::-1]
        parents |= dict.fromkeys(tree.children(node), node)
    return []


def _locals(parent: tree.Node, child: tree.Node) -> Iterator[tree.Name]:
    """What a block has declared by the time that it reaches one of its statements."""
    body = getattr(parent, "body", None) or getattr(parent, "otherwise", None) or []
    if child not in body:
        return
    match parent:
        case tree.Function():
            yield from (each.name for each in parent.parameters)
        case tree.ForEach():
            yield from parent.names
        case tree.ForRange(name=name) | tree.Handler(payload=tree.Name() as name):
            yield name
    earlier = takewhile(lambda statement: statement is not child, body)
    yield from (each.name for each in earlier if isinstance(each, tree.Let))
