"""Moves an agent by what it has: its character, else its body's velocity, else its transform."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.vectors import ZERO, Vec3, across
from jostle_physics.walking.upright import facing, facing_about
from jostle_physics.world import Floats, Rows

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation


def mover_of(entity: Entity) -> Any:
    """The character or body that an agent steers, if any."""
    mover = entity.mover
    if mover is None or mover.section == "character":
        return mover
    return mover if mover._values["enabled"] and mover._values["type"] != "static" else None


class Drives:
    def __init__(self, simulation: Simulation, up: Vec3) -> None:
        self._simulation, self.up = simulation, up
        self.climb = 0.0  # the highest step that the mesh leads over

    def places(self, entities: list[Entity], rows: Rows) -> Floats:
        places = self._simulation.table.rows[rows, state.X : state.Z + 1]
        for index, entity in enumerate(entities):
            if entity.parent is not None:
                places[index] = entity.world_position
        return places

    def put(self, entities: list[Entity], rows: Rows, places: Floats) -> None:
        table = self._simulation.table
        table.rows[rows, state.X : state.Z + 1] = places
        for index, entity in enumerate(entities):
            if entity.parent is not None:
                entity.world_position = Vec3(*places[index].tolist())
            elif entity.children or entity.watchers or entity.rig or len(entity.components) > 1:
                table.queue_move(entity.row)  # a bare agent has nothing that physics must follow

    def steer(self, entity: Entity, velocity: Vec3) -> None:
        """Only a kinematic body is told how fast to rise; the others are left to gravity."""
        mover, level = entity.mover, across(velocity, self.up)
        if mover.section == "character":
            if pace := mover._values["move_speed"]:
                mover._walker.wish = level / pace  # past `walk`, as the agent's own speed rules
                mover._walker.climb = self.climb
            return
        if mover._values["type"] == "dynamic":
            velocity = level + self.up * entity.velocity.dot(self.up)
        self._simulation.motion.set_velocity(entity, velocity)

    def brake(self, entity: Entity) -> None:
        if mover_of(entity) is not None:
            self.steer(entity, ZERO)

    def face(self, entity: Entity, way: Vec3, degrees: float) -> None:
        """Turn by no more than this."""
        pose, most = entity.world_pose, math.radians(degrees)
        if self._simulation.settings.dimensions == 3:
            rotation = facing_about(pose.rotation, way, most, self.up)
        else:
            rotation = facing(pose.rotation, way, most, from_above=True)
        if way != ZERO and rotation != pose.rotation:
            entity.turn_to(pose._replace(rotation=rotation))
