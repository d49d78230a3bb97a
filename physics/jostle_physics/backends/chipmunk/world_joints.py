"""The part of the `World` contract that keeps the joints."""

from collections.abc import Iterator
from typing import Final

import pymunk

from jostle_physics.backends.chipmunk.chains import Chains
from jostle_physics.backends.chipmunk.exchange import Exchange
from jostle_physics.backends.chipmunk.joints import Ball, Hinge, Link, Slider
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.chipmunk.springs import Rod, Rope, Spring, Wheel
from jostle_physics.backends.chipmunk.touches import Touches
from jostle_physics.state import StateTable
from jostle_physics.world import (
    JointDef,
    JointId,
    JointReading,
    Motor,
    World,
)

_KINDS: Final[dict[str, type[Link]]] = {
    "fixed": Link,
    "hinge": Hinge,
    "ball": Ball,
    "slider": Slider,
    "rope": Rope,
    "distance": Rod,
    "spring": Spring,
    "wheel": Wheel,
}


class WorldJoints(World):
    _space: pymunk.Space
    _table: StateTable
    _units_per_metre: float
    _numbers: Iterator[int]
    _solids: dict[int, Solid]
    _links: dict[JointId, Link]
    _breakable: dict[JointId, Link]
    _chains: Chains
    _exchange: Exchange
    _touches: Touches

    def add_joint(self, definition: JointDef, motor: Motor) -> JointId:
        target, body = (
            None if row is None else self._solids[row]
            for row in (definition.target, definition.body)
        )
        link = _KINDS[definition.kind](
            definition, motor, (target, body), self._space, self._table, self._units_per_metre
        )
        joint = JointId(next(self._numbers))
        self._links[joint] = link
        self._chains.changed()
        if definition.break_force:
            self._breakable[joint] = link
        for solid in link.solids:
            solid.links[link] = None
            self._exchange.ties[solid.row] += 1
        for fixture in body.colliders if body and target else ():
            self._touches.doubt(fixture)  # the joint may keep its ends from touching
        link.build()
        self._wake_ends(link)
        return joint

    def _wake_ends(self, link: Link) -> None:
        for solid in link.solids:
            self.wake(solid.row)

    def set_motor(self, joint: JointId, motor: Motor) -> None:
        self._links[joint].set_motor(motor)
        self._wake_ends(self._links[joint])

    def set_joint_length(self, joint: JointId, length: float) -> None:
        self._links[joint].set_length(length)
        self._wake_ends(self._links[joint])

    def read_joint(self, joint: JointId) -> JointReading:
        return self._links[joint].read()

    def remove_joint(self, joint: JointId) -> None:
        link = self._links.pop(joint)
        self._chains.changed()
        self._breakable.pop(joint, None)
        link.dismantle()
        self._wake_ends(link)
        for solid in link.solids:
            del solid.links[link]
            self._exchange.ties[solid.row] -= 1

    def _break_joints(self, broken: list[tuple[JointId, float]]) -> None:
        for joint, link in self._breakable.items():
            force = link.force()
            if force > link.definition.break_force:
                link.broken = True
                link.dismantle()
                broken.append((joint, force))
