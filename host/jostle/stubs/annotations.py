"""Annotations for the Lua language server (LuaLS)."""

import inspect
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from jostle.node_fields import NODE_FIELDS
from jostle.reference import gather
from jostle_api.catalogue import Catalogue
from jostle_api.declaration import Builtin, Parameter
from jostle_api.hooks import HOOKS
from jostle_api.kinds import kind_of
from jostle_api.records import RECORDS
from jostle_api.rewriter.lexer import KEYWORDS
from jostle_api.values import Hit
from jostle_physics.camera import CameraSettings
from jostle_physics.components import COMPONENTS
from jostle_physics.fields import Declared

# The values that the Lua runtime makes itself, which Python does not declare.
_VALUES: Final = Path(__file__).with_name("values.lua")
_RESULTS: Final = {
    **{name: name for name in ("number", "string", "function")},
    **{name: f"jostle.{name}" for name in ("node", "hit", "vec", "color", *COMPONENTS)},
    **dict.fromkeys(("point", "angle"), "jostle.vec"),
    "bool": "boolean",
    "list": "any[]",
    "map": "table",
    "none": "nil",
}
# An argument may be written in more ways than a result comes in.
_ARGUMENTS: Final = _RESULTS | {
    name: f"jostle.{name}_like" for name in ("node", "vec", "point", "angle", "color")
}
_HOOK_PARAMETERS: Final = {
    **dict.fromkeys(("node", "other"), "jostle.node"),
    "sender": "jostle.node?",
    "hit": "jostle.hit",
    "dt": "number",
    "name": "string",
}


def annotations(catalogue: Catalogue) -> str:
    namespaces = dict.fromkeys(
        name.partition(".")[0]
        for each in catalogue
        for name in (each.name, *each.aliases)
        if "." in name and not name.startswith("node.")
    )
    blocks = [
        [_VALUES.read_text("utf-8").rstrip()],
        *_classes(),
        *([f"{name} = {{}}"] for name in namespaces),
        *(_function(each, name) for each in catalogue for name in (each.name, *each.aliases)),
        *_hooks(),
    ]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _type(kind: str, optional: bool = False, words: dict[str, str] = _RESULTS) -> str:
    names = [
        f"jostle.{name}" if name in RECORDS.values() else words.get(name, "any")
        for name in kind.split("|")
    ]
    return "|".join(dict.fromkeys(names + ["nil"] * optional))


def _comment(doc: str) -> list[str]:
    return [f"--- {line}".rstrip() for line in doc.splitlines()]


def _field(name: str, lua_type: str, doc: str = "") -> str:
    return f"---@field {name} {lua_type}" + (doc and f" # {' '.join(doc.split())}")


def _classes() -> Iterator[list[str]]:
    # A missing component is nil, but saying so would put a warning on every `node.body.mass`.
    yield [
        "---@class jostle.node",
        *(
            _field(name, _type(each.kind, each.optional and each.kind not in COMPONENTS), each.doc)
            for name, each in NODE_FIELDS.items()
        ),
        _field("[string]", "any", "A variable of the node's scripts."),
        "local Node = {}",
    ]
    sections: dict[str, type[Declared]] = {**COMPONENTS, "camera": CameraSettings}
    for section, declared in sections.items():
        lines = [*_comment(inspect.getdoc(declared) or ""), f"---@class jostle.{section}"]
        for name, field in declared.fields.items():
            choices = "|".join(f'"{choice}"' for choice in field.choices)
            lua_type = _type(field.kind, field.optional) + (choices and f"|{choices}")
            lines.append(_field(name, lua_type, field.doc))
        yield lines
    hints = typing.get_type_hints(Hit)
    hit = next(section for section in gather(()) if section.title == "Hit fields")
    yield [
        "---@class jostle.hit",
        *(
            _field(each.name, _type(kind_of(hints.get(each.name, float)).name), each.doc)
            for each in hit.entries
        ),
    ]
    for record, name in RECORDS.items():
        kinds = {key: kind_of(hint) for key, hint in typing.get_type_hints(record).items()}
        fields = (_field(key, _type(kind.name, kind.optional)) for key, kind in kinds.items())
        yield [f"---@class jostle.{name}", *fields]


def _name(parameter: Parameter) -> str:
    """A game's Python may use a word that Lua reserves."""
    return parameter.name + "_" * (parameter.name in KEYWORDS)


def _argument(parameter: Parameter) -> tuple[str, str]:
    name = _name(parameter) + "?" * parameter.is_optional
    return name, _type(parameter.kind.name, words=_ARGUMENTS)


def _function(builtin: Builtin, name: str) -> list[str]:
    signature, is_method = builtin.signature, name.startswith("node.")
    parameters = signature.parameters[is_method:]
    arguments = [_argument(each) for each in parameters]
    if signature.rest is not None:
        arguments.append(("...", "any"))
    elif builtin.has_options:
        options = ", ".join(": ".join(_argument(each)) for each in signature.options.values())
        table = "table" if signature.any_options else f"{{ {options} }}"
        arguments.append(("opts?", table + "|string" * ("tag" in signature.options)))
    result = _type(signature.returns.name, signature.returns.optional)
    if builtin.pair_in_lua:
        result = "number, number"
    elif "|" in signature.returns.name:
        # The caller knows which it gets, and a union would put a warning on correct code.
        result = "any"
    lines = [*_comment(builtin.doc), *(f"---@param {word} {kind}" for word, kind in arguments)]
    if result != "nil":
        lines.append(f"---@return {result}")
    loose = next((at for at, each in enumerate(parameters) if each.kind.loose), None)
    if loose is not None:
        words = [*map(": ".join, arguments[:loose]), "x: number", "y: number", "...: any"]
        lines.append(f"---@overload fun({', '.join(words)}): {result}")
    called = name.replace("node.", "Node:") if is_method else name
    names = ", ".join(word.removesuffix("?") for word, _ in arguments)
    return [*lines, f"function {called}({names}) end"]


def _hooks() -> Iterator[list[str]]:
    for name, hook in HOOKS.items():
        words = hook.parameters.split(", ")
        yield [
            *_comment(f"A hook, for a script to define. {hook.doc}"),
            *(f"---@param {word} {_HOOK_PARAMETERS.get(word, 'any')}" for word in words),
            f"function {name}({hook.parameters}) end",
        ]
