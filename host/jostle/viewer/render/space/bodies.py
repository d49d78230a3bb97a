"""Colliders and characters."""

from collections.abc import Callable
from typing import Final

import numpy as np

from jostle.outlines import ColliderOutline, placements
from jostle.viewer.render.palette import INK, WHITE, Rgba, faded, mixed
from jostle.viewer.render.shapes import is_scenery
from jostle.viewer.render.space.faces import CLOSED, LIT, TILED, Space
from jostle_physics.geometry import Sphere
from jostle_physics.solids import Solid, solid
from jostle_physics.world import Floats

_EYE: Final = solid(Sphere(1.0), 12)
_ROUND: Final = ("sphere", "circle", "cylinder")
_MARK: Final = 0.86  # the brightness of the quarters that show a ball's spin


class Bodies:
    """Keeps all shapes in one mesh, which each frame only moves."""

    def __init__(self) -> None:
        self._outlines: list[ColliderOutline] = []

    def _learn(self, outlines: list[ColliderOutline]) -> None:
        if list(map(id, outlines)) == list(map(id, self._outlines)):
            return
        self._outlines = outlines
        shapes = [each.solid for each in outlines if each.solid]
        self._vertex_counts = np.array([len(each.vertices) for each in shapes])
        self._face_counts = np.array([len(each.triangles) for each in shapes])
        self._vertices = np.concatenate([each.vertices for each in shapes])
        self._starts = np.cumsum(self._vertex_counts) - self._vertex_counts
        self._triangles = np.concatenate([each.triangles for each in shapes])
        self._triangles += np.repeat(self._starts, self._face_counts)[:, None]
        self._marks = np.concatenate([_marks(each) for each in outlines])

    def add(
        self,
        space: Space,
        outlines: list[ColliderOutline],
        color: Callable[[ColliderOutline], Rgba],
    ) -> None:
        if not outlines:
            return
        self._learn(outlines)
        positions, turns = placements(outlines, space.transforms)
        world = np.einsum("nij,nj->ni", np.repeat(turns, self._vertex_counts, 0), self._vertices)
        world += np.repeat(positions, self._vertex_counts, 0)
        colors, flags = [color(each) for each in outlines], []
        for at, (each, fill) in enumerate(zip(outlines, colors, strict=True)):
            flags.append(LIT | CLOSED * each.closed | TILED * is_scenery(each.node))
            if not fill[3] or each.solid is None:
                continue
            if not len(each.solid.triangles) or (each.trigger and fill[3] < 255):
                placed = each.solid._replace(vertices=world[self._starts[at] :])
                rim = faded(mixed(fill, WHITE, 0.2), fill[3] / 255 + 0.4)
                (space.glow if each.trigger else space.things).wires(placed, rim, 1.5)
            elif "character" in each.node._entity.components:
                _add_eyes(space, each, positions[at], turns[at])
        ids = [each.node._entity.id for each in outlines]
        fills, *rest = (np.repeat(each, self._face_counts, 0) for each in (colors, flags, ids))
        fills[:, :3] = fills[:, :3] * self._marks[:, None]
        space.things.add_seen(space.view.seen(world)[self._triangles], fills, *rest)


def _marks(outline: ColliderOutline) -> Floats:
    assert outline.solid is not None
    vertices, triangles, *_ = outline.solid
    collider = outline.node._entity.components.get("collider")
    is_round = collider is not None and collider._values["shape"] in _ROUND
    if not is_round or outline.trigger or is_scenery(outline.node):
        return np.ones(len(triangles))
    middles = vertices[triangles].mean(axis=1) - (vertices.max(axis=0) + vertices.min(axis=0)) / 2
    return np.where(middles[:, 0] * middles[:, 2] > 0, _MARK, 1.0)


def _add_eyes(space: Space, outline: ColliderOutline, position: Floats, turn: Floats) -> None:
    """They look forward, unless the camera looks through them."""
    low, high = outline.points.min(axis=0), outline.points.max(axis=0)
    middle, radius = (low + high) / 2, (high[0] - low[0]) / 2
    if (abs((space.view.eye - position) @ turn - middle) < (high - low) / 2 + radius).all():
        return
    middle[1] = high[1] - radius
    for side in (-0.36, 0.36):
        for ahead, size, color in ((0.8, 0.27, WHITE), (0.98, 0.14, INK)):
            local = middle + (_EYE.vertices * size + (side, 0, -ahead)) * radius
            eye = Solid(local @ turn.T + position, _EYE.triangles, ())
            space.things.add(eye, color, id=outline.node.id)
