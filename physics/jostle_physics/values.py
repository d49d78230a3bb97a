"""Parsers for the values that users write. Each returns a checked value, or says what is wrong.

A message reads on from the name of whatever was parsed: "mass " + "must be more than 0, not -1".
"""

import math
import reprlib
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, Final, TypeVar, cast

import numpy as np

from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean, fold
from jostle_physics.vectors import Vec3

T = TypeVar("T")

# Within these, the products and quotients that a solver forms stay finite.
LARGEST: Final = 1e15
SMALLEST: Final = 1e-9
_PLAIN: Final = (float, int)


def describe(value: object) -> str:
    """A short account of a value, for a message."""
    if value is None:
        return "nothing"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, str):
        return f"the string {reprlib.repr(value)}"
    if isinstance(value, Real):
        return f"{_as_float(value):g}"
    if isinstance(value, Mapping):
        return "a map"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    return f"a value of type {type(value).__name__}"


def _as_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def number(value: object, minimum: float = -LARGEST, maximum: float = LARGEST) -> float:
    """A finite number within the bounds. Strings and booleans are not numbers."""
    if type(value) is float:
        result = value
    elif type(value) is int or (isinstance(value, Real) and not isinstance(value, bool)):
        result = _as_float(value)
    else:
        raise BadTypeError(f"must be a number, not {describe(value)}")
    if minimum <= result <= maximum:
        return result
    if not math.isfinite(result):
        raise BadValueError(f"must be a finite number, not {result}")
    bound = f"at least {minimum:g}" if result < minimum else f"at most {maximum:g}"
    raise BadValueError(f"must be {bound}, not {result:g}")


def non_negative(value: object) -> float:
    return number(value, 0.0)


def positive(value: object) -> float:
    result = number(value)
    if result <= 0:
        raise BadValueError(f"must be more than 0, not {result:g}")
    return number(result, SMALLEST)


def zero_or_positive(value: object) -> float:
    """0, or a number large enough to divide by."""
    return non_negative(value) and positive(value)


def fraction(value: object) -> float:
    """Any number, clamped to 0 to 1."""
    return min(max(number(value), 0.0), 1.0)


def integer(value: object, minimum: float = -LARGEST, maximum: float = LARGEST) -> int:
    result = number(value, minimum, maximum)
    if not result.is_integer():
        raise BadValueError(f"must be a whole number, not {result:g}")
    return int(result)


def boolean(value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise BadTypeError(f"must be true or false, not {describe(value)}")


def string(value: object) -> str:
    if isinstance(value, str):
        return value
    raise BadTypeError(f"must be a string, not {describe(value)}")


def choice(value: object, choices: Sequence[str], hints: Mapping[str, str] | None = None) -> str:
    """One of `choices`, in any spelling. `hints` maps other engines' words to a choice."""
    if type(value) is str and value in choices:
        return choices[choices.index(value)]
    if isinstance(value, str):
        folded = fold(value)
        for known in choices:
            if fold(known) == folded:
                return known
    problem = f"must be one of {', '.join(choices)}, not {describe(value)}"
    if not isinstance(value, str):
        raise BadTypeError(problem)
    raise BadValueError(problem + advice(value, choices, hints or {}))


def advice(name: str, choices: Sequence[str], hints: Mapping[str, str]) -> str:
    """A clause that points from an unknown name to the one that was probably meant."""
    for word, meant in hints.items():
        if fold(word) == fold(name):
            return f"; did you mean '{meant}'?"
    return did_you_mean(name, choices)


def _listed(value: object) -> Sequence[object] | None:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, np.ndarray):
        return list(value) if value.ndim else None
    if value is None or isinstance(value, str | bytes | bytearray | Mapping):
        return None
    # pygame's vectors and colours are sequences in all but name.
    kind = type(value)
    is_sequence = hasattr(kind, "__len__") and hasattr(kind, "__getitem__")
    return cast(Sequence[object], value) if is_sequence else None


def sequence(value: object, item: Callable[[object], T], longest: int = 100_000) -> tuple[T, ...]:
    """A list whose every item passes `item`."""
    # An empty Lua table is as much a list as a map.
    items = () if isinstance(value, Mapping) and not value else _listed(value)
    if items is None:
        raise BadTypeError(f"must be a list, not {describe(value)}")
    if len(items) > longest:
        raise BadValueError(f"must have at most {longest} items, not {len(items)}")
    return tuple(_part(f"item {place}", raw, item) for place, raw in enumerate(items, 1))


def _part(label: str, value: object, parse: Callable[[object], T]) -> T:
    try:
        return parse(value)
    except (BadValueError, BadTypeError) as error:
        raise type(error)(f"{label} {error}") from None


def _components(value: object, z: float, parse: Callable[[object], float]) -> Vec3:
    items = _listed(value)
    if items is None:
        if not isinstance(value, Mapping):
            raise BadTypeError(f"must be a vector of 2 or 3 numbers, not {describe(value)}")
        if not {"x", "y"} <= value.keys() <= {"x", "y", "z"}:
            raise BadValueError("must have the keys x, y and perhaps z, and no others")
        items = (value["x"], value["y"], value.get("z", z))
    if len(items) not in (2, 3):
        raise BadValueError(f"must be a vector of 2 or 3 numbers, not {describe(value)}")
    return Vec3(
        _part("x", items[0], parse),
        _part("y", items[1], parse),
        _part("z", items[2], parse) if len(items) == 3 else z,
    )


def vector(value: object) -> Vec3:
    """Any sequence of two or three numbers, or an {x, y, z} map. Without z, it is 0."""
    if (type(value) is Vec3 or type(value) is tuple or type(value) is list) and 2 <= len(
        value
    ) <= 3:
        x, y, z = value if len(value) == 3 else (*value, 0.0)
        is_plain = type(x) in _PLAIN and type(y) in _PLAIN and type(z) in _PLAIN
        if is_plain and abs(x) <= LARGEST and abs(y) <= LARGEST and abs(z) <= LARGEST:
            return tuple.__new__(Vec3, (float(x), float(y), float(z)))
    return _components(value, 0.0, number)


def direction(value: object) -> Vec3:
    """A vector that is not zero. It keeps its length."""
    result = vector(value)
    if result.length() < SMALLEST:
        raise BadValueError("must not be zero: it is a direction")
    return result


def _as_written(value: object) -> object:
    """A script's `vec2(2, 1)` arrives with a z of 0, which no size or scale can mean."""
    return value[:2] if isinstance(value, Vec3) and value.z == 0 else value


def size(value: object) -> Vec3:
    """A vector of positive extents. Without z, it is 1."""
    return _components(_as_written(value), 1.0, positive)


def _factor(value: object) -> float:
    result = number(value)
    if abs(result) < SMALLEST:
        raise BadValueError("must not be 0")
    return result


def scale(value: object) -> Vec3:
    """One factor for every axis, or one each. A negative one mirrors. Without z, it is 1."""
    if isinstance(value, Real | str):
        return Vec3(*[_factor(value)] * 3)
    return _components(_as_written(value), 1.0, _factor)


def rotation(value: object) -> Vec3:
    """An amount about each axis (angles, a spin or a torque). One number is about Z."""
    if isinstance(value, Real | str):
        return Vec3(0.0, 0.0, number(value))
    return vector(value)


def interval(value: object) -> tuple[float, float]:
    """[min, max]."""
    ends = sequence(value, number)
    if len(ends) != 2:
        raise BadValueError(f"must be [min, max], not {describe(value)}")
    if ends[0] > ends[1]:
        raise BadValueError(f"must be [min, max], but {ends[0]:g} is more than {ends[1]:g}")
    return ends[0], ends[1]


def axes(value: object) -> str:
    """Some of the world's axes, as "xz". True is all of them; false and "none" are none."""
    if value is None or isinstance(value, bool | np.bool_):
        return "xyz" if value else ""
    problem = f'must be axes such as "z" or "xz", or true for all, not {describe(value)}'
    if not isinstance(value, str):
        raise BadTypeError(problem)
    letters = "" if fold(value) == "none" else value.lower()
    if letters.strip("xyz"):
        raise BadValueError(problem)
    return "".join(axis for axis in "xyz" if axis in letters)


def reference(value: object) -> object:
    """Something that may stand for a node: a name, an id or a handle. The host resolves it."""
    if isinstance(value, bool | list | tuple | Mapping):
        raise BadTypeError(f"must be a node or a node's name, not {describe(value)}")
    return integer(value, 1) if isinstance(value, Real) else value
