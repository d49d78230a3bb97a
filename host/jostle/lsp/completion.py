"""What may be typed at the cursor."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from jostle.lsp import keywords
from jostle.lsp.cursor import Cursor, word_at
from jostle.lsp.documents import Document
from jostle.lsp.meanings import Meaning, Meanings, markdown, of_trigger
from jostle.lsp.probe import probe
from jostle.lsp.source import Place
from jostle_dsl import standard, tree
from jostle_dsl.analysis import Binding, Builtin, HostObject, Module, ModuleMember, Namespace
from jostle_dsl.typerules import ANNOTATIONS
from jostle_dsl.vocabulary import Member

Offers: TypeAlias = Iterator[tuple[str, Meaning]]

_BEFORE_A_NEW_NAME = ("let", "var", "const", "param", "fn", "for", "behavior", "state")
_KEY_STATEMENTS = ("press", "hold", "release")
_KEY_READERS = ("key", "pressed", "released", "down")


def complete(document: Document, place: Place) -> list[types.CompletionItem]:
    """In order of nearness: the file's own names come before the builtins."""
    rows = document.source.rows
    word = word_at(rows, place)
    cursor = Cursor(rows, word[:2])
    if cursor.in_comment or rows[word.line - 1][word.column - 1 : place[1] - 1][:1].isdigit():
        return []
    offers: dict[str, Meaning] = {}
    for label, meaning in _offers(document, cursor):
        offers.setdefault(label, meaning)
    return [
        types.CompletionItem(
            label,
            kind=meaning.kind,
            detail=meaning.heading or None,
            documentation=markdown(meaning.doc) if meaning.doc else None,
            sort_text=f"{rank:05}",
        )
        for rank, (label, meaning) in enumerate(offers.items())
    ]


def _offers(document: Document, cursor: Cursor) -> Offers:
    words = cursor.words()
    if cursor.quote is not None:
        yield from _in_text(document, cursor, cursor.words(cursor.quote))
    elif words[-1:] == ["."]:
        yield from _members(document, cursor)
    elif words == ["on"]:
        yield from ((name, of_trigger(name)) for name in standard.TRIGGERS)
    elif words[-2:] == ["go", "to"]:
        yield from _states(document, cursor)
    elif words[-1:] == ["go"]:
        yield from _plain(["to"], Kind.Keyword)
    elif words[-1:] in ([":"], ["->"]) and (words[0] == "fn" or not cursor.open):
        yield from _plain(ANNOTATIONS, Kind.TypeParameter)
    elif words[:1] == ["on"]:
        yield from _plain(["with"] if words[1] == "event" else [], Kind.Keyword)
    elif not (words[:1] == ["fn"] or (len(words) == 1 and words[0] in _BEFORE_A_NEW_NAME)):
        yield from _names(document, cursor)


def _plain(labels: Iterable[str], kind: Kind) -> Offers:
    return ((label, Meaning(kind, "")) for label in labels)


def _in_text(document: Document, cursor: Cursor, before: list[str]) -> Offers:
    previous, last = ["", "", *before][-2:]
    is_read = last == "(" and previous in _KEY_READERS
    if is_read or last in _KEY_STATEMENTS or before == ["on", "key"]:
        yield from _plain(document.language.environment.key_names, Kind.Value)
    elif previous == "state" and last in ("==", "!="):
        yield from _states(document, cursor)


def _states(document: Document, cursor: Cursor) -> Offers:
    found = probe(document, cursor)
    meanings = Meanings(document, found.analysis)
    return ((state.name, meanings.of_state(state)) for state in found.behavior.states)


def _names(document: Document, cursor: Cursor) -> Offers:
    found = probe(document, cursor)
    if not cursor.tokens and not found.in_body:
        in_state = any(isinstance(node, tree.State) for node in found.path)
        yield from _plain(["on", "end"] if in_state else keywords.DECLARATIONS, Kind.Keyword)
        return
    meanings, hidden = Meanings(document, found.analysis), found.unavailable()
    for name, binding in reversed(found.declared().items()):
        yield name, meanings.of_binding(binding)
    starts = cursor.words()[-1:] in ([], ["then"], ["else"])
    yield from _plain(keywords.STATEMENTS if starts else [], Kind.Keyword)
    for name, binding in document.language.vocabulary.names.items():
        if "." not in name and name not in hidden and _is_usable(binding):
            yield name, meanings.of_binding(binding)
    yield from _plain([] if starts else keywords.INSIDE_A_LINE, Kind.Keyword)


def _is_usable(binding: Binding) -> bool:
    return not (isinstance(binding, Builtin) and binding.signature.lua_only)


def _members(document: Document, cursor: Cursor) -> Offers:
    operand = cursor.operand(len(cursor.tokens) - 1)
    found = probe(document, cursor, operand)
    if not (owner := found.expression):
        return
    meanings, vocabulary = Meanings(document, found.analysis), document.language.vocabulary
    binding = found.analysis.bindings.get(owner)
    if isinstance(binding, Module):
        if used := binding.analysis:
            for function in used.top.functions:
                member = ModuleMember(function.name, binding, function)
                yield function.name, meanings.of_binding(member)
            for const in used.top.consts:
                yield const.name, meanings.of_binding(ModuleMember(const.name, binding, const))
        return
    if isinstance(binding, Namespace | HostObject):
        for name, inside in vocabulary.names.items():
            namespace, _, label = name.rpartition(".")
            if namespace == binding.name and _is_usable(inside):
                yield label, meanings.of_binding(inside)
        if isinstance(binding, Namespace):
            return
    for kind in meanings.records_of(owner):
        record = vocabulary.records.get(kind)
        members: list[Member] = [*record.fields, *record.methods] if record else []
        yield from ((each.name, meanings.of_member(kind, each)) for each in members)
    yield from ((var.name, meanings.of_binding(var)) for var in meanings.own_vars(owner))
