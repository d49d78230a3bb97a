"""The shapes of colliders and joints as lines, for any renderer. Asking changes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from jostle_physics.components.collider import Collider
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.silhouettes import silhouette
from jostle_physics.vectors import Vec3, radians
from jostle_physics.world import Floats, Geometry, Polyline

if TYPE_CHECKING:
    from jostle.host import Host
    from jostle.node import Node
    from jostle.transforms import Transforms
    from jostle_physics.entity import Entity


class ColliderOutline(NamedTuple):
    node: Node
    trigger: bool
    closed: bool
    """Whether the last point joins the first. Only a segment is open."""
    points: Floats
    """Read-only, shaped (n, 3), in the node's frame. They are scaled: only turn and move them."""


class DebugLine(NamedTuple):
    node: Node
    kind: Literal["collider", "trigger", "joint"]
    points: Floats
    """Shaped (n, 3), in world space. A closed outline ends with its first point again."""


class _Traced(NamedTuple):
    placed: object
    scale: Vec3
    closed: bool
    points: Floats


def collider_outlines(host: Host) -> list[ColliderOutline]:
    """Every active collider and character, in order of node.

    A shape's `points` are the same array until it changes.
    """
    game, outlines = host._game, []
    known, game.traced = game.traced, {}
    for node in game.nodes.living():
        entity = node._entity
        for section in ("character", "collider"):
            shape: Any = entity.components.get(section)
            placed = None if shape is None else shape._placed
            if placed is None or not placed[1].enabled:
                continue
            traced, scale = known.get(shape), entity.scale
            if traced is None or traced.placed is not placed or traced.scale != scale:
                traced = _Traced(placed, scale, *_trace(shape))
            game.traced[shape] = traced
            outlines.append(ColliderOutline(node, placed[1].trigger, traced.closed, traced.points))
    return outlines


def _trace(shape: Any) -> tuple[bool, Floats]:
    geometry: Geometry
    if isinstance(shape, Collider):
        geometry, pose = shape._shaped(Pose(scale=shape._entity.world_pose.scale))
        position, rotation = pose.position, pose.rotation
    else:
        geometry, position, rotation = shape._placed[1][:3]
    flat = silhouette(geometry)
    points = _moved(np.column_stack([flat, np.zeros(len(flat))]), position, rotation.z)
    points.flags.writeable = False
    return not isinstance(geometry, Polyline), points


def _moved(points: Floats, position: Floats | Vec3, roll: Floats | float) -> Floats:
    (x, y, z), cos, sin = points.T, np.cos(roll), np.sin(roll)
    return np.column_stack([x * cos - y * sin, x * sin + y * cos, z]) + position


def debug_lines(host: Host) -> list[DebugLine]:
    shown = host.transforms()
    return [*_collider_lines(collider_outlines(host), shown), *_joint_lines(host, shown)]


def _collider_lines(outlines: list[ColliderOutline], shown: Transforms) -> Iterator[DebugLine]:
    if not outlines:
        return
    pieces = [(each.points, each.points[: each.closed]) for each in outlines]
    counts = [len(points) + len(again) for points, again in pieces]
    rows = np.repeat(np.searchsorted(shown.ids, [each.node.id for each in outlines]), counts)
    local = np.concatenate([piece for pair in pieces for piece in pair])
    world = _moved(local, shown.positions[rows], np.radians(shown.rotations[rows, 2]))
    for each, count, end in zip(outlines, counts, np.cumsum(counts).tolist(), strict=True):
        yield DebugLine(
            each.node, "trigger" if each.trigger else "collider", world[end - count : end]
        )


def _joint_lines(host: Host, shown: Transforms) -> Iterator[DebugLine]:
    """From the node to its anchor, the target's anchor, and the target if there is one."""

    def pose_of(entity: Entity) -> Pose:
        row = np.searchsorted(shown.ids, entity.id)
        position, rotation, scale = (Vec3(*column[row].tolist()) for column in shown[1:])
        return Pose(position, radians(rotation), scale)

    nodes = host._game.nodes
    for node in nodes.living():
        joint: Any = node._entity.components.get("joint")
        if joint is None or joint._placed is None:
            continue
        own, target = pose_of(node._entity), joint._values["target"]
        if target is not None and target.id in nodes.doomed:
            continue
        other = IDENTITY if target is None else pose_of(target)
        points = [own.position, own.point(joint._values["anchor"]), other.point(joint._pivot)]
        yield DebugLine(node, "joint", np.array(points + [other.position] * (target is not None)))
