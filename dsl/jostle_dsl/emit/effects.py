"""What running some statements may do, themselves or through the fns that they call."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from jostle_dsl import analysis as found
from jostle_dsl import tree


def _inside(statements: Sequence[tree.Statement]) -> Iterator[tree.Node]:
    return (node for statement in statements for node in tree.walk(statement))


class Effects:
    def __init__(self, analysis: found.Analysis) -> None:
        self._analysis = analysis

    def may_change_state(self, function: found.Binding) -> bool:
        return function in self._state_changers

    def may_change_a_list(self, statements: Sequence[tree.Statement]) -> bool:
        """Whether items that a list already has could move or change while these run."""
        bindings = self._analysis.bindings
        return any(
            self._changes_a_list(node) or bindings.get(node) in self._list_changers
            for node in _inside(statements)
        )

    def may_change_items_ahead(self, statements: Sequence[tree.Statement], key: tree.Name) -> bool:
        """The same for a loop over a list or a map, which may well assign to `[key]`."""
        bindings = self._analysis.bindings

        def is_key(node: tree.Expression) -> bool:
            return bindings.get(tree.ungrouped(node)) is bindings[key]

        def reaches_ahead(node: tree.Node) -> bool:
            match node:
                case tree.Assign(target=tree.Index(index=index)) if is_key(index):
                    return False
                case tree.Assign(target=target) if is_key(target):
                    return True
            return self._changes_an_item(node) or bindings.get(node) in self._item_changers

        return any(map(reaches_ahead, _inside(statements)))

    @cached_property
    def _state_changers(self) -> set[found.Function]:
        if not any(behavior.states for behavior in self._analysis.behaviors):
            return set()
        return self._reaching(lambda node: isinstance(node, tree.GoTo))

    @cached_property
    def _list_changers(self) -> set[found.Function]:
        return self._reaching(self._changes_a_list)

    @cached_property
    def _item_changers(self) -> set[found.Function]:
        return self._reaching(self._changes_an_item)

    def _reaching(self, has_effect: Callable[[tree.Node], bool]) -> set[found.Function]:
        """The file's fns that hold such a node, and those that call them."""
        analysis = self._analysis
        callers: defaultdict[found.Function, list[found.Function]] = defaultdict(list)
        pending = []
        for members in dict.fromkeys([analysis.top, *analysis.behaviors]):
            for function in members.functions:
                for node in _inside(function.declaration.body):
                    if has_effect(node):
                        pending.append(function)
                    elif isinstance(callee := analysis.bindings.get(node), found.Function):
                        callers[callee].append(function)
        reached = set()
        while pending:
            reached.add(function := pending.pop())
            pending += callers.pop(function, [])
        return reached

    def _changes_a_list(self, node: tree.Node) -> bool:
        match node:
            case tree.Wait() | tree.WaitUntil() | tree.Destroy():
                return True
            case tree.Assign(target=target):
                return any(isinstance(part, tree.Index) for part in tree.walk(target))
            case tree.Call(callee=callee):
                return not self._leaves_lists_alone(callee)
        return False

    def _changes_an_item(self, node: tree.Node) -> bool:
        """Of a list or of a map."""
        if isinstance(node, tree.Assign):
            target = tree.ungrouped(node.target)
            if isinstance(target, tree.Field):
                guaranteed = self._analysis.guaranteed
                is_simple = guaranteed(target) in ("number", "bool", "vec")
                if not (is_simple and guaranteed(target.owner) == "node"):
                    return True
        return self._changes_a_list(node)

    def _leaves_lists_alone(self, callee: tree.Expression) -> bool:
        match self._analysis.bindings.get(callee):
            case found.Function():
                return True  # judged by its own statements
            case found.Standard(signature=signature):
                return signature.name != "shuffle"
            case found.Builtin(signature=signature):
                return signature.trusted and signature.name not in ("spawn", "destroy")
            case None if isinstance(callee, tree.Field):
                kind = self._analysis.guaranteed(callee.owner)
                return kind in ("string", "vec") or (kind == "list" and callee.name.text == "push")
        return False
