"""Compile a behavior file: its diagnostics, its Lua, and what a host needs to know about it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from jostle_dsl import tree
from jostle_dsl.analysis import Members, Param, Rgba, Value, Vec
from jostle_dsl.diagnostics import Diagnostic
from jostle_dsl.emit.chunk import Listening, emit_chunk
from jostle_dsl.environment import Environment
from jostle_dsl.front import analyse
from jostle_dsl.nesting import room_to_recurse


class Color(NamedTuple):
    """A colour constant, each channel from 0 to 1."""

    r: float
    g: float
    b: float
    a: float


# A vector is a plain tuple of three numbers.
Constant: TypeAlias = (
    "bool | float | str | Color | tuple[float, float, float]"
    " | list[Constant] | dict[str, Constant] | None"
)


@dataclass(frozen=True)
class ParamInfo:
    name: str
    default: Constant
    low: float | None
    high: float | None
    doc: str | None
    line: int
    annotation: str | None = None


@dataclass(frozen=True)
class TestInfo:
    name: str
    scene: str | None
    line: int


@dataclass(frozen=True)
class BehaviorInfo:
    name: str
    line: int
    intent: str | None
    params: tuple[ParamInfo, ...]
    vars: tuple[str, ...]
    fns: tuple[str, ...]
    hooks: tuple[str, ...]
    """The keys of its tables of hooks."""
    events: tuple[str, ...]
    """The event names that its `on_event` answers, with pause, resume and click."""
    tests: tuple[TestInfo, ...]
    """In the order of the functions that `plan.tests()` gives."""


@dataclass(frozen=True)
class Compiled:
    diagnostics: tuple[Diagnostic, ...]
    lua: str | None = None
    """None if any diagnostic is an error."""
    lines: tuple[int, ...] = ()
    """`lines[n]` is the behavior's line for line n of the Lua, counted from 1; 0 if it has none."""
    uses: tuple[str, ...] = ()
    """The resolved paths of the modules that it needs, directly or through others."""
    behaviors: tuple[BehaviorInfo, ...] = ()


def compile_behaviors(source: str, file: str, environment: Environment) -> Compiled:
    """Check `source`, the text of `file`, and translate it to Lua if it has no errors."""
    analysis = analyse(source, file, environment)
    diagnostics, uses = tuple(analysis.diagnostics), tuple(analysis.uses)
    if not analysis.ok:
        return Compiled(diagnostics, uses=uses)
    blocks = [node for node in analysis.tree.members if isinstance(node, tree.Behavior)]
    lines = {block.name.text: block.span.line for block in blocks}
    with room_to_recurse(environment.limits.nesting):
        chunk = emit_chunk(analysis)
        behaviors = tuple(
            _describe(behavior, lines.get(behavior.name, 1), listening)
            for behavior, listening in zip(analysis.behaviors, chunk.behaviors, strict=True)
        )
    return Compiled(diagnostics, chunk.lua.text, chunk.lua.lines, uses, behaviors)


def _describe(behavior: Members, line: int, listening: Listening) -> BehaviorInfo:
    return BehaviorInfo(
        name=behavior.name,
        line=line,
        intent=behavior.intent or None,
        params=tuple(map(_describe_param, behavior.params)),
        vars=tuple(var.name for var in behavior.vars),
        fns=tuple(function.name for function in behavior.functions),
        hooks=listening.hooks,
        events=listening.events,
        tests=tuple(map(_describe_test, behavior.tests)),
    )


def _describe_test(test: tree.Test) -> TestInfo:
    return TestInfo(test.name.plain or "", test.scene.plain if test.scene else None, test.span.line)


def _describe_param(param: Param) -> ParamInfo:
    low, high = param.range or (None, None)
    line, annotation = param.declaration.span.line, param.declaration.annotation
    stated = annotation.name if annotation else None
    return ParamInfo(param.name, _plain(param.default), low, high, param.doc or None, line, stated)


def _plain(value: Value) -> Constant:
    if isinstance(value, Rgba):
        return Color(*value)
    if isinstance(value, Vec):
        return (value.x, value.y, value.z)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value
