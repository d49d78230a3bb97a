"""The fields of `world.camera`."""

from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.fields import Declared, Field


class CameraSettings(Declared):
    """What the game is seen through: `world.camera` in a scene, and `camera` in scripts."""

    section = "camera"
    hints: ClassVar = {"pos": "position", "target": "follow", "zoom": "height", "size": "height"}

    position: Field[Any, Any] = Field(
        "vec", values.vector, None, "In 2D, the middle of the view. By default it fits the scene."
    )
    height: Field[Any, Any] = Field(
        "number",
        values.positive,
        None,
        "Of the view, in world units. By default it fits the scene.",
    )
    follow: Field[Any, Any] = Field(
        "node", values.reference, None, "A node to keep in the middle.", optional=True
    )
    rotation = fields.rotation("In 3D, in degrees. Unturned, it looks along -Z.")
    fov = fields.number(
        60, "In 3D, the view's angle from bottom to top.", lambda raw: values.number(raw, 1, 179)
    )
