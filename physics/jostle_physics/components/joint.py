"""The joint: a tie between a node's body and another, or the world."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component, System
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.rigs import Rig
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3
from jostle_physics.world import JointDef, JointId, JointReading, Motor, StepEvents

_MOTOR_FIELDS = {"motor_speed", "motor_force", "goal"}


def _rig_and_frame(entity: Entity | None) -> tuple[Rig | None, Pose]:
    """The body that holds one end, and the node's pose in it. Without one, the world holds it."""
    if entity is None:
        return None, IDENTITY
    if entity.rig is None:
        return None, entity.world_pose
    return entity.rig, entity.rig.pose_of(entity)


class Joints(System):
    """Tells joints that the step has broken them."""

    def set_up(self) -> None:
        self.by_id: dict[JointId, Joint] = {}

    def after_step(self, events: StepEvents) -> None:
        for joint, force in events.broken:
            self.by_id[joint]._snap(force)


class Joint(Component):
    """Ties this node's body to another node's, or to the world."""

    section = "joint"
    hints: ClassVar = {
        "type": "kind",
        "connected_body": "target",
        "other": "target",
        "body": "target",
        "connected_anchor": "target_anchor",
        "pivot": "anchor",
        "max_force": "motor_force",
        "max_motor_torque": "motor_force",
        "motor_torque": "motor_force",
        "rate": "motor_speed",
        "collide_bodies": "collide_connected",
        "enable_collision": "collide_connected",
    }

    kind = fields.choice(
        ("fixed", "hinge", "slider"),
        "A hinge turns about its anchor, and a slider moves along its axis.",
        {"weld": "fixed", "revolute": "hinge", "pivot": "hinge", "prismatic": "slider"},
    )
    target: Field[Any, object] = Field(
        "node", values.reference, None, "The other node; none is the world.", optional=True
    )
    anchor = fields.vector(ZERO, "On this node, local, in metres.")
    target_anchor = fields.optional_vector(
        "Local to the target, or a world point. By default, where `anchor` is at the start."
    )
    axis = fields.vector(
        UNIT_Y, "A slider's direction, local. A 2D hinge always turns about Z.", values.direction
    )
    limits: Field[tuple[float, float] | None, Sequence[float] | None] = Field(
        "list",
        values.interval,
        None,
        "[min, max] from the starting pose, in degrees or metres.",
        optional=True,
    )
    motor_speed = fields.optional_number(
        "Of this node relative to the target, in °/s or m/s. 0 holds still; none runs free."
    )
    motor_force = fields.number(
        1000, "The most that the motor gives, in N·m or N.", values.non_negative, scaled=True
    )
    goal = fields.optional_number("An angle (°) or offset (m) to drive to and hold.")
    break_force = fields.number(0, "It breaks above this, in N; 0 is never.", values.non_negative)
    collide_connected = fields.flag(False, "Whether the two bodies collide with each other.")
    position = fields.number(0, "From the starting pose, in degrees or metres.", **READ_ONLY)
    speed = fields.number(0, "How fast `position` changes, in °/s or m/s.", **READ_ONLY)
    force = fields.number(0, "What it bore in the last tick, in N.", **READ_ONLY)
    broken = fields.flag(False, "Whether it has broken, or lost its target.", **READ_ONLY)

    _placed: tuple[JointDef, JointId, list[Rig]] | None = None
    _rest = IDENTITY  # this node's starting pose, in the target's frame
    _pivot = ZERO  # where the anchor is held, in the target's frame
    _last = JointReading()  # what it reads while it is out of the world

    @classmethod
    def _completed(cls, given: Mapping[str, Any], units_per_metre: float) -> dict[str, Any]:
        complete = super()._completed(given, units_per_metre)
        if complete["kind"] == "hinge" and "motor_force" not in given:
            complete["motor_force"] *= units_per_metre  # a torque has a second length in it
        return complete

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        if complete["kind"] == "slider" and Vec3(*complete["axis"][:2]).length() < values.SMALLEST:
            problem = "must have an x or a y: a 2D slider moves in the XY plane"
            raise FieldValueError(cls.section, "axis", problem)

    def set_motor(self, speed: float | None, force: float | None = None) -> None:
        """Run at a speed in place of any goal, or run free if it is None."""
        if self.kind == "fixed":
            problem = "must be hinge or slider for a motor to run, not fixed"
            raise FieldValueError(self.section, "kind", problem)
        changes = {"motor_speed": speed, "goal": None}
        self.update(changes if force is None else {**changes, "motor_force": force})

    def break_apart(self) -> None:
        """Break it, as too much force would. A broken joint stays so until it is given a target."""
        if not self.broken:
            self._snap(self.force)

    def _snap(self, force: float) -> None:
        self._release()
        self._values["broken"] = True
        self._simulation.notify(self._entity, "joint_broken", {"force": force})

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        target, own = complete["target"], self._entity
        if target is None or (self._linked and target is self._values["target"]):
            return
        if (target.body_entity or target) is (own.body_entity or own):
            problem = f"must be on another body: {target.label} moves with this node already"
            raise FieldValueError(self.section, "target", problem)

    def _pose_in_target(self) -> Pose:
        pose, target = self._entity.world_pose, self._values["target"]
        return pose if target is None else Pose.local_pose(target.world_pose, pose)

    def _start(self) -> None:
        self._values["broken"] = False
        self._rest = self._pose_in_target()
        self._last = JointReading()
        self._find_pivot(self._rest)

    def _find_pivot(self, pose: Pose) -> None:
        anchor, pivot = pose.point(self._values["anchor"]), self._values["target_anchor"]
        if pivot is None:
            pivot = anchor
        elif self._values["kind"] == "slider":
            # Any point on the line will do, and the position counts from the start.
            axis = pose.direction(self._values["axis"])._replace(z=0.0).normalized()
            pivot += axis * axis.dot(anchor - pivot)
        self._pivot = pivot

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        given = self._values
        changed = {name for name in changes if given[name] != before[name]}
        if changed & {"kind", "target"} or ("target" in changes and given["broken"]):
            self._start()
        elif changed & {"anchor", "target_anchor", "axis"}:
            self._find_pivot(self._rest if given["kind"] == "slider" else self._pose_in_target())
        elif changed <= _MOTOR_FIELDS:
            if changed and self._placed is not None:
                self._simulation.world.set_motor(self._placed[1], self._motor())
            return
        self._release()
        self._refresh()

    def _lost(self, entity: Entity) -> None:
        self._release()
        self._values["broken"] = True

    @property
    def _unit(self) -> float:
        """One of the user's units of position, in the world's."""
        return 1.0 if self._values["kind"] == "slider" else math.pi / 180

    def _motor(self) -> Motor:
        speed, goal, unit = self._values["motor_speed"], self._values["goal"], self._unit
        return Motor(speed and speed * unit, self._values["motor_force"], goal and goal * unit)

    def _refresh(self) -> None:
        given, target = self._values, self._values["target"]
        rig, frame = _rig_and_frame(self._entity)
        target_rig, target_frame = _rig_and_frame(target)
        rigs = [each for each in (rig, target_rig) if each is not None]
        if (
            given["broken"]
            or rig is target_rig
            or not (self._entity.active and (target is None or target.active))
            or any(each.definition is None for each in rigs)
        ):
            self._release()
            return
        rest, limits = target_frame.then(self._rest), given["limits"]
        definition = JointDef(
            given["kind"],
            None if rig is None else rig.row,
            None if target_rig is None else target_rig.row,
            frame.point(given["anchor"]),
            target_frame.point(self._pivot),
            rest.rotation - frame.rotation,
            rest.direction(given["axis"]),
            limits and (limits[0] * self._unit, limits[1] * self._unit),
            given["break_force"],
            given["collide_connected"],
        )
        if self._placed is None or self._placed[0] != definition:
            self._release()
            joint = self._simulation.world.add_joint(definition, self._motor())
            self._simulation.system(Joints).by_id[joint] = self
            for each in rigs:
                each.attached[self] = 0.0
            self._placed = (definition, joint, rigs)

    def _release(self) -> None:
        if self._placed is not None:
            _, joint, rigs = self._placed
            self._placed = None
            self._last = JointReading(self._simulation.world.read_joint(joint).position)
            self._simulation.world.remove_joint(joint)
            del self._simulation.system(Joints).by_id[joint]
            for rig in rigs:
                del rig.attached[self]

    def _reading(self) -> JointReading:
        self._simulation.sync()
        placed = self._placed
        return self._last if placed is None else self._simulation.world.read_joint(placed[1])

    def _get_position(self) -> float:
        return self._reading().position / self._unit

    def _get_speed(self) -> float:
        return self._reading().speed / self._unit

    def _get_force(self) -> float:
        return self._reading().force
