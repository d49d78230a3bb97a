"""The collider: a node's shape."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.contacts import Owner
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import Field
from jostle_physics.poses import Pose
from jostle_physics.rigs import Rig
from jostle_physics.vectors import ONE, ZERO, Vec3, VecLike, radians
from jostle_physics.world import (
    Box,
    Capsule,
    ColliderDef,
    ColliderId,
    Geometry,
    Hull,
    Polyline,
    Sphere,
)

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

    _placed: tuple[Rig, ColliderDef, ColliderId] | None = None

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        shape, points = complete["shape"], complete["points"]
        if shape == "segment" and len({point[:2] for point in points}) < 2:
            problem = "must be 2 or more different points for a segment"
            raise FieldValueError(cls.section, "points", problem)
        if shape == "convex" and (len(points) < 3 or not _encloses_area(points)):
            problem = "must be 3 or more points, not all on one line, for a convex shape"
            raise FieldValueError(cls.section, "points", problem)

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        owner = self._entity.body_entity
        if owner is not None and complete["mass"] == 0 and self._values["mass"]:
            body: Any = owner.components["body"]
            try:
                body.check_total_mass(body.mass + body._mass_of_parts(without=self))
            except FieldValueError:
                problem = f"must be more than 0: {owner.label} has no other mass"
                raise FieldValueError(self.section, "mass", problem) from None

    def _geometry(self, scale: Vec3, widest: float) -> Geometry:
        given = self._values
        shape = given["shape"]
        if shape == "box":
            return Box(given["size"] if scale == ONE else Vec3(*map(abs, given["size"] * scale)))
        if shape in ("sphere", "circle"):
            return Sphere(given["radius"] * widest)
        if shape == "capsule":
            return Capsule(given["radius"] * widest, given["height"] * widest)
        points = tuple(point * scale for point in given["points"])
        return Polyline(points) if shape == "segment" else Hull(points)

    def _definition(self, rig: Rig) -> ColliderDef:
        given, layers, layer = self._values, self._simulation.layers, self._entity.layer
        pose = rig.pose_of(self._entity)
        widest = max(abs(pose.scale.x), abs(pose.scale.y))
        if given["offset"] != ZERO or given["rotation"] != ZERO:
            pose = pose.then(Pose(given["offset"], radians(given["rotation"])))
        return ColliderDef(
            self._geometry(pose.scale, widest),
            pose.position,
            pose.rotation,
            given["friction"],
            given["restitution"],
            given["trigger"],
            given["mass"],
            layers.bits[layer],
            layers.meets[layer],
            given["enabled"],
        )

    def _refresh(self) -> None:
        entity, simulation = self._entity, self._simulation
        rig = entity.rig
        if rig is None or rig.definition is None or not entity.active:
            self._release()
            return
        definition = self._definition(rig)
        if self._placed is not None and self._placed[:2] == (rig, definition):
            return
        self._release()
        collider = simulation.world.add_collider(rig.row, definition)
        simulation.contacts.owners[collider] = Owner(rig.entity, entity, definition.trigger)
        rig.attached[self] = definition.mass
        simulation.rigs.reweigh(rig)
        self._placed = (rig, definition, collider)

    def _release(self) -> None:
        if self._placed is not None:
            rig, _, collider = self._placed
            self._placed = None
            self._simulation.world.remove_collider(collider)
            del self._simulation.contacts.owners[collider], rig.attached[self]
            self._simulation.rigs.reweigh(rig)
