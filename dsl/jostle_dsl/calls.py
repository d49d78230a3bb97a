"""Checks a call against its signature, and gives the type of its result."""

from jostle_dsl import habits, standard, tree
from jostle_dsl.analysis import ANY, Builtin, Function, Standard, Type
from jostle_dsl.arguments import complaints
from jostle_dsl.environment import Parameter, Signature
from jostle_dsl.type_report import TypeReport
from jostle_dsl.typerules import join
from jostle_dsl.variables import annotation_spec
from jostle_dsl.vocabulary import Vocabulary, did_you_mean

_KEY_READERS = ("key", "pressed", "released", "input.key", "input.pressed", "input.released")
_BLENDS = ("lerp", "approach")  # their result has the type of their first two arguments


class Calls:
    def __init__(self, vocabulary: Vocabulary, report: TypeReport) -> None:
        self.results: dict[Function, Type] = {}  # of the unannotated fns checked so far
        self._vocabulary = vocabulary
        self._report = report

    def check_key(self, node: tree.Expression) -> None:
        key = node.plain if isinstance(node, tree.Text) else None
        if key is not None and (meant := self._vocabulary.mistyped_key(key)):
            message = f'"{key}" is no key, so it must be an action of the scene'
            self._report.add(node.span, "suspect-key", message + did_you_mean(meant))

    def built_in(self, node: tree.Call, binding: Builtin | Standard, types: list[Type]) -> Type:
        signature = binding.signature
        if signature.lua_only:
            cure = habits.LUA_ONLY.get(signature.name, "use `wait`, or `after` or `every`")
            message = f"`{signature.name}` exists only in Lua; {cure}"
            self._report.add(node.callee.span, "lua-only", message)
            return ANY
        self._check(node, signature, types, host=isinstance(binding, Builtin))
        if signature.name in _KEY_READERS and node.arguments:
            self.check_key(node.arguments[0])
        if isinstance(binding, Standard) and signature.name in _BLENDS and len(types) > 1:
            return join(types[0], types[1])
        found = self._vocabulary.type_named(signature.returns, guaranteed=signature.trusted)
        return found if signature.trusted or found.name != "none" else ANY

    def function(self, node: tree.Call, function: Function, types: list[Type]) -> Type:
        parameters = [
            Parameter(parameter.name.text, annotation_spec(parameter.annotation))
            for parameter in function.declaration.parameters
        ]
        self._check(node, Signature(function.name, parameters), types, host=False)
        returns = annotation_spec(function.declaration.returns)
        return self.results.get(function) or self._vocabulary.type_named(returns, guaranteed=False)

    def method(self, node: tree.Call, method: Signature, owner: Type, types: list[Type]) -> Type:
        self._check(node, method, types, owner, host=owner.name not in standard.RECORDS)
        guaranteed = owner.guaranteed and method.trusted
        found = self._vocabulary.type_named(method.returns, guaranteed=guaranteed)
        return found._replace(presumed=True) if owner.presumed else found

    def _check(
        self, node: tree.Call, signature: Signature, types: list[Type], *owner: Type, host: bool
    ) -> None:
        if not (found := list(complaints(signature, types, host=host))):
            return
        sure_types = [ANY if each.presumed else each for each in types]
        certain = list(complaints(signature, sure_types, host=host))
        for at, code, message in certain or found:
            span = node.span if at is None else node.arguments[at].span
            self._report.refuse(span, message, *owner, code=code if certain else "suspect-type")
