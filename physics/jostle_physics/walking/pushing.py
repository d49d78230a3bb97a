"""What a character does to the bodies that it walks into and stands on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import numpy as np

from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.media.pushes import push
from jostle_physics.vectors import ZERO, Vec3, across
from jostle_physics.walking.mover import Ground
from jostle_physics.world import Gap, RayHit

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

# A light body takes no more than this many times its own weight, or it would shoot out.
_MOST_LOAD: Final = 2.0
_UPRIGHT: Final = 0.7  # a normal with more of up or down than this is a floor's or a ceiling's


def _body(simulation: Simulation, touch: RayHit | Gap | Ground) -> Entity:
    return simulation.contacts.owners[touch.collider].body


def is_loose(simulation: Simulation, touch: RayHit | Gap | Ground) -> bool:
    """Whether what was touched is a dynamic body."""
    rig = _body(simulation, touch).rig
    return rig is not None and rig.definition is not None and rig.definition.type == "dynamic"


def surface_velocity(simulation: Simulation, touch: RayHit | Ground) -> Vec3:
    body = _body(simulation, touch)
    if body.angular_velocity == ZERO:
        return body.velocity
    arm = touch.point - simulation.motion.center_of_mass(body)
    return body.velocity + body.angular_velocity.cross(arm)


def _mass(simulation: Simulation, body: Entity) -> float:
    return 1 / float(simulation.table.rows[body.row, state.INVERSE_MASS])


def shove(
    simulation: Simulation, hit: RayHit, velocity: Vec3, up: Vec3, strength: float, dt: float
) -> None:
    """Bring a loose body up to the character's speed, with no more than `strength` newtons."""
    if not is_loose(simulation, hit) or hit.normal.dot(up) > _UPRIGHT:
        return
    body = _body(simulation, hit)
    way = -hit.normal if hit.normal.dot(up) < -_UPRIGHT else across(-hit.normal, up).normalized()
    lag = (velocity - surface_velocity(simulation, hit)).dot(way)
    if lag > 0 and strength:
        force = way * min(strength, lag * _mass(simulation, body) / dt)
        # Pushed level with its centre of mass, a crate slides and does not topple.
        center = simulation.motion.center_of_mass(body)
        simulation.motion.apply_force(body, force, center + across(hit.point - center, up))


def weigh_on(simulation: Simulation, ground: Ground, weight: Vec3, is_moving: bool) -> None:
    """Press on loose ground, so that a seesaw tips. Standing still, it lets a sleeper lie."""
    body = _body(simulation, ground)
    if is_loose(simulation, ground) and (is_moving or not body.asleep):
        if is_moving:
            simulation.motion.wake(body)
        most = _MOST_LOAD * _mass(simulation, body) * simulation.gravity.length()
        force = weight.normalized() * min(weight.length(), most)
        torque = (ground.point - simulation.motion.center_of_mass(body)).cross(force)
        push(simulation, np.array([body.row]), np.array([force]), np.array([torque]))
