"""The outline of a file."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import SymbolKind as Kind

from jostle.lsp.source import Source, excerpt
from jostle_dsl import tree

_KINDS: dict[type, Kind] = {
    tree.Behavior: Kind.Class,
    tree.State: Kind.EnumMember,
    tree.Handler: Kind.Event,
    tree.Function: Kind.Function,
    tree.Param: Kind.Property,
    tree.Var: Kind.Variable,
    tree.Const: Kind.Constant,
    tree.Use: Kind.Module,
    tree.Test: Kind.Method,
}
_PREFIXES: dict[type, str] = {tree.Handler: "on ", tree.Test: "test ", tree.Use: "use "}


def symbols(source: Source, declarations: list[tree.Declaration]) -> Iterator[types.DocumentSymbol]:
    for node in declarations:
        if type(node) not in _KINDS:
            continue
        name = tree.children(node)[0].span
        if isinstance(node, tree.Handler) and node.argument:
            name = name.to(node.argument.span)
        inside = node.members if isinstance(node, tree.Behavior | tree.State) else []
        # The parser's stand-in for a broken first line has one span for all its words.
        prefix = "" if name[:2] == node.span[:2] else _PREFIXES.get(type(node), "")
        yield types.DocumentSymbol(
            prefix + excerpt(source.rows, name).strip() or "?",
            _KINDS[type(node)],
            source.range(tree.Span(*node.span[:2], *max(node.span[2:], name[2:]))),
            source.range(name),
            children=list(symbols(source, inside)),
        )
