"""The shapes of colliders and joints as lines, for any renderer. Asking changes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple

import numpy as np

from jostle_physics import turns
from jostle_physics.components.collider import Collider
from jostle_physics.geometry import Polyline
from jostle_physics.poses import IDENTITY, Pose
from jostle_physics.shared import SharedWorld
from jostle_physics.silhouettes import silhouette
from jostle_physics.solids import SIDES, Solid, solid
from jostle_physics.vectors import ZERO, Vec3, radians
from jostle_physics.world import ColliderDef, Floats

if TYPE_CHECKING:
    from jostle.host import Host
    from jostle.node import Node
    from jostle.transforms import Transforms
    from jostle_physics.entity import Entity

# With more nodes than this, round shapes in 3D have fewer sides.
_CROWD: Final = 300
_CROWDED_SIDES: Final = 12


class ColliderOutline(NamedTuple):
    node: Node
    trigger: bool
    closed: bool
    """Whether the last point joins the first. Only a segment is open. In 3D, the solid's."""
    points: Floats
    """Read-only, shaped (n, 3), in the node's frame. They are scaled: only turn and move them."""
    solid: Solid | None = None
    """In 3D, the triangles and wires whose vertices `points` are."""


class DebugLine(NamedTuple):
    node: Node
    kind: Literal["collider", "trigger", "joint"]
    points: Floats
    """Shaped (n, 3), in world space. A closed outline ends with its first point again.

    In 3D a shape has several lines.
    """


def collider_outlines(host: Host) -> list[ColliderOutline]:
    """Every active collider, character and adopted shape, in order of node.

    A shape's `points` are the same array until it changes.
    """
    game, outlines = host._game, []
    known, game.traced = game.traced, {}
    world = game.physics.world
    trace = _trace if game.settings.dimensions == 2 else partial(_model, len(game.nodes.present))
    for node in game.nodes.living():
        entity = node._entity
        for section in ("character", "collider"):
            shape: Any = entity.components.get(section)
            if shape is None or shape._placed is None or not shape._placed[1].enabled:
                continue
            # Physics hears of a new scale only in the next tick.
            version, kept = (shape._placed, entity.scale), known.get(shape)
            if kept is None or kept[0] != version:
                kept = version, trace(node, _in_own_frame(shape))
            game.traced[shape] = kept
            outlines.append(kept[1])
        if entity.adopted and isinstance(world, SharedWorld):
            for each in world.guest_shapes(entity.row):
                outline = known.get((entity, each)) or _trace(node, each)
                game.traced[entity, each] = outline
                outlines.append(outline)
    return outlines


def _in_own_frame(shape: Any) -> ColliderDef:
    """Physics has a part in its body's frame."""
    definition: ColliderDef = shape._placed[1]
    if not isinstance(shape, Collider):
        return definition
    geometry, pose = shape._shaped(shape._entity.world_pose._replace(position=ZERO, rotation=ZERO))
    return definition._replace(geometry=geometry, position=pose.position, rotation=pose.rotation)


def _trace(node: Node, shape: ColliderDef) -> ColliderOutline:
    flat = silhouette(shape.geometry)
    points = _moved(np.column_stack([flat, np.zeros(len(flat))]), shape.position, shape.rotation.z)
    points.flags.writeable = False
    return ColliderOutline(node, shape.trigger, not isinstance(shape.geometry, Polyline), points)


def _model(crowd: int, node: Node, shape: ColliderDef) -> ColliderOutline:
    model = solid(shape.geometry, _CROWDED_SIDES if crowd > _CROWD else SIDES)
    points = model.vertices @ np.array(turns.axes(shape.rotation)) + shape.position
    points.flags.writeable = False
    return ColliderOutline(
        node, shape.trigger, model.closed, points, model._replace(vertices=points)
    )


def placements(outlines: list[ColliderOutline], shown: Transforms) -> tuple[Floats, Floats]:
    """Where each is drawn in 3D: positions, and rotation matrices."""
    rows = np.searchsorted(shown.ids, [each.node._entity.id for each in outlines])
    return shown.positions[rows], turns.matrices(np.radians(shown.rotations[rows]))


def _moved(points: Floats, position: Floats | Vec3, roll: Floats | float) -> Floats:
    (x, y, z), cos, sin = points.T, np.cos(roll), np.sin(roll)
    moved = np.column_stack([x * cos - y * sin, x * sin + y * cos, z])
    moved += position
    return moved


def debug_lines(host: Host) -> list[DebugLine]:
    shown = host.transforms()
    lines = _collider_lines if host._game.settings.dimensions == 2 else _solid_lines
    return [*lines(collider_outlines(host), shown), *_joint_lines(host, shown)]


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


def _solid_lines(outlines: list[ColliderOutline], shown: Transforms) -> Iterator[DebugLine]:
    for each, position, turn in zip(outlines, *placements(outlines, shown), strict=True):
        world = each.points @ turn.T + position
        for wire in each.solid.wires if each.solid else ():
            yield DebugLine(each.node, "trigger" if each.trigger else "collider", world[wire])


def _joint_lines(host: Host, shown: Transforms) -> Iterator[DebugLine]:
    """From the node to its anchor, the target's anchor, and the target if there is one."""

    def pose_of(entity: Entity) -> Pose:
        row = np.searchsorted(shown.ids, entity.id)
        position, rotation, scale = (Vec3(*column[row].tolist()) for column in shown[1:])
        return entity._table.pose_type(position, radians(rotation), scale)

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
