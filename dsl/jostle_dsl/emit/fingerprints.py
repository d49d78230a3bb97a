"""How a reload tells that the initial value of a var that needs the world has been edited."""

import hashlib
from collections.abc import Iterable, Iterator

from jostle_dsl import analysis as found
from jostle_dsl import tree
from jostle_dsl.emit.code import Data

_Place = tuple[found.Analysis, tree.Node]
_QUIET_STATEMENTS = (
    tree.Let,
    tree.If,
    tree.Return,
    tree.ForEach,
    tree.ForRange,
    tree.While,
    tree.Repeat,
    tree.Break,
    tree.Continue,
)
_VALUES = ("string", "vec")  # whose methods change nothing


def describe_initialiser(analysis: found.Analysis, var: found.Var) -> Data:
    """`text` stands for its own line, less layout and comments, and `named` for all that it names.

    `reads` has the path and the name of each member of a Lua module, which only the runtime knows.
    An initialiser that may act on the game has only `text`, so that other edits do not repeat it.
    """
    value = var.declaration.value
    own = {"name": var.name, "text": _digest(tree.walk(value))}
    reached = list(_reached_from(analysis, value))
    if any(_may_act(file, node) for file, node in reached):
        return {**own}
    bindings = (file.bindings.get(node) for file, node in reached)
    reads = [
        [each.module.path, each.name]
        for each in bindings
        if isinstance(each, found.ModuleMember) and not each.module.analysis
    ]
    return {**own, "named": _digest(node for _, node in reached), "reads": [*reads]}


def _reached_from(analysis: found.Analysis, value: tree.Node) -> Iterator[_Place]:
    pending, seen = [(analysis, value)], {value}
    for file, root in pending:
        for node in tree.walk(root):
            yield file, node
            home, binding = file, file.bindings.get(node)
            if isinstance(binding, found.ModuleMember) and binding.module.analysis:
                home, binding = binding.module.analysis, binding.target
            if (definition := _definition(binding)) and definition not in seen:
                seen.add(definition)
                pending.append((home, definition))


def _may_act(file: found.Analysis, node: tree.Node) -> bool:
    match node:
        case tree.Assign(target=target):
            return not isinstance(file.bindings.get(target), found.Local)
        case tree.Statement():
            return not isinstance(node, _QUIET_STATEMENTS)
        case tree.Call(callee=callee):
            match file.bindings.get(callee):
                case found.Standard(signature=signature):
                    return not signature.pure
                case found.Function() | found.ModuleMember(target=found.Function()):
                    return False
            return not (isinstance(callee, tree.Field) and file.guaranteed(callee.owner) in _VALUES)
    return False


def _digest(nodes: Iterable[tree.Node]) -> str:
    outlines = repr([list(_outline(node)) for node in nodes])
    return hashlib.sha256(outlines.encode()).hexdigest()[:16]


def _definition(binding: found.Binding | None) -> tree.Node | None:
    match binding:
        case found.Const() | found.Var():
            return binding.declaration.value
        case found.Param():
            return binding.declaration.default
        case found.Function():
            return binding.declaration
    return None


def _outline(node: tree.Node) -> Iterator[object]:
    """A node's own parts, with a mark in place of each node inside it."""
    yield type(node).__name__
    names: tuple[str, ...] = node.__match_args__
    for name in names:
        value = getattr(node, name)
        if name != "spelling":
            parts = value if isinstance(value, list) else [value]
            yield [... if isinstance(part, tree.Node | tree.Span) else part for part in parts]
