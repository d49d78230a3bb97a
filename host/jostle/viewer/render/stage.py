"""What every painter needs to know about one frame."""

import math
from functools import cached_property
from typing import Final, TypeVar

from jostle.host import Host
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.projection import Projection
from jostle_physics.component import Component
from jostle_physics.entity import Entity
from jostle_physics.poses import Pose
from jostle_physics.vectors import ZERO, Vec3, radians

C = TypeVar("C", bound=Component)
_PLAIN: Final = frozenset(("body", "collider"))


def camera_lag(host: Host) -> Vec3:
    """How far the followed node is drawn from where the last tick left it."""
    followed = host.camera.follow
    if followed is None:
        return ZERO
    transforms = host.transforms()
    for position in transforms.positions[transforms.ids == followed.id].tolist():
        return Vec3(*position) - followed._entity.world_position
    return ZERO


class Cast:
    """The things in a frame, and where they are drawn."""

    def __init__(self, host: Host, pen: Pen) -> None:
        self.host, self.pen = host, pen
        self.transforms = host.transforms()

    def components(self, kind: type[C]) -> list[C]:
        """Those of the active nodes."""
        return [each for each in self._extras if isinstance(each, kind)]

    @cached_property
    def _extras(self) -> list[Component]:
        """Most nodes are only a body and a collider, and are passed over quickly."""
        entities = self.host._game.physics.by_row.values()
        return [
            component
            for entity in entities
            if not _PLAIN.issuperset(entity.components) and entity.active and entity.handle.alive
            for component in entity.components.values()
        ]

    def pose(self, entity: Entity) -> Pose:
        """Where a node is drawn, which may be between two ticks."""
        ids, *columns = self.transforms
        row = int(ids.searchsorted(entity.id))
        if row == len(ids) or ids[row] != entity.id:
            return entity.world_pose
        position, rotation, scale = (Vec3(*column[row].tolist()) for column in columns)
        return entity._table.pose_type(position, radians(rotation), scale)


class Stage(Cast):
    """A frame in 2D."""

    def __init__(self, host: Host, pen: Pen, view: Projection) -> None:
        super().__init__(host, pen)
        self.view = view
        self.metre = host._game.settings.units_per_metre * view.zoom
        """In pixels."""

    def box(self, pose: Pose, size: Vec3, offset: Vec3 = ZERO) -> list[complex]:
        corners = (Vec3(x, y) * size / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return self.view.pixels(pose.point(offset + corner) for corner in corners)

    def thickness(self, metres: float, least: float = 1, most: float = math.inf) -> float:
        return min(max(metres * self.metre, least), most)
