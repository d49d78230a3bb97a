"""Recovers the force that a joint bears from the engine's impulses.

The engine takes each locked axis out of the axes that follow it, so that one pass solves them all.
Where an anchor is off a centre of mass, its impulses are thus not those along the joint's axes.
"""

from typing import Final

import numpy as np
import rapier3d as rapier

from jostle_physics import state
from jostle_physics.backends.rapier.ends import End
from jostle_physics.backends.rapier.records import to_vec3
from jostle_physics.vectors import UNIT_X, UNIT_Y, UNIT_Z, Vec3
from jostle_physics.world import Floats

_Axis = rapier.JointAxis
_AXES: Final = (_Axis.LIN_X, _Axis.LIN_Y, _Axis.LIN_Z, _Axis.ANG_X, _Axis.ANG_Y, _Axis.ANG_Z)
_SOLVED_IN_ORDER: Final = (3, 4, 5, 0, 1, 2)
_IMMOVABLE: Final = 1e-9  # of the most mobile axis


def impulses_of(part: rapier.ImpulseJoint) -> Floats:
    """Rows for its locks, its limits and its motors, which the engine keeps apart; axis by axis."""
    data = part.data
    extras = ([data.limits(axis) for axis in _AXES], [data.motor(axis) for axis in _AXES])
    return np.array([part.impulses, *([e.impulse if e else 0.0 for e in row] for row in extras)])


def _axes(rotation: rapier.Rotation3) -> Floats:
    """A row for each of a turned frame's axes."""
    return np.array([rotation.transform_vector(way).to_tuple() for way in (UNIT_X, UNIT_Y, UNIT_Z)])


def _mobility(end: End, point: Vec3) -> Floats:
    """How a point of a body moves and turns under a unit impulse or angular impulse there."""
    mass = end.native.mass_properties
    axes = _axes(end.native.rotation * mass.principal_inertia_local_frame).T
    axes = axes * np.array(end.cells(state.TURN_X))[:, None]
    turning = axes * [1 / each if each else 0.0 for each in to_vec3(mass.principal_inertia)]
    x, y, z = point - to_vec3(end.native.center_of_mass)
    torques = np.array([[0, -z, y, 1, 0, 0], [z, 0, -x, 0, 1, 0], [-y, x, 0, 0, 0, 1]])
    sliding = np.diag([*end.cells(state.FREE_X) * mass.inv_mass, 0, 0, 0])
    mobility: Floats = torques.T @ turning @ axes.T @ torques + sliding
    return mobility


def linear_impulse(impulses: Floats, joint: rapier.GenericJoint, ends: tuple[End, End]) -> float:
    """The size of the push between the anchors, from the `impulses_of` a joint or a sum of them."""
    locks, limits, motors = impulses
    target, body = ends
    frame = _axes(target.native.rotation * joint.local_frame1.rotation)
    ways = np.zeros((6, 6))
    ways[:3, :3] = ways[3:, 3:] = frame
    if joint.coupled_axes:  # a cone, whose limit is about whichever way it has swung
        own = (body.native.rotation * joint.local_frame2.rotation).transform_vector((1, 0, 0))
        ways[4, 3:] = Vec3(*frame[0].tolist()).cross(to_vec3(own)).normalized()
    locked = [axis for axis in _SOLVED_IN_ORDER if joint.locked_axes.bits >> axis & 1]
    order = locked + [axis for axis in _SOLVED_IN_ORDER if axis not in locked]
    point, ways = body.point, ways[order]
    coupling = sum(ways @ _mobility(end, point) @ ways.T for end in ends if end.dynamic)
    along = np.zeros(6)
    along[order] = _unmixed((locks + limits)[order], np.asarray(coupling), len(locked))
    return float(np.linalg.norm((along + motors)[:3]))


def _unmixed(impulses: Floats, coupling: Floats, locks: int) -> Floats:
    """Repeat the engine's elimination of the first `locks` axes, then take it back."""
    least, shares = coupling.max() * _IMMOVABLE, np.zeros((locks, 6))
    for axis in range(locks):
        if coupling[axis, axis] > least:
            shares[axis, axis + 1 :] = coupling[axis, axis + 1 :] / coupling[axis, axis]
            coupling = coupling - shares[axis, :, None] * coupling[axis]
    for axis in reversed(range(locks)):
        impulses[axis] -= shares[axis] @ impulses
    return impulses
