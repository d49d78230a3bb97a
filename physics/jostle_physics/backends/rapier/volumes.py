"""The room that a body's colliders take up."""

import math
from functools import lru_cache
from typing import Final

import numpy as np

from jostle_physics.backends.rapier.convex import Piece
from jostle_physics.backends.rapier.forms import Surface, form_of, hull_facets
from jostle_physics.backends.rapier.frames import Frame
from jostle_physics.backends.rapier.records import Engine
from jostle_physics.geometry import Geometry
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import ColliderDef, ColliderId, Floats, Volume

_AROUND: Final = np.arange(16) * math.tau / 16  # the corners of a round shape's girth
_CAP: Final = np.linspace(0.0, math.pi / 2, 4)  # the latitudes of a capsule's end


def _cones(facets: Floats) -> Floats:
    """The volume between the origin and each facet."""
    volumes: Floats = (facets[:, 0] * np.cross(facets[:, 1], facets[:, 2])).sum(axis=1) / 6
    return volumes


def _round_facets(piece: Piece) -> Floats:
    """Of a capsule or a cylinder, made just fat enough to hold its true volume."""
    half, radius = piece.corners[1][1], piece.rim or piece.radius
    rings = [(1.0, half)]
    true = 2 * half * math.pi * radius**2
    if not piece.rim:
        rings = [(math.cos(angle), half + radius * math.sin(angle)) for angle in _CAP]
        true += 4 / 3 * math.pi * radius**3
    girth = np.column_stack([np.cos(_AROUND), 0 * _AROUND, np.sin(_AROUND)]) * radius
    top = np.concatenate([girth * round(width, 9) + (0.0, height, 0.0) for width, height in rings])
    facets = hull_facets(np.unique(np.concatenate([top, top * (1, -1, 1)]) + 0.0, axis=0))
    fatter = math.sqrt(true / _cones(facets).sum()) if len(facets) else 1.0
    return facets * (fatter, 1.0, fatter)


def _volume(piece: Piece) -> Volume:
    if len(piece.corners) == 1:
        return Volume(4 / 3 * math.pi * piece.radius**3, ZERO, piece.radius, np.zeros((0, 3, 3)))
    corners = np.array(piece.corners, float)
    facets = _round_facets(piece) if piece.radius or piece.rim else hull_facets(corners)
    cones, center = _cones(facets), corners.mean(axis=0)
    if len(facets):
        corners = facets.reshape(-1, 3)
        center = (facets.sum(axis=1) * cones[:, None]).sum(axis=0) / (4 * cones.sum())
    radius = float(np.linalg.norm(corners - center, axis=1).max())
    return Volume(float(cones.sum()), Vec3(*center.tolist()), radius, facets)


@lru_cache(maxsize=256)
def _volumes(geometry: Geometry, _kind: str) -> list[Volume]:
    """The kind is for the cache: tuples of two kinds may be equal. A surface fills nothing."""
    form = form_of(geometry)
    return [] if isinstance(form, Surface) else list(map(_volume, form.pieces()))


def _placed(definition: ColliderDef) -> list[Volume]:
    geometry, frame = definition.geometry, Frame.at(definition.position, definition.rotation)
    return [
        each._replace(
            center=frame.point(each.center),
            facets=np.einsum("fci,ij->fcj", each.facets, np.array(frame[1:])) + frame.origin,
        )
        for each in _volumes(geometry, type(geometry).__name__)
    ]


class Volumes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def volumes(self, body: int) -> list[Volume]:
        definitions = [each.definition for each in self._engine.bodies[body].colliders]
        enabled = [each for each in definitions if each.enabled]
        blocking = [each for each in enabled if not each.trigger]
        return [volume for each in blocking or enabled for volume in _placed(each)]

    def volume(self, collider: ColliderId) -> float:
        geometry = self._engine.colliders[collider].definition.geometry
        return sum(each.volume for each in _volumes(geometry, type(geometry).__name__)) or SMALLEST
