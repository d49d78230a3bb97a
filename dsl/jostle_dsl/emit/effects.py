"""What running some statements may do, beyond what they say themselves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from jostle_dsl import analysis as found
from jostle_dsl import tree


def _inside(statements: Sequence[tree.Statement]) -> Iterator[tree.Node]:
    return (node for statement in statements for node in tree.walk(statement))


def state_changers(analysis: found.Analysis) -> frozenset[found.Function]:
    """The fns that can reach a `go to`, themselves or through others."""
    callers: defaultdict[found.Function, list[found.Function]] = defaultdict(list)
    pending = []
    for function in (f for each in analysis.behaviors if each.states for f in each.functions):
        for node in _inside(function.declaration.body):
            if isinstance(node, tree.GoTo):
                pending.append(function)
            elif isinstance(callee := analysis.bindings.get(node), found.Function):
                callers[callee].append(function)
    changers = set()
    while pending:
        changers.add(function := pending.pop())
        pending += callers.pop(function, [])
    return frozenset(changers)


def may_change_a_list(analysis: found.Analysis, statements: Sequence[tree.Statement]) -> bool:
    """Whether items that a list already has could move or change while these run."""
    for node in _inside(statements):
        match node:
            case tree.Wait() | tree.WaitUntil() | tree.Destroy():
                return True
            case tree.Assign(target=target) if any(
                isinstance(part, tree.Index) for part in tree.walk(target)
            ):
                return True
            case tree.Call(callee=callee) if not _leaves_lists_alone(analysis, callee):
                return True
    return False


def _leaves_lists_alone(analysis: found.Analysis, callee: tree.Expression) -> bool:
    match analysis.bindings.get(callee):
        case found.Standard(signature=signature):
            return signature.name != "shuffle"
        case found.Builtin(signature=signature):
            return signature.trusted and signature.name not in ("spawn", "destroy")
        case None if isinstance(callee, tree.Field):
            kind = analysis.guaranteed(callee.owner)
            return kind in ("string", "vec") or (kind == "list" and callee.name.text == "push")
    return False
