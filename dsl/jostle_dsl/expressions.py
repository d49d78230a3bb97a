"""Finds the type of each expression, and reports those that cannot work."""

from jostle_dsl import habits, standard, tree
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
from jostle_dsl.arguments import complaints
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import Field, Parameter, Signature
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
    read_type,
)
from jostle_dsl.variables import Variables, annotation_spec
from jostle_dsl.vocabulary import Member, Vocabulary, did_you_mean

_LITERALS = {tree.Number: NUMBER, tree.Boolean: BOOL, tree.Nothing: NONE, tree.Color: COLOR}
_KEY_READERS = ("key", "pressed", "released", "input.key", "input.pressed", "input.released")
_ALMOST_THE_SAME = 0.87


class Expressions:
    def __init__(
        self, analysis: Analysis, vocabulary: Vocabulary, variables: Variables, report: Report
    ) -> None:
        self.results: dict[Function, Type] = {}  # of the unannotated fns checked so far
        self._analysis = analysis
        self._vocabulary = vocabulary
        self._variables = variables
        self._report = report
        self._own_vars = {var.name for members in analysis.behaviors for var in members.vars}

    def refuse(self, span: tree.Span, message: str, *types: Type, code: str = "wrong-type") -> None:
        """Report a mistake that follows from `types`: as a warning, if one is only presumed."""
        presumed = any(each.presumed for each in types)
        self._report.add(span, "suspect-type" if presumed else code, message)

    def require(self, node: tree.Expression, spec: str, what: str, *, host: bool = False) -> Type:
        found = self.infer(node)
        self.require_type(found, node.span, spec, what, host=host)
        return found

    def require_type(
        self, found: Type, span: tree.Span, spec: str, what: str, *, host: bool = False
    ) -> None:
        if not fits(found, spec, host=host):
            self.refuse(span, f"{what} must be {describe(spec)}, not {describe(found.name)}", found)

    def check_key(self, node: tree.Expression) -> None:
        key = node.plain if isinstance(node, tree.Text) else None
        if key is not None and (complaint := self._vocabulary.key_complaint(key)):
            self._report.add(node.span, "unknown-key", complaint)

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
                return self._field(node)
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

    def _read(self, spec: str, *, guaranteed: bool) -> Type:
        return read_type(spec, self._vocabulary.records, guaranteed=guaranteed)

    def _read_field(self, field: Field, *, guaranteed: bool) -> Type:
        found = self._read(field.type, guaranteed=guaranteed)
        return found._replace(optional=True) if field.optional and found != ANY else found

    def _named(self, node: tree.Expression, binding: Binding) -> Type:
        match binding:
            case Local() | Var() | Param() | Const():
                return self._variables.type_of(binding)
            case Special():
                return self._read_field(standard.SPECIAL_NAMES[binding.name], guaranteed=True)
            case Function() | ModuleMember(target=Function()):
                return Type("function")
            case ModuleMember(target=Const() as const, module=Module(analysis=Analysis() as used)):
                found = used.type_of(const.declaration.value)
                return ANY if found.name == "none" else found
            case HostObject():
                spec = self._vocabulary.environment.objects[binding.name]
                return self._read(spec, guaranteed=True)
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
            self.require_type(right, span, "list|map|string", "the value after `in`")
        if operator in ("==", "!=", "in", "not in"):
            return BOOL
        if result := operate(left, operator, right):
            return result
        known = " and ".join(describe(side.name) for side in (left, right) if side.name != "any")
        hopeless = not operate(*_without_presumptions(left, operator, right))
        message = f"`{operator}` does not work on {known}"
        self.refuse(span, message, *(() if hopeless else (left, right)))
        return ANY

    def _index(self, node: tree.Index) -> Type:
        owner, index = self.infer(node.owner), self.infer(node.index)
        if owner.name in ("number", "bool", "none", "function"):
            self.refuse(node.span, f"{describe(owner.name)} has no items to index", owner)
        elif owner.name == "list" and not fits(index, "number"):
            message = f"a list's index must be a number, not {describe(index.name)}"
            self.refuse(node.index.span, message, owner, index)
        return ANY

    def _field(self, node: tree.Field) -> Type:
        owner, member = self._member(node, called=False)
        if isinstance(member, Field):
            found = self._read_field(member, guaranteed=owner.guaranteed)
            return found._replace(presumed=found.presumed or owner.presumed)
        if member:
            message = f"`{member.name}` is a method; call it, as in `.{member.name}(…)`"
            self.refuse(node.name.span, message, owner, code="not-a-value")
        return ANY

    def _member(self, node: tree.Field, *, called: bool) -> tuple[Type, Member | None]:
        self._analysis.spellings.pop(node, None)
        if isinstance(self._analysis.bindings.get(node.owner), Namespace):
            return ANY, None  # the resolver has found no such builtin
        owner, name = self.infer(node.owner), node.name.text
        if owner.name == "any" or (owner.name == "map" and not called):
            return owner, None
        member = self._vocabulary.member(owner.name, name, called=called)
        if owner.name == "hit":
            member = member or self._vocabulary.member("node", name, called=called)
        if not member:
            self._unknown_member(node.name, owner)
        elif not owner.presumed:
            self._analysis.spellings[node] = member.name
        return owner, member

    def _unknown_member(self, word: tree.Word, owner: Type) -> None:
        vocabulary, name = self._vocabulary, word.text
        names = vocabulary.member_names(owner.name)
        if owner.name in ("node", "hit"):
            if name not in self._own_vars and (
                near := vocabulary.nearest(name, names, _ALMOST_THE_SAME)
            ):
                message = f"`{name}` works only if a script declares it{did_you_mean(near)}"
                self._report.add(word.span, "suspect-field", message)
        elif owner.name != "map" or owner.guaranteed:
            habit = habits.METHODS.get(name)
            near = vocabulary.hint(f"{owner.name}.{name}") or vocabulary.hint(name)
            near = habit if habit in names else near or vocabulary.nearest(name, names)
            message = f"{describe(owner.name)} has no `{name}`{did_you_mean(near)}"
            self.refuse(word.span, message, owner, code="unknown-field")

    def _call(self, node: tree.Call) -> Type:
        callee = node.callee
        binding = self._analysis.bindings.get(callee)
        if isinstance(binding, ModuleMember) and isinstance(binding.target, Function):
            binding = binding.target
        types = [self.infer(argument) for argument in node.arguments]
        if isinstance(binding, Builtin | Standard):
            return self._built_in(node, binding, types)
        if isinstance(binding, Function):
            signature = _signature(binding.declaration)
            self._check_arguments(node, signature, types, host=False)
            return self.results.get(binding) or self._read(signature.returns, guaranteed=False)
        if isinstance(callee, tree.Field) and not binding:
            return self._method(node, callee, types)
        found = self.infer(callee)
        if not fits(found, "function"):
            message = f"this is {describe(found.name)}, which cannot be called"
            self.refuse(callee.span, message, found, code="not-callable")
        return ANY

    def _built_in(self, node: tree.Call, binding: Builtin | Standard, types: list[Type]) -> Type:
        signature = binding.signature
        if signature.lua_only:
            message = f"`{signature.name}` exists only in Lua; use `wait`, or `after` or `every`"
            self._report.add(node.callee.span, "lua-only", message)
            return ANY
        self._check_arguments(node, signature, types, host=isinstance(binding, Builtin))
        if signature.name in _KEY_READERS and node.arguments:
            self.check_key(node.arguments[0])
        if isinstance(binding, Standard) and signature.name in ("lerp", "approach") and types[1:]:
            return join(*types[:2])
        found = self._read(signature.returns, guaranteed=signature.trusted)
        return found if signature.trusted or found.name != "none" else ANY

    def _method(self, node: tree.Call, callee: tree.Field, types: list[Type]) -> Type:
        owner, member = self._member(callee, called=True)
        if isinstance(member, Signature):
            host = owner.name not in standard.RECORDS
            self._check_arguments(node, member, types, owner, host=host)
            found = self._read(member.returns, guaranteed=owner.guaranteed and member.trusted)
            return found._replace(presumed=found.presumed or owner.presumed)
        if member and not fits(self._read(member.type, guaranteed=False), "function"):
            message = f"`{member.name}` is a field, not a method; leave out the brackets"
            self.refuse(callee.name.span, message, owner, code="not-callable")
        return ANY

    def _check_arguments(
        self, node: tree.Call, signature: Signature, types: list[Type], *owner: Type, host: bool
    ) -> None:
        if not (found := list(complaints(signature, types, host=host))):
            return
        sure = [ANY if each.presumed else each for each in types]
        doubtful = not any(complaints(signature, sure, host=host))
        for at, code, message in found:
            span = node.span if at is None else node.arguments[at].span
            causes = types if doubtful else [types[at]] if code == "wrong-type" and at else []
            self.refuse(span, message, *owner, *causes, code=code)


def _without_presumptions(left: Type, operator: str, right: Type) -> tuple[Type, str, Type]:
    return ANY if left.presumed else left, operator, ANY if right.presumed else right


def _signature(function: tree.Function) -> Signature:
    parameters = [
        Parameter(parameter.name.text, annotation_spec(parameter.annotation))
        for parameter in function.parameters
    ]
    return Signature(function.name.text, parameters, annotation_spec(function.returns))
