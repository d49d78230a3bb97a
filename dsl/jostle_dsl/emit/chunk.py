"""A whole file as one Lua chunk.

The chunk is called with the runtime's `require`, and returns `behaviors`, a plan for each by name,
and `module`, which gives what `use` offers. A plan holds the handlers, which all instances share.
Its `factory` fills an instance's tables, and makes its fns, which other scripts may call.
"""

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
    quote,
    render,
)
from jostle_dsl.emit.context import Context, Source, Written, write_function
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.fingerprints import describe_initialiser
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
    'local running = require("dispatch").running',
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
        module = f"programs.export({member('behaviors', top.name)}, {names}, globals)"
    else:
        module = "define_beside(programs.caller)"
    lines.append(
        fixed(f"return {{behaviors = behaviors, module = function(globals) return {module} end}}")
    )
    return Chunk(render([*map(fixed, _PRELUDE), *_layouts(source), *lines]), behaviors)


def _layouts(source: Source) -> list[Line]:
    rows = [
        [fixed(f"[{quote(name)}] = collections.layout({literal(keys)})")]
        for name, keys in source.layouts.items()
    ]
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
    """What stands beside the `behavior` blocks, and what points its fns at another such table.

    Each instance has its own copy.
    """
    top = source.analysis.top
    initialise, call = _initial_values(source, top, "instance, beside")
    inner = [fixed("local beside = {}"), *_functions(source, top), *call]
    rebind = ", function(...) beside = ... end" if top.functions else ""
    return [
        *initialise,
        fixed("local function define_beside(instance)"),
        *indented([*inner, fixed(f"return beside{rebind}")]),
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
        "initialisers": [describe_initialiser(source.analysis, var) for var, _ in late],
    }
    lines = _array("local handlers = ", [handler.lines for handler in handlers])
    lines += _array("local initialisers = ", [lines for _, lines in late])
    lines.append(fixed("local plan = programs.plan({"))
    lines += [fixed(f"{key} = {literal(value)},", 1) for key, value in plan.items()]
    for key, rows in tables.items():
        lines += indented(_array(f"{key} = ", [[fixed(literal(row))] for row in rows], ","))
    lines += [
        fixed("}, handlers, initialisers)"),
        *_factory(source, behavior),
        *_tests(source, behavior),
        fixed(f"{member('behaviors', behavior.name)} = plan"),
    ]
    return [fixed("do"), *indented(lines), fixed("end")], listening


def _factory(source: Source, behavior: found.Members) -> list[Line]:
    """It returns what points the fns at other tables, and what stands beside the behavior.

    Without fns it makes no closure, which the JIT could not compile.
    """
    tables = "globals, locals, params"
    top = source.analysis.top
    has_beside = behavior is not top and (source.beside or top.modules)
    opening = ["local beside = nil"]
    rebinding = f"{tables} = ..." if behavior.functions else ""
    if has_beside:
        opening = ["local beside, rebind_beside = define_beside(instance)"]
        rebinding = rebinding and f"{tables}, beside = ..."
    if has_beside and top.functions:
        opening.append("programs.offer(beside, globals)")
        rebinding = f"{tables}, beside = ... rebind_beside(beside)"
    initialise, call = _initial_values(source, behavior, f"instance, beside, {tables}")
    rebind = f"function(...) {rebinding} end" if rebinding else "nil"
    inner = [*map(fixed, opening), *_functions(source, behavior), *call]
    return [
        *initialise,
        fixed(f"function plan.factory(instance, {tables})"),
        *indented([*inner, fixed(f"return {rebind}, beside")]),
        fixed("end"),
    ]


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
        opening = f"{member(source.home(function), function.name)} = calls.define({count}, "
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
    """`plan.tests` makes the tests' functions, so that a game pays for none of them."""
    if not behavior.tests:
        return []
    tests = [_test(source, test, number) for number, test in enumerate(behavior.tests, 1)]
    inner = [fixed('local testing = require("behavior.testing")'), *_array("return ", tests)]
    return [fixed("function plan.tests()"), *indented(inner), fixed("end")]


def _test(source: Source, test: Test, number: int) -> list[Line]:
    def fill(context: Context) -> None:
        Statements(context).block(test.body)

    return write_function(
        source, test.span, fill, owner=f"test {number}", trigger="test", parameters=["self"]
    ).for_any_instance()


def _initial_values(
    source: Source, members: found.Members, given: str
) -> tuple[list[Line], list[Line]]:
    """A function and its call: load the modules, and set the consts and vars that need no world."""

    def fill(context: Context) -> None:
        context.is_top_level = True
        body, expressions = context.body, Expressions(context)

        def assign(member: found.Const | found.Param | found.Var, value: Expression) -> None:
            body.add(value.span, f"{context.place(member)} = ", expressions.value(value))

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

    written = write_function(source, NOWHERE, fill, parameters=[given])
    if not written.context.body.lines:
        return [], []
    return _wrapped("local initialise = ", written.lines, ""), [fixed(f"initialise({given})")]


def _initialiser(source: Source, var: found.Var) -> list[Line]:
    value = var.declaration.value

    def fill(context: Context) -> None:
        context.body.add(value.span, f"{context.place(var)} = ", Expressions(context).value(value))

    return write_function(source, value.span, fill).for_any_instance()
