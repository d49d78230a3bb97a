"""Joints and flames."""

import math
from typing import Final

import numpy as np

from jostle.outlines import ColliderOutline
from jostle.viewer.render.flames import PROFILE, TONGUES, flame_share
from jostle.viewer.render.joints import COILS, hanging
from jostle.viewer.render.palette import ROPE, STEEL, faded
from jostle.viewer.render.space.faces import LIT, Space, frame_about
from jostle_physics import turns
from jostle_physics.arrays import units
from jostle_physics.components.joint import Joint
from jostle_physics.components.thruster import Thruster
from jostle_physics.geometry import Sphere
from jostle_physics.poses import IDENTITY
from jostle_physics.solids import lathe, solid
from jostle_physics.vectors import Vec3

_PIN: Final = solid(Sphere(0.06), 8)
_TONGUE: Final = lathe(np.array([(0, 1), *((p.imag, p.real) for p in PROFILE[::-1])]), 12)
_ALONG_COIL: Final = np.linspace(0, 1, 10 * COILS + 1)
_AROUND_COIL: Final = _ALONG_COIL * COILS * math.tau


def add_joint(space: Space, joint: Joint) -> None:
    given = joint._values
    kind, target = given["kind"], given["target"]
    if joint._placed is None or kind == "fixed":
        return
    frame = IDENTITY if target is None else space.pose(target)
    start, end = space.pose(joint._entity).point(given["anchor"]), frame.point(joint._pivot)
    span, length = start.distance(end), joint._get_length() or 0.0
    width = space.thickness(np.array(start), 0.06, 1.2, 6)
    if kind == "slider":
        axis = frame.then(joint._rest).direction(given["axis"].normalized())
        rail = [end + axis * limit for limit in given["limits"] or ()]
        space.things.lines([rail or [start, end]], faded(STEEL, 0.5), width)
    elif kind == "rope":
        down = Vec3(*(-space.up).tolist())
        space.things.lines([hanging(start, end, span, length, down)], ROPE, width)
    elif kind in ("distance", "wheel"):
        space.things.lines([[start, end]], STEEL, width)
    elif kind == "spring" and span:
        x, z = 0.13 * space.metre * np.array([np.cos(_AROUND_COIL), np.sin(_AROUND_COIL)])
        coil = np.column_stack([x, span * (0.1 + 0.8 * _ALONG_COIL), z]) @ frame_about(end - start)
        space.things.lines([[start, *(coil + start), end]], STEEL, max(width / 2, 1.2))
    for pin in (start, end) if length else (start,):
        space.things.add(_PIN._replace(vertices=_PIN.vertices * space.metre + pin), STEEL, LIT)


def add_flame(space: Space, thruster: Thruster, hulls: dict[int, ColliderOutline]) -> None:
    """It starts where the exhaust leaves the hull's bounds, and is sized as in 2D."""
    entity, given = thruster._entity, thruster._values
    share = flame_share(thruster, space.host.time)
    if not (share and given["force"]):
        return
    pose = space.pose(entity)
    way = units(np.array(pose.direction(given["direction"])) * -given["force"])
    nozzle, length = np.array(pose.point(given["offset"])), space.metre
    if hull := hulls.get(entity.id) or hulls.get((entity.body_entity or entity).id):
        place = space.pose(hull.node._entity)
        axes = np.array(turns.axes(place.rotation))
        at, along = axes @ (nozzle - place.position), axes @ way
        low, high = hull.points.min(axis=0), hull.points.max(axis=0)
        if ((low <= at) & (at <= high)).all():
            room = abs(np.where(along > 0, high, low) - at) + 1e-6
            nozzle += way * (room / np.maximum(abs(along), 1e-12)).min()
        reach = float(np.linalg.norm(high - low)) / 2
        length = reach * (1.7 if hull.node is entity.handle else 0.8)
    tongue = _TONGUE.vertices @ frame_about(way) * length * share
    for size, color in TONGUES:
        space.glow.add(_TONGUE._replace(vertices=nozzle + tongue * size, closed=False), color)
