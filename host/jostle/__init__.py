"""Lua and behavior scripts that drive a physics world, edited while a Python game runs."""

from jostle import pygame as pygame
from jostle.camera import Camera
from jostle.events import Event
from jostle.host import Host, load
from jostle.journal import LogLine
from jostle.node import Node
from jostle.outlines import DebugLine
from jostle.recording.logfile import RecordingError
from jostle.recording.replaying import Replay, replay
from jostle.save_file import SaveError
from jostle.scene import SceneError
from jostle.scripts.errors import ScriptError
from jostle.scripts.reloading import ReloadReport
from jostle.scripts.script import Script
from jostle.sweeping import sweep
from jostle.transforms import Transforms
from jostle_api.colors import Color
from jostle_api.drawing import Drawing
from jostle_api.values import Hit
from jostle_physics.errors import JostleError
from jostle_physics.vectors import Vec3

__all__ = [
    "Camera",
    "Color",
    "DebugLine",
    "Drawing",
    "Event",
    "Hit",
    "Host",
    "JostleError",
    "LogLine",
    "Node",
    "RecordingError",
    "ReloadReport",
    "Replay",
    "SaveError",
    "SceneError",
    "Script",
    "ScriptError",
    "Transforms",
    "Vec3",
    "load",
    "replay",
    "sweep",
]


def __dir__() -> list[str]:
    """The other modules of this package are private."""
    return [*__all__, "pygame"]
