"""Thrusters and joints."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import NonNegative, component, having
from jostle_physics.components.joint import Joint
from jostle_physics.components.thruster import Thruster
from jostle_physics.entity import Entity

ThrusterNode = Annotated[Entity, having("thruster")]
JointNode = Annotated[Entity, having("joint")]


@builtin("set_thrust(self, 0.8)")
def set_thrust(node: ThrusterNode, throttle: float) -> None:
    """Set a thruster's throttle, clamped to 0 to 1. It stays until it is set again."""
    component(node, Thruster).throttle = throttle


@builtin("log thrust(self)", only_reads=True)
def thrust(node: ThrusterNode) -> float:
    """What a thruster fires at now, from 0 to 1. It follows the throttle over the spool time."""
    return component(node, Thruster).thrust


@builtin("set_joint_motor(self, 90)")
def set_joint_motor(
    node: JointNode, speed: float | None = None, force: NonNegative | None = None
) -> None:
    """Turn a joint in °/s, or slide or wind it in m/s, with at most `force` N·m or N.

    A speed of 0 holds the joint still, and no speed frees it. It takes over from any `goal`.
    """
    component(node, Joint)._set_motor(speed, force)


@builtin("break_joint(self)")
def break_joint(node: JointNode) -> None:
    """Break a joint for good. Its node gets the event `joint_broken`."""
    component(node, Joint)._break_apart()


@builtin("log joint_broken(self)", only_reads=True)
def joint_broken(node: JointNode) -> bool:
    """Whether a joint has broken."""
    return component(node, Joint).broken
