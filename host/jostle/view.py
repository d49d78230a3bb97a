"""Where the camera is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Final

from jostle.scene import NodeSpec
from jostle_api.calling import prefixed
from jostle_physics.camera import CameraSettings
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.poses import Pose
from jostle_physics.turns import unrotate
from jostle_physics.vectors import ONE, ZERO, Vec3, radians, rotate

if TYPE_CHECKING:
    from jostle.game import Game

# A fitted view suits a window of this shape, has a margin, and is at least this many metres high.
_ASPECT: Final = 16 / 9
_MARGIN: Final = 1.2
_LEAST_HEIGHT: Final = 10.0
# In 3D, a camera that is neither placed nor turned looks down a little, and from the side unless it
# follows a node. It leaves out scenery that is wider than this many metres, such as a floor.
_FITTING_ROTATION: Final = Vec3(-24.0, 28.0, 0.0)
_FOLLOWING_ROTATION: Final = Vec3(-20.0, 0.0, 0.0)
_WIDEST_FITTED: Final = 30.0


class View:
    """One scene's camera."""

    def __init__(self, game: Game) -> None:
        self._game, self._nodes = game, game.scene.nodes
        self._values = dict(CameraSettings._defaults)
        self.followed: Entity | None = None
        self._offset = ZERO  # from where it would be by itself: on its node, or fitting the scene
        self._is_turned = False

    def get(self, name: object) -> Any:
        match CameraSettings.field_named(name).name:
            case "position":
                return self._position()
            case "height":
                return self._values["height"] or self._natural_height()
            case "rotation":
                return self._rotation()
            case "follow":
                return None if self.followed is None else self.followed.handle
            case field:
                return self._values[field]

    def set(self, name: object, value: object) -> None:
        [(field, parsed)] = CameraSettings.parse({name: value}, live=True).items()
        if field == "follow":
            self._follow(parsed)
        elif field == "position" and self.followed is not None:
            self._offset += parsed - self._position()
        else:
            self._values[field] = parsed
            self._is_turned |= field == "rotation"

    def take_settings(self, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
        """Apply the fields of `world.camera` that differ."""
        if ("rotation" in now) != ("rotation" in before):
            self._is_turned = "rotation" in now
        for name, default in CameraSettings._defaults.items():
            value = now.get(name, default)
            if value == before.get(name, default):
                continue
            if name == "follow":
                self._follow(value if self._game.nodes.exists(value) else None)
            else:
                self._values[name] = value

    def shift(self, offset: Vec3) -> None:
        """Call it before the nodes move."""
        if self.followed is None:
            self._place(self._position() + offset)

    def focus_distance(self) -> float:
        """In 3D, how far ahead the followed node is, or else the middle of the scene."""
        middle = self._fit[0] if self.followed is None else self.followed.world_position
        ahead = -unrotate(middle - self._position(), radians(self._rotation())).z
        return max(ahead, _LEAST_HEIGHT / 2 * self._game.settings.units_per_metre)

    def state(self) -> object:
        return self._values, self._offset, None if self.followed is None else self.followed.id

    def _follow(self, node: object) -> None:
        nodes = self._game.nodes
        try:
            entity = None if node is None else nodes.resolve(node)
        except (BadTypeError, BadValueError) as error:
            raise prefixed("camera.follow", error) from None
        if entity is not None and entity.id in nodes.doomed:
            entity = None
        if entity is not self.followed:
            position = self._position()
            if entity is None:
                self._place(position)
            else:
                self._values["position"] = position
                self._game.physics.table.entangle(entity.row)
            self.followed, self._offset = entity, ZERO

    def _place(self, position: Vec3) -> None:
        """It goes on looking the same way."""
        self._values.update(position=position, rotation=self._rotation())

    def _rotation(self) -> Vec3:
        given: Vec3 = self._values["rotation"]
        if self._is_turned or given != ZERO or self._game.settings.dimensions == 2:
            return given
        if self.followed is not None:
            return _FOLLOWING_ROTATION
        return _FITTING_ROTATION if self._values["position"] is None else given

    def _natural_height(self) -> float:
        settings = self._game.settings
        if settings.dimensions == 3 and self.followed is not None:
            return _LEAST_HEIGHT * settings.units_per_metre
        return self._fit[1]

    def _position(self) -> Vec3:
        if self.followed is not None:
            return self._looking_at(self.followed.world_position) + self._offset
        placed: Vec3 | None = self._values["position"]
        return self._looking_at(self._fit[0]) if placed is None else placed

    def _looking_at(self, point: Vec3) -> Vec3:
        if self._game.settings.dimensions == 2:
            return point
        distance = self.get("height") / 2 / math.tan(math.radians(self._values["fov"]) / 2)
        return Pose(point, radians(self._rotation()), ONE).point(Vec3(0.0, 0.0, distance))

    @cached_property
    def _fit(self) -> tuple[Vec3, float]:
        """The middle and the height of the scene as it is written, so that the view holds still."""
        metre = self._game.settings.units_per_metre
        shapes = list(_corners(self._nodes, metre, self._game.physics.table.pose_type()))
        rotation = ZERO
        if self._game.settings.dimensions == 2:
            shapes.append(list(self._game.settings.navigation.get("bounds") or ()))
        else:
            rotation = radians(self._rotation())
            widest = _WIDEST_FITTED * metre
            shapes = [each for each in shapes if max(_bounds(each)[1]) <= widest] or shapes
        corners = [unrotate(corner, rotation) for each in shapes for corner in each]
        middle, size = _bounds(corners or [ZERO])
        height = _MARGIN * max(size.y, size.x / _ASPECT)
        if self._game.settings.dimensions == 3:  # what is nearer than the middle looks larger
            slope = math.tan(math.radians(self._values["fov"]) / 2)
            aways = (corner - middle for corner in corners)
            halves = (_MARGIN * max(abs(y), abs(x) / _ASPECT) + z * slope for x, y, z in aways)
            height = 2 * max(halves, default=0.0)
        return rotate(middle, rotation), max(height, _LEAST_HEIGHT * metre)


def _bounds(points: Sequence[Vec3]) -> tuple[Vec3, Vec3]:
    """Their middle and their size."""
    axes = list(zip(*points, strict=True))
    low, high = Vec3(*map(min, axes)), Vec3(*map(max, axes))
    return (low + high) * 0.5, high - low


def _corners(roots: Sequence[NodeSpec], metre: float, origin: Pose) -> Iterator[list[Vec3]]:
    """World points around each thing that has a shape."""
    pending = [(spec, origin) for spec in roots]
    for spec, above in pending:
        pose = above.then(Pose(spec.position, radians(spec.rotation), spec.scale))
        pending += [(child, pose) for child in spec.children]
        for given in spec.components.values():
            width = 2 * given.get("radius", metre / 2)
            size = given.get("size") or (width, given.get("height", width), width)
            box = (Vec3(*corner) for corner in product(*((-side / 2, side / 2) for side in size)))
            offset = given.get("offset", ZERO)
            yield [pose.point(point + offset) for point in given.get("points") or box]
