"""Warns of variables that nothing reads, or that other scripts cannot reach."""

from jostle_dsl import tree
from jostle_dsl.analysis import Analysis, Binding
from jostle_dsl.diagnostics import Report
from jostle_dsl.vocabulary import Vocabulary


def check_usage(analysis: Analysis, vocabulary: Vocabulary, report: Report) -> None:
    bindings = analysis.bindings
    lets: list[tree.Name] = []
    not_reads: set[tree.Node] = set()
    read: set[Binding | None] = set()
    written: set[Binding | None] = set()
    fields: set[str] = set()
    for node in tree.walk(analysis.tree):
        if isinstance(node, tree.Name):
            if node not in not_reads:
                read.add(bindings.get(node))
        elif isinstance(node, tree.Field):
            fields.add(node.name.text)
        elif isinstance(node, tree.Let | tree.Var):
            not_reads.add(node.name)
            lets += [node.name] if isinstance(node, tree.Let) else []
        elif isinstance(node, tree.Assign) and node.operator == "=":
            not_reads.add(node.target)
            written.add(bindings.get(node.target))

    unused = [name for name in lets if bindings.get(name) not in read]
    for var in (var for behavior in analysis.behaviors for var in behavior.vars):
        name = var.declaration.name
        if var not in read and var not in written and var.name not in fields:
            unused.append(name)  # one that is only written may be there for others to read
        if member := vocabulary.member("node", var.name, called=False):
            message = f"other scripts cannot reach `{var.name}`: every node has a `{member.name}`"
            report.add(name.span, "hidden-variable", message)
    for name in unused:
        if not name.text.startswith("_"):
            report.add(name.span, "unused-variable", f"`{name.text}` is never used in this file")
