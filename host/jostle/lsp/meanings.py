"""What a name stands for, in the one form that hover, completion and the rest all show."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from jostle.lsp.documents import Document
from jostle.lsp.source import excerpt
from jostle_api.hooks import HOOKS
from jostle_dsl import analysis as bound
from jostle_dsl import standard, tree
from jostle_dsl.analysis import Analysis, Binding, Members
from jostle_dsl.environment import Field, Parameter, Signature
from jostle_dsl.variables import annotation_spec
from jostle_dsl.vocabulary import Member

_TRIGGER_DOCS = {hook.trigger: hook.doc for hook in HOOKS.values()} | {
    "pause": "The game has been paused.",
    "resume": "The game goes on after a pause.",
    "click": "This node was clicked.",
    "key": "The key has just gone down.",
    "action": "A key of the action has just gone down.",
    "enter": "The state has been entered.",
    "exit": "The state is being left.",
}
_ARGUMENTS = {"none": "", "optional": ' ["name or tag"]', "required": ' "name"'}
_START = tree.Span(1, 1, 1, 1)
_LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class Meaning:
    kind: Kind
    heading: str  # in the behavior language
    doc: str = ""
    origin: tuple[str, tree.Span] | None = None  # the file and place of its declaration
    signature: Signature | None = None


def markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def parameter_labels(signature: Signature) -> list[str]:
    labels = [
        each.name + "?" * each.optional + ("" if each.type == "any" else f": {each.type}")
        for each in signature.parameters
    ]
    return [*labels[:-1], f"{labels[-1]}..."] if signature.variadic and labels else labels


def call_heading(signature: Signature) -> str:
    result = "" if signature.returns == "none" else f" -> {signature.returns}"
    return f"{signature.name}({', '.join(parameter_labels(signature))}){result}"


def of_trigger(name: str) -> Meaning:
    trigger = standard.TRIGGERS[name]
    names = ", ".join(f"`{each}`" for each in trigger.names)
    doc = _TRIGGER_DOCS[name] + (names and f" The handler has {names}.")
    return Meaning(Kind.Event, f"on {name}{_ARGUMENTS[trigger.argument]}", doc)


class Meanings:
    def __init__(self, document: Document, analysis: Analysis) -> None:
        self._document = document
        self._analysis = analysis
        self._vocabulary = document.language.vocabulary

    def of_expression(self, node: tree.Node, *, called: bool) -> Meaning | None:
        if binding := self._analysis.bindings.get(node):
            return self.of_binding(binding)
        if isinstance(node, tree.Field):
            for owner in self.records_of(node.owner):
                if member := self._vocabulary.member(owner, node.name.text, called=called):
                    return self.of_member(owner, member)
            own = self.own_vars(node.owner)
            return next((self.of_binding(var) for var in own if var.name == node.name.text), None)
        return None

    def records_of(self, owner: tree.Expression) -> list[str]:
        """The types whose members may follow it. An unknown value may be any common one."""
        name = self._analysis.type_of(owner).name
        return {"any": ["node", *standard.RECORDS, "hit"], "hit": ["hit", "node"]}.get(name, [name])

    def own_vars(self, owner: tree.Expression) -> list[bound.Var]:
        """The file's variables, which are fields of a node that has the behavior."""
        is_node = "node" in self.records_of(owner)
        return [var for each in self._analysis.behaviors for var in each.vars if is_node]

    def of_member(self, owner: str, member: Member) -> Meaning:
        if isinstance(member, Field):
            note = "" if member.writable else " Read-only."
            return Meaning(Kind.Field, f"{owner}.{_typed(member)}", (member.doc + note).strip())
        return self._callable(Kind.Method, member, f"{owner}.{member.name}")

    def of_state(self, state: bound.State) -> Meaning:
        return self._declared(Kind.EnumMember, state.declaration, state.declaration.name)

    def of_behavior(self, block: tree.Behavior, members: Members) -> Meaning:
        found = self._declared(Kind.Class, block, block.name)
        params = [f"- `{each.name}` {each.doc}".rstrip() for each in members.params]
        return replace(found, doc=_paragraphs(members.intent, found.doc, "\n".join(params)))

    def of_binding(self, binding: Binding) -> Meaning:
        match binding:
            case bound.Builtin():
                return self._callable(Kind.Function, binding.signature, binding.signature.name)
            case bound.Standard():
                return self._callable(Kind.Function, binding.signature, "")
            case bound.Special():
                field = standard.SPECIAL_NAMES[binding.name]
                return Meaning(Kind.Variable, _typed(field), field.doc)
            case bound.Namespace() | bound.HostObject():
                doc = f"Write `{binding.name}.` and one of its names."
                return Meaning(Kind.Module, binding.name, doc)
            case bound.Module():
                intent = binding.analysis.top.intent if binding.analysis else ""
                origin = (binding.path, _START) if binding.path else None
                return Meaning(Kind.Module, f'use "{binding.path or binding.name}"', intent, origin)
            case bound.ModuleMember(module=module, target=target):
                if target and module.analysis:
                    return Meanings(self._document, module.analysis).of_binding(target)
                return self.of_binding(module)
            case bound.Local():
                heading = f"{binding.name}: {self._type_of(binding)}"
                origin = (self._analysis.file, binding.declaration.span)
                return Meaning(Kind.Variable, heading, origin=origin)
            case bound.Function(declaration=node):
                found = self._declared(Kind.Function, node, node.name)
                parameters = [
                    Parameter(each.name.text, annotation_spec(each.annotation))
                    for each in node.parameters
                ]
                returns = annotation_spec(node.returns) if node.returns else "none"
                signature = Signature(binding.name, parameters, returns)
                return replace(found, heading=f"fn {call_heading(signature)}", signature=signature)
            case _:
                return self._value(binding)

    def _value(self, binding: bound.Var | bound.Param | bound.Const) -> Meaning:
        kind = Kind.Constant if isinstance(binding, bound.Const) else Kind.Variable
        found = self._declared(kind, binding.declaration, binding.declaration.name)
        doc = binding.doc if isinstance(binding, bound.Param) else ""
        type_name = self._type_of(binding)
        typed = "" if type_name == "any" else f"Type: `{type_name}`"
        return replace(found, doc=_paragraphs(doc, found.doc, typed))

    def _type_of(self, binding: Binding) -> str:
        found = self._types.get(binding, bound.ANY)
        return found.name + "?" * found.optional

    @cached_property
    def _types(self) -> dict[Binding | None, bound.Type]:
        """Of each variable: as the checker saw it read or, if nothing reads it, as declared."""
        analysis, found = self._analysis, {}
        for node in tree.walk(analysis.tree):
            if isinstance(node, tree.Let | tree.Var | tree.Const | tree.Param | tree.Parameter):
                binding, last = analysis.bindings.get(node.name), tree.children(node)[-1]
                value = node.default if isinstance(node, tree.Param) else last
                if node.annotation:
                    found[binding] = bound.Type(node.annotation.name, node.annotation.optional)
                elif isinstance(value, tree.Expression):
                    found[binding] = analysis.type_of(value)
        return found | {analysis.bindings.get(node): seen for node, seen in analysis.types.items()}

    def _declared(self, kind: Kind, node: tree.Node, name: tree.Node) -> Meaning:
        """Its first line is the heading, and the comments just above it are the doc."""
        file = self._analysis.file
        rows = self._document.source_of(file).rows
        above = (rows[at].strip() for at in range(node.span.line - 2, -1, -1))
        comments = [row.lstrip("- ") for row in takewhile(lambda row: row[:2] == "--", above)]
        heading = excerpt(rows, node.span).partition("\n")[0][:_LONGEST_HEADING]
        return Meaning(kind, heading, "\n".join(reversed(comments)), (file, name.span))

    def _callable(self, kind: Kind, signature: Signature, reference_name: str) -> Meaning:
        doc = signature.doc
        if entry := self._document.language.reference.get(reference_name):
            options = ", ".join(f"`{each}`" for each in entry.options)
            example = entry.example and f"Example: `{entry.example}`"
            doc = _paragraphs(doc, options and f"Options: {options}", example)
        return Meaning(kind, call_heading(signature), doc, signature=signature)


def _typed(field: Field) -> str:
    return f"{field.name}: {field.type}{'?' * field.optional}"


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
