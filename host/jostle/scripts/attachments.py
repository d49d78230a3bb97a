"""Which scripts are on which nodes."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

from jostle.scripts.errors import ScriptError
from jostle.scripts.script import Script
from jostle.scripts.units import Program, Unit
from jostle_api.runtime import InstanceSpec
from jostle_physics.spelling import did_you_mean

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.node import Node

# By the names of a node and of its script: params that count for more than the scene's.
Overrides: TypeAlias = Mapping[tuple[str, str], Mapping[str, Any]]
# An entry of a prefab's `scripts`: its file, its behavior, its params and its programs.
Entry: TypeAlias = tuple[str, str | None, Mapping[str, Any], Sequence[Program]]

STAY_HOOKS = frozenset({"on_collision_stay", "on_trigger_stay"})

_set = object.__setattr__  # a node's own is slow


@dataclass(eq=False, slots=True)
class Attachment:
    """One entry of a node's `scripts`. A file of behaviors can give it several instances."""

    node: Node
    file: str
    behavior: str | None
    params: Mapping[str, Any]
    scripts: list[Script] = field(default_factory=list)
    # Behaviors that were detached one by one, which a reload must not bring back.
    detached: tuple[str, ...] = ()

    def programs(self, unit: Unit) -> list[Program]:
        """Those of `unit` that it stands for. A file with errors has one, without code."""
        chosen = [each for each in unit.programs if self.behavior in (None, each.name)]
        if chosen or (unit.lua and not self.behavior):
            return [each for each in chosen if each.name not in self.detached]
        return [Program(self.behavior or unit.stem)]

    def missing_behavior(self, unit: Unit) -> ScriptError | None:
        names = [each.name for each in unit.programs]
        if not unit.lua or self.behavior is None or self.behavior in names:
            return None
        advice = did_you_mean(self.behavior, names) or f"; it has {', '.join(names) or 'none'}"
        message = f"this file has no behavior '{self.behavior}'{advice}"
        return ScriptError(message, self.file, code="unknown-behavior")

    def params_for(self, program: Program, among: Sequence[Program]) -> Mapping[str, Any] | None:
        """Its share of the params. The first program gets any that none declares, to refuse."""
        if len(among) == 1 or not self.params:
            return self.params or None
        declared = {name for each in among for name in each.params or ()}
        return {
            name: value
            for name, value in self.params.items()
            if name in (program.params or ()) or (name not in declared and program is among[0])
        }


class Attachments:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.last_id = 0  # of an instance
        self.edition = 0  # rises with each file that is reloaded
        self._in_runtime: dict[str, set[str]] = {}  # the names of each file's programs there
        self._by_file: dict[str, dict[Attachment, None]] = {}
        # Copies of prefabs whose scripts only Lua knows so far, with the first one's id. Most are
        # gone before Python asks.
        self.owed: dict[Node, tuple[Sequence[Entry], int]] = {}
        self.hearing_stays: dict[Node, None] = {}
        self._shuffled: dict[Node, None] = {}  # their scripts have other places than Lua knows

    @property
    def by_file(self) -> dict[str, dict[Attachment, None]]:
        if self.owed:
            self.settle()
        return self._by_file

    def settle(self) -> None:
        """Make the scripts that are owed: all at once, so that they are listed in their order."""
        owed, self.owed = self.owed, {}
        for node, (entries, first_id) in owed.items():
            ids, scripts = count(first_id), []
            for file, behavior, params, programs in entries:
                attachment = Attachment(node, file, behavior, params)
                attachment.scripts = [Script._of(next(ids), attachment, each) for each in programs]
                self._by_file[file][attachment] = None
                scripts += attachment.scripts
            _set(node, "_scripts", tuple(scripts))

    def give_params(self, node: Node, *given: Mapping[str, Any] | None) -> None:
        """For a new copy of a prefab that has one instance for each entry of its `scripts`."""
        if node in self.owed:
            entries, first_id = self.owed[node]
            own = [
                (file, behavior, params or {}, programs)
                for (file, behavior, _, programs), params in zip(entries, given, strict=True)
            ]
            self.owed[node] = (own, first_id)
        else:
            for script, params in zip(node._scripts, given, strict=True):
                script._attachment.params = params or {}

    def __len__(self) -> int:
        return sum(len(each.scripts) for attached in self.by_file.values() for each in attached)

    def add(self, attachment: Attachment) -> list[InstanceSpec]:
        """Enter an attachment, and return the instances for the runtime to make."""
        unit = self._game.library.unit(attachment.file)
        programs = attachment.programs(unit)
        self._load(unit, programs, attachment.node)
        if problem := attachment.missing_behavior(unit):
            self._game.journal.report(problem, attachment.node, "load")
        self.by_file.setdefault(attachment.file, {})[attachment] = None
        specs = []
        for program in programs:
            script, spec = self.new_instance(attachment, program, programs)
            self.keep(script)
            specs.append(spec)
        return specs

    def new_instance(
        self, attachment: Attachment, program: Program, among: Sequence[Program]
    ) -> tuple[Script, InstanceSpec]:
        """A script that no node has yet, and its description for the runtime."""
        node, library = attachment.node, self._game.library
        _set(node, "_places", node._places + 1)
        self.last_id += 1
        script = Script._of(self.last_id, attachment, program)
        params, overrides = attachment.params_for(program, among), self._game.overrides
        if overrides and (chosen := overrides.get((node.name, program.name))):
            params = {**(params or {}), **chosen}
        return script, InstanceSpec(
            script._id,
            node,
            library.program_id(attachment.file, program.name),
            len(node._scripts) + 1,
            *library.seeds(attachment.file, node._places),
            params,
        )

    def keep(self, script: Script) -> None:
        script._attachment.scripts.append(script)
        node = script._attachment.node
        _set(node, "_scripts", (*node._scripts, script))
        self.note_hooks(node)

    def drop(self, script: Script) -> None:
        script._attached = False
        script._attachment.scripts.remove(script)
        script.node._scripts = tuple(each for each in script.node._scripts if each is not script)
        self.note_hooks(script.node)
        self._shuffled[script.node] = None

    def arrange(self, node: Node, first: Iterable[Attachment] = ()) -> None:
        """Order a node's scripts as loading would: `first`, then the rest, each in file order."""
        attachments = dict.fromkeys((*first, *(script._attachment for script in node._scripts)))
        for attachment in attachments:
            if len(attachment.scripts) > 1:
                names = [each.name for each in self._game.library.units[attachment.file].programs]
                by_name = {script.name: script for script in attachment.scripts}
                attachment.scripts = [by_name[name] for name in names if name in by_name]
        node._scripts = tuple(script for each in attachments for script in each.scripts)
        self._shuffled[node] = None

    def tell_places(self) -> None:
        """Not while hooks are running, or a script that moves could miss its turn or get two."""
        if self._shuffled:
            nodes, self._shuffled = self._shuffled, {}
            lists = [[script._id for script in node._scripts] for node in nodes if node._scripts]
            self._game.runtime.inspect("reorder", lists)

    def note_hooks(self, node: Node) -> None:
        scripts = node._scripts
        if len(scripts) == 1:
            _set(node, "_hooks", scripts[0]._program.hook_keys)
        else:
            node._hooks = {hook for script in scripts for hook in script._program.hook_keys}
        if not STAY_HOOKS.isdisjoint(node._hooks):
            self.hearing_stays[node] = None
        else:
            self.hearing_stays.pop(node, None)

    def detach(self, script: Script) -> None:
        self._game.runtime.detach(script._id)
        self.drop(script)
        attachment = script._attachment
        attachment.detached += (script.name,)
        if not attachment.scripts:
            del self.by_file[attachment.file][attachment]

    def forget(self, nodes: Iterable[Node]) -> None:
        """These have left the world."""
        for node in nodes:
            for script in () if self.owed.pop(node, None) else node._scripts:
                attachment, script._attached = script._attachment, False
                self._by_file[attachment.file].pop(attachment, None)
                attachment.scripts.clear()  # or the two would be a cycle
            _set(node, "_scripts", ())
            _set(node, "_hooks", ())
            self.hearing_stays.pop(node, None)

    def is_loaded(self, file: str) -> bool:
        """Whether the runtime has this file's programs."""
        return file in self._in_runtime

    def reloaded(self, unit: Unit) -> None:
        self.edition += 1
        self._in_runtime[unit.file] = {each.name for each in unit.programs}

    def _load(self, unit: Unit, programs: Sequence[Program], node: Node) -> None:
        """Give the runtime the file, and report its problems, unless that has been done."""
        game, is_first = self._game, unit.file not in self._in_runtime
        if not is_first and len(programs) == 1 and programs[0].name in self._in_runtime[unit.file]:
            return
        known = self._in_runtime.setdefault(unit.file, set())
        wanted = {each.name: each for each in (*unit.programs, *programs)}
        new = [each for name, each in wanted.items() if name not in known]
        known.update(wanted)
        if new and (failure := game.runtime.load_file(game.library.for_runtime(unit, new))):
            game.report(failure, unit.file, node, "load")
        if is_first:
            for problem in unit.problems:
                game.journal.report(copy.copy(problem), node, "load")
