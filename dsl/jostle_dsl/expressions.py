"""Finds the type of each expression, and reports those that cannot work."""

from jostle_dsl import standard, tree
from jostle_dsl.analysis import (
    ANY,
    Analysis,
    Binding,
    Builtin,
    Const,
    Function,
    HostObject,
    Local,
    Module,
    ModuleMember,
    Namespace,
    Param,
    Special,
    Standard,
    Type,
    Var,
)
from jostle_dsl.calls import Calls
from jostle_dsl.changes import Changes
from jostle_dsl.fields import Fields
from jostle_dsl.type_report import TypeReport
from jostle_dsl.typerules import (
    BOOL,
    COLOR,
    LIST,
    MAP,
    NONE,
    NUMBER,
    STRING,
    VEC,
    describe,
    fits,
    join,
    operate,
)
from jostle_dsl.variables import Variables
from jostle_dsl.vocabulary import Vocabulary

_LITERALS = {tree.Number: NUMBER, tree.Boolean: BOOL, tree.Nothing: NONE, tree.Color: COLOR}


class Expressions:
    def __init__(
        self, analysis: Analysis, vocabulary: Vocabulary, variables: Variables, report: TypeReport
    ) -> None:
        self.calls = Calls(vocabulary, report)
        self._analysis = analysis
        self._vocabulary = vocabulary
        self._variables = variables
        self._report = report
        self.changes = Changes(analysis, vocabulary, report)
        self._fields = Fields(analysis, vocabulary, report)

    def require(self, node: tree.Expression, spec: str, what: str, *, host: bool = False) -> Type:
        found = self.infer(node)
        self._report.require(found, node.span, spec, what, host=host)
        return found

    def infer(self, node: tree.Expression) -> Type:
        self._analysis.types[node] = found = _LITERALS.get(type(node)) or self._infer(node)
        return found

    def _infer(self, node: tree.Expression) -> Type:
        if binding := self._analysis.bindings.get(node):
            return self._named(node, binding)
        match node:
            case tree.Binary():
                return self._operations(node)
            case tree.Call():
                return self._call(node)
            case tree.Field():
                return self._fields.read(node, self._owner(node))
            case tree.Group():
                return self.infer(node.inner)
            case tree.Unary():
                return self._unary(node)
            case tree.Index():
                return self._index(node)
            case tree.Vector():
                return self._vector(node)
            case tree.Text() | tree.ListOf():
                self._infer_children(node)
                return STRING if isinstance(node, tree.Text) else LIST
            case tree.MapOf():
                for entry in node.entries:
                    self._infer_children(entry)
                return MAP
        return ANY

    def _infer_children(self, node: tree.Node) -> None:
        for child in tree.children(node):
            if isinstance(child, tree.Expression):
                self.infer(child)

    def _named(self, node: tree.Expression, binding: Binding) -> Type:
        match binding:
            case Local() | Var() | Param() | Const():
                return self._variables.type_of(binding)
            case Special():
                return self._vocabulary.field_type(
                    standard.SPECIAL_NAMES[binding.name], guaranteed=True
                )
            case Function() | ModuleMember(target=Function()):
                return Type("function")
            case ModuleMember(target=Const() as const, module=Module(analysis=Analysis() as used)):
                found = used.type_of(const.declaration.value)
                return ANY if found.name == "none" else found
            case HostObject():
                spec = self._vocabulary.environment.objects[binding.name]
                return self._vocabulary.type_named(spec, guaranteed=True)
            case Builtin() | Standard():
                name = binding.signature.name
                message = f"`{name}` is a function; call it, as in `{name}(…)`"
                if self._vocabulary.member("node", name, called=False):
                    message += f", or write `self.{name}`"
                self._report.add(node.span, "not-a-value", message)
            case Namespace() | Module(analysis=Analysis()):
                message = f"`{binding.name}` is not a value; write `{binding.name}.` and a name"
                self._report.add(node.span, "not-a-value", message)
        return ANY

    def _vector(self, node: tree.Vector) -> Type:
        if len(node.components) > 3:
            message = "a vector has two or three numbers; a list is written `[a, b, c, d]`"
            self._report.add(node.span, "argument-count", message)
        for component in node.components:
            self.require(component, "number", "a vector's component")
        return VEC

    def _unary(self, node: tree.Unary) -> Type:
        if node.operator == "not":
            self.infer(node.operand)
            return BOOL
        found = self.require(node.operand, "number|vec", "the value after `-`")
        return found._replace(optional=False) if found.name in ("number", "vec") else ANY

    def _operations(self, node: tree.Binary) -> Type:
        first, operations = tree.chain(node)
        left = self.infer(first)
        for step in operations:
            left = self.operation(left, step.operator, self.infer(step.right), step.operator_span)
            self._analysis.types[step] = left
        return left

    def operation(self, left: Type, operator: str, right: Type, span: tree.Span) -> Type:
        if operator in ("and", "or"):
            return join(left, right)
        if operator in ("in", "not in"):
            self._report.require(right, span, "list|map|string", "the value after `in`")
        if operator in ("==", "!=", "in", "not in"):
            return BOOL
        if result := operate(left, operator, right):
            return result
        known = " and ".join(describe(side.name) for side in (left, right) if side.name != "any")
        hopeless = not operate(*_without_presumptions(left, operator, right))
        message = f"`{operator}` does not work on {known}"
        if operator in ("+", "-") and (left.name, right.name) == ("vec", "number"):
            message += "; use one part, such as a position's `.x` or a rotation's `.z`"
        self._report.refuse(span, message, *(() if hopeless else (left, right)))
        return ANY

    def _index(self, node: tree.Index) -> Type:
        owner, index = self.infer(node.owner), self.infer(node.index)
        if owner.name in ("number", "bool", "none", "function"):
            self._report.refuse(node.span, f"{describe(owner.name)} has no items to index", owner)
        elif owner.name == "list" and not fits(index, "number"):
            message = f"a list's index must be a number, not {describe(index.name)}"
            self._report.refuse(node.index.span, message, owner, index)
        return ANY

    def _owner(self, node: tree.Field) -> Type:
        if isinstance(self._analysis.bindings.get(node.owner), Namespace):
            return ANY  # the resolver has found no such builtin
        return self.infer(node.owner)

    def _call(self, node: tree.Call) -> Type:
        self.changes.call(node)
        callee = node.callee
        binding = self._analysis.bindings.get(callee)
        if isinstance(binding, ModuleMember) and isinstance(binding.target, Function):
            binding = binding.target
        types = [self.infer(argument) for argument in node.arguments]
        if isinstance(binding, Builtin | Standard):
            return self.calls.built_in(node, binding, types)
        if isinstance(binding, Function):
            return self.calls.function(node, binding, types)
        if isinstance(callee, tree.Field) and not binding:
            owner = self._owner(callee)
            method = self._fields.method(callee, owner)
            return self.calls.method(node, method, owner, types) if method else ANY
        found = self.infer(callee)
        if not fits(found, "function"):
            message = f"this is {describe(found.name)}, which cannot be called"
            self._report.refuse(callee.span, message, found, code="not-callable")
        return ANY


def _without_presumptions(left: Type, operator: str, right: Type) -> tuple[Type, str, Type]:
    return ANY if left.presumed else left, operator, ANY if right.presumed else right
