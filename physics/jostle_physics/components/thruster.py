"""The thruster: a force that turns with its node."""

from typing import ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.fields import Field
from jostle_physics.vectors import UNIT_Y, ZERO


class Thruster(Component):
    """Pushes its node's body, or the body that its node is a part of."""

    section = "thruster"
    hints: ClassVar = {
        "thrust": "force",
        "power": "force",
        "strength": "force",
        "max_force": "force",
        "position": "offset",
        "action": "key",
    }

    force = fields.number(200, "At full throttle, in N.", scaled=True)
    direction = fields.vector(UNIT_Y, "Which way it pushes, local.", values.direction)
    offset = fields.vector(ZERO, "Where it pushes, from the node, in metres.")
    torque = fields.rotation("At full throttle, local, in N·m; one number is about Z.")
    throttle = fields.number(0, "Clamped to 0 to 1. It stays as it is set.", values.fraction)
    key: Field[str | None, str | None] = Field(
        "string", values.string, None, "A key or action: full throttle while held.", optional=True
    )
    spool = fields.number(0.15, "Seconds from nothing to full thrust.", values.zero_or_positive)
