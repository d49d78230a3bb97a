"""Moves parts between bodies, keeping their momentum."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from jostle_physics import state
from jostle_physics.components.body import Body
from jostle_physics.components.collider import Collider
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.simulation import Simulation
from jostle_physics.state import STRIDE
from jostle_physics.vectors import UNIT_Z, ZERO, Vec3
from jostle_physics.world import Floats

# What a piece that breaks off has in common with the body that it leaves.
_INHERITED = ("gravity_scale", "linear_damping", "angular_damping", "ccd")


class Lump(NamedTuple):
    """One or more bodies as a whole, in world space."""

    mass: float
    center: Vec3
    velocity: Vec3
    inertia: Floats  # about the centre
    angular_momentum: Vec3


def body_of(entity: Entity) -> Body:
    return cast(Body, entity.components["body"])


def is_dynamic(simulation: Simulation, body: Entity) -> bool:
    return bool(simulation.table.cells[body.row * STRIDE + state.INVERSE_MASS])


def parts_of(body: Entity) -> list[Entity]:
    """The nodes below a body that put a collider, a thruster or a joint on it."""
    below = body.subtree()[1:]
    kinds = ("collider", "thruster", "joint")
    return [e for e in below if e.body_entity is body and not e.components.keys().isdisjoint(kinds)]


def _vector(array: Floats) -> Vec3:
    return Vec3(*array.tolist())


def lump_of(simulation: Simulation, body: Entity) -> Lump:
    center = simulation.motion.center_of_mass(body)
    dynamic = is_dynamic(simulation, body)
    inertia = simulation.world.inertias(np.array([body.row]))[0] if dynamic else np.zeros((3, 3))
    if simulation.settings.dimensions == 2:
        inertia = inertia * UNIT_Z  # it has a moment only about Z
    turning = _vector(inertia @ body.angular_velocity)
    return Lump(body_of(body).total_mass, center, body.velocity, inertia, turning)


def _together(lumps: Sequence[Lump]) -> Lump:
    mass = sum(each.mass for each in lumps)
    center = sum((each.center * (each.mass / mass) for each in lumps), ZERO)
    velocity = sum((each.velocity * (each.mass / mass) for each in lumps), ZERO)
    inertia, turning = np.zeros((3, 3)), ZERO
    for each in lumps:
        arm = each.center - center
        inertia += each.inertia + each.mass * (arm.dot(arm) * np.eye(3) - np.outer(arm, arm))
        turning += each.angular_momentum + arm.cross(each.velocity - velocity) * each.mass
    return Lump(mass, center, velocity, inertia, turning)


def _move_as_one(simulation: Simulation, bodies: Sequence[Entity], before: Lump) -> None:
    """Give bodies the one rigid motion that has the momentum of what they were made from."""
    lumps = [lump_of(simulation, body) for body in bodies]
    whole = _together(lumps)
    spin = _vector(np.linalg.pinv(whole.inertia) @ before.angular_momentum)
    for body, lump in zip(bodies, lumps, strict=True):
        drift = before.velocity + spin.cross(lump.center - whole.center)
        simulation.motion.set_velocity(body, drift)
        simulation.motion.set_angular_velocity(body, spin)


def _colliders(body: Entity, nodes: Sequence[Entity]) -> list[Collider]:
    """Those of these nodes' colliders that are on the body."""
    found = (each.components.get("collider") for each in nodes if each.body_entity is body)
    return [each for each in found if isinstance(each, Collider)]


def _shares(simulation: Simulation, body: Entity) -> dict[Collider, float]:
    """How a body's own mass lies over its colliders, in kg."""
    placed = {c: c._placed[2] for c in _colliders(body, body.subtree()) if c._placed is not None}
    solid = [each for each in placed if not each.trigger] or list(placed)
    sharing = [each for each in solid if not each.mass] or solid
    volumes = {each: simulation.world.volume(placed[each]) for each in sharing}
    density = body_of(body).mass / (sum(volumes.values()) or 1.0)
    return {collider: volume * density for collider, volume in volumes.items()}


def _require_in_world(body: Entity) -> None:
    if body.rig is None or body.rig.definition is None:
        raise BadValueError(f"the body of {body.label} is disabled")


class Split:
    """Checked when it is made, so that a wrong one changes nothing."""

    def __init__(self, simulation: Simulation, body: Entity, parts: Sequence[Entity]) -> None:
        simulation.sync()
        _require_in_world(body)
        if not parts:
            raise BadValueError("'parts' must name at least one part")
        for part in parts:
            if part is body or part.body_entity is not body:
                raise BadValueError(f"'parts' must be parts of {body.label}; {part.label} is not")
        self._simulation, self._body = simulation, body
        chosen = dict.fromkeys(parts)
        self.parts = [p for p in chosen if not any(a in chosen for a in list(p.lineage())[1:])]
        nodes = [each for part in self.parts for each in part.subtree() if each.active]
        leaving = _colliders(body, nodes)
        self._handed_over: dict[Collider, float] = {}
        if not any(each.mass for each in leaving):
            shares = _shares(simulation, body)
            self._handed_over = {each: shares[each] for each in leaving if shares.get(each)}
            if not self._handed_over:
                raise BadValueError("'parts' weigh nothing; give one of them a collider.mass")

    def into(self, piece: Entity) -> None:
        """Move the parts to a new node, whose body gets all its mass from its colliders."""
        simulation, body = self._simulation, self._body
        before, spin, source = lump_of(simulation, body), body.angular_velocity, body_of(body)
        for collider, mass in self._handed_over.items():
            collider.mass = mass
        if self._handed_over:
            source.mass = max(source.mass - sum(self._handed_over.values()), 0.0)
        if "body" not in piece.components:
            simulation.add_component(piece, "body", {n: getattr(source, n) for n in _INHERITED})
        for part in self.parts:
            simulation.set_parent(part, piece)
        made = body_of(piece)
        if made._default_box is not None:
            simulation.remove_component(piece, "collider")
        if made._mass_of_parts():
            made.mass = 0
        if is_dynamic(simulation, body):
            _move_as_one(simulation, (body, piece), before)
        else:
            arm = simulation.motion.center_of_mass(piece) - before.center
            simulation.motion.set_velocity(piece, before.velocity + spin.cross(arm))
            simulation.motion.set_angular_velocity(piece, spin)


def check_merge(body: Entity, other: Entity) -> None:
    if other is body:
        raise BadValueError(f"'other' must be another body, and it moves with {body.label} already")
    if other in body.lineage():
        raise BadValueError(f"'other' must not be an ancestor of {body.label}; swap the two")
    _require_in_world(body)
    _require_in_world(other)


def merge(simulation: Simulation, body: Entity, other: Entity) -> None:
    """Make a body a part of another. Its own mass becomes its colliders'."""
    before = _together([lump_of(simulation, body), lump_of(simulation, other)])
    center = simulation.motion.center_of_mass(other)
    force, torque = (simulation.table.vector(other.row, at) for at in (state.FX, state.TX))
    shares = _shares(simulation, other)
    for collider, mass in shares.items():
        collider.mass += mass
    if not shares:
        body_of(body).mass += body_of(other).mass
    simulation.set_parent(other, body)
    simulation.remove_component(other, "body")
    if is_dynamic(simulation, body):
        _move_as_one(simulation, (body,), before)
        simulation.motion.apply_force(body, force, center)
        simulation.motion.apply_torque(body, torque)
