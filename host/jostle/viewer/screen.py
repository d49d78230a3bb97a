"""Finds out whether a window can be seen."""

import os
import sys

import pygame

_UNSEEN_DRIVERS = ("dummy", "offscreen")


def has_screen() -> bool:
    """Start SDL's video. A driver that `SDL_VIDEODRIVER` names is taken at its word."""
    is_chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    has_server = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not is_chosen and not has_server:
        return False
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return is_chosen or pygame.display.get_driver() not in _UNSEEN_DRIVERS
