"""A whole file as one Lua chunk.

The chunk is called with the runtime's `require`, and returns `behaviors`, a factory for each by
name, and `module`, which gives what `use` offers. A behavior is a plan, which is plain data shared
by its instances, and a factory, which makes one instance's functions.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from jostle_dsl import analysis as found
from jostle_dsl.emit.body import COUNT_STEP
from jostle_dsl.emit.code import (
    NOWHERE,
    Code,
    Data,
    Line,
    Rendered,
    fixed,
    indented,
    literal,
    member,
    render,
)
from jostle_dsl.emit.context import Context, Source, Written, write_function
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.handlers import event_names, hook_names, write_handlers
from jostle_dsl.emit.names import module_value
from jostle_dsl.emit.statements import Statements
from jostle_dsl.tree import Expression, Test

# Each is an upvalue of the functions that use it, and LuaJIT allows a function 60.
_RUNTIME = ("clock", "collections", "color", "modules", "vec3")
_LIBRARY = (
    *("access", "calls", "counters", "last_cast", "lists", "loops", "maps", "ops", "programs"),
    *("states", "std", "texts", "transform", "values", "vectors", "waits"),
)
_PRELUDE = (
    "local require = ...",
    'local steps, exceeded = require("budget").steps, require("budget").exceeded',
    'local shared, personal = require("sandbox").shared, require("builtins").personal',
    *(f'local {name} = require("{name}")' for name in _RUNTIME),
    *(f'local {name} = require("behavior.{name}")' for name in _LIBRARY),
    "local behaviors = {}",
)


@dataclass(frozen=True)
class Listening:
    """What the host must deliver to a behavior."""

    hooks: tuple[str, ...]
    events: tuple[str, ...]


@dataclass(frozen=True)
class Chunk:
    lua: Rendered
    behaviors: list[Listening]  # in the order of `Analysis.behaviors`


def emit_chunk(analysis: found.Analysis) -> Chunk:
    source, top = Source.of(analysis), analysis.top
    lines = _constants(source)
    is_bare = top in analysis.behaviors
    if not is_bare:
        lines += _beside(source)
    behaviors = []
    for behavior in analysis.behaviors:
        behavior_lines, listening = _behavior(source, behavior)
        lines += behavior_lines
        behaviors.append(listening)
    if is_bare:
        names = literal([function.name for function in top.functions])
        module = f"programs.export({member('behaviors', top.name)}, {names})"
    else:
        module = "define_beside(programs.caller)"
    lines.append(
        fixed(f"return {{behaviors = behaviors, module = function() return ({module}) end}}")
    )
    return Chunk(render([*map(fixed, _PRELUDE), *_layouts(source), *lines]), behaviors)


def _layouts(source: Source) -> list[Line]:
    rows = [[fixed(f"collections.layout({literal(list(keys))})")] for keys in source.layouts]
    return _array("local layouts = ", rows) if rows else []


def _constants(source: Source) -> list[Line]:
    def fill(context: Context) -> None:
        for const, place in source.shared.items():
            value = const.declaration.value
            context.body.add(
                value.span, f"constants[{place}] = ", Expressions(context).value(value)
            )

    if not source.shared:
        return []
    written = write_function(source, NOWHERE, fill)
    return [
        fixed("local constants = {}"),
        *_wrapped("local make_constants = ", written.lines, ""),
        fixed("make_constants()"),
    ]


def _beside(source: Source) -> list[Line]:
    """What stands beside the `behavior` blocks. Each instance has its own copy."""
    top = source.analysis.top
    inner = [fixed("local beside = {}"), *_functions(source, top), *_initial_values(source, top)]
    return [
        fixed("local function define_beside(instance)"),
        *indented([*inner, fixed("return beside")]),
        fixed("end"),
    ]


def _behavior(source: Source, behavior: found.Members) -> tuple[list[Line], Listening]:
    handlers = write_handlers(source, behavior)
    listening = Listening(hook_names(behavior, handlers), event_names(handlers))
    late = [(var, _initialiser(source, var)) for var in behavior.vars if not var.pure]
    plan = {
        "hooks": listening.hooks,
        "states": [state.name for state in behavior.states],
    }
    tables: dict[str, list[Data]] = {
        "handlers": [handler.plan() for handler in handlers],
        "initialisers": [{"name": var.name, "text": _fingerprint(lines)} for var, lines in late],
    }
    factory = [] if behavior is source.analysis.top else [fixed(_DEFINE_BESIDE)]
    factory += _functions(source, behavior)
    factory += _initial_values(source, behavior)
    counters = sum(len(handler.counters) for handler in handlers)
    factory.append(fixed(f"local counts = {f'counters.new({counters})' if counters else 'nil'}"))
    factory += _array("local handlers = ", [handler.lines for handler in handlers])
    factory += _array("local initialisers = ", [lines for _, lines in late])
    factory += [fixed(_MAKE_HOOKS), *_tests(source, behavior), fixed(_RETURN_HOOKS)]
    lines = [fixed("local plan = programs.plan({")]
    lines += [fixed(f"{key} = {literal(value)},", 1) for key, value in plan.items()]
    for key, rows in tables.items():
        lines += indented(_array(f"{key} = ", [[fixed(literal(row))] for row in rows], ","))
    lines += [
        fixed("})"),
        fixed(
            f"{member('behaviors', behavior.name)} = function(instance, globals, locals, params)"
        ),
        *indented(factory),
        fixed("end"),
    ]
    return [fixed("do"), *indented(lines), fixed("end")], listening


_DEFINE_BESIDE = "local beside = programs.offer(define_beside(instance), globals)"
_MAKE_HOOKS = "local hooks = programs.hooks(plan, handlers, initialisers, globals, counts)"
_RETURN_HOOKS = "return hooks, function(...) globals, locals, params = ... end"


def _array(opening: str, items: Sequence[list[Line]], after: str = "") -> list[Line]:
    if not items:
        return [fixed(opening + "{}" + after)]
    lines = [fixed(opening + "{")]
    for item in items:
        lines += indented(_wrapped("", item, ","))
    return [*lines, fixed("}" + after)]


def _wrapped(before: str, lines: list[Line], after: str) -> list[Line]:
    lines = list(lines)
    indent, first = lines[0]
    lines[0] = Line(indent, Code(first.origin, before, *first.parts))
    indent, last = lines[-1]
    lines[-1] = Line(indent, Code(last.origin, *last.parts, after))
    return lines


def _functions(source: Source, members: found.Members) -> list[Line]:
    lines = []
    for function in members.functions:
        count = len(function.declaration.parameters)
        opening = f"{source.place(function)} = calls.define({count}, "
        lines += _wrapped(opening, _function(source, members, function).lines, ")")
    return lines


def _function(source: Source, members: found.Members, function: found.Function) -> Written:
    declaration = function.declaration

    def fill(context: Context) -> None:
        for parameter in declaration.parameters:
            context.bind(parameter.name, context.body.parameter(parameter.name.text))
        context.body.add(declaration.span, COUNT_STEP)
        Statements(context).block(declaration.body)
        context.body.leave(NOWHERE)

    owner = f"fn {function.name} of {members.name}"
    return write_function(source, declaration.span, fill, owner=owner)


def _tests(source: Source, behavior: found.Members) -> list[Line]:
    """`hooks.tests` makes the tests' functions, so that a game pays for none of them."""
    if not behavior.tests:
        return []
    tests = [_test(source, test, number) for number, test in enumerate(behavior.tests, 1)]
    inner = [fixed('local testing = require("behavior.testing")'), *_array("return ", tests)]
    return [fixed("function hooks.tests()"), *indented(inner), fixed("end")]


def _test(source: Source, test: Test, number: int) -> list[Line]:
    def fill(context: Context) -> None:
        Statements(context).block(test.body)

    return write_function(
        source, test.span, fill, owner=f"test {number}", trigger="test", parameters=["self"]
    ).lines


def _initial_values(source: Source, members: found.Members) -> list[Line]:
    """Load the modules, and set the consts and the vars that need no world."""

    def fill(context: Context) -> None:
        body, expressions = context.body, Expressions(context)

        def assign(member: found.Const | found.Param | found.Var, value: Expression) -> None:
            body.add(value.span, f"{source.place(member)} = ", expressions.value(value))

        def assign_defaults() -> None:
            for param in members.params:
                assign(param, param.declaration.default)

        for module in members.modules:
            body.add(module.declaration.span, module_value(module))
        for const in members.consts:
            assign(const, const.declaration.value)
        if members.params and members is source.analysis.top:
            # Used as a module, the file has no node to give it params.
            body.branch([(lambda: Code(NOWHERE, "instance == programs.caller"), assign_defaults)])
        for var in members.vars:
            if var.pure:
                assign(var, var.declaration.value)

    written = write_function(source, NOWHERE, fill)
    if not written.context.body.lines:
        return []
    return [*_wrapped("local initialise = ", written.lines, ""), fixed("initialise()")]


def _initialiser(source: Source, var: found.Var) -> list[Line]:
    value = var.declaration.value

    def fill(context: Context) -> None:
        context.body.add(value.span, f"{source.place(var)} = ", Expressions(context).value(value))

    return write_function(source, value.span, fill).lines


def _fingerprint(lines: list[Line]) -> str:
    """The same for two initialisers that differ only in layout and comments."""
    text = "\n".join(str(line.code) for line in lines)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
