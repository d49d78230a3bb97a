"""Finds the mistakes in a game's scenes and scripts without running the game."""

from jostle.checking.checker import Checker
from jostle.checking.scene_files import scenes_among

__all__ = ["Checker", "scenes_among"]
