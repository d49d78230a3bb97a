"""The order in which a frame is painted."""

from collections.abc import Callable, Sequence
from typing import Final

import pygame

from jostle.host import Host
from jostle.node import Node
from jostle.viewer.picking import node_at
from jostle.viewer.render.backdrop import Backdrop
from jostle.viewer.render.debug import paint_debug, paint_pools, state_color
from jostle.viewer.render.drawings import paint_drawing
from jostle.viewer.render.flames import paint_flame
from jostle.viewer.render.joints import paint_joint
from jostle.viewer.render.media import paint_cloth, paint_field, paint_water
from jostle.viewer.render.navigation import paint_agents, paint_mesh
from jostle.viewer.render.particles import Particles
from jostle.viewer.render.pen import Pen
from jostle.viewer.render.pictures import Pictures
from jostle.viewer.render.projection import Projection
from jostle.viewer.render.rays import RayLog
from jostle.viewer.render.shapes import Shape, Shapes, is_scenery, natural_color
from jostle.viewer.render.space.painter import SpacePainter
from jostle.viewer.render.stage import Stage, camera_lag
from jostle_physics.components.cloth import Cloth
from jostle_physics.components.field import ForceField
from jostle_physics.components.joint import Joint
from jostle_physics.components.thruster import Thruster
from jostle_physics.components.water import Water
from jostle_physics.vectors import Vec3

_PICK_PIXELS: Final = 4


class Renderer:
    """Draws a host through its camera, and changes nothing in it.

    `on_problem` is given one line for each picture that cannot be shown; by default it is logged.
    """

    def __init__(
        self, host: Host, size: Sequence[int], on_problem: Callable[[str], object] | None = None
    ) -> None:
        self._host = host
        self._shapes, self._pictures = Shapes(), Pictures()
        self._particles, self._rays = Particles(host), RayLog(host)
        self.space = SpacePainter(host)
        """Paints the scenes that are in 3D."""
        self._debug = False
        if on_problem is not None:
            self._pictures.on_problem = on_problem
        self.resize(size)

    def resize(self, size: Sequence[int]) -> None:
        self.size = max(int(size[0]), 1), max(int(size[1]), 1)
        self._pen, self._backdrop = Pen(self.size), Backdrop(self.size)

    def advance(self, seconds: float) -> None:
        """Move the particles on."""
        self._particles.advance(seconds)
        self._rays.switch(self._debug)

    def font(self, size: float) -> pygame.font.Font:
        """A font whose lines are about `size` pixels high."""
        return self._pen.font(size)

    def _view(self) -> Projection:
        return Projection.of(self._host, self.size, camera_lag(self._host))

    @property
    def is_3d(self) -> bool:
        return bool(self._host._game.settings.dimensions == 3)

    def to_world(self, pixel: Sequence[float]) -> Vec3:
        """In 3D, the point that the last frame shows there."""
        at = complex(pixel[0], pixel[1])
        return self.space.point_at(self.size, at) if self.is_3d else self._view().point(at)

    def to_screen(self, point: Sequence[float]) -> tuple[float, float] | None:
        """None for a point behind a 3D camera."""
        spot = (self.space.lens(self.size) if self.is_3d else self._view()).spot(point)
        return spot and (spot[0].real, spot[0].imag)

    def node_at(self, pixel: Sequence[float]) -> Node | None:
        """The node that a click there is for."""
        if self.is_3d:
            return self.space.node_at(self.size, complex(pixel[0], pixel[1]))
        return node_at(self._host, self.to_world(pixel), _PICK_PIXELS / self._view().zoom)

    def draw(
        self, surface: pygame.Surface, *, debug: bool = False, navigation: bool = False
    ) -> None:
        """Paint a whole frame. Rays show from the second debug frame on."""
        navigation = navigation or debug
        self._debug, self._pen.surface = debug, surface
        self._rays.switch(debug)
        if self.is_3d:
            rays = self._rays.recent() if debug else None
            self.space.paint(self._pen, self.size, self._particles, rays, navigation=navigation)
            return
        stage = Stage(self._host, self._pen, self._view())
        shapes = self._shapes.in_view(stage)
        self._backdrop.paint(surface, stage.view)
        if navigation:
            paint_mesh(stage)
        for field in stage.components(ForceField):
            paint_field(stage, field, debug=debug)
        self._paint_nodes(stage, shapes)
        for joint in stage.components(Joint):
            paint_joint(stage, joint)
        for cloth in stage.components(Cloth):
            paint_cloth(stage, cloth)
        for water in stage.components(Water):
            paint_water(stage, water)
        if navigation:
            paint_agents(stage)
        self._particles.paint(stage.pen, self.size, stage.view.spot)
        if debug:
            paint_pools(stage)
            paint_debug(stage, stage.view, [shape.node for shape in shapes], self._rays.recent())
        for drawing in sorted(self._host.drawings, key=lambda drawing: drawing.screen):
            if debug or not drawing.gizmo:
                paint_drawing(stage, drawing)

    def _paint_nodes(self, stage: Stage, shapes: list[Shape]) -> None:
        """Flames, triggers, scenery and then bodies. A picture takes its node's shape's place."""
        pictures = {} if self._debug else self._pictures.place(stage, shapes)
        by_id = {shape.node._entity.id: shape for shape in shapes}
        stage.pen.surface.blits([each for id, each in pictures.items() if id not in by_id])
        for thruster in stage.components(Thruster):
            paint_flame(stage, thruster, by_id)
        color = state_color if self._debug else natural_color
        for shape in sorted(shapes, key=lambda each: (not each.trigger, not is_scenery(each.node))):
            if picture := pictures.get(shape.node._entity.id):
                stage.pen.surface.blit(*picture)
            else:
                self._shapes.paint(stage, shape, color(shape))
