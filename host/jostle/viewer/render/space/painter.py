"""The order in which a 3D frame is painted, and what is under a pixel of it."""

import math
from collections.abc import Sequence
from typing import Final

from jostle.host import Host
from jostle.node import Node
from jostle.outlines import collider_outlines
from jostle.viewer.render.debug import paint_debug, state_color
from jostle.viewer.render.drawings import paint_label, paint_on_screen
from jostle.viewer.render.navigation import add_navigation
from jostle.viewer.render.particles import Particles
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.rays import Ray
from jostle.viewer.render.shapes import is_scenery, natural_color
from jostle.viewer.render.space.bodies import Bodies
from jostle.viewer.render.space.drawings import add_drawing
from jostle.viewer.render.space.faces import Space
from jostle.viewer.render.space.lens import Lens, Orbit
from jostle.viewer.render.space.media import add_cloth, add_field, add_water
from jostle.viewer.render.space.parts import add_flame, add_joint
from jostle.viewer.render.space.picture import Picture
from jostle.viewer.render.stage import camera_lag
from jostle_physics.components.cloth import Cloth
from jostle_physics.components.field import ForceField
from jostle_physics.components.joint import Joint
from jostle_physics.components.thruster import Thruster
from jostle_physics.components.water import Water
from jostle_physics.queries import Filter
from jostle_physics.vectors import Vec3

_LABELS: Final = ("text", "point")  # drawings that are sized in pixels, and never hidden
_FARTHEST_PICK: Final = 1000  # metres


class SpacePainter:
    def __init__(self, host: Host) -> None:
        self._host, self._bodies = host, Bodies()
        self.orbit = Orbit()
        self.most_samples = 2**20
        """The cost of a frame. A picture with more pixels than this is blurred."""
        self._picture: Picture | None = None

    def lens(self, size: tuple[int, int]) -> Lens:
        return Lens.of(self._host, size, camera_lag(self._host), self.orbit)

    def paint(
        self,
        pen: Pen,
        size: tuple[int, int],
        particles: Particles,
        rays: Sequence[Ray] | None,
        *,
        navigation: bool = False,
    ) -> None:
        """With `rays`, it is the debug view."""
        space, debug = Space(self._host, pen, self.lens(size)), rays is not None
        outlines = collider_outlines(self._host)
        self._bodies.add(space, outlines, state_color if debug else natural_color)
        for field in space.components(ForceField):
            add_field(space, field, debug=debug)
        for joint in space.components(Joint):
            add_joint(space, joint)
        for cloth in space.components(Cloth):
            add_cloth(space, cloth)
        for water in space.components(Water):
            add_water(space, water)
        if navigation:
            add_navigation(space)
        hulls = {each.node._entity.id: each for each in outlines}
        for thruster in space.components(Thruster):
            add_flame(space, thruster, hulls)
        drawings = [each for each in self._host.drawings if debug or not each.gizmo]
        for drawing in drawings:
            if not drawing.screen and drawing.kind not in _LABELS:
                add_drawing(space, drawing)
        picture = self._picture = Picture(space, self.most_samples)
        picture.paint(pen.surface)

        def unhidden(point: Sequence[float]) -> tuple[complex, float] | None:
            spot = space.view.spot(point)
            is_seen = spot and space.view.focal / spot[1] < picture.at(spot[0])[1] + space.metre / 4
            return spot if is_seen else None

        particles.paint(pen, size, unhidden)
        if rays is not None:
            paint_debug(space, space.view, [each.node for each in outlines], rays)
        for drawing in sorted(drawings, key=lambda drawing: drawing.screen):
            if drawing.screen:
                paint_on_screen(pen, size, drawing)
            elif drawing.kind in _LABELS and (spot := space.view.spot(drawing.points[0])):
                paint_label(pen, size[1], spot[0], drawing)

    def _at(self, pixel: complex) -> tuple[int, float]:
        return self._picture.at(pixel) if self._picture else (0, math.inf)

    def point_at(self, size: tuple[int, int], pixel: complex) -> Vec3:
        """On what the last frame shows there. In the sky, it is as far as the camera's focus."""
        lens, depth = self.lens(size), self._at(pixel)[1]
        point = lens.eye + lens.ray(pixel) * (depth if math.isfinite(depth) else lens.focus)
        return Vec3(*point.tolist())

    def node_at(self, size: tuple[int, int], pixel: complex) -> Node | None:
        """What the last frame shows there. A trigger comes after a body, but before scenery."""
        game, lens, (id, depth) = self._host._game, self.lens(size), self._at(pixel)
        node = game.nodes.present.get(id)
        if node is None or is_scenery(node):
            eye, way = Vec3(*lens.eye.tolist()), Vec3(*lens.ray(pixel).tolist())
            reach = min(
                eye.distance(eye + way) * depth, _FARTHEST_PICK * game.settings.units_per_metre
            )
            for hit in game.physics.queries.raycast_all(eye, way, reach, Filter(triggers=True)):
                collider = hit.part.components.get("collider")
                if hit.distance > 0 and collider and collider._values["trigger"]:
                    node = hit.part.handle
                    break
        if node is None or not node.alive:
            return None
        owner: Node = (node._entity.body_entity or node._entity).handle
        return owner
