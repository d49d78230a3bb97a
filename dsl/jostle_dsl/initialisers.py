"""Checks and orders the values that consts, params and vars start with."""

from graphlib import CycleError, TopologicalSorter

from jostle_dsl import tree
from jostle_dsl.analysis import (
    Analysis,
    Binding,
    Builtin,
    Const,
    Members,
    Module,
    ModuleMember,
    Param,
    Special,
    Standard,
    Var,
)
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import fold
from jostle_dsl.folding import Folder, Undefined, Unfoldable
from jostle_dsl.standard import CHANGING_METHODS


class Initialisers:
    def __init__(self, analysis: Analysis, report: Report, nesting: int) -> None:
        self._bindings = analysis.bindings
        self._constants = analysis.constants
        self._report = report
        self._folder = Folder(analysis, nesting)
        self.unknown_defaults: list[tree.Expression] = []

    def check(self, members: Members) -> None:
        self._order_consts(members)
        for const in members.consts:
            self._fix(const.declaration.value, "a const")
        for param in members.params:
            self._param(param)
        not_yet_set = set(members.vars)
        for var in members.vars:
            self._var(var, not_yet_set)
            not_yet_set.remove(var)

    def _uses(self, value: tree.Expression) -> list[tuple[tree.Node, Binding]]:
        return [(node, self._bindings[node]) for node in tree.walk(value) if node in self._bindings]

    def _order_consts(self, members: Members) -> None:
        own = set(members.consts)
        sorter: TopologicalSorter[Const] = TopologicalSorter()
        for const in members.consts:
            uses = [used for _, used in self._uses(const.declaration.value)]
            sorter.add(const, *(used for used in uses if isinstance(used, Const) and used in own))
        try:
            members.consts = list(sorter.static_order())
        except CycleError as error:
            const = error.args[1][0]
            message = f"the const `{const.name}` depends on itself"
            self._report.add(const.declaration.name.span, "not-constant", message)

    def _first_changeable(self, value: tree.Expression, *, in_var: bool) -> tree.Node | None:
        """The first part of `value` that cannot be worked out before the game runs."""
        for node in tree.walk(value):
            if binding := self._bindings.get(node):
                if not _is_fixed(binding, in_var=in_var):
                    return node
            elif isinstance(node, tree.Call) and isinstance(node.callee, tree.Field):
                is_method = node.callee not in self._bindings
                if is_method and fold(node.callee.name.text) in CHANGING_METHODS:
                    return node.callee
        return None

    def _fix(self, value: tree.Expression, what: str) -> bool:
        """Record the value of a constant. False if it has been refused."""
        if part := self._first_changeable(value, in_var=False):
            word = part.name if isinstance(part, tree.Field) else part
            name = word.text if isinstance(word, tree.Name | tree.Word) else "this"
            message = f"{what} must be constant, but `{name}` is known only when the game runs"
            self._report.add(part.span, "not-constant", f"{message}; use a `var`")
            return False
        try:
            self._constants[value] = self._folder.fold(value)
        except Undefined as error:
            self._report.add(value.span, "bad-value", str(error))
            return False
        except Unfoldable:
            pass  # a const is then worked out when the behavior loads
        return True

    def _param(self, param: Param) -> None:
        node = param.declaration
        values = [node.default, *((node.range.low, node.range.high) if node.range else ())]
        for value in values:
            if self._fix(value, "a param") and value not in self._constants:
                self.unknown_defaults.append(value)
        param.default = self._constants.get(node.default)
        if not node.range or any(value not in self._constants for value in values):
            return
        match [self._constants[value] for value in values]:
            case [float(default), float(low), float(high)]:
                param.range = low, high
                limits = f"{low:.14g}..{high:.14g}"
                if low > high:
                    message = f"the range {limits} is empty; write its low end first"
                    self._report.add(node.range.span, "out-of-range", message)
                elif not low <= default <= high:
                    message = f"`{param.name}` is {default:.14g}, outside its range {limits}"
                    self._report.add(node.default.span, "out-of-range", message)
            case _:
                message = "a param with a range needs numbers for its default and both ends"
                self._report.add(node.range.span, "wrong-type", message)

    def _var(self, var: Var, not_yet_set: set[Var]) -> None:
        for node, used in self._uses(var.declaration.value):
            if isinstance(used, Var) and used in not_yet_set:
                message = f"`{used.name}` has no value yet; a var can use only the vars above it"
                self._report.add(node.span, "used-too-early", message)
        var.pure = self._first_changeable(var.declaration.value, in_var=True) is None


def _is_fixed(binding: Binding, *, in_var: bool) -> bool:
    match binding:
        case Const() | Module() | Special(name="pi") | ModuleMember(target=Const()):
            return not isinstance(binding, Module) or not binding.path.endswith(".lua")
        case ModuleMember(target=None):
            return True  # of a Lua module or a faulty one, and the `Module` has decided
        case Builtin() | Standard():
            return isinstance(binding, Standard) and binding.signature.pure
        case Param():
            return in_var
        case Var():
            return in_var and binding.pure
    return False
