"""Which colliders a navigation mesh is made from."""

from typing import Final

from jostle_physics.components.collider import Collider
from jostle_physics.entity import Entity
from jostle_physics.navigation.mesh import Obstacle
from jostle_physics.poses import Pose
from jostle_physics.rigs import Rig
from jostle_physics.shared import SharedWorld
from jostle_physics.world import World

IGNORE_TAG: Final = "nav_ignore"


def _counts(entity: Entity) -> bool:
    """Not under the tag, nor part of an agent, nor carried by a body that moves."""
    for each in entity.lineage():
        body = each.rig and each.rig.definition
        if IGNORE_TAG in each.tags or "nav_agent" in each.components:
            return False
        if body and body.type != "static":
            return False
    return True


def obstacles_of(rig: Rig, world: World) -> list[Obstacle]:
    """What one body or lone collider puts in the way, in the order of its nodes."""
    if rig.definition is None or not _counts(rig.entity):
        return []
    parts = [each for each in rig.attached if isinstance(each, Collider) and _counts(each._entity)]
    parts.sort(key=lambda each: each._entity.id)
    shapes = [each._placed[1] for each in parts if each._placed]
    if rig.entity.adopted and isinstance(world, SharedWorld):
        shapes += world.guest_shapes(rig.row)
    frame = rig.entity._table.pose_type(*rig.entity.world_pose[:2])
    return [
        Obstacle(shape.geometry, *frame.then(Pose(shape.position, shape.rotation))[:2])
        for shape in shapes
        if shape.enabled and not shape.trigger
    ]
