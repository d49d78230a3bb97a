"""A list of scripts that many nodes have, looked up once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from jostle.scene.specs import ScriptSpec
from jostle.scripts.attachments import STAY_HOOKS, Attachment, Entry

if TYPE_CHECKING:
    from jostle.game import Game

_NOBODY: Any = None  # the node of an attachment that is only asked about its file


def have_code(game: Game, scripts: Sequence[ScriptSpec]) -> bool:
    """Whether each of these, whose files are loaded, compiled and has the behavior asked for."""
    for each in scripts:
        unit = game.library.unit(each.file)
        names = [None, *(program.name for program in unit.programs)]
        if not unit.lua or each.behavior not in names:
            return False
    return True


class Lineup:
    """The files and behaviors of a node's `scripts`, whatever their params. All have code."""

    def __init__(self, game: Game, scripts: Sequence[ScriptSpec]) -> None:
        library = game.library
        self._programs = [
            Attachment(_NOBODY, each.file, each.behavior, {}).programs(library.unit(each.file))
            for each in scripts
        ]
        # For each instance.
        self.program_ids: list[int] = []
        self.seeds: list[tuple[int, int]] = []
        for each, programs in zip(scripts, self._programs, strict=True):
            for program in programs:
                self.program_ids.append(library.program_id(each.file, program.name))
                self.seeds.append(library.seeds(each.file, len(self.program_ids)))
        self.hooks = {hook for some in self._programs for each in some for hook in each.hook_keys}
        self.hears_stays = not self.hooks.isdisjoint(STAY_HOOKS)

    def with_params(
        self, scripts: Sequence[ScriptSpec]
    ) -> tuple[list[Entry], list[Mapping[str, Any] | None]]:
        """An entry for each of `scripts`, and each instance's share of their params."""
        entries: list[Entry] = []
        shares = []
        for each, programs in zip(scripts, self._programs, strict=True):
            model = Attachment(_NOBODY, each.file, each.behavior, each.params)
            entries.append((each.file, each.behavior, model.params, programs))
            shares += [model.params_for(program, programs) for program in programs]
        return entries, shares
