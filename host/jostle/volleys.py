"""Lets a script that spawns copy after copy of one prefab do so without entering Python for each.

Python foresees the ids, rows and seeds of the next few copies, fills their rows, and offers them.
lua/spawning.lua takes as many as it needs. They are made, in one loop, before Python does anything
else, so nothing can tell them from copies that were made one at a time.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Final

from jostle_api.signals import OFFER_ADDRESS, OFFERED, TAKEN
from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.recipes import Recipe

# So that little is foreseen in vain, an offer is as long as the run of copies so far, or as the
# rest of the prefab's last run.
_SHORTEST_OFFER, _LONGEST_OFFER = 4, 128
_MOST_SCRIPTS: Final = 8
_POSITION: Final = (0.0, 0.0, 0.0)  # for Lua to fill in

_new_tuple = tuple.__new__


class Volleys:
    def __init__(self, game: Game) -> None:
        self._game = game
        # For each copy: its position, and then its numbers as `Recipe.make` gives them.
        self._cells = array("d", [0.0]) * (_LONGEST_OFFER * (5 + 3 * _MOST_SCRIPTS))
        self._recipe: Recipe | None = None
        self._expected = self._crossing = 0
        self._rows: list[int] = []

    def note(self, recipe: Recipe, model: Entity, numbers: list[int]) -> None:
        """A script has just had a copy made that differs from its prefab only in position."""
        bridge = self._game.runtime.bridge
        goes_on = recipe is self._recipe and bridge.crossings == self._crossing + 1
        self._recipe, self._crossing = recipe, bridge.crossings
        if not goes_on:
            self._expected, recipe.run = recipe.run, 0
        recipe.run += 1
        count = max(recipe.run, self._expected - recipe.run)
        if count >= _SHORTEST_OFFER and self._suits(recipe):
            self._offer(recipe, model, numbers, count)

    def _suits(self, recipe: Recipe) -> bool:
        return (
            self._game.runtime.vm == "luajit"  # the other VM enters Python for each shared number
            and recipe.body is not None
            and len(recipe.parts) == 1
            and len(recipe.root.scripts.lineup.seeders) <= _MOST_SCRIPTS
        )

    def _offer(self, recipe: Recipe, model: Entity, numbers: list[int], count: int) -> None:
        game, seeders = self._game, recipe.root.scripts.lineup.seeders
        table, room = game.physics.table, game.limits.nodes - len(game.nodes.present)
        rows = self._rows = table.next_rows(min(count, _LONGEST_OFFER, room))
        offered, instance = list[float](), numbers[-3] if seeders else 0
        for id, row in enumerate(rows, model.id + 1):
            offered += (*_POSITION, id, row)
            for seeds in seeders:
                instance += 1
                offered += (instance, *seeds(id))
        self._cells[: len(offered)] = array("d", offered)
        bridge = game.runtime.bridge
        bridge.catch_up = self._make_taken
        table.rows[rows] = table.rows[model.row]
        table.rows[rows, state.BODY_ROW] = rows
        bridge.signals[OFFER_ADDRESS] = self._cells.buffer_info()[0]
        bridge.signals[OFFERED] = len(rows)

    def _make_taken(self) -> None:
        game, recipe, cells = self._game, self._recipe, self._cells
        assert recipe is not None
        signals, table = game.runtime.bridge.signals, game.physics.table
        taken, signals[OFFERED], signals[TAKEN] = int(signals[TAKEN]), 0, 0
        recipe.run += taken
        # What scripts have written to the copies since comes after their making.
        rows, moves = self._rows[:taken], table.moved[0]
        written = table.rows[rows]
        table.rows[self._rows] = table.moved[0] = 0.0
        width = 5 + 3 * len(recipe.root.scripts.lineup.seeders)
        for at in range(0, taken * width, width):
            recipe.make_foreseen(_new_tuple(Vec3, cells[at : at + 3]))
        table.rows[rows], table.moved[0] = written, moves
