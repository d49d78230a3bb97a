"""Takes in changed script files: all of them, or none."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jostle.files import FileError
from jostle.scripts.errors import ScriptError
from jostle.scripts.failures import script_error
from jostle.scripts.library import unreadable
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

    def run(self) -> ReloadReport:
        self._read_changes()
        found = [wish for wish in self._library.missing if self._can_find(*wish)]
        self._compile()
        stale = [user for _, user in found]
        self._report.files = list(dict.fromkeys([*self._texts, *self._units, *stale]))
        if not self._report.files:
            return self._report
        for unit in self._units.values():
            for problem in unit.errors:
                self._fail(copy.copy(problem), None)
        if self._report.ok:
            self._match_instances()
        if self._report.ok:
            self._try_top_levels(stale)
        if self._report.ok:
            for wish in found:
                del self._library.missing[wish]
            self._commit()
        return self._report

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
        """A file of behaviors may have gained or lost some."""
        attachments = self._game.attachments
        for unit in self._units.values():
            for attachment in attachments.by_file.get(unit.file, ()):
                if problem := attachment.missing_behavior(unit):
                    self._fail(problem, attachment.node)
                    return
                programs = attachment.programs(unit)
                had = {script.name: script for script in attachment.scripts}
                for program in programs:
                    if script := had.pop(program.name, None):
                        self._kept.append((script, program))
                    else:
                        self._added.append(attachments.new_instance(attachment, program, programs))
                self._dropped += had.values()

    def _try_top_levels(self, stale: list[str]) -> None:
        failures = self._game.runtime.try_reload(
            [self._library.for_runtime(unit, unit.programs) for unit in self._units.values()],
            stale,
            [spec for _, spec in self._added],
            [script._id for script in self._dropped],
        )
        units = {**self._library.units, **self._units}
        for failure, file, node in failures:
            self._fail(script_error(failure, file, units), node)  # type: ignore[arg-type]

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
            script._program = program
            game.attachments.note_hooks(script.node)
        for script in self._dropped:
            game.attachments.drop(script)
        for script, _ in self._added:
            game.attachments.keep(script)
        notes = game.runtime.resume_reload()
        notes += [(s.file, s.node, f"{s.name} is new, and starts", 1) for s, _ in self._added]
        gone = [script for script in self._dropped if script._program.params is not None]
        notes += [(s.file, s.node, f"{s.name} is gone", 1) for s in gone]
        self._report.notes += _summarised(notes)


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
