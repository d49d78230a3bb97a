"""The fields of `world.navigation`."""

from collections.abc import Mapping
from typing import Any, ClassVar, Never

from jostle_physics import fields, values
from jostle_physics.errors import BadValueError
from jostle_physics.fields import Declared, Field
from jostle_physics.navigation.mesh import MeshSettings
from jostle_physics.vectors import Vec3


def _bounds(value: object) -> tuple[Vec3, ...]:
    corners = values.sequence(value, values.vector)
    if len(corners) != 2:
        raise BadValueError(f"must be two corners, [min, max], not {values.describe(value)}")
    low, high = corners
    if low.x >= high.x or low.y >= high.y or low.z > high.z:
        raise BadValueError("must be [min, max], with max greater on every axis")
    return corners


class NavigationSettings(Declared):
    """What the navigation mesh is made for: `world.navigation` in a scene."""

    section = "navigation"
    hints: ClassVar = {
        "radius": "agent_radius",
        "height": "agent_height",
        "step_height": "max_climb",
        "slope": "max_slope",
        "area": "bounds",
    }

    agent_radius = fields.number(
        0.4, "How far paths keep from obstacles, in metres.", values.non_negative, scaled=True
    )
    agent_height = fields.number(
        1.8, "In 3D, the headroom that a floor needs, in metres.", values.positive, scaled=True
    )
    max_climb = fields.number(
        0.4, "In 3D, the highest step, in metres.", values.non_negative, scaled=True
    )
    max_slope = fields.number(
        45, "In 3D, the steepest floor, in degrees.", lambda raw: values.number(raw, 0, 89)
    )
    cell_size: Field[float | None, Never] = Field(
        "number",
        values.positive,
        None,
        "In 3D, how finely floors are sampled. By default, what suits the radius and the level.",
        optional=True,
    )
    bounds: Field[tuple[Vec3, Vec3] | None, Never] = Field(
        "list",
        _bounds,
        None,
        "The corners of the walkable area, [min, max]. By default it is around everything.",
        optional=True,
    )

    @classmethod
    def for_mesh(cls, given: Mapping[str, Any], up: Vec3, units_per_metre: float) -> MeshSettings:
        complete = cls._completed(given, units_per_metre)
        return MeshSettings(**complete, up=up, units_per_metre=units_per_metre)


for _field in NavigationSettings.fields.values():
    _field.writable = False
