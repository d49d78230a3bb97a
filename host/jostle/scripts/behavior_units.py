"""Compiles a behavior file, against a description of the host's builtins and fields."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_type_hints

from jostle.files import FileError
from jostle.keys import KEY_NAMES, canonical_key
from jostle.node_fields import NODE_FIELDS
from jostle.scripts.units import Program, Unit
from jostle_api.catalogue import Catalogue
from jostle_api.colors import Color
from jostle_api.declaration import Builtin
from jostle_api.kinds import kind_of
from jostle_api.limits import Limits
from jostle_api.records import RECORDS
from jostle_dsl import compiler, environment
from jostle_dsl.environment import Environment, Field, Parameter, Record, Signature, UseError
from jostle_physics.camera import CameraSettings
from jostle_physics.components import COMPONENTS
from jostle_physics.fields import Declared
from jostle_physics.vectors import Vec3

_HIT = Record(
    [
        Field("node", "node", writable=False),
        Field("part", "node", writable=False),
        Field("other_part", "node", optional=True, writable=False),
        *(Field(name, "vec", writable=False) for name in ("point", "normal")),
        *(Field(name, "number", writable=False) for name in ("distance", "speed", "impulse")),
        *(Field(name, "number", writable=False) for name in ("x", "y", "z", "nx", "ny", "nz")),
    ]
)


def describe_host(catalogue: Catalogue, limits: Limits) -> Environment:
    """What the checker may assume, all of it read from the declarations."""
    methods = [each for each in catalogue if each.name.startswith("node.")]
    node = Record(
        [
            Field(
                name,
                each.kind,
                each.optional,
                each.writable,
                each.doc,
                resettable=name == "layer",
                copied=name == "tags",
            )
            for name, each in NODE_FIELDS.items()
        ],
        [_method(each) for each in methods],
    )
    declared: dict[str, type[Declared]] = {**COMPONENTS, "camera": CameraSettings}
    components = {
        section: Record(
            [
                Field(
                    name,
                    each.kind,
                    each.optional,
                    each.writable,
                    each.doc,
                    copied=each.kind in ("list", "map"),
                )
                for name, each in kind.fields.items()
            ]
        )
        for section, kind in declared.items()
    }
    results = {name: _result(each) for each, name in RECORDS.items()}
    return Environment(
        builtins=[_signature(each) for each in catalogue if each not in methods],
        records={"node": node, "hit": _HIT, **results, **components},
        objects={"camera": "camera"},
        hints={
            f"{section}.{word}": meant
            for section, kind in COMPONENTS.items()
            for word, meant in kind.hints.items()
        },
        key_name=canonical_key,
        key_names=KEY_NAMES,
        limits=environment.Limits(limits.source, limits.nesting),
    )


def _result(record: type) -> Record:
    kinds = {name: kind_of(hint) for name, hint in get_type_hints(record).items()}
    fields = [Field(name, kind.name, kind.optional, writable=False) for name, kind in kinds.items()]
    return Record(fields, is_map=True)


def _signature(builtin: Builtin) -> Signature:
    declared = builtin.signature
    parameters = [
        Parameter(each.name, each.kind.name, each.is_optional) for each in declared.parameters
    ]
    if declared.rest:
        parameters.append(Parameter(declared.rest.name, declared.rest.kind.name, optional=True))
    elif builtin.has_options:
        parameters.append(Parameter("opts", "options", optional=True))
    return Signature(
        builtin.name,
        parameters,
        returns=declared.returns.name + "?" * declared.returns.optional,
        doc=builtin.doc,
        aliases=builtin.aliases,
        variadic=declared.rest is not None,
        as_caller=declared.takes_caller or builtin.pair_in_lua,
        lua_only=builtin.lua_only,
        trusted=not builtin.is_the_games,
    )


def _method(builtin: Builtin) -> Signature:
    whole = _signature(builtin)
    return replace(whole, name=whole.name.removeprefix("node."), parameters=whole.parameters[1:])


def compile_behavior(
    file: str, text: str, host: Environment, read_module: Callable[[str, str], tuple[str, str]]
) -> Unit:
    used_texts: dict[str, str] = {}
    missing: list[tuple[str, str]] = []

    def resolve_use(path: str, importer: str) -> tuple[str, str]:
        try:
            found, source = read_module(path, importer)
        except FileError as error:
            missing.append((path, importer))
            raise UseError(f'cannot use "{path}": {error.message}') from None
        used_texts[found] = source
        return found, source

    compiled = compiler.compile_behaviors(text, file, replace(host, resolve_use=resolve_use))
    unit = Unit(file, text, "behavior", compiled.lua, lines=compiled.lines, reword=_in_own_words)
    unit.programs = [_program(behavior) for behavior in compiled.behaviors]
    unit.used_texts, unit.missing_modules = used_texts, missing
    for each in compiled.diagnostics:
        source = unit if each.file == file else Unit(each.file, used_texts.get(each.file, ""), "")
        source.problems = unit.problems
        source.complain(each.code, each.message, each.line, each.column, each.severity)
    return unit


def _program(behavior: compiler.BehaviorInfo) -> Program:
    params = {
        each.name: {
            "default": _constant(each.default),
            "low": each.low,
            "high": each.high,
            "line": each.line,
            "doc": each.doc,
            "annotation": each.annotation,
        }
        for each in behavior.params
    }
    return Program(
        behavior.name,
        {hook: hook for hook in behavior.hooks},
        behavior.vars,
        params,
        behavior.events,
        behavior.line,
        behavior.intent,
        tests=behavior.tests,
    )


def _constant(value: Any) -> Any:
    if isinstance(value, tuple):
        return Color(*value) if isinstance(value, compiler.Color) else Vec3(*value)
    if isinstance(value, list):
        return [_constant(item) for item in value]
    if isinstance(value, dict):
        return {key: _constant(item) for key, item in value.items()}
    return value


def _in_own_words(message: str, _line: int | None) -> str:
    """The runtime that both languages share speaks Lua's words."""
    return re.sub(r"\b(got|and|add|subtract|multiply|divide) nil\b", r"\1 none", message)
