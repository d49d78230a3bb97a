"""Gathers the problems of one game's folder."""

import copy
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from jostle.checking.lua_names import LuaNames
from jostle.checking.rehearsal import param_of, rehearse, stage
from jostle.checking.scene_scripts import scene_findings
from jostle.files import EditedFolder, FileError, Folder
from jostle.files.json_places import JsonPlaces
from jostle.game import Game
from jostle.scene import NodeSpec, SceneError, read_scene
from jostle.scripts.attachments import Attachment
from jostle.scripts.errors import ScriptError
from jostle.scripts.units import Unit
from jostle_api.limits import Limits
from jostle_api.rewriter import Rewritten, rewrite

# Annotations for an editor, such as `jostle stubs` writes, are never run.
_STUB = re.compile(r"(?:\s*--.*\n)*?\s*---\s*@meta\b")


class Checker:
    """Check scenes first, then scripts, and then read `problems`.

    Files are named by their paths from `root`. `unsaved` has texts to use in place of files'.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        builtins: Iterable[Callable[..., Any]] = (),
        vm: str | None = None,
        unsaved: Mapping[str, str] | None = None,
    ) -> None:
        self.folder: Folder = EditedFolder(root, unsaved or {})
        self.files: set[str] = set()
        """All that have been checked, modules and included files too."""
        self._builtins, self._vm, self._limits = list(builtins), vm, Limits()
        self._read: list[ScriptError] = []  # found in the text
        self._met: list[ScriptError] = []  # found by running a top level
        self._lines = cache(lambda file: self.folder.read(file).split("\n"))
        self._places = cache(lambda file: JsonPlaces(self.folder.read(file)))

    @property
    def problems(self) -> list[ScriptError]:
        """Each once, by file and line. Those that stop a scene loading have the code `scene`."""
        explained = {(each.file, each.line) for each in self._read if each.severity == "error"}
        met = [each for each in self._met if (each.file, each.line) not in explained]
        unique = {(*_order(each), each.message): each for each in reversed([*self._read, *met])}
        return sorted(unique.values(), key=_order)

    def check_scene(self, file: str) -> bool:
        """Check a scene with all its scripts. Returns whether it loads."""
        self.files.add(file)
        try:
            with self._game(file) as game:
                self.files.update(game.scene.files)
                for error, place, field in scene_findings(game):
                    if field is None:
                        self._met.append(error)
                        continue
                    message = place.error(None, error.message).message
                    if error.code == "unknown-behavior":
                        message = message.replace("this file", error.file)
                    found = ScriptError(message, place.file, None, None, error.code, error.severity)
                    found.node = place.name
                    self._add_in_scene(found, f"{place.path}.{field}")
                self._read_scripts(game, game.library.units)
        except SceneError as error:
            self._refuse_scene(error, file)
            return False
        return True

    def check_scripts(self, files: Iterable[str]) -> None:
        """Check those of these that no scene has reached, with their modules."""
        if not (new := [file for file in files if file not in self.files]):
            return
        with self._game({}) as game:
            new = [file for file in new if not _STUB.match(game.library.unit(file).text)]
            self._read_scripts(game, new)
            [node] = stage(game, [NodeSpec()])
            for file in new:
                for error in rehearse(
                    game, game.library.unit(file), Attachment(node, file, None, {})
                ):
                    if error.code != "syntax" and "top-level code" not in error.message:
                        error.severity = "warning"  # it may work with the params that a node gives
                    if param_of(error) is None and game.library.unit(file).language == "lua":
                        self._met.append(error)

    @contextmanager
    def _game(self, source: str | Mapping[str, Any]) -> Iterator[Game]:
        limits = self._limits
        scene = read_scene(source, self.folder, limits.nodes, limits.nesting)
        game = Game(
            scene,
            self.folder,
            builtins=self._builtins,
            limits=limits,
            seed=scene.world.seed,
            strict=False,
            vm=self._vm,
        )
        try:
            yield game
        finally:
            game.runtime.close()

    def _read_scripts(self, game: Game, files: Iterable[str]) -> None:
        pending = list(files)
        names = LuaNames(self._builtins, self._vm)
        try:
            while pending:
                if (file := pending.pop()) in self.files:
                    continue
                self.files.add(file)
                unit = copy.copy(game.library.unit(file))
                unit.problems = list(unit.problems)  # the library's own stays fit to run
                pending += unit.used_texts
                if unit.language == "lua" and unit.lua:
                    nesting = self._limits.nesting
                    rewritten = rewrite(unit.text, is_bound=lambda _: False, max_nesting=nesting)
                    names.check(unit, rewritten)
                    pending += _required(game, unit, rewritten)
                self._read += unit.problems
        finally:
            names.close()

    def _refuse_scene(self, error: SceneError, scene: str) -> None:
        found = ScriptError(error.message, error.file or scene, error.line, error.column, "scene")
        found.node = error.node
        self._add_in_scene(found, error._path)

    def _add_in_scene(self, problem: ScriptError, path: str) -> None:
        with suppress(FileError, IndexError):
            if problem.line is None:
                problem.line, problem.column = self._places(problem.file).find(path)
            problem.source_line = self._lines(problem.file)[problem.line - 1]
        self._read.append(problem)


def _order(problem: ScriptError) -> tuple[str, int, int]:
    return problem.file, problem.line or 0, problem.column or 0


def _required(game: Game, unit: Unit, rewritten: Rewritten) -> Iterator[str]:
    for name, line in rewritten.requires.items():
        try:
            yield game.library.locate_module(name, unit.file)
        except FileError as error:
            text = unit.source_line(line) or ""
            severity = "warning" if "pcall" in text else "error"
            message = f"cannot require '{name}': {error.message}"
            unit.complain("unknown-module", message, line, text.find("require") + 1, severity)
