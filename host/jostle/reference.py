"""The reference, read from the declarations. `python -m jostle.reference` writes it as a page.

`gather` gives plain entries that know no format, and `markdown` lays them out.
"""

import argparse
import ast
import dataclasses
import inspect
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Final

from jostle.api_stub_writer import STUB_FILE, stub_text
from jostle.node_fields import NODE_FIELDS
from jostle_api.catalogue import Catalogue
from jostle_api.declaration import REQUIRED, Builtin, Parameter
from jostle_api.hooks import HOOKS
from jostle_api.limits import Limits
from jostle_api.values import Hit
from jostle_dsl import standard
from jostle_dsl.diagnostics import CODES
from jostle_dsl.environment import Signature
from jostle_physics.camera import CameraSettings
from jostle_physics.components import COMPONENTS
from jostle_physics.fields import Declared, Field
from jostle_physics.navigation.settings import NavigationSettings
from jostle_physics.settings import WorldSettings


@dataclass(frozen=True)
class Entry:
    """A function, hook, field, limit or diagnostic code. What does not apply to it is empty."""

    name: str
    doc: str
    signature: str = ""
    type: str = ""
    default: str = ""
    choices: tuple[str, ...] = ()
    access: str = ""
    options: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    trigger: str = ""
    example: str = ""
    lua_only: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    doc: str
    entries: Sequence[Entry]


def gather(builtins: Iterable[Builtin] | None = None) -> list[Section]:
    """Everything that scripts and scenes can name. By default the builtins are Jostle's own."""
    topics: dict[str, list[Builtin]] = {}
    for each in Catalogue() if builtins is None else builtins:
        topics.setdefault(each.topic, []).append(each)
    return [
        *(_topic(name, topics[name]) for name in sorted(topics)),
        *_language(),
        _hooks(),
        _node_fields(),
        _hit_fields(),
        *map(_declared, [*COMPONENTS.values(), WorldSettings, CameraSettings, NavigationSettings]),
        _limits(),
        _diagnostics(),
    ]


def _topic(name: str, builtins: Sequence[Builtin]) -> Section:
    first = builtins[0]
    doc = "" if first.is_the_games else inspect.getdoc(sys.modules[first.function.__module__])
    title = name.replace("_", " ").replace("lua", "Lua")
    return Section(f"Builtins: {title}", doc or "", [_builtin(each) for each in builtins])


def _builtin(builtin: Builtin) -> Entry:
    signature = builtin.signature
    is_method = builtin.name.startswith("node.")
    words = [_parameter(each) for each in signature.parameters[is_method:]]
    words += ["..."] * (signature.rest is not None) + ["opts?"] * builtin.has_options
    returns = signature.returns.name + "?" * signature.returns.optional
    result = "" if inspect.signature(builtin.function).return_annotation is None else returns
    return Entry(
        builtin.name,
        builtin.doc,
        signature=f"{builtin.name}({', '.join(words)})" + (result and f" -> {result}"),
        options=(*map(_parameter, signature.options.values()), *["..."] * signature.any_options),
        aliases=tuple(builtin.aliases),
        example=builtin.example,
        lua_only=builtin.lua_only,
    )


def _parameter(parameter: Parameter) -> str:
    if parameter.default is REQUIRED or parameter.default is None:
        return f"{parameter.name}{'?' * parameter.is_optional}: {parameter.kind.name}"
    return f"{parameter.name}: {parameter.kind.name} = {_literal(parameter.default)}"


def _literal(value: object) -> str:
    """As a scene would spell it."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, default=repr)


def _language() -> Iterator[Section]:
    """What behaviors have besides the builtins."""
    names = [
        Entry(name, field.doc, type=field.type + "?" * field.optional)
        for name, field in standard.SPECIAL_NAMES.items()
    ]
    yield Section("Behaviors: names", "Some exist only under certain triggers.", names)
    functions = [_standard(each) for each in standard.FUNCTIONS.values()]
    yield Section("Behaviors: standard functions", "Type is that of the result.", functions)
    for kind, record in standard.RECORDS.items():
        if record.methods:
            fields = _code(*(field.name for field in record.fields))
            methods = [_standard(each) for each in record.methods]
            yield Section(f"Behaviors: {kind} methods", f"Fields: {fields}.", methods)


def _standard(signature: Signature) -> Entry:
    words = [
        each.name + "?" * each.optional + ("" if each.type == "any" else f": {each.type}")
        for each in signature.parameters
    ]
    call = f"{signature.name}({', '.join(words + ['...'] * signature.variadic)})"
    return Entry(call, signature.doc, type="" if signature.returns == "none" else signature.returns)


def _diagnostics() -> Section:
    doc = "The codes of a behavior's [checks](behaviors.md#checks), as in `error[unknown-name]`."
    return Section("Diagnostics", doc, [Entry(code, meaning) for code, meaning in CODES.items()])


def _hooks() -> Section:
    entries = [
        Entry(f"{name}({hook.parameters})", hook.doc, trigger=hook.trigger and f"on {hook.trigger}")
        for name, hook in HOOKS.items()
    ]
    return Section("Hooks", "What a Lua script defines, and a behavior's word for each.", entries)


def _node_fields() -> Section:
    entries = [
        Entry(
            name,
            field.doc,
            type=field.kind + "?" * field.optional,
            access="" if field.writable else "read-only",
        )
        for name, field in NODE_FIELDS.items()
    ]
    return Section("Node fields", "The same in Lua, behaviors and Python.", entries)


def _hit_fields() -> Section:
    """Python keeps no docstrings of attributes, so they are read from the source."""
    (declaration,) = ast.parse(inspect.getsource(Hit)).body
    entries = [
        Entry(ast.unparse(field.target), ast.literal_eval(doc.value))
        for field, doc in pairwise(ast.iter_child_nodes(declaration))
        if isinstance(field, ast.AnnAssign) and isinstance(doc, ast.Expr)
    ]
    for prefix, vector in (("", "point"), ("n", "normal")):
        entries += [Entry(prefix + axis, f"The {axis} of `{vector}`.") for axis in "xyz"]
    return Section("Hit fields", inspect.getdoc(Hit) or "", entries)


def _declared(kind: type[Declared]) -> Section:
    is_world = kind is WorldSettings
    entries = [_field(field) for field in kind.fields.values()]
    if is_world:
        return Section("World", "The `world` section of a scene.", entries)
    title = f"Component: {kind.section}" if kind.section in COMPONENTS else kind.section.title()
    return Section(title, inspect.getdoc(kind) or "", entries)


def _field(field: Field[Any, Any]) -> Entry:
    limited = "run time only" if field.writable else "read-only"
    return Entry(
        field.name,
        field.doc,
        type=field.kind + "?" * field.optional,
        default=_literal(field.default) if field.in_scene and field.default is not None else "",
        choices=field.choices,
        access=("" if field.writable else "scene only") if field.in_scene else limited,
    )


def _limits() -> Section:
    """A limit's meaning is the comment on its line."""
    lines = (line.strip() for line in inspect.getsource(Limits).splitlines())
    comments = {line.partition(":")[0]: line.partition("  # ")[2] for line in lines}
    entries = [
        Entry(field.name, comments[field.name], default=f"{field.default:_}")
        for field in dataclasses.fields(Limits)
    ]
    return Section("Limits", 'Set them with a host\'s option: `limits={"steps": 1000}`.', entries)


_PREFACE: Final = """\
# Reference

Generated from the declarations by `python -m jostle.reference`; edit those, not this page.

Builtins serve [Lua](lua.md), [behaviors](behaviors.md) and [Python](embedding.md). Examples are in
the behavior language, where `self` is the script's node, unless they are marked as Lua. `?` marks
what may be left out or missing. `opts` is a table or map in scripts, and keywords in Python. A
`node` argument takes a node, an id, a name or a hit. Vectors are in world space."""


def markdown(sections: Sequence[Section]) -> str:
    contents = " ·\n".join(f"[{each.title}](#{_anchor(each.title)})" for each in sections)
    paragraphs = [_PREFACE, contents]
    for section in sections:
        paragraphs += [f"## {section.title}", section.doc]
        if any(entry.signature for entry in section.entries):
            paragraphs += [text for entry in section.entries for text in _paragraphs(entry)]
        else:
            paragraphs.append(_table(section.entries))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _anchor(title: str) -> str:
    return title.lower().replace(":", "").replace(" ", "-")


def _code(*words: str) -> str:
    return ", ".join(f"`{word}`" for word in words if word)


def _paragraphs(entry: Entry) -> Iterator[str]:
    yield from (f"### {entry.name}", _code(entry.signature), entry.doc)
    facts = {
        "Options": _code(*entry.options),
        "Also called": _code(*entry.aliases),
        "Example (Lua)" if entry.lua_only else "Example": _code(entry.example),
    }
    yield "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)


def _table(entries: Sequence[Entry]) -> str:
    """Columns that would be empty are left out."""
    columns = {
        "Name": [_code(each.name) for each in entries],
        "In a behavior": [_code(each.trigger) for each in entries],
        "Type": [", ".join(filter(None, (each.type, each.access))) for each in entries],
        "Default": [_code(each.default) for each in entries],
        "Meaning": [
            each.doc + (f" Choices: {_code(*each.choices)}." if each.choices else "")
            for each in entries
        ],
    }
    rows = zip(
        *([title, "---", *cells] for title, cells in columns.items() if any(cells)), strict=True
    )
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in rows)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def main() -> None:
    about = "Write the page, and the type stub of host.api."
    parser = argparse.ArgumentParser("python -m jostle.reference", description=about)
    parser.add_argument("file", nargs="?", type=Path, help="write only the page, to this file")
    page = parser.parse_args().file
    texts = {page or Path("docs/reference.md"): markdown(gather())}
    if page is None:
        texts[STUB_FILE] = stub_text()
    for file, text in texts.items():
        try:
            file.write_bytes(text.encode())
        except OSError as error:
            parser.error(f"cannot write {file}: {error.strerror}")


if __name__ == "__main__":
    main()
