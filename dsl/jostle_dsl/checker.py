"""Checks the types of declarations and statements."""

from functools import reduce

from jostle_dsl import habits, tree
from jostle_dsl.analysis import (
    ANY,
    Analysis,
    Const,
    Function,
    Local,
    Members,
    ModuleMember,
    Param,
    Type,
    Var,
)
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import Field
from jostle_dsl.expressions import Expressions
from jostle_dsl.type_report import TypeReport
from jostle_dsl.typerules import ANNOTATIONS, NONE, NUMBER, describe, fits, join
from jostle_dsl.variables import Variables, annotation_spec
from jostle_dsl.vocabulary import Vocabulary, did_you_mean

_MOST_ROUNDS = 4  # keeps the cost linear, however variables feed each other

# Statement → its word, and the type of each expression in it
_OPERANDS: dict[type, tuple[str, dict[str, str]]] = {
    tree.MoveBy: ("move", {"subject": "node", "offset": "vec"}),
    tree.MoveToward: ("move", {"subject": "node", "goal": "point", "speed": "number"}),
    tree.Rotate: ("rotate", {"subject": "node", "angle": "angle"}),
    tree.Look: ("look", {"subject": "node", "goal": "point"}),
    tree.Emit: ("emit", {"event": "string", "data": "any", "receiver": "node?"}),
    tree.Destroy: ("destroy", {"subject": "node"}),
    tree.KeyInput: ("press", {"key": "string"}),
    tree.Log: ("log", {"value": "any"}),
    tree.Evaluate: ("", {"value": "any"}),
    tree.WaitUntil: ("wait", {"condition": "any"}),
    tree.Expect: ("expect", {"condition": "any", "why": "any"}),
    tree.ExpectNear: (
        "expect",
        {"actual": "number|vec", "expected": "number|vec", "tolerance": "number", "why": "any"},
    ),
}

# Fields convert more than they hold: `scale = 2`, `lock_rotation = true`, `target = other`.
_ALSO_WRITTEN_AS = {
    "vec": "|number|point",
    "string": "|bool|node",
    "list": "|string|vec|map",
    "map": "|list|vec",
}


def check_types(analysis: Analysis, vocabulary: Vocabulary, report: Report) -> None:
    variables = Variables()
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        if not rounds_left:
            variables.widen_fully()
        variables.begin_round()
        findings = TypeReport(report.file)
        _Checker(analysis, vocabulary, variables, findings).check()
        if not variables.stale:
            break
    report.diagnostics += findings.diagnostics


class _Checker:
    def __init__(
        self, analysis: Analysis, vocabulary: Vocabulary, variables: Variables, report: TypeReport
    ) -> None:
        self._analysis = analysis
        self._vocabulary = vocabulary
        self._variables = variables
        self._report = report
        self._values = Expressions(analysis, vocabulary, variables, report)
        self._returns: list[tuple[tree.Span, Type]] = []

    def check(self) -> None:
        for members in dict.fromkeys([self._analysis.top, *self._analysis.behaviors]):
            self._members(members)

    def _members(self, members: Members) -> None:
        for const in members.consts:
            self._initialise(const.declaration, const.declaration.value)
        for param in members.params:
            self._initialise(param.declaration, param.declaration.default)
            if limits := param.declaration.range:
                self._values.infer(limits.low)
                self._values.infer(limits.high)
        for var in members.vars:
            self._initialise(var.declaration, var.declaration.value)
        for function in members.functions:
            self._function(function)
        for handlers in (members.handlers, *(state.handlers for state in members.states)):
            for handler in handlers:
                if payload := handler.declaration.payload:
                    self._declare(payload, ANY)
                self._body(handler.declaration.body)
        for test in members.tests:
            self._body(test.body)

    def _annotation(self, node: tree.Annotation | None) -> str:
        if node and node.name not in (*ANNOTATIONS, "none"):
            near = habits.TYPES.get(node.name) or self._vocabulary.nearest(node.name, ANNOTATIONS)
            cure = did_you_mean(near) or f"; the types are {', '.join(ANNOTATIONS)}"
            self._report.add(node.span, "unknown-type", f"there is no type `{node.name}`{cure}")
        return annotation_spec(node)

    def _declare(
        self, name: tree.Name, first: Type, annotation: tree.Annotation | None = None
    ) -> None:
        variable = self._analysis.bindings[name]
        if isinstance(variable, Local | Var | Param | Const):
            self._variables.declare(variable, annotation, first)

    def _initialise(
        self, node: tree.Let | tree.Var | tree.Const | tree.Param, value: tree.Expression
    ) -> None:
        spec = self._annotation(node.annotation)
        found = self._values.require(value, spec, f"`{node.name.text}`")
        self._declare(node.name, found, node.annotation)

    def _function(self, function: Function) -> None:
        node = function.declaration
        for parameter in node.parameters:
            self._annotation(parameter.annotation)
            self._declare(parameter.name, ANY, parameter.annotation)
        spec = self._annotation(node.returns)
        self._returns = []
        self._body(node.body)
        for span, found in self._returns:
            self._report.require(found, span, spec, f"the result of `{function.name}`")
        if node.returns and not self._returns and not fits(NONE, spec):
            message = f"`{function.name}` must return {describe(spec)}, but has no `return`"
            self._report.add(node.returns.span, "wrong-type", message)
        elif self._returns and not node.returns:
            result = reduce(join, (found for _, found in self._returns), NONE)
            if result.name != "none":
                self._values.calls.results[function] = result._replace(guaranteed=False)

    def _body(self, statements: list[tree.Statement]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: tree.Statement) -> None:
        values = self._values
        match node:
            case tree.Let():
                self._initialise(node, node.value)
            case tree.Assign():
                self._assign(node)
            case tree.If():
                for branch in node.branches:
                    values.infer(branch.condition)
                    self._body(branch.body)
                self._body(node.otherwise or [])
            case tree.While():
                values.infer(node.condition)
                self._body(node.body)
            case tree.Repeat():
                values.require(node.count, "number", "the count of `repeat`")
                self._body(node.body)
            case tree.ForRange():
                self._for_range(node)
            case tree.ForEach():
                self._for_each(node)
            case tree.Return():
                found = values.infer(node.value) if node.value else NONE
                self._returns.append(((node.value or node).span, found))
            case tree.Wait() | tree.After() | tree.Every():
                values.require(node.duration.amount, "number", "a duration")
                self._body([] if isinstance(node, tree.Wait) else node.body)
            case _ if type(node) in _OPERANDS:
                self._operands(node)
                if isinstance(node, tree.Evaluate):
                    values.changes.statement(node.value)

    def _operands(self, node: tree.Statement) -> None:
        word, roles = _OPERANDS[type(node)]
        if isinstance(node, tree.KeyInput):
            word = node.action
            self._values.calls.check_key(node.key)
        for role, spec in roles.items():
            if operand := getattr(node, role):
                self._values.require(operand, spec, f"the {role} of `{word}`", host=True)

    def _for_range(self, node: tree.ForRange) -> None:
        step = node.range.step
        for bound in filter(None, (node.range.low, node.range.high, step)):
            self._values.require(bound, "number", "each part of a range")
        self._declare(node.name, NUMBER)
        self._body(node.body)

    def _for_each(self, node: tree.ForEach) -> None:
        source = self._values.infer(node.source)
        if not fits(source, "list|map|string"):
            message = f"`for` goes through a list, a map or a range, not {describe(source.name)}"
            cure = "; to count, write `for i in 0..n`" if source.name == "number" else ""
            self._report.refuse(node.source.span, message + cure, source)
        counts = source.name == "list" and len(node.names) == 2
        self._declare(
            node.names[0], source._replace(name="number", optional=False) if counts else ANY
        )
        for name in node.names[1:]:
            self._declare(name, ANY)
        self._body(node.body)

    def _assign(self, node: tree.Assign) -> None:
        target, values = node.target, self._values
        value = values.infer(node.value)
        binding = self._analysis.bindings.get(target)
        is_variable = isinstance(binding, Local | Var | Param)
        current = values.infer(target) if is_variable or not binding else ANY
        if not self._check_writable(target):
            return
        values.changes.assignment(tree.ungrouped(target))
        if node.operator != "=":
            value = values.operation(current, node.operator[0], value, node.span)
        if isinstance(binding, Local | Var | Param):
            spec = self._variables.specs.get(binding) or "any"
            self._report.require(value, node.value.span, spec, f"`{binding.name}`")
            self._variables.assign(binding, value)
        elif field := self._field_of(target):
            name = field.type.removesuffix("?")
            nullable = field.optional or field.resettable or name != field.type
            if not fits(value, name + _ALSO_WRITTEN_AS.get(name, "") + "?" * nullable, host=True):
                message = f"`{field.name}` must be {describe(name)}, not {describe(value.name)}"
                self._report.refuse(node.value.span, message, value)

    def _field_of(self, target: tree.Expression) -> Field | None:
        if not isinstance(target, tree.Field) or target not in self._analysis.spellings:
            return None
        owner = self._analysis.type_of(target.owner).name
        member = self._vocabulary.member(owner, self._analysis.spellings[target], called=False)
        return member if isinstance(member, Field) else None

    def _check_writable(self, target: tree.Expression) -> bool:
        complaint = self._why_read_only(target)
        if complaint:
            self._report.add(target.span, "read-only", complaint)
        return complaint is None

    def _why_read_only(self, target: tree.Expression) -> str | None:
        binding = self._analysis.bindings.get(target)
        if isinstance(binding, ModuleMember) and binding.target is None:
            return None
        if isinstance(binding, ModuleMember | Const | Function):
            what = binding.target if isinstance(binding, ModuleMember) else binding
            if isinstance(what, Function):
                return f"`{binding.name}` is a fn, so it cannot be assigned to"
            return f"`{binding.name}` is a const, so it cannot change; make it a `var`"
        if isinstance(target, tree.Name):
            if binding is None or isinstance(binding, Local | Var | Param):
                return None
            cure = "write `go to Name`" if target.text == "state" else "declare a variable first"
            return f"`{target.text}` is built in, so it cannot be assigned to; {cure}"
        if binding or not isinstance(target, tree.Field | tree.Index):
            return "only a variable, a field or an item can be assigned to"
        if (field := self._field_of(target)) and not field.writable:
            return f"`{field.name}` can only be read"
        owner = self._analysis.type_of(target.owner)
        if owner.name in ("vec", "color") and not owner.presumed:  # the whole value is replaced
            return self._why_read_only(tree.ungrouped(target.owner))
        return None
