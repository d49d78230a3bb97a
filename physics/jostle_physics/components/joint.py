"""The joint: a tie between a node's body and another, or the world."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3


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
        "A hinge turns about its anchor, a slider moves along its axis, a fixed joint does neither.",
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

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        if complete["kind"] == "slider" and Vec3(*complete["axis"][:2]).length() < values.SMALLEST:
            problem = "must have an x or a y: a 2D slider moves in the XY plane"
            raise FieldValueError(cls.section, "axis", problem)
