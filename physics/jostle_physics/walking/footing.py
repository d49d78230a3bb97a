"""What a body stands on and leans against. It is worked out when asked for, and never kept."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.poses import Pose
from jostle_physics.shared import SharedWorld
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3, radians
from jostle_physics.world import ONE_WAY_FACING, Gap, QueryFilter

if TYPE_CHECKING:
    from jostle_physics.rigs import Rig
    from jostle_physics.simulation import Simulation

# A body stands on slopes of up to 50°. What is steeper, short of a ceiling, is a wall.
_FLATTEST: Final = math.cos(math.radians(50))
_REACH: Final = 0.02  # metres from a surface within which a body touches it
_PASSING_SPEED: Final = 0.5  # m/s out of a one-way collider, above which it is on its way through


class Footing(NamedTuple):
    ground: Vec3 | None = None  # normals, which point at the body
    wall: Vec3 | None = None


def up_of(simulation: Simulation, entity: Entity) -> Vec3:
    """A gravity field's up while its body is in one, or else the world's."""
    up = simulation.table.vector((entity.body_entity or entity).row, state.UP_X)
    return simulation.up if up == ZERO else up


def steepest_wall(normals: list[Vec3], up: Vec3, flattest: float = _FLATTEST) -> Vec3 | None:
    walls = (normal for normal in normals if -_FLATTEST < normal.dot(up) < flattest)
    return min(walls, key=lambda normal: abs(normal.dot(up)), default=None)


def footing_of(simulation: Simulation, entity: Entity) -> Footing:
    """Of the body that a node moves with."""
    body = entity.body_entity
    if body is None or body.rig is None or body.rig.definition is None:
        return Footing()
    simulation.sync()
    character: Any = body.components.get("character")
    if character is not None:
        return Footing(*character._walker.footing())
    up = up_of(simulation, body)
    normals = [gap.normal for gap in _gaps(simulation, body.rig) if _blocks(simulation, body, gap)]
    grounds = (normal for normal in normals if normal.dot(up) >= _FLATTEST)
    return Footing(max(grounds, key=up.dot, default=None), steepest_wall(normals, up))


def _gaps(simulation: Simulation, rig: Rig) -> Iterator[Gap]:
    if rig.entity.adopted and isinstance(simulation.world, SharedWorld):
        yield from simulation.world.leanings(rig.row)
    for component in rig.attached:
        collider: Any = component
        if component.section == "collider":
            shape = collider._definition(rig)
            if shape.enabled and not shape.trigger:
                yield from simulation.world.overlap(
                    rig.probe(shape),
                    _REACH * simulation.units_per_metre,
                    QueryFilter(shape.meets, skip_body=rig.row, as_body=True),
                )


def _blocks(simulation: Simulation, body: Entity, gap: Gap) -> bool:
    if gap.one_way is None:
        return True
    other, metre = simulation.contacts.owners[gap.collider].body, simulation.units_per_metre
    leaving = (body.velocity - other.velocity).dot(gap.one_way) > _PASSING_SPEED * metre
    sunk = gap.distance < -2 * _REACH * metre and not simulation.contacts.touching(body, other)
    return not (leaving or sunk) and gap.normal.dot(gap.one_way) >= ONE_WAY_FACING


def _capsule(entity: Entity) -> Any:
    found: Any = entity.components.get("character") or entity.components.get("collider")
    is_capsule = found is not None and (found.section == "character" or found.shape == "capsule")
    return found if is_capsule else None


def height_of(entity: Entity) -> float | None:
    capsule = _capsule(entity)
    return None if capsule is None else float(capsule.height)


def resize(simulation: Simulation, entity: Entity, height: float) -> None:
    """Change the height of a node's capsule, and move the node so that its feet stay put."""
    capsule = _capsule(entity)
    if capsule is None:
        raise BadValueError("cannot be set, as it has neither a character nor a capsule collider")
    shortest, pose, up = 2 * capsule.radius, entity.world_pose, up_of(simulation, entity)
    growth = max(height, shortest) - max(capsule.height, shortest)
    capsule.height = height
    axis = up
    if capsule.section == "collider":
        axis = pose.then(Pose(ZERO, radians(capsule.rotation))).direction(UNIT_Y)
    lift = growth / 2 * widest(simulation, pose.scale) * axis.dot(up)
    if lift:
        simulation.teleport(entity, pose.position + up * lift)


def widest(simulation: Simulation, scale: Vec3) -> float:
    """What a round shape is scaled by."""
    return max(map(abs, scale[: simulation.settings.dimensions]))
