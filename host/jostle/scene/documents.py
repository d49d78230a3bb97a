"""The JSON files of a scene: the scene itself, what it includes, and prefab files."""

from collections.abc import Iterator, Mapping
from typing import Any, Final

from jostle.files import FileError, Folder, parse_json
from jostle.scene.containers import Keys, as_list, find_key
from jostle.scene.errors import Place, SceneError
from jostle_physics import values
from jostle_physics.settings import WorldSettings

VERSION: Final = 1
# Room for a full world of nodes, written out at length.
MAX_FILE_BYTES: Final = 256 * 2**20

_KEYS = Keys(
    ("version", "include", "world", "input", "prefabs", "nodes", "$schema"),
    {name: f"world.{name}" for name in WorldSettings.fields}
    | dict.fromkeys(("entities", "objects", "bodies", "children"), "nodes")
    | {"actions": "input.actions", "axes": "input.axes", "templates": "prefabs"}
    | {"settings": "world", "physics": "world", "import": "include"},
)


class Documents:
    """Reads a scene's files, and remembers which they were."""

    def __init__(self, folder: Folder, max_nesting: int) -> None:
        self.folder = folder
        self.files: dict[str, str] = {}  # their texts, in the order of reading
        self._max_nesting = max_nesting
        self._merged: dict[str, dict[str, Any]] = {}

    def load(self, file: str) -> Any:
        self.files[file] = ""
        try:
            self.files[file] = self.folder.read(file, MAX_FILE_BYTES)
            return parse_json(self.files[file], file)
        except FileError as error:
            raise SceneError._of_file(error) from None

    def add_scene(self, raw: object, file: str, includers: tuple[str, ...] = ()) -> None:
        """Take in a scene, after the files that it includes. Each file counts once."""
        place = Place(file)
        if not isinstance(raw, Mapping):
            problem = f"a scene must be a map with a list of 'nodes', not {values.describe(raw)}"
            raise place.error(None, problem)
        _check_version(raw, place)
        sections = _KEYS.read(raw, place)
        chain = (*includers, file)
        for index, path in enumerate(place.parse("include", as_list, sections.get("include", ()))):
            field = f"include[{index}]"
            included = place.parse(
                field, self.folder.locate, place.parse(field, values.string, path)
            )
            if included in chain:
                cycle = " → ".join((*chain[chain.index(included) :], included))
                raise place.error(field, f"makes a cycle: {cycle}")
            if len(chain) > self._max_nesting:
                raise place.error(field, f"is deeper than the nesting limit of {self._max_nesting}")
            if included not in self._merged:
                self.add_scene(self.load(included), included, chain)
        self._merged[file] = sections

    def section(self, key: str) -> list[tuple[Place, Any]]:
        """One section of each file that has it, in the order of merging."""
        return [(Place(file), given[key]) for file, given in self._merged.items() if key in given]

    def listed(self, key: str) -> Iterator[tuple[Place, Any]]:
        """The items of a section that is a list, from every file."""
        for place, raw in self.section(key):
            yield from place.items(key, place.parse(key, as_list, raw))

    def forget_sections(self) -> None:
        """Let go of what was read, which may be the caller's own dict."""
        self._merged.clear()


def _check_version(raw: object, place: Place) -> None:
    """This comes first, because a newer scene's keys would be reported as misspellings."""
    written = find_key(raw, "version")
    if written is not None and place.parse("version", values.integer, written, 1) > VERSION:
        problem = f"is {written}, but this Jostle reads scenes up to version {VERSION}; upgrade it"
        raise place.error("version", problem)
