"""Lists the public names, one to a line. Run it to rewrite surface.txt.

Whatever can be added without harm has a line of its own. A parameter's line has its place, and
says if it may be left out, so moving it or making it required removes a line too.
"""

import dataclasses
import enum
import inspect
import typing
from pathlib import Path

import typer

import jostle
from jostle.cli import make_app
from jostle.cli.terminal import Status
from jostle.keys import KEY_NAMES, PAD_AXES, STICKS
from jostle.node_fields import NODE_FIELDS
from jostle.stubs.schema import scene_schema
from jostle_api.catalogue import Catalogue
from jostle_api.hooks import HOOKS
from jostle_api.limits import Limits
from jostle_dsl import standard
from jostle_physics.components import COMPONENTS

LISTING = Path(__file__).with_name("surface.txt")
PREFACE = "# The stable names. `python tests/compatibility/surface.py` rewrites this."

# Attributes that only an instance has.
_EXAMPLES = {
    jostle.Host: jostle.Host,
    jostle.RecordingError: lambda: jostle.RecordingError("", ""),
    jostle.SceneError: lambda: jostle.SceneError(""),
    jostle.ScriptError: lambda: jostle.ScriptError("", ""),
}
# Users get the other classes from a host, and do not make them.
_MADE_BY_USERS = (jostle.Host, jostle.Vec3, jostle.Color)


def surface():
    parts = (_python(), _builtins(), _scripts(), _behaviors(), _scenes(), _commands())
    return [line for part in parts for line in sorted(set(part))]


def listed():
    return LISTING.read_text().splitlines()[1:]


def _parameter(owner, place, name, is_optional):
    return f"{owner}({place + 1}: {name}{'?' * is_optional})"


def _function(owner, function):
    yield owner
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, each in enumerate(parameters):
        is_optional = each.default is not each.empty
        if each.kind is each.KEYWORD_ONLY:
            yield f"{owner}({each.name}=)"
        elif each.kind is each.POSITIONAL_OR_KEYWORD:
            yield _parameter(owner, place, each.name, is_optional)
        else:
            yield f"{owner}({'*' if each.kind is each.VAR_POSITIONAL else '**'})"


def _members(kind):
    inherited = set(dir(Exception if issubclass(kind, Exception) else tuple))
    names = {*vars(kind), *(set(dir(kind)) - inherited)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    if kind in _EXAMPLES:
        names |= set(vars(example := _EXAMPLES[kind]()))
        if isinstance(example, jostle.Host):
            example.close()
    return [name for name in names if not name.startswith("_")]


def _python():
    yield from _function("python pygame.feed", jostle.pygame.feed)
    for name in jostle.__all__:
        owner, value = f"python {name}", getattr(jostle, name)
        is_called = inspect.isfunction(value) or value in _MADE_BY_USERS
        yield from _function(owner, value) if is_called else [owner]
        for member in _members(value) if inspect.isclass(value) else ():
            if inspect.isfunction(found := getattr(value, member, None)):
                yield from _function(f"{owner}.{member}", found)
            else:
                yield f"{owner}.{member}"
        yield from (f"{owner}[{at}] is {n}" for at, n in enumerate(getattr(value, "_fields", ())))
    yield from (f"python limits.{field.name}" for field in dataclasses.fields(Limits))


def _builtins():
    for builtin in Catalogue():
        owner, signature = f"builtin {builtin.name}", builtin.signature
        yield owner
        yield from (f"{owner} is also {alias}" for alias in builtin.aliases)
        for place, each in enumerate(signature.parameters):
            yield _parameter(owner, place, each.name, each.is_optional)
        yield from (f"{owner}({option}=)" for option in signature.options)
        yield from [f"{owner}(*)"] * bool(signature.rest) + [f"{owner}(**)"] * signature.any_options


def _scripts():
    yield from (f"script hook {name}({hook.parameters})" for name, hook in HOOKS.items())
    owners = {"node": NODE_FIELDS, **{name: kind.fields for name, kind in COMPONENTS.items()}}
    for owner, fields in owners.items():
        for name, field in fields.items():
            yield f"script {owner}.{name}{' (writable)' * field.writable}"
    yield from (f"script key {name}" for name in (*KEY_NAMES, *PAD_AXES, *STICKS))


def _behaviors():
    yield from (f"behavior on {hook.trigger}" for hook in HOOKS.values() if hook.trigger)
    yield from (f"behavior {name}" for name in standard.SPECIAL_NAMES)
    functions = dict(standard.FUNCTIONS)
    for kind, record in standard.RECORDS.items():
        yield from (f"behavior {kind}.{field.name}" for field in record.fields)
        functions |= {f"{kind}.{method.name}": method for method in record.methods}
    for name, function in functions.items():
        yield f"behavior {name}"
        for place, each in enumerate(function.parameters):
            yield _parameter(f"behavior {name}", place, each.name, each.optional)


def _scenes():
    schema = scene_schema()
    yield from _schema("scene", schema)
    for name, definition in schema["definitions"].items():
        yield from _schema(f"scene {name}", definition)


def _schema(owner, rules):
    for name, inner in rules.get("properties", {}).items():
        field = f"{owner}{' ' if owner == 'scene' else '.'}{name}"
        yield field
        yield from _schema(field, inner)
    yield from (f"{owner} = {choice}" for choice in rules.get("enum", ()))
    if owner.endswith(".prefab"):
        yield from (f"{owner} = {setup}" for setup in rules.get("examples", ()))
    for inner in (*rules.get("anyOf", ()), *filter(None, [rules.get("items")])):
        yield from _schema(owner, inner)


def _commands():
    yield from (f"command exit status {each.value}: {each.name.lower()}" for each in Status)
    group = typer.main.get_command(make_app())
    for name, command in {"jostle": group, **group.commands}.items():
        owner, hints = f"command {name}", typing.get_type_hints(inspect.unwrap(command.callback))
        yield owner
        for place, each in enumerate(command.params):
            if each.opts[0].startswith("-"):
                yield from (f"{owner} {flag}" for flag in each.opts)
            else:
                yield _parameter(owner, place, each.name, not each.required)
            choices = _choices(hints.get(each.name))
            yield from (f"{owner} {each.opts[0]} = {choice.value}" for choice in choices)


def _choices(hint):
    kinds = (hint, *typing.get_args(hint))
    return [choice for kind in kinds if isinstance(kind, enum.EnumType) for choice in kind]


if __name__ == "__main__":
    LISTING.write_bytes("\n".join([PREFACE, *surface(), ""]).encode())
