"""Bodies on nodes that have a parent: the world moves them in its space, the table is local.

A dynamic one or a character goes its own way, whatever its parent does. A kinematic or static one
rides on the nearest moving body above it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from jostle_physics import state
from jostle_physics.bulk_poses import local_places
from jostle_physics.entity import Entity
from jostle_physics.poses import IDENTITY, FlatPose, Pose
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import ZERO
from jostle_physics.world import Rows, World

if TYPE_CHECKING:
    from jostle_physics.rigs import Rig

# Below this many bodies, a loop is quicker than arrays.
_FEW = 6


class _Family:
    """The bodies among one node's children."""

    def __init__(self, parent: Entity) -> None:
        self.parent = parent
        self.free: dict[Rig, None] = {}
        self.riders: dict[Rig, None] = {}
        self.rows: Rows | None = None  # of the free ones


def _carrier(parent: Entity) -> Rig | None:
    for entity in parent.lineage():
        rig = entity.rig
        if rig is not None and rig.definition is not None and rig.definition.type != "static":
            return rig
    return None


class Nesting:
    def __init__(self, world: World, table: StateTable) -> None:
        self._world = world
        self._table = table
        self._families: dict[Entity, _Family] = {}
        self._family_of: dict[Rig, _Family] = {}
        self._unsorted: dict[Rig, None] = {}
        self._top_down: list[_Family] = []
        self._ordered = True
        self._rider_poses: dict[Rig, Pose] = {}  # local, as they will be after this step

    def follow(self, rig: Rig) -> None:
        """Note a nested body that is new, or whose type or ancestors have changed."""
        self.forget(rig)
        self._unsorted[rig] = None

    def forget(self, rig: Rig) -> None:
        self._unsorted.pop(rig, None)
        family = self._family_of.pop(rig, None)
        if family is not None:
            family.free.pop(rig, None)
            family.riders.pop(rig, None)
            family.rows = None
            if not family.free and not family.riders:
                del self._families[family.parent]
                self._ordered = False

    def _sort(self) -> None:
        for rig in self._unsorted:
            parent, definition = rig.entity.parent, rig.definition
            assert parent is not None and definition is not None
            rides = definition.type != "dynamic" and _carrier(parent) is not None
            rides = rides and "character" not in rig.entity.components
            if rides or definition.type != "static":
                if parent not in self._families:
                    self._families[parent] = _Family(parent)
                    self._ordered = False
                family = self._family_of[rig] = self._families[parent]
                (family.riders if rides else family.free)[rig] = None
                family.rows = None
        self._unsorted.clear()
        if not self._ordered:
            families = self._families.values()
            self._top_down = sorted(families, key=lambda each: len(list(each.parent.lineage())))
            self._ordered = True

    def before_step(self, dt: float) -> None:
        self._sort()
        for family in self._top_down:
            for rig in family.riders:
                self._send_rider(rig, family.parent, dt)

    def _send_rider(self, rig: Rig, parent: Entity, dt: float) -> None:
        """Move a rider by its own velocity, and head it for where its carrier is going."""
        entity, frame, carrier = rig.entity, parent.world_pose, _carrier(parent)
        assert carrier is not None and rig.definition is not None
        local = self._rider_poses[rig] = entity.local_pose
        if rig.definition.type == "static":
            return
        pose = frame.then(local)
        if entity.velocity != ZERO or entity.angular_velocity != ZERO:
            pose = pose._replace(
                position=pose.position + entity.velocity * dt,
                rotation=pose.spun(entity.angular_velocity * dt),
            )
            self._rider_poses[rig] = frame.local_pose(pose)._replace(scale=local.scale)
        spin = carrier.entity.angular_velocity
        arm = pose.position - self._world.center_of_mass(carrier.row)
        drift = carrier.entity.velocity + spin.cross(arm)
        self._world.glide(rig.row, pose.position + drift * dt, pose.spun(spin * dt))

    def after_step(self) -> None:
        frames: dict[Entity, Pose] = {}
        for family in self._top_down:
            parent = family.parent
            above = frames.get(parent.parent) if parent.parent else None
            frame = frames[parent] = above.then(parent.local_pose) if above else parent.world_pose
            # Under a parent that never leaves the origin, world poses are local ones already.
            if family.free and (frame != IDENTITY or _carrier(parent) is not None):
                self._localize(family, frame)
            for rig in family.riders:
                local = self._rider_poses.pop(rig)
                self._table.set_vector(rig.row, state.X, local.position)
                self._table.set_vector(rig.row, state.PITCH, local.rotation)
                self._world.place(rig.row, *frame.then(local)[:2])

    def _localize(self, family: _Family, frame: Pose) -> None:
        if family.rows is None:
            family.rows = np.array([rig.row for rig in family.free], np.intp)
        rows, table, cells = family.rows, self._table.rows, self._table.cells
        positions, rotations = self._world.poses(rows)
        if not isinstance(frame, FlatPose):
            positions, rotations = local_places(frame, positions, rotations)
            table[rows, state.X : state.Z + 1] = positions
            table[rows, state.PITCH : state.ROLL + 1] = rotations
            return
        if len(rows) >= _FEW:
            places = frame.local_place(positions[:, 0], positions[:, 1], rotations[:, 2])
            table[rows, state.X], table[rows, state.Y], table[rows, state.ROLL] = places
            return
        for rig, (x, y, _), (_, _, roll) in zip(
            family.free, positions.tolist(), rotations.tolist(), strict=True
        ):
            at = rig.row * STRIDE
            place = frame.local_place(x, y, roll)
            cells[at + state.X], cells[at + state.Y], cells[at + state.ROLL] = place
