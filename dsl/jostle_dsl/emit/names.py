"""The Lua for a name."""

from jostle_dsl import analysis as found
from jostle_dsl import tree
from jostle_dsl.emit.code import Code, call, member, number, quote
from jostle_dsl.emit.context import Context

_SPECIAL = {
    "time": "clock.time",
    "tick": "clock.tick",
    "pi": "std.pi",
    "state": "instance.machine.state",
    "state_time": "states.age(instance)",
    "hit_point": "last_cast.point(instance)",
    "hit_normal": "last_cast.normal(instance)",
    "hit_distance": "last_cast.distance(instance)",
}
# The handler's parameter that holds each, and the field of it.
_FROM_TRIGGER = {
    "other": ("other", ""),
    "data": ("detail", ""),
    "contact_point": ("detail", ".point"),
    "contact_normal": ("detail", ".normal"),
    "impact": ("detail", ".speed"),
}


def read_name(context: Context, name: tree.Expression, binding: found.Binding) -> Code:
    """`name` is a `Name`, or the `Field` of a module."""
    origin = name.span
    match binding:
        case found.Local():
            variable = context.variables[binding]
            variable.kind = context.analysis.guaranteed(name) or variable.kind
            return context.body.read(variable, origin)
        # Not in a var's initialiser, which a reload would then take to have been edited.
        case found.Const() if context.owner and (plain := _plain_number(binding, origin)):
            return plain
        # Not in a fn, which may run in a module, whose users can change its consts.
        case found.Const() if context.trigger and binding in context.source.shared:
            return Code(origin, f"constants[{context.source.shared[binding]}]")
        case found.Var() | found.Param() | found.Const() | found.Function():
            return Code(origin, context.place(binding))
        case found.Special():
            return special(context, binding.name, origin)
        case found.HostObject():
            return Code(origin, member("shared", binding.name))
        case found.ModuleMember(module=module, target=None):
            names = quote(binding.name), quote(module.name)
            return call(origin, "calls.lua_member", module_value(module), *names)
        case found.Module():
            return call(origin, "calls.result", module_value(binding))
        case found.ModuleMember(module=module):
            return Code(origin, member(module_value(module), binding.name))
    raise AssertionError(f"the checker let {binding} be a value")


def _plain_number(const: found.Const, origin: tree.Span) -> Code | None:
    match const.declaration.value:
        case tree.Number(value=value):
            return Code(origin, number(value))
        case tree.Unary(operator="-", operand=tree.Number(value=value)):
            return Code(origin, "-", number(value), loose=True)
    return None


def special(context: Context, name: str, origin: tree.Span) -> Code:
    if name == "self":
        return Code(origin, "self" if context.trigger else "instance.node")
    if name == "dt":
        return Code(origin, "clock.dt" if context.trigger == "tick" else "programs.dt()")
    if name in _FROM_TRIGGER:
        parameter, field = _FROM_TRIGGER[name]
        return Code(origin, context.body.read(context.variables[parameter], origin), field)
    return Code(origin, _SPECIAL[name])


def module_value(module: found.Module) -> str:
    """Looked up at each use, so that it is the live one after a reload."""
    return f"modules.require({quote(module.path)})"
