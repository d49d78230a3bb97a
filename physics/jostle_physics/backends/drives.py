"""Turns a joint's motor, goal and limits into the speed and force of an engine's plain motor."""

import math
from collections.abc import Callable
from typing import Final

from jostle_physics.world import Motor

# How far, in radians or metres, a joint may pass a limit before it is stopped ahead of time.
LIMIT_SLACK: Final = 0.005
# A servo closes this share of the remaining gap a second.
_SERVO_GAIN: Final = 20.0


def wanted_drive(
    motor: Motor, position: float, dt: float, inverse_inertia: Callable[[], float], near: float
) -> tuple[float, float]:
    """The speed and the force for one step. A servo stops when it is `near` its goal."""
    if motor.goal is None:
        return motor.speed or 0.0, 0.0 if motor.speed is None else motor.force
    gap = motor.goal - position
    if abs(gap) < near:
        return 0.0, motor.force
    # No faster than half the motor's force could stop it in time.
    stoppable = math.sqrt(motor.force * inverse_inertia() * abs(gap))
    fastest = abs(motor.speed or math.inf)
    speed = min(abs(gap) * min(_SERVO_GAIN, 1 / dt), stoppable, fastest)
    return math.copysign(speed, gap), motor.force


def arrive(
    driven: tuple[float, float], room: tuple[float, float], actual: float, dt: float, slack: float
) -> tuple[float, float]:
    """Change a drive so that it arrives at a limit: an engine's own act only once they are passed.

    `room` is the way to each limit, and `actual` is the joint's speed now.
    """
    slowest, fastest = min(room[0], 0) / dt, max(room[1], 0) / dt
    allowed = min(max(actual, slowest), fastest)
    if abs(actual - allowed) * dt > slack:
        return allowed, math.inf
    return min(max(driven[0], slowest), fastest), driven[1]


def narrowed(limits: tuple[float, float] | None, reach: float | None) -> tuple[float, float] | None:
    """Limits that also go no further than `reach` to either side of 0."""
    if reach is None:
        return limits
    low, high = (min(max(end, -reach), reach) for end in limits or (-reach, reach))
    return low, high
