"""The collider: a node's shape."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.contacts import Owner
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError, FieldValueError
from jostle_physics.fields import Field
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Geometry,
    Heightfield,
    Hull,
    Outline,
    Polyline,
    Sphere,
)
from jostle_physics.heights import Grid, as_grid, parse_heights
from jostle_physics.impacts import SURFACES
from jostle_physics.models import spanned_dimensions
from jostle_physics.outlines import is_simple
from jostle_physics.poses import Pose
from jostle_physics.rigs import Rig
from jostle_physics.shape_files import Source
from jostle_physics.vectors import ONE, ZERO, Vec3, VecLike, radians
from jostle_physics.world import ColliderDef, ColliderId

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# A hull is found recursively, and a chain costs one engine shape for each link.
MAX_POINTS = 10_000
_MODELLED = ("mesh", "convex")


def _span(points: Sequence[Sequence[float]]) -> int:
    return spanned_dimensions(np.array(points)) if points else 0


def _is_level(points: Sequence[Vec3]) -> bool:
    """Whether they have one z, as points that are written with two components do."""
    return len({point.z for point in points}) == 1


def colliders_under(root: Entity) -> Iterator[Component]:
    """A node's collider and its parts', enabled or not."""
    walk = [root]
    for entity in walk:
        if "collider" in entity.components:
            yield entity.components["collider"]
        walk.extend(child for child in entity.children if "body" not in child.components)


def users_of_files(simulation: "Simulation") -> dict[Source, list["Collider"]]:
    """The colliders that need each model and heightmap."""
    users: dict[Source, list[Collider]] = {}
    for entity in simulation.by_row.values():
        collider = entity.components.get("collider")
        if isinstance(collider, Collider):
            given = collider._values
            if given["mesh"] is not None and given["shape"] in _MODELLED:
                users.setdefault(("mesh", given["mesh"]), []).append(collider)
            if given["heightmap"] is not None:
                users.setdefault(("heightmap", given["heightmap"]), []).append(collider)
    return users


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
        "material": "surface",
        "model": "mesh",
        "file": "mesh",
    }

    shape = fields.choice(
        (
            "box",
            "sphere",
            "circle",
            "capsule",
            "cylinder",
            "segment",
            "convex",
            "mesh",
            "heightfield",
        ),
        "A sphere and a circle are the same. A capsule and a cylinder lie along Y.",
        {"rect": "box", "rectangle": "box", "cube": "box", "ball": "sphere", "polygon": "convex"}
        | {"poly": "convex", "hull": "convex", "line": "segment", "edge": "segment"}
        | {"concave": "mesh", "trimesh": "mesh", "terrain": "heightfield"},
    )
    size = fields.vector(
        ONE,
        "A box's full extents, in metres. A heightfield's too, but Y multiplies its heights.",
        values.size,
        scaled=True,
    )
    radius = fields.number(
        0.5, "Of a sphere, a capsule or a cylinder, in metres.", values.positive, scaled=True
    )
    height = fields.number(
        2, "Of a capsule or a cylinder, end to end, in metres.", values.positive, scaled=True
    )
    points: Field[tuple[Vec3, ...], Sequence[VecLike]] = Field(
        "list",
        lambda raw: values.sequence(raw, values.vector, MAX_POINTS),
        (),
        "What a segment runs through, a convex shape wraps, or a mesh has as its outline.",
    )
    mesh: Field[str | None, str | None] = Field(
        "string",
        values.string,
        None,
        "In 3D, in place of `points`: a .glb, .gltf or .obj file, for a mesh or a convex shape.",
        optional=True,
    )
    heights: Field[tuple[float, ...] | Grid, Sequence[float] | Sequence[Sequence[float]]] = Field(
        "list",
        parse_heights,
        (),
        "A heightfield's samples, evenly spaced along X; rows go along Z.",
    )
    heightmap: Field[str | None, str | None] = Field(
        "string",
        values.string,
        None,
        "In place of `heights`: a 16-bit .png, .raw or .r16 file, whose samples are 0 to 1.",
        optional=True,
    )
    offset = fields.vector(ZERO, "From the node, in metres.")
    rotation = fields.rotation("Relative to the node, in degrees; one number is about Z.")
    friction = fields.number(
        0.6, "A contact takes the geometric mean of the two.", values.non_negative
    )
    restitution = fields.number(
        0, "1 is a full bounce. A contact takes the larger of the two.", values.non_negative
    )
    surface = fields.choice(SURFACES, "Picks the rule of `world.impacts` for its hits.")
    one_way = fields.optional_vector(
        "A local normal: it blocks only what comes from that side.", values.direction
    )
    trigger = fields.flag(False, "Reports overlaps and blocks nothing.")
    mass = fields.number(0, "In kg, added to its body's at its place.", values.zero_or_positive)
    enabled = fields.flag(True, "If false, nothing touches it.")

    _placed: tuple[Rig, ColliderDef, ColliderId] | None = None

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        shape, points = complete["shape"], complete["points"]
        if complete["mesh"] is None or shape == "segment":
            cls._check_points(shape, points)
        if shape == "heightfield":
            if complete["heightmap"] is None and len(as_grid(complete["heights"])[0]) < 2:
                problem = "must be 2 or more numbers for a heightfield that has no heightmap"
                raise FieldValueError(cls.section, "heights", problem)
            if complete["heightmap"] is not None and complete["heights"]:
                raise FieldValueError(cls.section, "heightmap", "cannot be given with heights")

    @classmethod
    def _check_points(cls, shape: str, points: Sequence[Sequence[float]]) -> None:
        if shape == "segment" and len(set(points)) < 2:
            problem = "must be 2 or more different points for a segment"
        elif shape == "convex" and _span(points) < 2:
            problem = "must be 3 or more points, not all on one line, for a convex shape"
        elif shape == "mesh" and (
            len(points) < 3 or not is_simple([(each[0], each[1]) for each in points])
        ):
            problem = "must be an outline of 3 or more points that does not cross itself"
            problem += "" if points else "; in 3D, name a model in `mesh`"
        else:
            return
        raise FieldValueError(cls.section, "points", problem)

    @staticmethod
    def _unfit_for_dynamic(given: Mapping[str, Any]) -> str | None:
        """Why a collider cannot be on a dynamic body, if it cannot."""
        if given.get("shape") not in ("mesh", "heightfield"):
            return None
        return f"a {given['shape']} cannot be on a dynamic body; use 'convex', or several parts"

    @classmethod
    def _check_on_body(cls, given: Mapping[str, Any], body: Mapping[str, Any]) -> None:
        if body.get("type", "dynamic") == "dynamic" and (problem := cls._unfit_for_dynamic(given)):
            raise FieldValueError(cls.section, "shape", f"is refused: {problem}")

    @classmethod
    def _check_as_parts(cls, root: Entity, owner: Entity) -> None:
        """Refuse to put a node under a body that cannot take the colliders that it brings."""
        if "body" in owner.components and "body" not in root.components:
            for each in colliders_under(root):
                cls._check_on_body(each._values, owner.components["body"]._values)

    def _load(self, source: Source, shape: str) -> None:
        """Read a file, unless that has been done, and see that it suits the shape."""
        (field, path), simulation = source, self._simulation
        files = simulation.shape_files
        try:
            if source not in files.loaded:
                if simulation.read_file is None:
                    raise BadValueError("this simulation has no files")
                loaded = files.read(source, simulation.read_file)
                if field == "heightmap":
                    files.drop_heightmaps(keep=users_of_files(simulation))
                files.loaded[source] = loaded
            if field == "mesh" and shape == "mesh" and not len(files.model(path).triangles):
                raise BadValueError("it has no triangles")
            if field == "mesh" and shape == "convex" and files.model(path).span < 3:
                raise BadValueError("it is flat, and a convex shape needs a volume")
        except BadValueError as error:
            problem = f"'{path}' cannot be used: {error}"
            raise FieldValueError(self.section, field, problem) from None

    def _check_dimensions(self, complete: Mapping[str, Any]) -> None:
        """The rules for points and models that differ between 2D and 3D."""
        shape, points, path = complete["shape"], complete["points"], complete["mesh"]
        if self._simulation.settings.dimensions == 2:
            if shape in _MODELLED and path is not None and not points:
                problem = f"'{path}' needs a 3D world; in 2D, give the shape's points"
                raise FieldValueError(self.section, "mesh", problem)
            self._check_points(shape, [point[:2] for point in points])
        elif shape in _MODELLED and path is not None:
            self._load(("mesh", path), shape)
        elif shape == "mesh":
            problem = "must name a .glb, .gltf or .obj file: an outline of points is for 2D"
            raise FieldValueError(self.section, "mesh", problem)
        elif shape == "convex" and _span(points) < 3 and not _is_level(points):
            problem = "must not all be in one plane, for a convex shape"
            raise FieldValueError(self.section, "points", problem)

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        owner = self._entity.body_entity
        if owner is not None and "character" in owner.components:
            owner = None  # It has no body's rules to keep.
        if owner is not None:
            self._check_on_body(complete, owner.components["body"]._values)
        self._check_dimensions(complete)
        if complete["heightmap"] is not None:
            self._load(("heightmap", complete["heightmap"]), complete["shape"])
        if owner is not None and complete["mass"] == 0 and self._values["mass"]:
            body: Any = owner.components["body"]
            try:
                body._check_total_mass(body.mass + body._mass_of_parts(without=self))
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
        if shape == "cylinder":
            return Cylinder(given["radius"] * widest, given["height"] * widest)
        if shape == "heightfield":
            return self._heightfield(given["size"] * scale)
        points = given["points"]
        if shape in _MODELLED and self._simulation.settings.dimensions == 3:
            if given["mesh"] is not None:
                model = self._simulation.shape_files.model(given["mesh"])
                return model.surface(scale) if shape == "mesh" else model.hull(scale)
            if _is_level(points):
                half = Vec3(z=given["size"].z / 2)
                points = [point + side for side in (-half, half) for point in points]
        points = tuple(point * scale for point in points)
        if shape == "mesh":
            return Outline(points)
        return Polyline(points) if shape == "segment" else Hull(points)

    def _heightfield(self, size: Vec3) -> Heightfield:
        path, settings = self._values["heightmap"], self._simulation.settings
        files = self._simulation.shape_files
        grid = as_grid(self._values["heights"]) if path is None else files.heightmap(path)
        if settings.dimensions == 3 and len(grid) == 1:
            grid *= 2
        # By the scene's own up, so that the ground does not turn over when gravity does.
        if (settings.up or -settings.gravity).y < 0:
            size *= (1.0, -1.0, 1.0)
        return Heightfield(grid, size, settings.units_per_metre)

    def _shaped(self, pose: Pose) -> tuple[Geometry, Pose]:
        """Its geometry and where that is, if its node is at `pose`."""
        given = self._values
        widest = max(map(abs, pose.scale[: self._simulation.settings.dimensions]))
        if given["offset"] != ZERO or given["rotation"] != ZERO:
            pose = pose.then(Pose(given["offset"], radians(given["rotation"])))
        return self._geometry(pose.scale, widest), pose

    def _definition(self, rig: Rig) -> ColliderDef:
        given, layers, layer = self._values, self._simulation.layers, self._entity.layer
        geometry, pose = self._shaped(rig.pose_of(self._entity))
        return ColliderDef(
            geometry,
            pose.position,
            pose.rotation,
            given["friction"],
            given["restitution"],
            given["trigger"],
            given["mass"],
            layers.bits[layer],
            layers.meets[layer],
            given["enabled"],
            given["one_way"] and pose.direction(given["one_way"]).normalized(),
        )

    def _refresh(self) -> None:
        entity, simulation = self._entity, self._simulation
        rig = entity.rig
        replaced = "character" in entity.components and not self._values["trigger"]
        if rig is None or rig.definition is None or not entity.active or replaced:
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
