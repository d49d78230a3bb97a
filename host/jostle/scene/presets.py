"""The built-in presets: common kinds of thing, written as a scene would write them."""

from typing import Any, Final

PRESETS: Final[dict[str, dict[str, Any]]] = {
    "static": {"body": {"type": "static"}, "collider": {}, "layer": "static"},
    "prop": {"body": {"mass": 10}, "collider": {}},
    "crate": {"body": {"mass": 25}, "collider": {"surface": "wood"}},
    "heavy": {"body": {"mass": 2500}, "collider": {"surface": "stone"}},
    "ball": {"body": {"mass": 2, "ccd": True}, "collider": {"shape": "sphere", "restitution": 0.8}},
    "ice": {"collider": {"friction": 0.02}},
    "balloon": {"body": {"mass": 0.5, "gravity_scale": -0.15}, "collider": {}},
    "projectile": {
        "body": {"mass": 0.5, "ccd": True},
        "collider": {"surface": "metal"},
        "layer": "projectile",
    },
    "platform": {"body": {"type": "kinematic"}, "collider": {}},
    "trigger": {"collider": {"trigger": True}},
    "ragdoll_part": {
        "body": {"mass": 8, "linear_damping": 0.1, "angular_damping": 1},
        "collider": {},
    },
    "debris": {"body": {}, "collider": {}, "layer": "debris"},
    "player": {"character": {}, "layer": "player"},
    "npc": {"character": {}},
    "none": {},
}
