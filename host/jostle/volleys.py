"""Lets scripts spawn copy after copy of simple prefabs without entering Python for each.

Python offers the ids and rows that the next few nodes would get. lua/volleys.lua takes as many as
it needs, and fills their rows. They are made, in one loop, before Python does anything else, so
nothing can tell them from copies that were made one at a time.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Final

from jostle_api.signals import NEXT_INSTANCE, NEXT_NODE, OFFER_ADDRESS, OFFERED, TAKEN
from jostle_physics.vectors import Vec3

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.recipes import Recipe

# An offer is twice as long as what was last taken, so that little is foreseen in vain.
_SHORTEST_OFFER, _LONGEST_OFFER = 8, 256
# The cells of one copy: its row, and from Lua its recipe's number, its position and its rotation.
_WIDTH: Final = 8

_new_tuple = tuple.__new__


class Volleys:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.recipes: list[Recipe] = []  # those that Lua knows, by their numbers
        self._cells = array("d", [0.0]) * (_LONGEST_OFFER * _WIDTH)
        self._length = _SHORTEST_OFFER

    def offer(self, last_id: int) -> None:
        """Just before Python returns to a script that has spawned."""
        game = self._game
        bridge = game.runtime.bridge
        if bridge.vm != "luajit":
            return  # the other VM enters Python for each shared number
        room = game.limits.nodes - len(game.nodes.present)
        rows, signals = game.physics.table.next_rows(min(self._length, room)), bridge.signals
        self._cells[: len(rows) * _WIDTH : _WIDTH] = array("d", rows)
        bridge.catch_up = self._make_taken
        signals[OFFER_ADDRESS], signals[OFFERED] = self._cells.buffer_info()[0], len(rows)
        signals[NEXT_NODE], signals[NEXT_INSTANCE] = last_id + 1, game.attachments.last_id + 1

    def _make_taken(self) -> None:
        signals = self._game.runtime.bridge.signals
        taken, signals[OFFERED], signals[TAKEN] = int(signals[TAKEN]), 0, 0
        self._length = min(max(2 * taken, self._length // 2, _SHORTEST_OFFER), _LONGEST_OFFER)
        cells, recipes = self._cells[: taken * _WIDTH].tolist(), self.recipes
        for at in range(0, len(cells), _WIDTH):
            position = _new_tuple(Vec3, cells[at + 2 : at + 5])
            rotation = _new_tuple(Vec3, cells[at + 5 : at + 8])
            recipes[int(cells[at + 1])].make_foreseen(position, rotation)
