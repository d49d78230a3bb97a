"""Takes in changed scripts and scene files: all of them, or none."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from jostle.files import FileError
from jostle.files.json_places import JsonPlaces
from jostle.scene import SceneError
from jostle.scene.documents import MAX_FILE_BYTES
from jostle.scene_reload.change import SceneChange
from jostle.scene_reload.node_edits import edited_keys
from jostle.scene_reload.script_edits import ScriptEdits
from jostle.scene_reload.shapes import ShapeEdits
from jostle.scripts.attachments import Attachment
from jostle.scripts.errors import ScriptError
from jostle.scripts.failures import script_error
from jostle.scripts.library import unreadable, wished_paths
from jostle.scripts.script import Script
from jostle.scripts.units import Program, Unit
from jostle_api.runtime import InstanceSpec
from jostle_api.values import Handle

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.node import Node


@dataclass
class ReloadReport:
    """What a reload did. If it is not `ok`, the old code goes on untouched."""

    ok: bool = True
    files: list[str] = field(default_factory=list)
    """The files that had changed."""
    errors: list[ScriptError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """In plain words, what was kept, reset or cancelled."""


class Reload:
    """One attempt."""

    def __init__(self, game: Game) -> None:
        self._game, self._library = game, game.library
        self._report = ReloadReport()
        self._texts: dict[str, str] = {}
        self._units: dict[str, Unit] = {}
        self._kept: list[tuple[Script, Program]] = []
        self._added: list[tuple[Script, InstanceSpec]] = []
        self._dropped: list[Script] = []
        self._regiven: list[tuple[int, Mapping[str, Any], list[str]]] = []
        self._scene: SceneChange | None = None
        self._edits = ScriptEdits()
        self._undo = ExitStack()  # leaves no trace of an attempt that fails

    def run(self) -> ReloadReport:
        self._read_changes()
        found = [wish for wish in self._library.missing if self._can_find(*wish)]
        self._compile()
        stale = [user for _, user in found]
        edited, missing = self._game.scene.look_for_edits()
        shapes = ShapeEdits(self._game)
        lost = dict.fromkeys(missing + shapes.missing)
        self._report.notes += [f"{file} is missing; its old version goes on" for file in lost]
        if self._game.scene.file in missing:
            edited = []
        self._report.files = list(
            dict.fromkeys([*self._texts, *self._units, *stale, *edited, *shapes.edited])
        )
        self._library.awaited = []
        if not self._report.files:
            return self._report
        with self._undo:
            self._undo.callback(self._library.program_checkpoint())
            try:
                shapes.stage(self._undo)
                if edited:
                    self._stage_scene(missing)
                self._try_scripts(stale)
                if self._report.ok and self._scene:
                    self._scene.activate()
            except SceneError as error:
                self._fail_scene(error)
            if not self._report.ok:
                return self._report
            self._undo.pop_all()
        for wish in found:
            del self._library.missing[wish]
        self._report.notes += shapes.apply()
        self._commit()
        return self._report

    def _stage_scene(self, missing: list[str]) -> None:
        game, library = self._game, self._library
        self._scene = SceneChange(game, game.scene.read_again(missing))
        self._scene.stage(self._undo)
        self._edits = self._scene.scripts
        library.awaited += self._scene.scene.files
        for file in dict.fromkeys(each.file for each in self._edits.added):
            is_running = game.attachments.is_loaded(file) and not library.units[file].errors
            if file not in self._units and not is_running:
                try:
                    unit = library.compile(file, library.read(file), self._texts)
                except FileError as error:
                    unit = unreadable(file, error)
                self._units[file] = unit
                library.awaited += (file, *unit.used_texts, *wished_paths(unit.missing_modules))

    def _try_scripts(self, stale: list[str]) -> None:
        for unit in self._units.values():
            for problem in unit.errors:
                self._fail(copy.copy(problem), None)
        if self._report.ok:
            self._match_instances()
        if self._report.ok:
            self._try_top_levels(stale)

    def _fail_scene(self, fault: SceneError) -> None:
        self._library.awaited += filter(None, (fault.file, fault._wanted))
        error = ScriptError(fault.message, fault.file, fault.line, fault.column, "scene")
        with suppress(FileError):
            text = self._library.folder.read(fault.file, MAX_FILE_BYTES)
            if fault._path and fault.line is None:
                error.line, error.column = JsonPlaces(text).find(fault._path)
            if error.line:
                error.source_line = text.split("\n")[error.line - 1]
        self._fail(error, None)

    def _read_changes(self) -> None:
        for file, known in self._library.texts.items():
            try:
                text = self._library.read(file)
            except FileError as error:
                unit = self._library.units.get(file)
                if not self._can_find(file, None):
                    self._report.notes.append(f"{file} is missing; its old code goes on")
                elif not (unit and unit.errors and unit.errors[0].message == error.message):
                    self._units[file] = unreadable(file, error)
                continue
            if text != known:
                self._texts[file] = text

    def _can_find(self, module: str, user: str | None) -> bool:
        try:
            self._library.locate_module(module, user)
        except FileError:
            return False
        return True

    def _compile(self) -> None:
        for file, unit in self._library.units.items():
            is_outdated = (
                file in self._texts
                or any(used in self._texts for used in unit.used_texts)
                or any(self._can_find(*wish) for wish in unit.missing_modules)
            )
            if is_outdated and file not in self._units:
                text = self._texts.get(file, unit.text)
                self._units[file] = self._library.compile(file, text, self._texts)

    def _fail(self, error: ScriptError, node: Node | None) -> None:
        self._report.ok = False
        known = [(each.file, each.line, each.message) for each in self._report.errors]
        if (error.file, error.line, error.message) not in known:
            self._report.errors.append(self._game.journal.record(error, node, "reload"))

    def _match_instances(self) -> None:
        """A file of behaviors may have gained or lost some, and a node may have."""
        edits, by_file = self._edits, self._game.attachments.by_file
        running = dict.fromkeys(each for file in self._units for each in by_file.get(file, ()))
        running |= dict.fromkeys(each for each in edits.given if each.scripts)
        for attachment in edits.removed:
            self._dropped += attachment.scripts
        leaving = self._scene.leaving if self._scene else ()
        for attachment in (*running, *edits.added):
            if attachment not in edits.removed and attachment.node not in leaving:
                self._match(attachment)

    def _match(self, attachment: Attachment) -> None:
        node, file = attachment.node, attachment.file
        unit = self._units.get(file) or self._library.units[file]
        if unit.language == "lua" and attachment.scripts and attachment not in self._edits.given:
            self._kept.append((attachment.scripts[0], unit.programs[0]))
            return
        if problem := attachment.missing_behavior(unit):
            self._fail(problem, node)
            return
        programs, given = attachment.programs(unit), self._edits.given.get(attachment)
        edited = replace(attachment, params=given.params) if given else attachment
        had = {script.name: script for script in attachment.scripts}
        for program in programs:
            params = edited.params_for(program, programs)
            if script := had.pop(program.name, None):
                self._kept.append((script, program))
                if given:
                    names = edited_keys(attachment.params, edited.params)
                    self._regiven.append((script._id, params or {}, names))
            else:
                self._undo.callback(setattr, node, "_places", node._places)
                script, spec = self._game.attachments.new_instance(attachment, program, programs)
                self._added.append((script, spec._replace(params=params)))
        self._dropped += had.values()

    def _try_top_levels(self, stale: list[str]) -> None:
        failures = self._game.runtime.try_reload(
            [self._library.for_runtime(unit, unit.programs) for unit in self._units.values()],
            stale,
            [spec for _, spec in self._added],
            [script._id for script in self._dropped],
            self._regiven,
        )
        units = {**self._library.units, **self._units}
        for failure, file, node in failures:
            error = script_error(failure, file, units, self._game.catalogue)
            if error.code == "param" and self._scene and (origin := self._scene.origin_of(node)):
                error.message += f", at {origin}"
            self._fail(error, node)  # type: ignore[arg-type]

    def _commit(self) -> None:
        game = self._game
        game.runtime.commit_reload()
        self._library.accept(self._units.values(), self._texts)
        game.journal.forget_repeats()
        for unit in self._units.values():
            game.attachments.reloaded(unit)
            for warning in unit.problems:
                game.journal.record(copy.copy(warning), None, "reload")
        for script, program in self._kept:
            has_other_hooks = program.hook_keys != script._program.hook_keys
            script._program = program
            if has_other_hooks:
                game.attachments.note_hooks(script.node)
        for script in self._dropped:
            game.attachments.drop(script)
        for script, _ in self._added:
            game.attachments.keep(script)
        self._arrange()
        if self._scene:
            self._commit_attachments()
            self._report.notes += self._scene.apply()
        notes = game.runtime.resume_reload()
        told = {*self._edits.added, *self._edits.removed}  # by the scene's notes
        new = [script for script, _ in self._added if script._attachment not in told]
        notes += [(s.file, s.node, f"{s.name} is new, and starts", 1) for s in new]
        gone = [s for s in self._dropped if s._program.params is not None]
        notes += [
            (s.file, s.node, f"{s.name} is gone", 1) for s in gone if s._attachment not in told
        ]
        self._report.notes += _summarised(notes)

    def _arrange(self) -> None:
        attachments, orders = self._game.attachments, self._edits.orders
        nodes = [script.node for script, _ in self._added]
        nodes += [script.node for script, _ in self._kept if len(script._attachment.scripts) > 1]
        for node in dict.fromkeys((*orders, *nodes)):
            attachments.arrange(node, orders.get(node, ()))
        attachments.tell_places()

    def _commit_attachments(self) -> None:
        by_file = self._game.attachments.by_file
        for attachment in self._edits.removed:
            by_file[attachment.file].pop(attachment, None)
        for attachment in self._edits.added:
            by_file.setdefault(attachment.file, {})[attachment] = None
        for attachment, script in self._edits.given.items():
            attachment.params = script.params


def _summarised(notes: list[tuple[str, Handle | None, str, int]]) -> Iterator[str]:
    """Each note once, however many nodes it holds for."""
    nodes = {(file, note): node for file, node, note, _ in reversed(notes)}
    counts = Counter[tuple[str, str]]()
    for file, _, note, count in notes:
        counts[file, note] += count
    for (file, note), count in counts.items():
        node = nodes[file, note]
        where = f", on {count:,} nodes" if count > 1 else node and f", on {node._entity.label}"
        yield f"{file}{where or ''}: {note}"
