"""The poses of a whole state table at once, nine numbers to a row. They compose as in `poses`."""

from typing import Final

import numpy as np

from jostle_physics import state, turns
from jostle_physics.poses import FlatPose, Pose
from jostle_physics.state import StateTable
from jostle_physics.vectors import ONE
from jostle_physics.world import Floats

POSITION: Final = slice(0, 3)
ROTATION: Final = slice(3, 6)
SCALE: Final = slice(6, 9)

_COLUMNS: Final = [*range(state.X, state.ROLL + 1), *range(state.SCALE_X, state.SCALE_Z + 1)]


def local_poses(table: StateTable) -> Floats:
    """A copy, for every row that has ever been used."""
    return table.rows[: table.top].take(_COLUMNS, axis=1)


def world_poses(table: StateTable, local: Floats) -> Floats:
    """Where these local poses put each row, worked out a generation at a time."""
    rows = table.rows[: len(local)]
    parents = rows[:, state.PARENT_ROW].astype(np.intp)
    world = local.copy()
    then = _then_in_plane if table.pose_type is FlatPose else _then_in_space
    # A released row is all zeros, and so reads as a child of row 0, which may be itself.
    is_placed = (parents < 0) | (parents == np.arange(len(local)))
    waiting = np.flatnonzero(~is_placed)
    while len(ready := waiting[is_placed[parents[waiting]]]):
        world[ready] = then(world[parents[ready]], local[ready])
        is_placed[ready] = True
        waiting = waiting[~is_placed[waiting]]
    return world


def local_places(frame: Pose, positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Positions and rotations outside a frame in space, as seen from inside it."""
    [turn] = turns.matrices(np.array([frame.rotation]))
    return (
        (positions - frame.position) @ turn / [factor or 1.0 for factor in frame.scale],
        turns.from_matrices(turn.T @ turns.matrices(rotations)) * frame.mirrored(ONE) + 0.0,
    )


def _then_in_space(parents: Floats, children: Floats) -> Floats:
    scales, outer = parents[:, SCALE], turns.matrices(parents[:, ROTATION])
    signs = np.copysign(1.0, scales)
    rotations = children[:, ROTATION] * signs * signs.prod(axis=1, keepdims=True)
    inner = turns.matrices(rotations)
    adds = ~parents[:, ROTATION][:, ::2].any(axis=1) | ~rotations[:, :2].any(axis=1)
    return np.column_stack(
        [
            parents[:, POSITION] + np.einsum("nij,nj->ni", outer, children[:, POSITION] * scales),
            np.where(
                adds[:, None], parents[:, ROTATION] + rotations, turns.from_matrices(outer @ inner)
            ),
            signs * np.linalg.norm(inner * scales[:, :, None], axis=1) * children[:, SCALE],
        ]
    )


def _then_in_plane(parents: Floats, children: Floats) -> Floats:
    left, down, back, _, _, turn, wide, tall, deep = parents.T
    x, y, z, pitch, yaw, roll, scale_x, scale_y, scale_z = children.T
    x, y, cos, sin = x * wide, y * tall, np.cos(turn), np.sin(turn)
    own_cos, own_sin = np.cos(roll), np.sin(roll)
    return np.column_stack(
        [
            left + (x * cos - y * sin),
            down + (x * sin + y * cos),
            back + z * deep,
            pitch,
            yaw,
            turn + np.where(wide * tall < 0, -roll, roll),
            np.copysign(np.hypot(wide * own_cos, tall * own_sin), wide) * scale_x,
            np.copysign(np.hypot(wide * own_sin, tall * own_cos), tall) * scale_y,
            deep * scale_z,
        ]
    )
