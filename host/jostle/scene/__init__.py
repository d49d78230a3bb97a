"""Scene files and dicts, read into checked and fully resolved descriptions of nodes."""

from jostle.scene.errors import SceneError
from jostle.scene.input_map import Axis, InputMap
from jostle.scene.reader import Scene, read_scene
from jostle.scene.specs import NodeSpec, ScriptSpec
from jostle_api.colors import Color, parse_color

__all__ = [
    "Axis",
    "Color",
    "InputMap",
    "NodeSpec",
    "Scene",
    "SceneError",
    "ScriptSpec",
    "parse_color",
    "read_scene",
]
