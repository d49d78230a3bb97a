"""One node as it is written: each value is checked, but no prefab or child is looked at yet."""

from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from jostle.files import Folder
from jostle.scene.containers import Keys, as_list, as_map, as_name, plain_map
from jostle.scene.errors import Place
from jostle.scene.input_map import InputMap
from jostle.scene.presets import PRESETS
from jostle.scene.specs import ScriptSpec
from jostle_api.colors import parse_color
from jostle_physics import values
from jostle_physics.components import COMPONENTS
from jostle_physics.settings import WorldSettings

_NODE_HINTS = {
    # A component's field, written on the node. Of two components, the first by name is meant.
    **{
        field: f"{name}.{field}"
        for name, component in reversed(COMPONENTS.items())
        for field in component.fields
    },
    **dict.fromkeys(("pos", "location", "translation", "transform", "x", "y", "z"), "position"),
    **dict.fromkeys(("rigid_body", "physics"), "body"),
    **dict.fromkeys(("behavior", "behaviors", "params"), "scripts"),
    **dict.fromkeys(("properties", "user_data", "meta"), "data"),
    **dict.fromkeys(("extends", "template", "instance"), "prefab"),
    **dict.fromkeys(("nodes", "parent"), "children"),
    "id": "name",
    "angle": "rotation",
    "groups": "tags",
    "active": "enabled",
    "image": "data.image",
}
_SCRIPT_KEYS = Keys(
    ("file", "behavior", "params"),
    {"path": "file", "script": "file", "name": "behavior", "args": "params", "vars": "params"},
)


class Draft(NamedTuple):
    """The fields that were given, and the components; None for one that is to be removed."""

    fields: Mapping[str, Any]
    components: Mapping[str, Mapping[str, Any] | None]

    def under(self, upper: "Draft") -> "Draft":
        """This draft with another laid over it, field by field."""
        if not (self.fields or self.components):
            return upper
        fields = {**self.fields, **upper.fields}
        if "data" in self.fields and "data" in upper.fields:
            fields["data"] = self.fields["data"] | upper.fields["data"]
        components = dict(self.components)
        for name, given in upper.components.items():
            lower = components.get(name)
            if lower and given is not None:
                components[name] = MappingProxyType({**lower, **given})
            else:
                components[name] = given
        return Draft(fields, components)


class DraftReader:
    """Checks nodes' values against one scene's world, input and folder."""

    def __init__(
        self, world: WorldSettings, input_map: InputMap, folder: Folder, max_nesting: int
    ) -> None:
        self._input = input_map
        self._max_nesting = max_nesting
        self._locate = cache(folder.locate)
        self._bare_scripts: dict[str, ScriptSpec] = {}  # by the path as written
        self._parsers: dict[str, Callable[[object], Any]] = {
            "name": as_name,
            "position": values.vector,
            "rotation": values.rotation,
            "scale": values.scale,
            "color": parse_color,
            "tags": lambda raw: tuple(dict.fromkeys(values.sequence(as_list(raw), as_name))),
            "layer": lambda raw: None if raw is None else world.parse_layer(raw),
            "enabled": values.boolean,
            "process": lambda raw: values.choice(raw, ("pausable", "always")),
            "children": as_list,
            "prefab": lambda raw: None if raw is None else as_name(raw),
            "preset": lambda raw: values.choice("none" if raw is None else raw, tuple(PRESETS)),
        }
        self._keys = Keys((*self._parsers, "scripts", "data", *COMPONENTS), _NODE_HINTS)
        self.presets = {name: self.read(raw, Place()) for name, raw in PRESETS.items()}

    def read(self, raw: object, place: Place, *, live: bool = False) -> Draft:
        """`live` is for what a running game wrote, which may hold its nodes."""
        fields: dict[str, Any] = {}
        components: dict[str, Mapping[str, Any] | None] = {}
        for key, value in self._keys.read(raw, place).items():
            if key in COMPONENTS:
                components[key] = None if value is None else self._component(key, value, place)
            elif key == "data":
                fields[key] = place.parse(key, plain_map, value, self._max_nesting, live)
            elif key == "scripts":
                fields[key] = self._scripts(value, place, live)
            else:
                fields[key] = place.parse(key, self._parsers[key], value)
        return Draft(fields, components)

    def _component(self, name: str, raw: object, place: Place) -> Mapping[str, Any]:
        parsed = place.parse(name, COMPONENTS[name].parse, place.parse(name, as_map, raw))
        # Physics knows no keys, so a component's `key` is checked here.
        if parsed.get("key") is not None:
            place.parse(f"{name}.key", self._input.keys_for, parsed["key"])
        return MappingProxyType(parsed)

    def _scripts(self, raw: object, place: Place, live: bool) -> tuple[ScriptSpec, ...]:
        scripts = []
        for index, entry in enumerate(place.parse("scripts", as_list, raw)):
            script = self._bare_scripts.get(entry) if type(entry) is str else None
            scripts.append(script or self._script(entry, place, f"scripts[{index}]", live))
            if type(entry) is str:
                self._bare_scripts[entry] = scripts[-1]
        return tuple(scripts)

    def _script(self, raw: object, place: Place, field: str, live: bool) -> ScriptSpec:
        if not isinstance(raw, str | Mapping):
            problem = f"must be a file's path, or a map with a 'file', not {values.describe(raw)}"
            raise place.error(field, problem)
        given = {"file": raw} if isinstance(raw, str) else _SCRIPT_KEYS.read(raw, place, field)
        path = place.parse(f"{field}.file", values.string, given.get("file"))
        file = place.parse(field, self._locate, path)
        if not file.lower().endswith((".lua", ".behavior")):
            raise place.error(field, f"must be a .lua or .behavior file, not '{file}'")
        behavior = given.get("behavior")
        if behavior is not None:
            behavior = place.parse(f"{field}.behavior", as_name, behavior)
            if file.lower().endswith(".lua"):
                raise place.error(f"{field}.behavior", f"is for .behavior files, not '{file}'")
        written = given.get("params", ())
        params = place.parse(f"{field}.params", plain_map, written, self._max_nesting, live)
        return ScriptSpec(file, behavior, params)
