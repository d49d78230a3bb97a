"""The joint: a tie between a node's body and another, or the world."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.bedding import Bedding, is_scenery
from jostle_physics.component import Component, System
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.rigs import Rig
from jostle_physics.vectors import UNIT_Y, UNIT_Z, ZERO, Vec3
from jostle_physics.winch import Winch
from jostle_physics.world import JointDef, JointId, JointReading, Motor, StepEvents

_MOTOR_FIELDS = {"motor_speed", "motor_force", "goal"}
_TURNING = ("hinge", "ball", "wheel")
_SLIDING = ("slider", "wheel")
_PARALLEL = 1e-3  # radians
_SPANS = ("rope", "distance", "spring")  # those with a length, which their motor winds


def _rig_and_frame(entity: Entity | None) -> tuple[Rig | None, Pose]:
    """The body that holds one end, and the node's pose in it. Without one, the world holds it."""
    if entity is None:
        return None, IDENTITY
    if entity.rig is None:
        return None, entity.world_pose
    return entity.rig, entity.rig.pose_of(entity)


def _body_rotation(pose: Pose, frame: Pose) -> Vec3:
    """That of a body whose part is at `frame` in it, and at `pose` outside it."""
    turned = type(pose)
    return turned(ZERO, pose.rotation).then(turned(ZERO, frame.rotation).local_pose(turned()))[1]


def _optional_size(doc: str) -> Field[float | None, float | None]:
    return Field("number", values.non_negative, None, doc, optional=True)


def _radians(degrees: float | None) -> float | None:
    return degrees and math.radians(degrees)


class Joints(System):
    """Runs winches, and tells joints that the step has broken them."""

    def set_up(self) -> None:
        self.by_id: dict[JointId, Joint] = {}
        self.winches: dict[Joint, None] = {}

    def before_step(self, dt: float) -> None:
        for joint in self.winches:
            joint._wind(dt)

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
        "rest_length": "length",
        "max_length": "length",
        "distance": "length",
        "spring": "stiffness",
        "damper": "damping",
        "collide_bodies": "collide_connected",
        "enable_collision": "collide_connected",
    }

    kind = fields.choice(
        ("fixed", "hinge", "ball", "slider", *_SPANS, "wheel"),
        "What it lets the bodies do. `distance` is a rod; a wheel is an axle on a sprung slider.",
        {
            "weld": "fixed",
            "revolute": "hinge",
            "pivot": "hinge",
            "spherical": "ball",
            "prismatic": "slider",
            "rod": "distance",
            "pin": "distance",
        },
    )
    target: Field[Any, object] = Field(
        "node", values.reference, None, "The other node; none is the world.", optional=True
    )
    anchor = fields.vector(ZERO, "On this node, local, in metres.")
    target_anchor = fields.optional_vector(
        "Local to the target, or a world point. By default, where `anchor` is at the start; "
        "but a rope, rod or spring without a `length` reaches to its target's origin."
    )
    axis = fields.vector(
        UNIT_Y,
        "The way it travels, turns or twists, local. A 2D hinge always turns about Z.",
        values.direction,
    )
    axle = fields.vector(UNIT_Z, "What a 3D wheel turns about, local.", values.direction)
    limits: Field[tuple[float, float] | None, Sequence[float] | None] = Field(
        "list",
        values.interval,
        None,
        "[min, max] from the starting pose, in degrees or metres; for `distance`, lengths.",
        optional=True,
    )
    swing_limit = _optional_size("How far a ball joint may swing to any side, in degrees.")
    twist_limit = _optional_size("How far a 3D ball joint may twist either way, in degrees.")
    length = _optional_size("Of a rope, rod or spring, in metres. By default, as at the start.")
    stiffness = fields.number(400, "Of a spring or a wheel, in N/m.", values.non_negative)
    damping = fields.number(20, "Of a spring or a wheel, in N·s/m.", values.non_negative)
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
    _span = 0.0  # the distance between the anchors at the start
    _reaches = False  # whether it ends at its target's origin, unless it has a `target_anchor`
    _last = JointReading()  # what it reads while it is out of the world

    @classmethod
    def _completed(cls, given: Mapping[str, Any], units_per_metre: float) -> dict[str, Any]:
        complete = super()._completed(given, units_per_metre)
        if complete["kind"] in _TURNING and "motor_force" not in given:
            complete["motor_force"] *= units_per_metre  # a torque has a second length in it
        return complete

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        kind, limits = complete["kind"], complete["limits"]
        if kind == "distance" and limits and limits[0] < 0:
            problem = "must not be negative: they are a distance joint's least and greatest length"
            raise FieldValueError(cls.section, "limits", problem)

    def _set_motor(self, speed: float | None, force: float | None = None) -> None:
        """Run at a speed in place of any goal, or run free if it is None."""
        if self.kind == "fixed":
            problem = (
                "must be one that moves, such as hinge or slider, for a motor to run, not fixed"
            )
            raise FieldValueError(self.section, "kind", problem)
        changes = {"motor_speed": speed, "goal": None}
        self.update(changes if force is None else {**changes, "motor_force": force})

    def _break_apart(self) -> None:
        """Break it, as too much force would. A broken joint stays so until it is given a target."""
        if not self.broken:
            self._snap(self.force)

    def _snap(self, force: float) -> None:
        self._release()
        self._values["broken"] = True
        self._simulation.notify(self._entity, "joint_broken", {"force": force})

    def _in_play(self, vector: Vec3) -> Vec3:
        """Without any part that is outside the world's dimensions."""
        return Vec3(*vector[: self._simulation.settings.dimensions])

    def _check_axes(self, kind: str, axis: Vec3, axle: Vec3) -> None:
        if kind in _SLIDING and self._in_play(axis).length() < values.SMALLEST:
            problem = f"must have an x or a y: a 2D {kind} moves in the XY plane"
            raise FieldValueError(self.section, "axis", problem)
        turns_on_axle = kind == "wheel" and self._simulation.settings.dimensions == 3
        if turns_on_axle and axle.normalized().cross(axis.normalized()).length() < _PARALLEL:
            problem = "must lie across `axis`, which is the way that the wheel travels"
            raise FieldValueError(self.section, "axle", problem)

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        self._check_axes(complete["kind"], complete["axis"], complete["axle"])
        target, own = complete["target"], self._entity
        if target is None or (self._linked and target is self._values["target"]):
            return
        if (target.body_entity or target) is (own.body_entity or own):
            problem = f"must be on another body: {target.label} moves with this node already"
            raise FieldValueError(self.section, "target", problem)

    def _pose_in_target(self) -> Pose:
        pose, target = self._entity.world_pose, self._values["target"]
        frame: Pose | None = None if target is None else target.world_pose
        return pose if frame is None else frame.local_pose(pose)

    def _start(self) -> None:
        given = self._values
        given["broken"] = False
        # With both ends where `anchor` is, it would have no length.
        is_unmeasured = given["kind"] in _SPANS and given["length"] is None
        self._reaches = is_unmeasured and given["target"] is not None
        self._rest = self._pose_in_target()
        self._find_pivot(self._rest)
        self._last = JointReading(self._span)

    def _find_pivot(self, pose: Pose) -> None:
        anchor, pivot = pose.point(self._values["anchor"]), self._values["target_anchor"]
        if pivot is None:
            pivot = ZERO if self._reaches else anchor
        elif self._values["kind"] in _SLIDING:
            # Any point on the line will do, and the position counts from the start.
            axis = self._in_play(pose.direction(self._values["axis"])).normalized()
            pivot += axis * axis.dot(anchor - pivot)
        self._pivot, self._span = pivot, 0.0
        if self._values["kind"] in _SPANS:
            target = self._values["target"]
            frame = IDENTITY if target is None else target.world_pose
            gap = frame.point(anchor) - frame.point(pivot)
            self._span = self._in_play(gap).length()

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        given = self._values
        changed = {name for name in changes if given[name] != before[name]}
        if changed & {"kind", "target"} or ("target" in changes and given["broken"]):
            self._release()
            self._start()
        elif changed & {"anchor", "target_anchor", "axis"}:
            self._find_pivot(self._rest if given["kind"] in _SLIDING else self._pose_in_target())
        elif given["kind"] in _SPANS and changed <= {"length", *_MOTOR_FIELDS}:
            if changed:
                self._change_span(changed)
            return
        elif changed <= _MOTOR_FIELDS:
            if changed and self._placed is not None:
                self._simulation.world.set_motor(self._placed[1], self._motor())
            return
        self._release()
        self._refresh()

    def _change_span(self, changed: set[str]) -> None:
        if self._placed is None:
            return
        definition, joint, _ = self._placed
        if definition.length is None and "length" not in changed and self._powered:
            self._values["length"] = self._simulation.world.read_joint(joint).position
        if definition.length is None or self._runs_free:
            self._refresh()
        else:
            self._resize()
            self._enlist_winch()

    @property
    def _powered(self) -> bool:
        return self._values["motor_speed"] is not None or self._values["goal"] is not None

    @property
    def _runs_free(self) -> bool:
        """Whether it is a rod that telescopes between its limits."""
        given = self._values
        return given["kind"] == "distance" and given["limits"] is not None and not self._powered

    @property
    def _origin(self) -> float:
        """The world's position for it when the user's is 0."""
        return 0.0 if self._values["kind"] == "distance" else self._span

    def _world_limits(self) -> tuple[float, float] | None:
        limits = self._values["limits"]
        unit = 1.0 if self._values["kind"] == "wheel" else self._unit
        return limits and (limits[0] * unit + self._origin, limits[1] * unit + self._origin)

    def _world_length(self) -> float | None:
        length = self._get_length()
        if length is None or self._runs_free:
            return None
        # A spring may press against a limit, but a rod would fight it for ever.
        limits = self._world_limits() if self._values["kind"] != "spring" else None
        return length if limits is None else max(min(max(length, limits[0]), limits[1]), 0.0)

    def _resize(self) -> None:
        length = self._world_length()
        assert self._placed is not None and length is not None
        definition, joint, rigs = self._placed
        self._simulation.world.set_joint_length(joint, length)
        self._placed = (definition._replace(length=length), joint, rigs)

    def _enlist_winch(self) -> None:
        winches = self._simulation.system(Joints).winches
        if self._values["kind"] in _SPANS and self._powered:
            winches[self] = None
        else:
            winches.pop(self, None)

    def _wind(self, dt: float) -> None:
        """Move `length` by one tick of the motor, unless the load is too much for it."""
        given, length = self._values, self._world_length()
        assert length is not None
        goal = None if given["goal"] is None else given["goal"] + self._origin
        motor = Motor(given["motor_speed"], given["motor_force"], goal)
        winch = Winch(motor, self._world_limits(), self._simulation.units_per_metre)
        if (wound := winch.wind(length, dt, self._reading)) is not None:
            given["length"] = wound
            self._resize()

    def _state(self) -> object:
        return super()._state(), self._span

    def _shift(self, offset: Vec3) -> None:
        if self._values["target"] is None:
            self._rest = self._rest._replace(position=self._rest.position + offset)
            self._pivot += offset
            if self._values["target_anchor"] is not None:
                self._values["target_anchor"] += offset
            self._refresh()

    def _lost(self, entity: Entity) -> None:
        self._release()
        self._values["broken"] = True

    @property
    def _unit(self) -> float:
        """One of the user's units of position, in the world's."""
        return math.pi / 180 if self._values["kind"] in _TURNING else 1.0

    def _motor(self) -> Motor:
        speed, goal, unit = self._values["motor_speed"], self._values["goal"], self._unit
        return Motor(speed and speed * unit, self._values["motor_force"], goal and goal * unit)

    def _refresh(self) -> None:
        given, target = self._values, self._values["target"]
        if given["broken"]:  # a grip may have outlived its node
            self._release()
            return
        rig, frame = _rig_and_frame(self._entity)
        target_rig, target_frame = _rig_and_frame(target)
        rigs = [each for each in (rig, target_rig) if each is not None]
        if (
            rig is target_rig
            or not (self._entity.active and (target is None or target.active))
            or any(each.definition is None for each in rigs)
        ):
            self._release()
            return
        rest = target_frame.then(self._rest)
        definition = JointDef(
            given["kind"],
            None if rig is None else rig.row,
            None if target_rig is None else target_rig.row,
            frame.point(given["anchor"]),
            target_frame.point(self._pivot),
            _body_rotation(rest, frame),
            rest.direction(given["axis"]),
            self._world_limits(),
            given["break_force"],
            given["collide_connected"],
            self._world_length(),
            given["stiffness"],
            given["damping"],
            _radians(given["swing_limit"]),
            _radians(given["twist_limit"]),
            rest.direction(given["axle"]),
        )
        if self._placed is None or self._placed[0] != definition:
            self._release()
            wound = definition._replace(wound=self._last.position)
            joint = self._simulation.world.add_joint(wound, self._motor())
            self._simulation.system(Joints).by_id[joint] = self
            for each in rigs:
                each.attached[self] = 0.0
            self._placed = (definition, joint, rigs)
            if given["kind"] == "fixed" and rig and (target is None or is_scenery(target_rig)):
                self._simulation.system(Bedding).add(self, rig, target_rig)
        self._enlist_winch()

    def _release(self) -> None:
        if self._placed is not None:
            definition, joint, rigs = self._placed
            self._placed = None
            if definition.kind == "fixed":
                self._simulation.system(Bedding).remove(self)
            self._last = JointReading(self._simulation.world.read_joint(joint).position)
            self._simulation.world.remove_joint(joint)
            del self._simulation.system(Joints).by_id[joint]
            self._simulation.system(Joints).winches.pop(self, None)
            for rig in rigs:
                del rig.attached[self]

    def _reading(self) -> JointReading:
        self._simulation.sync()
        placed = self._placed
        return self._last if placed is None else self._simulation.world.read_joint(placed[1])

    def _get_position(self) -> float:
        return (self._reading().position - self._origin) / self._unit

    def _get_length(self) -> float | None:
        length: float | None = self._values["length"]
        if self._values["kind"] not in _SPANS:
            return None
        return self._span if length is None else length

    def _get_speed(self) -> float:
        return self._reading().speed / self._unit

    def _get_force(self) -> float:
        return self._reading().force
