"""A scene file under edit: what it holds, whether it would load, and how it has changed."""

import difflib
from functools import cached_property
from pathlib import Path

from jostle.editing.json_text import JsonText, Splice
from jostle.editing.paths import EditError
from jostle.editing.saving import save_over
from jostle.files import EditedFolder, Folder, decode, parse_json
from jostle.files.text import encoding_of, read_bytes
from jostle.scene import Scene, SceneError, read_scene
from jostle.scene.documents import MAX_FILE_BYTES
from jostle_api.limits import Limits


class SceneFile:
    """It need not load to begin with, so that an edit can mend it."""

    def __init__(self, scene: Path) -> None:
        self.path = scene / "scene.json" if scene.is_dir() else scene
        self._saved = read_bytes(self.path, self.path.name, MAX_FILE_BYTES)
        self._encoding = encoding_of(self._saved)
        if not isinstance(parse_json(self._tidy(self._saved), self.path.name), dict):
            raise SceneError("a scene must be a map with a list of 'nodes'", self.path.name)
        self.text = JsonText(self._saved.decode(self._encoding))

    def apply(self, splices: list[Splice]) -> None:
        self.text = self.text.spliced(splices)

    @cached_property
    def original(self) -> Scene:
        """The scene before any edit."""
        return self._load(self._saved)

    def check(self) -> None:
        try:
            self._load(self._edited())
        except SceneError as error:
            fault = f"{error.file}: {error.message}"
            raise EditError(f"nothing is changed, as the scene would not load: {fault}") from None

    def diff(self) -> list[str]:
        before, after = (
            self._tidy(data).removesuffix("\n").split("\n")
            for data in (self._saved, self._edited())
        )
        name = str(self.path)
        return list(difflib.unified_diff(before, after, name, name, n=2, lineterm=""))

    def save(self) -> None:
        save_over(self.path, self._saved, self._edited())

    def _edited(self) -> bytes:
        try:
            return self.text.text.encode(self._encoding)
        except UnicodeEncodeError:
            raise EditError("the new text holds a byte that is no character") from None

    def _tidy(self, data: bytes) -> str:
        return decode(data, self.path.name)

    def _load(self, data: bytes) -> Scene:
        root, limits = self.path.parent, Limits()
        folder = EditedFolder(root, {Folder(root).locate(self.path.name): self._tidy(data)})
        return read_scene(self.path.name, folder, limits.nodes, limits.nesting)
