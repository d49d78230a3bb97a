"""Hover, go to definition and signature help."""

from collections.abc import Iterator

from lsprotocol import types

from jostle.lsp.cursor import Cursor, word_at
from jostle.lsp.documents import Document
from jostle.lsp.meanings import (
    Meaning,
    Meanings,
    call_heading,
    markdown,
    of_trigger,
    parameter_labels,
)
from jostle.lsp.probe import probe
from jostle.lsp.source import Place
from jostle_dsl import standard, tree
from jostle_dsl.environment import Signature, fold

_TRIGGERS = {fold(name): name for name in standard.TRIGGERS}


def hover(document: Document, place: Place) -> types.Hover | None:
    if not (found := _meaning_at(document, place)):
        return None
    span, meaning = found
    text = f"```behavior\n{meaning.heading}\n```\n\n{meaning.doc}".rstrip()
    return types.Hover(markdown(text), document.source.range(span))


def definition(document: Document, place: Place) -> types.Location | None:
    found = _meaning_at(document, place)
    return document.location(*found[1].origin) if found and found[1].origin else None


def signature_help(document: Document, place: Place) -> types.SignatureHelp | None:
    """For the innermost call that the cursor is in."""
    cursor = Cursor(document.source.rows, place)
    tokens = cursor.tokens
    for opening in reversed(cursor.open):
        bracket = tokens[opening.at]
        is_call = bracket.kind == "(" and opening.at and tokens[opening.at - 1].touches(bracket)
        callee = cursor.operand(opening.at) if is_call and tokens[0].text != "fn" else ""
        meaning = callee and _probed(document, cursor, callee, called=True)
        if meaning and meaning.signature:
            return _help(meaning.signature, meaning.doc, opening.commas)
    return None


def _help(signature: Signature, doc: str, commas: int) -> types.SignatureHelp:
    labels = parameter_labels(signature)
    parameters = [types.ParameterInformation(label) for label in labels]
    shown = types.SignatureInformation(call_heading(signature), markdown(doc), parameters)
    active = min(commas, len(labels) - 1) if signature.variadic else commas
    return types.SignatureHelp([shown], active_signature=0, active_parameter=active)


def _meaning_at(document: Document, place: Place) -> tuple[tree.Span, Meaning] | None:
    for span, meaning in _in_tree(document, place):
        return span, meaning
    # The tree lacks the lines that do not parse.
    rows = document.source.rows
    word = word_at(rows, place)
    cursor = Cursor(rows, word[2:])
    if document.analysis.ok or word[:2] == word[2:] or cursor.in_comment:
        return None
    called = rows[word.line - 1].startswith("(", word.end_column - 1)
    operand = cursor.operand(len(cursor.tokens))
    found = _probed(document, cursor, operand, called=called) if operand else None
    return (word, found) if found else None


def _probed(document: Document, cursor: Cursor, operand: str, *, called: bool) -> Meaning | None:
    found = probe(document, cursor, operand + "()" * called)
    node = found.expression
    if called and isinstance(node, tree.Call):
        node = node.callee
    return Meanings(document, found.analysis).of_expression(node, called=called) if node else None


def _in_tree(document: Document, place: Place) -> Iterator[tuple[tree.Span, Meaning]]:
    analysis = document.analysis
    meanings = Meanings(document, analysis)

    def is_here(node: tree.Node) -> bool:
        return node.span[:2] <= place <= node.span[2:]

    nodes = [node for node in tree.walk(analysis.tree) if is_here(node)]
    callees = [node.callee for node in nodes if isinstance(node, tree.Call)]
    blocks = [each for each in analysis.tree.members if isinstance(each, tree.Behavior)]
    behaviors = dict(zip(blocks, analysis.behaviors, strict=False))
    members = next((behaviors[block] for block in blocks if is_here(block)), analysis.top)
    states = {state.name: state for state in members.states}
    for node in reversed(nodes):
        match node:
            case tree.Name() | tree.Field() | tree.Use():
                label = _label(node)
                found = meanings.of_expression(node, called=node in callees)
                if found and is_here(label):
                    yield label.span, found
            case tree.GoTo(state=word) | tree.State(name=word) if is_here(word):
                if word.text in states:
                    yield word.span, meanings.of_state(states[word.text])
            case tree.Behavior(name=word) if is_here(word):
                yield word.span, meanings.of_behavior(node, members)
            case tree.Handler(trigger=word) if is_here(word):
                written = document.source.rows[word.span.line - 1][word.span.column - 1 :]
                # The parser stands `on tick` in for a first line that it cannot read.
                if (name := _TRIGGERS.get(fold(word.text))) and written.startswith(word.text):
                    yield word.span, of_trigger(name)


def _label(node: tree.Name | tree.Field | tree.Use) -> tree.Node:
    if isinstance(node, tree.Use):
        return node.path
    return node.name if isinstance(node, tree.Field) else node
