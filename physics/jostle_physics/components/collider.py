"""The collider: a node's shape."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import Field
from jostle_physics.vectors import ONE, ZERO, Vec3, VecLike

# A hull is found recursively, and a chain costs one engine shape for each link.
MAX_POINTS = 10_000


def _encloses_area(points: Sequence[Vec3]) -> bool:
    spokes = [point - points[0] for point in points]
    longest = max(spokes, key=lambda spoke: spoke.x**2 + spoke.y**2)
    least = 1e-9 * (longest.x**2 + longest.y**2)
    return any(abs(longest.cross(spoke).z) > least for spoke in spokes)


class Collider(Component):
    """A shape that blocks or detects. Alone it is static; under a body it is one of its parts."""

    section = "collider"
    hints: ClassVar = {
        "sensor": "trigger",
        "is_sensor": "trigger",
        "is_trigger": "trigger",
        "type": "shape",
        "kind": "shape",
        "elasticity": "restitution",
        "bounce": "restitution",
        "bounciness": "restitution",
        "extents": "size",
        "half_extents": "size",
        "width": "size",
        "center": "offset",
        "position": "offset",
        "vertices": "points",
        "density": "mass",
    }

    shape = fields.choice(
        ("box", "sphere", "circle", "capsule", "segment", "convex"),
        "A sphere and a circle are the same. A capsule lies along Y.",
        {"rect": "box", "rectangle": "box", "cube": "box", "ball": "sphere", "polygon": "convex"}
        | {"poly": "convex", "hull": "convex", "line": "segment", "edge": "segment"},
    )
    size = fields.vector(ONE, "A box's full extents, in metres.", values.size, scaled=True)
    radius = fields.number(
        0.5, "Of a sphere or a capsule, in metres.", values.positive, scaled=True
    )
    height = fields.number(2, "Of a capsule, end to end, in metres.", values.positive, scaled=True)
    points: Field[tuple[Vec3, ...], Sequence[VecLike]] = Field(
        "list",
        lambda raw: values.sequence(raw, values.vector, MAX_POINTS),
        (),
        "The points that a segment runs through, or that a convex shape wraps, in metres.",
    )
    offset = fields.vector(ZERO, "From the node, in metres.")
    rotation = fields.rotation("Relative to the node, in degrees; one number is about Z.")
    friction = fields.number(
        0.6, "A contact takes the geometric mean of the two.", values.non_negative
    )
    restitution = fields.number(
        0, "1 is a full bounce. A contact takes the larger of the two.", values.non_negative
    )
    trigger = fields.flag(False, "Reports overlaps and blocks nothing.")
    mass = fields.number(0, "In kg, added to its body's at its place.", values.zero_or_positive)
    enabled = fields.flag(True, "If false, nothing touches it.")

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        shape, points = complete["shape"], complete["points"]
        if shape == "segment" and len({point[:2] for point in points}) < 2:
            problem = "must be 2 or more different points for a segment"
            raise FieldValueError(cls.section, "points", problem)
        if shape == "convex" and (len(points) < 3 or not _encloses_area(points)):
            problem = "must be 3 or more points, not all on one line, for a convex shape"
            raise FieldValueError(cls.section, "points", problem)
