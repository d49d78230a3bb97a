"""Gives the game the player's input, but none that would end a rewind's replay by accident."""

from collections.abc import Callable
from typing import Final

import pygame

from jostle.pygame import feed
from jostle.viewer.session import Session
from jostle_physics.vectors import Vec3

_CTRL_KEYS: Final = {pygame.K_LCTRL, pygame.K_RCTRL, pygame.K_LGUI, pygame.K_RGUI}
# The way to the editor or the inspector, which is no attempt to play.
_IDLE_KEYS: Final = {*_CTRL_KEYS, pygame.K_LALT, pygame.K_RALT}
_IDLE_EVENTS: Final = {pygame.MOUSEMOTION, pygame.WINDOWFOCUSLOST}


class GameInput:
    def __init__(self, session: Session, to_world: Callable[[tuple[int, int]], Vec3]) -> None:
        self._session, self._to_world = session, to_world
        # Followed here, since pygame's own answer is for the end of the queue.
        self._keys_down: set[int] = set()
        self._withheld_keys: set[int] = set()
        self._buttons_given: set[int] = set()
        self._pointer: tuple[tuple[int, int], Vec3] | None = None

    @property
    def is_ctrl_down(self) -> bool:
        """Command counts too, since macOS makes a right click of a Ctrl-click."""
        return not self._keys_down.isdisjoint(_CTRL_KEYS)

    def feed(self, event: pygame.Event) -> None:
        if self._is_for_game(event):
            feed(self._session.host, event, self._to_world)
            if event.type == pygame.MOUSEMOTION:
                self._pointer = event.pos, self._to_world(event.pos)

    def _is_for_game(self, event: pygame.Event) -> bool:
        is_replaying = self._session.is_replaying
        if event.type == pygame.KEYDOWN:
            self._keys_down.add(event.key)
            if is_replaying and event.key in _IDLE_KEYS:
                self._withheld_keys.add(event.key)
            return event.key not in self._withheld_keys
        if event.type == pygame.KEYUP:
            self._keys_down.discard(event.key)
            return not _take(self._withheld_keys, event.key)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._buttons_given.add(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            return _take(self._buttons_given, event.button)
        return not (is_replaying and event.type in _IDLE_EVENTS)

    def follow_camera(self) -> None:
        """A pointer at rest is over another point of the world once the view has moved."""
        if self._pointer and not self._session.is_replaying:
            pixel, before = self._pointer
            if (point := self._to_world(pixel)) != before:
                self._pointer = pixel, point
                self._session.host.move_mouse(point, pixel, (0, 0))


def _take(members: set[int], member: int) -> bool:
    was_there = member in members
    members.discard(member)
    return was_there
