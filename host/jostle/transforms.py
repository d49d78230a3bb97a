"""Where to draw every node: world poses as arrays, smoothed between ticks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jostle_physics import state, turns
from jostle_physics.bulk_poses import POSITION, ROTATION, SCALE, local_poses, world_poses
from jostle_physics.world import Floats, Rows

if TYPE_CHECKING:
    from jostle.game import Game

_TURN: Final = 2 * np.pi


class Transforms(NamedTuple):
    """A row for each of `host.nodes`, in world space. The arrays are the caller's to keep."""

    ids: NDArray[np.int64]
    """Shaped (n,), in rising order. The others are shaped (n, 3)."""
    positions: Floats
    rotations: Floats
    """Degrees about X, Y and Z. A 2D game needs only the last."""
    scales: Floats


class Interpolator:
    """Shows one scene part of the way through its last tick.

    It keeps poses only from the first `advance` on, so a host that only steps pays nothing.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._fraction = 1.0
        self._is_wanted = False
        self._last_tick: tuple[Floats, Floats] | None = None  # local poses before and after it
        self._census: object = None
        self._ids: NDArray[np.int64] = np.zeros(0, np.int64)
        self._rows: Rows = np.zeros(0, np.intp)

    def show_exactly(self) -> None:
        self._fraction = 1.0

    def show_part(self, fraction: float) -> None:
        self._fraction, self._is_wanted = fraction, True

    def before_tick(self) -> Floats | None:
        """The poses for `after_tick`, if they are wanted."""
        physics = self._game.physics
        physics.jumped.clear()
        self._last_tick = None
        return local_poses(physics.table) if self._is_wanted else None

    def after_tick(self, before: Floats) -> None:
        self._last_tick = (before, local_poses(self._game.physics.table)[: len(before)])

    def transforms(self) -> Transforms:
        table = self._game.physics.table
        poses = local_poses(table)
        if self._fraction < 1 and not self._game.is_busy:
            back = self._motion(poses) * (self._fraction - 1)
            moving = poses[: len(back)]
            if self._game.settings.dimensions == 3:
                moving[:, ROTATION] = turns.all_spun(moving[:, ROTATION], back[:, ROTATION])
                back[:, ROTATION] = 0.0
            moving += back
        self._list_nodes()
        shown = world_poses(table, poses)[self._rows]
        return Transforms(
            self._ids.copy(),
            shown[:, POSITION].copy(),
            np.degrees(shown[:, ROTATION]),
            shown[:, SCALE].copy(),
        )

    def _motion(self, poses: Floats) -> Floats:
        """How far each local pose went smoothly in the last tick. In 3D, turns are spins."""
        if self._last_tick is None:
            motion = self._motion_from_velocities(poses)
        else:
            before, after = self._last_tick
            motion = after - before
            if self._game.settings.dimensions == 3:
                turned = motion[:, ROTATION].any(axis=1)
                ends = before[turned, ROTATION], after[turned, ROTATION]
                motion[turned, ROTATION] = turns.spins_between(*ends)
            else:
                motion[:, ROTATION] -= _TURN * np.round(motion[:, ROTATION] / _TURN)
            # A sprite that turns to face the other way does not shrink through nothing.
            motion[:, SCALE] *= before[:, SCALE] * after[:, SCALE] > 0
            # What was written since, as by `update`, shows at once.
            written = poses[: len(after)] != after
            for part in (POSITION, ROTATION, SCALE):
                motion[written[:, part].any(axis=1), part] = 0.0
        motion[[row for row in self._game.physics.jumped if row < len(motion)]] = 0.0
        return motion

    def _motion_from_velocities(self, poses: Floats) -> Floats:
        """For the frames between a host's first `advance` and its next tick."""
        physics, ticker = self._game.physics, self._game.ticker
        motion = np.zeros_like(poses)
        if not ticker.paused and ticker.physics_steps != 0:
            rows = physics.table.rows[: len(poses)]
            roots = rows[:, state.PARENT_ROW] < 0
            motion[roots, POSITION] = rows[roots, state.VX : state.VZ + 1] * physics.dt
            motion[roots, ROTATION] = rows[roots, state.WX : state.WZ + 1] * physics.dt
        return motion

    def _list_nodes(self) -> None:
        nodes = self._game.nodes
        # Ids only rise, so these tell whether any node has come or gone.
        census = (next(reversed(nodes.present), 0), len(nodes.present), list(nodes.doomed))
        if census != self._census:
            entities = [node._entity for node in nodes.living()]
            self._ids = np.array([each.id for each in entities], np.int64)
            self._rows = np.array([each.row for each in entities], np.intp)
            self._census = census
