"""Turns and zooms a 3D view with the mouse while Alt is down, which leaves the game its buttons."""

from typing import Final

import pygame

from jostle.viewer.render.space.lens import Orbit

_ALT_KEYS: Final = (pygame.K_LALT, pygame.K_RALT)
_RADIANS_PER_PIXEL: Final = 0.006
_NOTCH: Final = 0.88  # of the distance that is left after one notch of the wheel
_NEAREST, _FARTHEST = 0.02, 50.0


class Orbiting:
    def __init__(self, orbit: Orbit) -> None:
        self._orbit = orbit
        self._is_alt_down = self._is_dragging = False

    def take(self, event: pygame.Event) -> bool:
        """Whether the event was for the view, and so not for the game."""
        orbit = self._orbit
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in _ALT_KEYS:
            self._is_alt_down = event.type == pygame.KEYDOWN
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._is_alt_down = self._is_dragging = False
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_dragging = False
        elif event.type == pygame.MOUSEMOTION and self._is_dragging:
            orbit.yaw -= event.rel[0] * _RADIANS_PER_PIXEL
            orbit.pitch -= event.rel[1] * _RADIANS_PER_PIXEL
            return True
        elif event.type == pygame.MOUSEWHEEL and self._is_alt_down:
            orbit.distance = min(max(orbit.distance * _NOTCH**event.y, _NEAREST), _FARTHEST)
            return True
        elif event.type == pygame.MOUSEBUTTONDOWN and self._is_alt_down:
            self._is_dragging = event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE)
            if event.button == pygame.BUTTON_RIGHT:
                orbit.yaw, orbit.pitch, orbit.distance = 0.0, 0.0, 1.0
            return True
        return False
