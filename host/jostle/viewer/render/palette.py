"""The renderer's own colours."""

from functools import lru_cache
from typing import Final, TypeAlias
from zlib import crc32

from jostle.node import Node
from jostle_api.colors import Color

Rgba: TypeAlias = tuple[int, int, int, int]

WHITE: Final = (255, 255, 255, 255)
SKY_TOP: Final = (15, 19, 33, 255)
SKY_BOTTOM: Final = (33, 43, 66, 255)
HORIZON: Final = (50, 64, 96, 255)
INK: Final = (12, 15, 26, 255)
STEEL: Final = (190, 201, 216, 255)
ROPE: Final = (214, 190, 148, 255)
GROUND: Final = (74, 88, 115, 255)
WATER: Final = (52, 144, 220, 150)
TRIGGER: Final = (120, 220, 190, 40)
FIELD: Final = (160, 150, 255, 70)
_LIVELY: Final = (
    (244, 162, 97, 255),
    (94, 200, 229, 255),
    (233, 196, 106, 255),
    (231, 111, 121, 255),
    (126, 211, 150, 255),
    (179, 146, 240, 255),
    (78, 205, 196, 255),
)


@lru_cache(maxsize=4096)
def rgba(color: Color) -> Rgba:
    return round(color.r * 255), round(color.g * 255), round(color.b * 255), round(color.a * 255)


@lru_cache(maxsize=4096)
def mixed(color: Rgba, other: Rgba, share: float) -> Rgba:
    """Part of the way to another colour, at the same opacity."""
    r, g, b = (round(a + (b - a) * share) for a, b in zip(color[:3], other[:3], strict=True))
    return r, g, b, color[3]


def faded(color: Rgba, opacity: float) -> Rgba:
    return color[0], color[1], color[2], round(255 * min(max(opacity, 0.0), 1.0))


def color_of(node: Node, default: Rgba | None = None) -> Rgba:
    """Its own colour, or its body's, or else a default. Nodes of one name look alike."""
    if node._color is not None:
        return rgba(node._color)
    if default is not None:
        return default
    body = node._entity.body_entity or node._entity
    if body.handle._color is not None:
        return rgba(body.handle._color)
    is_named = body.name not in ("", "node")
    number = crc32(body.name.encode(errors="replace")) if is_named else body.id
    return _LIVELY[number % len(_LIVELY)]
