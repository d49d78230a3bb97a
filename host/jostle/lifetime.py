"""Starts a host's world, and lets go of it and of its files at the end."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jostle import collector
from jostle.arguments import checked_path
from jostle.files import Folder
from jostle.game import Game
from jostle.recording.folder import TapedFolder
from jostle.recording.logfile import LogFile
from jostle.recording.recorder import Recorder
from jostle.save_file import SaveFile
from jostle.saves import Saves
from jostle.scene import SceneError, read_scene
from jostle.scripts.watcher import Watcher
from jostle_api.limits import Limits
from jostle_physics.errors import BadValueError

if TYPE_CHECKING:
    from jostle.host import Host
    from jostle.recording.tape import Tape


def scene_place(path: Path) -> tuple[str, Path]:
    """A scene file's name, and its folder."""
    if not path.exists():
        raise SceneError("there is no such file or folder", str(path))
    return ("scene.json", path) if path.is_dir() else (path.name, path.parent)


class Setup(NamedTuple):
    """With a folder and the saved values, all that a world is made from."""

    scene: Mapping[str, Any] | str
    builtins: Iterable[Callable[..., Any]]
    limits: Limits
    seed: int | None
    vm: str | None
    space: object = None


@collector.loading()
def start_world(host: Host, setup: Setup, folder: Folder, saves: Saves, tape: Tape | None) -> None:
    """Give the host a world, in place of any earlier one."""
    limits = setup.limits
    game = host._game = Game(
        read_scene(setup.scene, folder, limits.nodes, limits.nesting),
        folder,
        builtins=setup.builtins,
        limits=limits,
        seed=setup.seed,
        strict=False,
        vm=setup.vm,
        saves=saves,
        space=setup.space,
    )
    game.use_tape(tape)
    game.overrides = host._overrides
    game.population.create(game.scene.nodes)


class Lifetime:
    """What a host holds open. It outlasts a rewind."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.watcher: Watcher | None = None
        self.recorder: Recorder | None = None
        self.save_file: SaveFile | None = None

    def begin(
        self,
        setup: Setup,
        root: Path,
        *,
        watch: bool,
        strict: bool,
        record: str | os.PathLike[str] | None,
        save_file: str | os.PathLike[str] | None,
    ) -> None:
        host, saves = self._host, Saves()
        if setup.space is not None and record is not None:
            raise BadValueError("cannot record with space=: a replay could not rebuild that space")
        if save_file is not None:
            self.save_file = SaveFile(checked_path("save_file", save_file))
            saves = self.save_file.saves
            weakref.finalize(host, self.save_file.write)  # for a game that never calls `close`
        try:
            if record is None:
                start_world(host, setup, Folder(root), saves, None)
            else:
                recorder = Recorder(
                    host, LogFile(checked_path("record", record)), TapedFolder(root)
                )
                with recorder.starting(setup.scene, setup.seed, saves):
                    start_world(host, setup, recorder.folder, saves, recorder)
                self.recorder = recorder
            host._game.strict = strict
            host._game.raise_if_strict()
        except BaseException:
            self.end()
            raise
        if watch:
            folder = host._game.library.folder
            self.watcher = Watcher(folder.root, lambda: host._game.library.watched())

    def end(self) -> None:
        recorder, self.recorder, self.watcher = self.recorder, None, None
        try:
            if recorder:
                recorder.close()
        finally:
            if hasattr(self._host, "_game"):
                self._host._game.close()
            if self.save_file:
                self.save_file.write()
