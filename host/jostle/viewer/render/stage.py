"""What every painter needs to know about one frame."""

import math
from collections import defaultdict
from typing import Any

from jostle.host import Host
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.projection import Projection
from jostle_physics.entity import Entity
from jostle_physics.poses import Pose
from jostle_physics.vectors import ZERO, Vec3, radians


def camera_lag(host: Host) -> Vec3:
    """How far the followed node is drawn from where the last tick left it."""
    followed = host.camera.follow
    if followed is None:
        return ZERO
    transforms = host.transforms()
    for position in transforms.positions[transforms.ids == followed.id].tolist():
        return Vec3(*position) - followed._entity.world_position
    return ZERO


class Stage:
    def __init__(self, host: Host, pen: Pen, view: Projection) -> None:
        self.host, self.pen, self.view = host, pen, view
        self.metre = host._game.settings.units_per_metre * view.zoom
        """In pixels."""
        transforms = host.transforms()
        places = zip(transforms.positions.tolist(), transforms.rotations.tolist(), strict=True)
        self.places: dict[int, tuple[list[float], list[float]]] = dict(
            zip(transforms.ids.tolist(), places, strict=True)
        )
        """Each node's position and rotation between ticks, by id."""
        self.components: dict[str, list[Any]] = defaultdict(list)
        """Those of the active nodes, by kind."""
        for node in host._game.nodes.present.values():
            if node._entity.active and node._entity.id in self.places:
                for kind, component in node._entity.components.items():
                    self.components[kind].append(component)

    def pose(self, entity: Entity) -> Pose:
        """Where a node is drawn."""
        pose = entity.world_pose
        if entity.id not in self.places:
            return pose
        position, rotation = self.places[entity.id]
        return Pose(Vec3(*position), radians(Vec3(*rotation)), pose.scale)

    def box(self, pose: Pose, size: Vec3, offset: Vec3 = ZERO) -> list[complex]:
        corners = (Vec3(x, y) * size / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return self.view.pixels(pose.point(offset + corner) for corner in corners)

    def thickness(self, metres: float, least: float = 1, most: float = math.inf) -> float:
        return min(max(metres * self.metre, least), most)
