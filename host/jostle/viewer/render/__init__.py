"""Draws a host on a pygame surface. It needs no screen."""

from jostle_physics.extras import require

require("pygame", "viewer")

from jostle.viewer.render.renderer import Renderer  # noqa: E402

__all__ = ["Renderer"]
