"""Events on their way to scripts and to the game's Python callbacks."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from jostle_api.interrupts import runs_the_games_code
from jostle_api.values import copy_data
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError

if TYPE_CHECKING:
    from jostle.node import Node


class Event(NamedTuple):
    name: str
    data: Any
    sender: Node | None


class Outbox:
    """Holds calls to the game's callbacks until no tick is under way."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[Any], object], object]] = deque()

    def post(self, callbacks: Iterable[Callable[[Any], object]], argument: object) -> None:
        self._waiting.extend((callback, argument) for callback in callbacks)

    @runs_the_games_code
    def deliver(self) -> None:
        """What the callbacks post in turn waits, so that one cannot keep this going for ever.

        If a callback raises, the others stay for the next time.
        """
        for _ in range(len(self._waiting)):
            if self._waiting:
                callback, argument = self._waiting.popleft()
                callback(argument)


class Events:
    def __init__(self, outbox: Outbox, limit: int) -> None:
        self.listeners: dict[str, list[Callable[[Event], object]]] = {}
        self._outbox, self._limit = outbox, limit
        self._for_scripts: list[object] = []  # four values each, as lua/deliveries.lua takes them

    def emit(self, name: str, data: object, sender: Entity | None, to: Entity | None) -> None:
        """`data` must be a copy that nobody else holds."""
        if len(self._for_scripts) >= 4 * self._limit:
            raise BadValueError(f"more than {self._limit:,} events in one tick (limits: events)")
        self.announce(name, data, sender, to)

    def announce(self, name: str, data: object, sender: Entity | None, to: Entity | None) -> None:
        """An event of the host's own, which no limit holds back."""
        self._for_scripts += (name, data, sender, to)
        if name in self.listeners:
            self.tell_host(name, copy_data(data), sender)

    def tell_host(self, name: str, data: object, sender: Entity | None) -> None:
        if callbacks := self.listeners.get(name):
            self._outbox.post(
                callbacks, Event(name, data, None if sender is None else sender.handle)
            )

    def take_for_scripts(self) -> list[object]:
        events, self._for_scripts = self._for_scripts, []
        return events
