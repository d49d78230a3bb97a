"""Colours, as scenes and scripts write them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from jostle_api.color_names import COLOR_NAMES
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean, fold

_CODE = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_WANTED = 'must be a colour such as "#ff8800", "orange" or [1, 0.5, 0]'


class Color(NamedTuple):
    """Red, green, blue and opacity, each from 0 to 1."""

    r: float
    g: float
    b: float
    a: float = 1.0


def parse_color(value: object) -> Color | None:
    """A hex code, a name, 3 or 4 numbers or a map of r, g, b and a. None is no colour.

    Numbers run from 0 to 1, or are whole and run to 255 if red, green or blue is above 1.
    """
    if value is None:
        return None
    if isinstance(value, str):
        return _from_text(value)
    if type(value) is Color and all(type(part) is float and 0 <= part <= 1 for part in value):
        return value
    if isinstance(value, Mapping) and set("rgb") <= value.keys() <= set("rgba"):
        value = [value[channel] for channel in "rgba" if channel in value]
    if isinstance(value, Mapping) or not hasattr(value, "__len__"):
        raise BadTypeError(f"{_WANTED}, not {values.describe(value)}")
    channels = values.sequence(value, values.number)
    if len(channels) not in (3, 4):
        raise BadValueError(f"{_WANTED}, not {values.describe(value)}")
    rgb, alpha = channels[:3], channels[3:]
    is_black = not any(rgb)  # on either scale
    if (max(rgb) > 1 or is_black) and all(channel.is_integer() for channel in rgb):
        channels = (*(channel / 255 for channel in rgb), *(a / 255 if a > 1 else a for a in alpha))
    if not all(0 <= channel <= 1 for channel in channels):
        raise BadValueError("must have numbers from 0 to 1, or whole numbers from 0 to 255")
    return Color(*channels)


@lru_cache(256)
def _from_text(text: str) -> Color:
    match = _CODE.fullmatch(COLOR_NAMES.get(fold(text), text))
    if match is None:
        advice = did_you_mean(text, [f"#{text}"] if _CODE.fullmatch(f"#{text}") else COLOR_NAMES)
        raise BadValueError(f"{_WANTED}, not {values.describe(text)}{advice}")
    digits = match[1] if len(match[1]) > 4 else "".join(digit * 2 for digit in match[1])
    return Color(*(byte / 255 for byte in bytes.fromhex(digits)))
