"""What the parts of the back end share: the engine's world, and its bodies and colliders."""

from __future__ import annotations

import os
from typing import Final

import rapier3d as rapier

from jostle_physics import state
from jostle_physics.settings import WorldSettings
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import Vec3
from jostle_physics.world import BodyDef, ColliderDef, ColliderId

_FIRST_PROCESS: Final = os.getpid()


def to_vec3(vector: rapier.Vec3 | rapier.Point3) -> Vec3:
    return Vec3(*vector.to_tuple())


class BodyRecord:
    """`native` is a live view of the engine's body, and `colliders` are in the order added."""

    __slots__ = ("colliders", "definition", "handle", "mass", "native", "row")

    def __init__(
        self,
        row: int,
        definition: BodyDef,
        handle: rapier.RigidBodyHandle,
        native: rapier.RigidBody,
    ) -> None:
        self.row, self.definition, self.handle, self.native = row, definition, handle, native
        self.colliders: list[ColliderRecord] = []
        self.mass = 0.0  # of a dynamic body


class ColliderRecord:
    """`native` is a live view of the engine's collider, whose `user_data` is the id."""

    __slots__ = ("body", "definition", "handle", "id", "native")

    def __init__(
        self,
        id: ColliderId,
        body: BodyRecord,
        definition: ColliderDef,
        handle: rapier.ColliderHandle,
        native: rapier.Collider,
    ) -> None:
        self.id, self.body, self.definition = id, body, definition
        self.handle, self.native = handle, native


class Engine:
    def __init__(self, settings: WorldSettings, table: StateTable) -> None:
        self.native = rapier.PhysicsWorld()
        self.settings, self.table = settings, table
        self.bodies: dict[int, BodyRecord] = {}  # by row, which is the engine's `user_data`
        self.colliders: dict[ColliderId, ColliderRecord] = {}
        self.by_handle: dict[rapier.ColliderHandle, ColliderRecord] = {}
        self.queries_stale = False  # whether a collider was added or moved since the last step
        self._process = _FIRST_PROCESS  # the one that has the engine's worker threads

    def step(self) -> None:
        if self._process != os.getpid():  # after a fork, it would wait for them for ever
            self._process = os.getpid()
            self.native.set_num_threads(1)
        self.native.step()
        self.queries_stale = False

    def wake(self, row: int) -> None:
        body = self.bodies[row]
        if body.definition.type != "static":
            body.native.wake_up()
            self.table.cells[row * STRIDE + state.ASLEEP] = 0.0

    def refresh_queries(self) -> None:
        """Let queries see what has been added or moved."""
        if self.queries_stale:
            self.native.update_query_pipeline()
            self.queries_stale = False
