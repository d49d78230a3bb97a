"""Reads a whole scene."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jostle.files import FileError, Folder
from jostle.scene.containers import as_map, copy_written
from jostle.scene.documents import MAX_FILE_BYTES, Documents
from jostle.scene.drafts import Draft, DraftReader
from jostle.scene.errors import Place, SceneError
from jostle.scene.input_map import read_input
from jostle.scene.resolver import Resolver
from jostle.scene.specs import NodeSpec, walk
from jostle_physics import values
from jostle_physics.components import COMPONENTS
from jostle_physics.errors import FieldError
from jostle_physics.settings import WorldSettings
from jostle_physics.spelling import did_you_mean

_NOWHERE = Place()


class Scene:
    """A checked scene: its `world`, `input` and `nodes`, and the prefabs that it can spawn."""

    def __init__(
        self,
        source: str | Mapping[str, Any],
        documents: Documents,
        max_nodes: int,
        max_nesting: int,
    ) -> None:
        self.file = source if isinstance(source, str) else ""
        self.world = _read_world(documents.section("world"))
        self.input = read_input(documents.section("input"))
        reader = self._reader = DraftReader(self.world, self.input, documents.folder, max_nesting)
        self._resolver = Resolver(reader, documents, self.world.dimensions, max_nodes, max_nesting)
        self.nodes = self._resolver.scene_nodes()
        _check_references(self.nodes)
        _check_camera(self.world.camera.get("follow"), self.nodes, Place(self.file))
        documents.forget_sections()
        self._documents = documents
        self._described: dict[str, NodeSpec] = {}
        self._source = self.file or copy_written(source, {})
        self._limits = max_nodes, max_nesting
        self._own_files = self.files  # without those that only spawns have read

    @property
    def files(self) -> tuple[str, ...]:
        """The canonical names of the JSON files read so far; `describe` may read more."""
        return tuple(self._documents.files)

    def look_for_edits(self) -> tuple[list[str], list[str]]:
        """The files that are no longer as they were read, and those that are missing."""
        folder, edited, missing = self._documents.folder, [], []
        for file, known in self._documents.files.items():
            try:
                folder.locate(file)
            except FileError:
                missing.append(file)
                continue
            with suppress(FileError):
                if folder.read(file, MAX_FILE_BYTES) == known:
                    continue
            edited.append(file)
        return edited, missing

    def read_again(self, missing: Collection[str]) -> "Scene":
        """The scene as its files are now, with the prefab files that spawns have used."""
        scene = read_scene(self._source, self._documents.folder, *self._limits)
        scene_files, prefabs = {*self._own_files, *missing}, self._resolver.prefabs
        for file in self.files:
            if file in prefabs and file not in scene_files:
                with _within_the_stack(file):
                    scene._resolver.preload(file)
        return scene

    def prefabs_edited_since(self, older: "Scene") -> list[str]:
        before, after = older._resolver.prefabs, self._resolver.prefabs
        return [name for name, draft in after.items() if before.get(name, draft) != draft]

    def draft(self, overrides: Mapping[str, Any]) -> Draft:
        """The checked values of a spawn's overrides, each by itself."""
        return self._reader.read(overrides, _NOWHERE, live=True)

    def describe(
        self, prefab: str | Mapping[str, Any], overrides: Mapping[str, Any] | None = None
    ) -> NodeSpec:
        """The node that `spawn` makes of a prefab's name or path, or of a description.

        The nodes that its components name are left for the caller to find.
        """
        if not isinstance(prefab, str | Mapping):
            problem = f"must be a name or a node's description, not {values.describe(prefab)}"
            raise Place().error("prefab", problem)
        if isinstance(prefab, str) and not overrides:
            if prefab not in self._described:
                self._described[prefab] = self.describe({"prefab": prefab})
            return self._described[prefab]
        with _within_the_stack(""):
            description = {"prefab": prefab} if isinstance(prefab, str) else prefab
            return self._resolver.spawned(description, overrides)


def read_scene(
    source: Path | str | Mapping[str, Any], folder: Folder, max_nodes: int, max_nesting: int
) -> Scene:
    """Read a dict, a file's `Path`, or a file's name in `folder`. Any fault is a `SceneError`."""
    documents = Documents(folder, max_nesting)
    file = _locate(source, folder) if isinstance(source, Path | str) else ""
    with _within_the_stack(file):
        documents.add_scene(documents.load(file) if file else source, file)
        return Scene(
            source if isinstance(source, Mapping) else file, documents, max_nodes, max_nesting
        )


def _locate(source: Path | str, folder: Folder) -> str:
    if isinstance(source, Path):
        with suppress(FileError):
            return folder.locate(source.absolute())
    try:
        return folder.locate(source)
    except FileError as error:
        raise SceneError._of_file(error) from None


@contextmanager
def _within_the_stack(file: str) -> Iterator[None]:
    """The nesting limit is a setting, and may allow more than Python does."""
    try:
        yield
    except RecursionError:
        raise SceneError("the nesting is deeper than Python's recursion limit", file) from None


def _read_world(sections: list[tuple[Place, Any]]) -> WorldSettings:
    merged: dict[str, Any] = {}
    origins: dict[str, Place] = {}
    for place, raw in sections:
        parsed = place.parse("world", WorldSettings.parse, place.parse("world", as_map, raw))
        for name, value in parsed.items():
            is_section = WorldSettings.fields[name].kind == "map"
            merged[name] = {**merged.get(name, {}), **value} if is_section else value
        origins |= dict.fromkeys(parsed, place)
    try:
        return WorldSettings(merged)
    except FieldError as error:
        raise origins.get(error.field, sections[-1][0]).field_error(error) from None


def _check_camera(follow: object, nodes: list[NodeSpec], place: Place) -> None:
    if follow is not None and follow not in (names := [spec.name for spec in walk(nodes)]):
        problem = f"must name one of the scene's nodes, not {values.describe(follow)}"
        raise place.error("world.camera.follow", problem + did_you_mean(str(follow), names))


def _check_references(nodes: list[NodeSpec]) -> None:
    """Every component field that takes a node must name another node of the scene."""
    node_fields = [
        (section, name)
        for section, component in COMPONENTS.items()
        for name, field in component.fields.items()
        if field.kind == "node"
    ]
    names = Counter(spec.name for spec in walk(nodes))
    for spec in walk(nodes):
        for section, name in node_fields:
            target = spec.components.get(section, {}).get(name)
            if target is None:
                continue
            if not isinstance(target, str):
                problem = f"must be a node's name, not {values.describe(target)}"
            elif target not in names:
                advice = did_you_mean(target, (other for other in names if other != spec.name))
                problem = f"names '{target}', but the scene has no such node{advice}"
            elif target == spec.name and names[target] == 1:
                problem = "must be another node, not this one"
            else:
                continue
            raise spec.origin.error(f"{section}.{name}", problem)
