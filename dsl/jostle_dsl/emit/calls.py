"""Calls of fns, builtins, standard functions and methods."""

from collections.abc import Sequence
from functools import reduce

from jostle_dsl import analysis as found
from jostle_dsl import standard, tree
from jostle_dsl.emit.code import NOWHERE, Code, call, literal, member, quote
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.labels import label
from jostle_dsl.emit.names import module_value, read_name
from jostle_dsl.emit.operands import Operand, Operands
from jostle_dsl.environment import Signature, fold

_LIBRARIES = {"list": "lists", "map": "maps", "string": "texts", "vec": "vectors"}
_METHODS = {
    (kind, fold(method.name)): method
    for kind in _LIBRARIES
    for method in standard.RECORDS[kind].methods
}
# Types that share a method's name also share its number of arguments.
_ANY_METHOD = {name: method for (_, name), method in _METHODS.items()}

_RANDOM = {"random", "random_int", "chance", "pick", "shuffle"}
_CASTS = {
    **dict.fromkeys(("raycast", "spherecast", "shapecast"), "last_cast.remember"),
    "raycast_all": "last_cast.remember_first",
}
_NEVER_A_TABLE = {"number", "bool", "string", "vec", "color", "node", "hit", "none"}


class Calls:
    def __init__(self, context: Context, operands: Operands) -> None:
        self._context, self._operands = context, operands

    def translate(self, node: tree.Call) -> Code:
        callee, origin = tree.ungrouped(node.callee), node.span
        match binding := self._context.analysis.bindings.get(callee):
            case found.Builtin():
                return self._builtin(origin, binding.signature, node.arguments)
            case found.Standard():
                return self._standard(origin, binding.signature.name, node.arguments)
            case found.Function() | found.ModuleMember(target=found.Function()):
                function = str(read_name(self._context, callee, binding))
                result = self._operands.call(origin, function, (), node.arguments)
                changes_state = self._context.source.effects.may_change_state(binding)
                ends_run = changes_state and not self._context.is_test
                return self._unless_state_changes(result) if ends_run else result
            case found.ModuleMember(target=None):
                module = binding.module
                given = _texts(module_value(module), quote(binding.name), quote(module.name))
                return self._operands.call(origin, "calls.lua_function", given, node.arguments)
            case None if isinstance(callee, tree.Field):
                return self._method(callee, node.arguments)
        leading: list[Operand] = [callee, *_texts(label(callee))]
        return self._operands.call(origin, "calls.value", leading, node.arguments)

    def _unless_state_changes(self, result: Code) -> Code:
        """A `go to` in a fn ends the handler, so each caller in turn must return."""
        body, entries = self._context.body, "instance.machine.entries"
        before = body.hoist(Code(NOWHERE, entries))
        result = body.hoist(result)
        changed = Code(NOWHERE, f"{entries} ~= ", before, loose=True)
        body.branch([(lambda: changed, lambda: body.leave(NOWHERE))])
        return result

    def _builtin(self, origin: tree.Span, builtin: Signature, arguments: Sequence[Operand]) -> Code:
        caller = _texts(self._context.caller)
        if builtin.name == "log":
            return self._operands.call(origin, "calls.log", caller, arguments)
        returns = builtin.returns.removesuffix("?")
        gives_any_data = not builtin.trusted or returns in ("any", "map")
        if gives_any_data:
            function = member("calls.exact", builtin.name)
        elif builtin.as_caller:
            function = member("personal", builtin.name)
        else:
            function = reduce(member, builtin.name.split("."), "shared")
        leading = caller if builtin.as_caller else []
        result = self._operands.call(origin, function, leading, arguments)
        if builtin.name in _CASTS:
            result = call(origin, _CASTS[builtin.name], "instance", result)
        if gives_any_data or returns in _NEVER_A_TABLE:
            return result
        return call(origin, "calls.result", result)

    def _standard(self, origin: tree.Span, name: str, arguments: Sequence[Operand]) -> Code:
        if name in ("min", "max") and len(arguments) != 2:
            many = len(arguments) > 1
            values = self._operands.list_of(origin, arguments) if many else arguments[0]
            return call(origin, f"std.{name}_of", *self._operands(values))
        leading = _texts("instance") if name in _RANDOM else []
        return self._operands.call(origin, f"std.{name}", leading, arguments)

    def _method(self, callee: tree.Field, arguments: Sequence[Operand]) -> Code:
        analysis, origin = self._context.analysis, callee.name.span
        name = analysis.spellings.get(callee, callee.name.text)
        kind = analysis.guaranteed(callee.owner) or ""
        method = _METHODS.get((kind, fold(name)))
        if method and _takes(method, len(arguments)):
            function = f"{_LIBRARIES[kind]}.methods.{method.name}"
            return self._operands.call(origin, function, [callee.owner], arguments)
        method = _ANY_METHOD.get(fold(name))
        known = (_takes(method, len(arguments)) and method.name) if method else None
        about = _texts(label(callee.owner), quote(name), literal(known))
        return self._operands.call(origin, "calls.method", [callee.owner, *about], arguments)


def _takes(method: Signature, count: int) -> bool:
    required = sum(not parameter.optional for parameter in method.parameters)
    return required <= count <= len(method.parameters)


def _texts(*texts: str) -> list[Code]:
    return [Code(NOWHERE, text) for text in texts]
