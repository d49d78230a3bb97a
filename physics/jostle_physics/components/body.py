"""The body: what makes a node move under forces."""

from typing import Any, ClassVar

from jostle_physics import fields, values
from jostle_physics.component import Component
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.vectors import ZERO


def _lock(doc: str) -> Field[str, str | bool]:
    return Field("any", values.axes, "", f'{doc}, as "z" or "xz"; true locks all.')


class Body(Component):
    """Makes a node a rigid body. Without any collider, it gets the default box."""

    section = "body"
    hints: ClassVar = {
        "motion": "type",
        "motion_type": "type",
        "body_type": "type",
        "mode": "type",
        "static": "type",
        "is_kinematic": "kinematic",
        "density": "mass",
        "weight": "mass",
        "friction": "collider.friction",
        "restitution": "collider.restitution",
        "elasticity": "collider.restitution",
        "bounce": "collider.restitution",
        "shape": "collider.shape",
        "sensor": "collider.trigger",
        "trigger": "collider.trigger",
        "drag": "linear_damping",
        "damping": "linear_damping",
        "angular_drag": "angular_damping",
        "linear_velocity": "velocity",
        "use_gravity": "gravity_scale",
        "fixed_rotation": "lock_rotation",
        "freeze_rotation": "lock_rotation",
        "center_of_gravity": "center_of_mass",
    }

    type = fields.choice(
        ("dynamic", "kinematic", "static"),
        "Dynamic bodies obey forces, kinematic ones move as they are told, static ones stay.",
        {"fixed": "static", "rigid": "dynamic"},
    )
    kinematic = fields.flag(False, "Whether `type` is kinematic; writing it switches the type.")
    mass = fields.number(
        1, "Its own mass in kg, which may be 0 if its parts have some.", values.zero_or_positive
    )
    total_mass = fields.number(1, "Its mass with its parts', in kg.", **READ_ONLY)
    velocity = fields.vector(ZERO, "Of the centre of mass, in m/s.")
    angular_velocity = fields.rotation("In rad/s; one number is about Z.")
    gravity_scale = fields.number(1, "How many times the world's gravity it feels.")
    linear_damping = fields.number(
        0, "Per second: speed falls as e^(-damping × t).", values.non_negative
    )
    angular_damping = fields.number(
        0, "Per second: spin falls as e^(-damping × t).", values.non_negative
    )
    lock_position = _lock("World axes along which it cannot move")
    lock_rotation = _lock("World axes about which it cannot turn")
    center_of_mass = fields.optional_vector("Local, in metres. By default it follows the shapes.")
    start_awake = fields.flag(True, "If false, it sleeps until something disturbs it.")
    enabled = fields.flag(True, "If false, it stays put and nothing touches it or its parts.")

    @classmethod
    def parse(cls, raw: object, *, live: bool = False) -> dict[str, Any]:
        parsed = super().parse(raw, live=live)
        # Only `type` is kept, so that either word overrides a prefab's use of the other.
        if "kinematic" in parsed and (not live or "type" in parsed):
            kinematic = parsed.pop("kinematic")
            kind = parsed.setdefault("type", "kinematic" if kinematic else "dynamic")
            if kinematic != (kind == "kinematic"):
                raise FieldValueError(cls.section, "kinematic", f"contradicts the type '{kind}'")
        return parsed

    @classmethod
    def check_total_mass(cls, total: float) -> None:
        if total <= 0:
            problem = "must be more than 0, unless a part has a collider.mass"
            raise FieldValueError(cls.section, "mass", problem)
