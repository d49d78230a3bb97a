"""The shapes that scripts cast: a node's own, or one that they describe."""

from collections.abc import Mapping
from typing import Any

from jostle_physics.components.character import Character
from jostle_physics.components.collider import Collider
from jostle_physics.entity import Entity
from jostle_physics.poses import Pose
from jostle_physics.simulation import Simulation
from jostle_physics.state import StateTable
from jostle_physics.vectors import ZERO
from jostle_physics.walking.upright import standing
from jostle_physics.world import Probe


def _collider_probe(collider: Collider, frame: Pose) -> Probe:
    geometry, pose = collider._shaped(frame)
    return Probe(geometry, pose.position, pose.rotation)


def probe_of(shape: Collider | Character) -> Probe:
    """As it would be if its node were at the origin, and turned and scaled as it is now."""
    frame = shape._entity.world_pose._replace(position=ZERO)
    if isinstance(shape, Collider):
        return _collider_probe(shape, frame)
    walker = shape._walker
    return Probe(walker.capsule(frame.scale), frame.point(shape.offset), standing(walker.up()))


def described_probe(simulation: Simulation, fields: Mapping[str, Any]) -> Probe:
    """From the fields of a collider, which are checked as a scene's are."""
    collider = object.__new__(Collider)  # It is in no scene, so no recording may claim it.
    Collider.__init__(
        collider, simulation, Entity(StateTable(1), 0, "", []), Collider.parse(fields)
    )
    collider._link()
    return _collider_probe(collider, simulation.table.pose_type())
