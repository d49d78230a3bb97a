"""The JSON Schema of a scene. Rules that span fields or files are left to the loader."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any, Final

from jostle.files.folder import shipped_setups
from jostle.keys import KEY_NAMES, PAD_AXES, STICKS
from jostle.node_fields import NODE_FIELDS
from jostle.scene.documents import VERSION
from jostle.scene.presets import PRESETS
from jostle_api.color_names import COLOR_NAMES
from jostle_physics.camera import CameraSettings
from jostle_physics.components import COMPONENTS
from jostle_physics.errors import JostleError
from jostle_physics.fields import Declared, Field
from jostle_physics.navigation.settings import NavigationSettings
from jostle_physics.settings import BUILT_IN_LAYERS, WorldSettings

Schema = dict[str, Any]

_NUMBER: Final[Schema] = {"type": "number"}
_NAME: Final[Schema] = {"type": "string", "minLength": 1}
_NULL: Final[Schema] = {"type": "null"}
_TYPES: Final = {"bool": "boolean", "list": "array", "map": "object"}
_WORLD_PARTS: Final[dict[str, type[Declared]]] = {
    "camera": CameraSettings,
    "navigation": NavigationSettings,
}


def scene_schema() -> Schema:
    node = _ref("node")
    key = {**_NAME, "examples": list(KEY_NAMES)}
    stick = {**_NAME, "examples": [*STICKS, *PAD_AXES]}
    bindings = {"actions": _named(_list(key)), "axes": _named(_either(_list(key), stick))}
    sections = {
        "$schema": _NAME,
        "version": {"type": "integer", "minimum": 1, "maximum": VERSION},
        "include": _told(_list(_NAME), "Files that are merged in first."),
        "world": _ref("world"),
        "input": _told(_record(bindings), "The game's own names for keys."),
        "prefabs": _told(_named(_either(node, _NAME)), "Nodes to build on, or to spawn."),
        "nodes": _list(node),
    }
    declared = {**COMPONENTS, "world": WorldSettings, **_WORLD_PARTS}
    numbers = dict.fromkeys("xyz", _NUMBER)
    vector = _either(
        {**_list(_NUMBER), "minItems": 2, "maxItems": 3},
        {**_named(False), "properties": numbers, "required": ["x", "y"]},
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Jostle scene",
        "allowComments": True,
        "allowTrailingCommas": True,
        **_record(sections),
        "definitions": {
            "vector": vector,
            "node": _node(),
            **{name: _declared(kind) for name, kind in declared.items()},
        },
    }


def _node() -> Schema:
    vector, free = _ref("vector"), {"type": "object"}
    script = _record({"file": _NAME, "behavior": _either(_NAME, _NULL), "params": free})
    fields = {
        "name": _NAME,
        "position": vector,
        "rotation": _either(_NUMBER, vector),
        "scale": _either(_NUMBER, vector),
        "color": {"type": ["string", "array", "object", "null"], "examples": list(COLOR_NAMES)},
        "tags": _list(_NAME),
        "layer": {"type": ["string", "null"], "examples": list(BUILT_IN_LAYERS)},
        "enabled": {"type": "boolean"},
        "process": _choice(("pausable", "always")),
        "data": free,
        "children": _told(_list(_ref("node")), "Nodes that are placed relative to this one."),
        "scripts": _told(_list(_either(_NAME, script)), "Lua and behavior files."),
        "prefab": _told(
            {"type": ["string", "null"], "examples": list(shipped_setups())},
            "A name in `prefabs`, a built-in setup, or a JSON file.",
        ),
        "preset": _told(_either(_choice(PRESETS), _NULL), "A common kind of thing."),
        **{name: _either(_ref(name), _NULL) for name in COMPONENTS},
    }
    docs = {name: field.doc for name, field in NODE_FIELDS.items()}
    return _record(
        {name: _told(each, docs[name]) if name in docs else each for name, each in fields.items()}
    )


def _declared(kind: type[Declared]) -> Schema:
    fields = {name: _field(field) for name, field in kind.fields.items() if field.in_scene}
    return _told(_record(fields), inspect.getdoc(kind) or "")


def _field(field: Field[Any, Any]) -> Schema:
    """A parser is a function, so what it allows is learnt by trying values on it."""
    forms = [_choice(field.choices)] if field.choices else []
    if field.name in _WORLD_PARTS and field.kind == "map":
        forms.append(_ref(field.name))
    elif field.kind == "number":
        least = (
            {} if _takes(field, -1) else {"minimum" if _takes(field, 0) else "exclusiveMinimum": 0}
        )
        forms.append(_NUMBER | least)
    elif field.kind == "vec" or (_takes(field, [1, 1]) and field.choices):
        forms += [_ref("vector"), *[_NUMBER] * _takes(field, 1)]
    elif field.kind in ("string", "node") and not field.choices:
        forms.append({"type": "string"})
    elif not field.choices:
        forms.append({"type": _TYPES[field.kind]} if field.kind in _TYPES else {})
    if field.kind == "list" and _takes(field, 2):
        forms.append(_NUMBER)
    if field.kind == "map" and _takes(field, [1, 1, 1]):
        forms.append(_list(_NUMBER))
    if field.optional or _takes(field, None):
        forms.append(_NULL)
    default = {} if field.default is None else {"default": field.default}
    return _told(_either(*forms), field.doc) | default


def _takes(field: Field[Any, Any], value: object) -> bool:
    try:
        field.parser(value)
    except JostleError:
        return False
    return True


def _any_spelling(name: str) -> str:
    letters = name.replace("_", "")
    return "_?".join(
        f"[{each}{each.upper()}]" if each.isalpha() else f"[{each}]" for each in letters
    )


def _record(fields: Mapping[str, Schema]) -> Schema:
    """Editors offer the snake_case names, and put up with the other spellings."""
    others = {
        f"^(?!{name}$){_any_spelling(name)}$": {
            word: rule for word, rule in each.items() if word not in ("description", "examples")
        }
        for name, each in fields.items()
        if name.isidentifier()
    }
    return {**_named(False), "properties": dict(fields), "patternProperties": others}


def _choice(choices: Iterable[str]) -> Schema:
    pattern = f"^({'|'.join(map(_any_spelling, choices))})$"
    return _either({"enum": list(choices)}, {"type": "string", "pattern": pattern})


def _either(*forms: Schema) -> Schema:
    return forms[0] if len(forms) == 1 else {"anyOf": list(forms)}


def _told(schema: Schema, doc: str) -> Schema:
    return {"description": doc, **schema}


def _ref(name: str) -> Schema:
    # Wrapped, because this draft ignores whatever stands beside a `$ref`.
    return {"allOf": [{"$ref": f"#/definitions/{name}"}]}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _named(value: Schema | bool) -> Schema:
    return {"type": "object", "additionalProperties": value}
