"""Scene files and dicts, read into checked and fully resolved descriptions of nodes."""

from jostle.scene.errors import SceneError
from jostle.scene.input_map import InputMap
from jostle.scene.reader import Scene, read_scene
from jostle.scene.specs import NodeSpec, ScriptSpec

__all__ = ["InputMap", "NodeSpec", "Scene", "SceneError", "ScriptSpec", "read_scene"]
