"""Nodes for the bodies of a game's own space, which the game and its scripts take turns to move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from jostle.node import Node
from jostle_physics.adoption import Adoption
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError

if TYPE_CHECKING:
    from jostle.game import Game


class Adopted:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._adoption = Adoption(game.physics)
        self._is_games_turn = True
        self._introduce(self._adoption.rest)
        game.physics.table.entangle(self._adoption.rest.row)  # to refuse its destruction
        game.settings._values["gravity"] = self._adoption.world.gravity
        self.catch_up()

    def adopt(self, native: object, name: str, tags: Sequence[str]) -> Node:
        game = self._game
        game.physics.refuse_in_mid_step("adopt")
        game.population.require_room(1)
        try:
            entity = self._adoption.adopt(native, name, dict.fromkeys(tags))
        except (BadTypeError, BadValueError) as error:
            raise type(error)(f"cannot adopt {repr(name) if name else 'this'}: {error}") from None
        node = self._introduce(entity)
        game.runtime.answers_changed()
        return node

    def _introduce(self, entity: Entity) -> Node:
        node = entity.handle = Node._of(self._game, entity, None)
        self._game.nodes.add(node)
        return node

    def refuse_to_destroy(self, entities: Sequence[Entity]) -> None:
        if (rest := self._adoption.rest) in entities:
            problem = "stands for every shape that was not adopted, and cannot be destroyed"
            raise BadValueError(f"{rest.label} {problem}")

    def dismiss(self, entity: Entity) -> None:
        self._adoption.dismiss(entity)

    def leave(self) -> None:
        self._adoption.world.leave()

    def catch_up(self, weighed: Iterable[Entity] | None = None) -> None:
        """Take in what the game has done to its space; see `Adoption.catch_up`."""
        for entity in self._adoption.catch_up(weighed):
            self._game.population.destroy(entity)

    @property
    def _may_take_turn(self) -> bool:
        return self._is_games_turn and not self._adoption.world.is_calling_back

    def refresh(self, entity: Entity) -> None:
        """Make one node and its body agree, for the game's Python, which may use either."""
        if self._may_take_turn:
            self._adoption.give_motion(entity)
            self._adoption.take_inertia(entity)

    @contextmanager
    def scripts_turn(self, arguments: Iterable[object] | None = None) -> Iterator[None]:
        """Scripts see what the game has done, and then the game sees what they have.

        With `arguments`, the turn is one call of a builtin.
        """
        if not self._may_take_turn:
            yield
            return
        nodes = (each._entity for each in arguments or () if isinstance(each, Node))
        self.catch_up(None if arguments is None else nodes)
        self._is_games_turn = False
        try:
            yield
        finally:
            self._is_games_turn = True
            self._adoption.give_motion()

    def run_on_tick(self) -> None:
        """Give the game's callbacks a turn, just before the step."""
        if callbacks := self._game.ticker.on_tick:
            self._adoption.give_motion()
            self._is_games_turn = True
            try:
                for callback in callbacks:
                    callback()
            finally:
                self._is_games_turn = False
        self.catch_up(None if callbacks else ())
