"""Finds the const lists and maps of which one copy will do for all instances."""

from jostle_dsl import analysis as found
from jostle_dsl import tree


def shareable_consts(analysis: found.Analysis) -> dict[found.Const, int]:
    """Those that hold plain values and that the file only looks into, numbered from 1."""
    consts = dict.fromkeys(
        const
        for members in (analysis.top, *analysis.behaviors)
        for const in members.consts
        if _is_flat(const.declaration.value)
    )
    if consts:
        harmless = _looked_into(analysis.tree) | {const.declaration.name for const in consts}
        for node, binding in analysis.bindings.items():
            if isinstance(binding, found.Const) and node not in harmless:
                consts.pop(binding, None)
    return {const: number for number, const in enumerate(consts, 1)}


def _is_flat(node: tree.Expression) -> bool:
    if not isinstance(node, tree.ListOf | tree.MapOf):
        return False
    plain = (tree.Entry, tree.Word, tree.Number, tree.Text, tree.Boolean, tree.Color, tree.Vector)
    return all(part is node or isinstance(part, (*plain, tree.Unary)) for part in tree.walk(node))


def _looked_into(file: tree.File) -> set[tree.Node]:
    """The expressions whose items are read, and which are neither changed nor passed on."""
    read: set[tree.Node] = set()
    changed: set[tree.Node] = set()
    for node in tree.walk(file):
        match node:
            case tree.ForEach(source=owner) | tree.Index(owner=owner) | tree.Field(owner=owner):
                read.add(owner)
            case tree.Binary(operator="in" | "not in", right=owner):
                read.add(owner)
            case tree.Assign(target=target):
                changed.update(tree.walk(target))
            case tree.Call(callee=callee):
                changed.update(tree.children(tree.ungrouped(callee)))
    return read - changed
