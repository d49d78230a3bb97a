"""Edits to the model and heightmap files that colliders are made from."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from jostle.files import FileError
from jostle.scene import SceneError
from jostle_physics.components.collider import users_of_files
from jostle_physics.errors import FieldError
from jostle_physics.shape_files import Source

if TYPE_CHECKING:
    from jostle.game import Game


class ShapeEdits:
    """Making one only looks at the files, and no collider changes before `apply`."""

    def __init__(self, game: Game) -> None:
        self._physics = game.physics
        self.missing: list[str] = []
        self.edited: list[str] = []
        self._stale: dict[Source, str] = {}  # each with a file of it that was edited
        for source, path in game.physics.shape_files.differences(game._read_file):
            try:
                file = game.library.folder.locate(path)
            except FileError:
                self.missing.append(path)
            else:
                self._stale[source] = file
                self.edited.append(file)

    def stage(self, undo: ExitStack) -> None:
        """Read those that are in use, for any new nodes to find. A fault is a `SceneError`."""
        files = self._physics.shape_files
        users = users_of_files(self._physics) if self._stale else {}
        for source, file in self._stale.items():
            undo.callback(files.loaded.__setitem__, source, files.loaded.pop(source))
            try:
                for collider in users.get(source, ()):
                    collider._load(source, collider._values["shape"])
            except FieldError as error:
                raise SceneError(str(error), file) from None

    def apply(self) -> list[str]:
        """Returns the notes."""
        if not self._stale:
            return []
        self._physics.sync()
        users = users_of_files(self._physics)
        reshaped = {source: file for source, file in self._stale.items() if source in users}
        for source in reshaped:
            for collider in users[source]:
                collider._refresh()
        self._physics.rigs.weigh()
        return [f"{file}: its colliders have the new shape" for file in reshaped.values()]
