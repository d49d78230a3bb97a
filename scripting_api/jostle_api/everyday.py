"""The direct services of lua/everyday.lua: what scripts do every tick, and only Python can."""

from collections.abc import Callable, Sequence
from typing import Any

from jostle_api.colors import Color
from jostle_api.protocol import Game
from jostle_api.wire import decode_text
from jostle_physics.errors import BadValueError


class EverydayServices:
    """Each takes the ids of nodes that are in the world."""

    def __init__(self, game: Game, node_by_id: Callable[[int, None], Any]) -> None:
        self._game, self._node = game, node_by_id

    def by_name(self) -> dict[str, Callable[..., Sequence[object]]]:
        return {
            "get_color": self._get_color,
            "set_color": self._set_color,
            "get_enabled": self._get_enabled,
            "set_enabled": self._set_enabled,
            "emit_plain": self._emit,
        }

    def _get_color(self, id: int) -> Sequence[float]:
        return self._node(id, None).color or ()

    def _set_color(self, id: int, first: bytes | float, *rest: float) -> tuple[()]:
        if isinstance(first, bytes):
            self._node(id, None).color = decode_text(first)
        else:
            self._node(id, None).color = Color(float(first), *map(float, rest))
        return ()

    def _get_enabled(self, id: int) -> tuple[bool]:
        return (self._node(id, None).enabled,)

    def _set_enabled(self, id: int, on: bool) -> tuple[()]:
        node = self._node(id, None)
        if node.enabled != on:
            node.enabled = on
        return ()

    def _emit(
        self, sender: int, name: bytes, data: bool | float | None, to: int | None
    ) -> tuple[bool]:
        """False at the limit on events, which the builtin itself reports."""
        receiver = None if to is None else self._node(to, None)._entity
        try:
            self._game.events.emit(
                decode_text(name), data, self._node(sender, None)._entity, receiver
            )
        except BadValueError:
            return (False,)
        return (True,)
