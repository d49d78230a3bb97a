"""Checks of what the game's Python passes in, with errors that name the argument."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from jostle_api.calling import prefixed
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError

T = TypeVar("T")


def checked(name: str, parse: Callable[..., T], value: object, *bounds: float) -> T:
    try:
        return parse(value, *bounds)
    except (BadTypeError, BadValueError) as error:
        raise prefixed(name, error) from None


def checked_callback(callback: T) -> T:
    if not callable(callback):
        raise BadTypeError(f"the callback must be a function, not {values.describe(callback)}")
    return callback


def checked_path(name: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadTypeError(f"{name} must be a path, not {values.describe(path)}")
    return Path(path)
