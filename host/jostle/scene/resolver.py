"""From written nodes to specs: works in prefabs and presets, and keeps to the limits."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import NamedTuple

from jostle.files.folder import setup_file, shipped_setups
from jostle.scene.containers import as_named, find_key
from jostle.scene.documents import Documents
from jostle.scene.drafts import Draft, DraftReader
from jostle.scene.errors import Place
from jostle.scene.presets import PRESETS
from jostle.scene.specs import NodeSpec
from jostle_physics.components import check_node
from jostle_physics.errors import FieldError
from jostle_physics.spelling import did_you_mean, fold


class _Template(NamedTuple):
    """A node laid over its prefabs."""

    draft: Draft
    # The same, for a node that builds on this one and names a preset of its own.
    without_preset: Draft
    prefab: str | None = None


_BLANK = _Template(Draft({}, {}), Draft({}, {}))


class Resolver:
    """Each prefab is resolved once and then shared, so a huge tree is counted before it exists."""

    def __init__(
        self,
        reader: DraftReader,
        documents: Documents,
        dimensions: int,
        max_nodes: int,
        max_nesting: int,
    ) -> None:
        self._reader, self._documents, self._dimensions = reader, documents, dimensions
        self._max_nodes, self._max_nesting = max_nodes, max_nesting
        self._written: dict[str, tuple[Place, object]] = {}
        self._templates: dict[str, _Template] = {}  # by name, or by canonical file
        self._files: dict[str, str] = {}  # canonical files, by the path as written
        self._unfinished: list[str] = []
        self._used: set[str] = set()
        self._to_spawn: dict[str, Place] = {}  # spawners' prefabs that have yet to be checked

    def scene_nodes(self) -> list[NodeSpec]:
        """Resolve the documents' prefabs, used or not, and then their nodes."""
        for file, section in self._documents.section("prefabs"):
            for name, raw in file.parse("prefabs", as_named, section).items():
                place = Place(file.file, f"prefabs.{name}", name, "prefab")
                self._written[name] = (place, {"prefab": raw} if isinstance(raw, str) else raw)
        for name, (place, _) in self._written.items():
            self._resolve(name, place, 1)
        nodes = self._nodes(self._documents.listed("nodes"), 1, live=False)
        # One that others build on may be incomplete: a convex shape without its points, say.
        for name, (place, _) in self._written.items():
            if name not in self._used:
                self._finish(self._templates[name], place)
        self._check_spawners()
        # Only the names are needed from here on, and the rest may be the caller's own dict.
        self._written = {name: (place, None) for name, (place, _) in self._written.items()}
        return nodes

    def spawned(self, description: object, overrides: object) -> NodeSpec:
        """A node that a running game describes."""
        self._to_spawn.clear()  # what a faulty description left
        place = _named(Place(), description)
        template = self._template(description, place, 1, live=True)
        if overrides is not None:
            if find_key(overrides, "prefab") is not None:
                raise place.error("prefab", "cannot be overridden; spawn that prefab instead")
            template = self._template(overrides, place, 1, live=True, base=template)
        spec = self._finish(template, place)
        self._check_spawners()
        return spec

    def _check_spawners(self) -> None:
        """This comes last, because a prefab may hold a spawner of itself."""
        checked = set()
        while self._to_spawn:
            prefab, user = self._to_spawn.popitem()
            if prefab not in checked:
                checked.add(prefab)
                key = self._key(prefab, user, "spawner.prefab")
                path = f"prefabs.{key}" if key in self._written else ""
                self._finish(self._resolve(key, user, 1), Place(user.file, path, key, "prefab"))

    @property
    def prefabs(self) -> dict[str, Draft]:
        """Those resolved so far, by name or canonical file."""
        return {key: template.draft for key, template in self._templates.items()}

    def preload(self, file: str) -> None:
        """Resolve a prefab file now, as its first spawn would."""
        self._resolve(file, Place(file), 1)

    def _nodes(
        self, written: Iterable[tuple[Place, object]], depth: int, live: bool
    ) -> list[NodeSpec]:
        specs, count = [], 0
        for position, raw in written:
            place = _named(position, raw)
            if depth > self._max_nesting:
                raise self._too_deep(place)
            specs.append(self._finish(self._template(raw, place, depth, live), place))
            count += specs[-1].count
            self._check_count(count, place)
        return specs

    def _template(
        self, raw: object, place: Place, depth: int, live: bool, base: _Template = _BLANK
    ) -> _Template:
        given, components = self._reader.read(raw, place, live=live)
        fields = dict(given)
        if prefab := fields.pop("prefab", None):
            key = self._key(prefab, place)
            self._used.add(key)
            base = self._resolve(key, place, depth)
        preset = fields.pop("preset", None)
        if "children" in fields:
            children = place.items("children", fields["children"])
            fields["children"] = tuple(self._nodes(children, depth + 1, live))
        draft = Draft(fields, components)
        plain = base.without_preset.under(draft)
        if preset:
            lower = base.without_preset.under(self._reader.presets[preset])
            return _Template(lower.under(draft), plain, base.prefab)
        has_preset = base.draft is not base.without_preset
        return _Template(base.draft.under(draft) if has_preset else plain, plain, base.prefab)

    def _key(self, prefab: str, user: Place, field: str = "prefab") -> str:
        """The name of a prefab in `prefabs`, or the canonical name of its file."""
        # A scene's prefab hides the setup of its name, but may build on it.
        if prefab in self._written and self._unfinished[-1:] != [prefab]:
            return prefab
        if setup := next((name for name in shipped_setups() if fold(name) == fold(prefab)), None):
            return setup_file(setup, self._dimensions)
        if prefab in self._written:
            return prefab
        if not prefab.lower().endswith(".json"):
            advice = did_you_mean(prefab, (*self._written, *shipped_setups()))
            if prefab in PRESETS:
                advice = f'; for the preset, write {{"preset": "{prefab}"}}'
            raise user.error(field, f"'{prefab}' is not in the scene's prefabs{advice}")
        if prefab not in self._files:
            self._files[prefab] = user.parse(field, self._documents.folder.locate, prefab)
        return self._files[prefab]

    def _resolve(self, key: str, user: Place, depth: int) -> _Template:
        if key in self._templates:
            return self._templates[key]
        if key in self._unfinished:
            cycle = " → ".join((*self._unfinished[self._unfinished.index(key) :], key))
            raise user.error("prefab", f"makes a cycle: {cycle}")
        if len(self._unfinished) >= self._max_nesting:
            raise self._too_deep(user)
        place, raw = self._written.get(key) or self._prefab_file(key)
        self._unfinished.append(key)
        try:
            template = self._template(raw, place, depth, live=False)
        finally:
            self._unfinished.pop()
        self._templates[key] = template._replace(prefab=place.name)
        return self._templates[key]

    def _prefab_file(self, file: str) -> tuple[Place, object]:
        raw = self._documents.load(file)
        if isinstance(raw, dict):
            raw.pop("$schema", None)
        return Place(file, "", PurePosixPath(file).stem, "prefab"), raw

    def _finish(self, template: _Template, place: Place) -> NodeSpec:
        fields = {"name": template.prefab or "node", **template.draft.fields}
        data = fields.pop("data", {})
        given = template.draft.components
        components = {name: values for name, values in sorted(given.items()) if values is not None}
        spec = NodeSpec(
            **fields,
            _data=data,
            components=MappingProxyType(components),
            origin=place,
        )
        self._check_count(spec.count, place)
        if spec.depth > self._max_nesting:
            raise self._too_deep(place)
        try:
            check_node(components, parts_have_mass="body" in components and _parts_have_mass(spec))
        except FieldError as error:
            raise place.field_error(error) from None
        if "spawner" in components:
            self._to_spawn.setdefault(components["spawner"]["prefab"], place)
        return spec

    def _check_count(self, count: int, place: Place) -> None:
        if count > self._max_nodes:
            raise place.error(None, f"this makes more than the limit of {self._max_nodes:,} nodes")

    def _too_deep(self, place: Place) -> Exception:
        return place.error(None, f"this is deeper than the nesting limit of {self._max_nesting}")


def _named(place: Place, raw: object) -> Place:
    """The place, with the name that its node is known by, if it has one."""
    name = find_key(raw, "name") or find_key(raw, "prefab")
    return Place(place.file, place.path, name) if isinstance(name, str) else place


def _parts_have_mass(spec: NodeSpec) -> bool:
    pending = list(spec.children)
    while pending:
        part = pending.pop()
        if "body" not in part.components:
            if part.components.get("collider", {}).get("mass"):
                return True
            pending.extend(part.children)
    return False
